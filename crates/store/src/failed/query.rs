//! Lists, counts and groups failed messages. With no search and no dates, none of it slows down as they grow in number.

use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;
use ts_rs::TS;

use super::filter::{Facet, Query, Sql};
use super::{FailedRow, FailedStatus, rows};
use crate::groups::GroupKey;
use crate::{Result, Store, id_list, json};

const BARS: i64 = 72;
/// The seconds that a bar may stand for, up to a day.
const STEPS: [i64; 13] = [1, 2, 5, 10, 30, 60, 120, 300, 900, 1_800, 3_600, 10_800, 21_600];
const DAY: i64 = 86_400;

#[derive(Debug, Clone, Copy)]
pub struct Page {
    pub limit: u32,
    pub offset: u32,
    pub oldest_first: bool,
}

#[derive(Debug, sqlx::FromRow)]
pub struct FailedCount {
    pub party: Option<String>,
    pub status: FailedStatus,
    pub count: i64,
}

#[derive(Debug, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct FailedGroup {
    /// As a filter takes it: empty for those that have none.
    pub value: String,
    pub count: i64,
    pub first_at: i64,
    pub last_at: i64,
    /// Of all groups, also those past the limit.
    #[serde(skip)]
    pub groups: i64,
    #[serde(skip)]
    pub total: i64,
}

/// Bar `n` counts what failed from `start + n * step`, in Unix milliseconds.
#[derive(Debug, Default, Serialize, Deserialize, TS)]
pub struct Timeline {
    pub start: i64,
    pub step: i64,
    pub counts: Vec<i64>,
}

impl Store {
    /// One page, and how many match in all.
    pub async fn list_failed(&self, query: &Query<'_>, page: Page) -> Result<(i64, Vec<FailedRow>)> {
        // One transaction, so that the total agrees with the page while a collector writes.
        let mut transaction = self.pool.begin().await?;
        let total = total(&mut transaction, query).await?;
        let shelved = "SELECT CAST(total(count) AS INT) FROM failed_tallies
                       WHERE CASE status WHEN 'resolved' THEN 1 WHEN 'discarded' THEN 2 ELSE 0 END = ?";
        let shelved: i64 = sqlx::query_scalar(shelved).bind(query.shelf()).fetch_one(&mut *transaction).await?;
        // By time, it steps over the messages of other kinds. By kind, it sorts all that lies before the page's end.
        let by_time = total * 2 > shelved || (page.offset > 1_000 && total * 50 > shelved);
        let mut sql = Sql::new("SELECT m.id");
        query.push_messages(&mut sql, by_time);
        sql.push(if page.oldest_first { " ORDER BY failed_at, m.id" } else { " ORDER BY failed_at DESC, m.id DESC" });
        sql.push(" LIMIT ").push_bind(page.limit).push(" OFFSET ").push_bind(page.offset);
        let ids = sql.build_query_scalar().fetch_all(&mut *transaction).await?;
        Ok((total, rows(&mut transaction, &ids).await?))
    }

    pub async fn total_failed(&self, query: &Query<'_>) -> Result<i64> {
        total(&mut *self.pool.acquire().await?, query).await
    }

    /// Oldest first, and none that was stored after `last_id`.
    pub async fn failed_ids(&self, query: &Query<'_>, limit: Option<u32>, last_id: Option<i64>) -> Result<Vec<i64>> {
        let mut sql = Sql::new("SELECT group_concat(id) FROM (SELECT m.id");
        query.push_messages(&mut sql, true);
        sql.push(" AND +m.id <= ").push_bind(last_id.unwrap_or(i64::MAX));
        sql.push(" ORDER BY failed_at, m.id LIMIT ").push_bind(limit.map_or(-1, i64::from)).push(")");
        Ok(id_list(sql.build_query_scalar().fetch_one(&self.pool).await?))
    }

    /// The largest first.
    pub async fn group_failed(&self, query: &Query<'_>, by: Facet, limit: u32) -> Result<Vec<FailedGroup>> {
        let mut sql = Sql::new(format!(
            "SELECT coalesce({}, '') AS value, sum(count) AS count, min(first_at) AS first_at, max(last_at) AS last_at,
                 count(*) OVER () AS groups, sum(sum(count)) OVER () AS total FROM ",
            by.column()
        ));
        query.push_counts(&mut sql);
        sql.push(" CROSS JOIN failed_kinds ON id = kind GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ").push_bind(limit);
        Ok(sql.build_query_as().fetch_all(&self.pool).await?)
    }

    pub async fn failed_timeline(&self, query: &Query<'_>) -> Result<Timeline> {
        let (mut transaction, mut sql) =
            (self.pool.begin().await?, Sql::new("SELECT min(first_at), max(last_at) FROM "));
        query.push_counts(&mut sql);
        let span: (Option<i64>, Option<i64>) = sql.build_query_as().fetch_one(&mut *transaction).await?;
        let (Some(first), Some(last)) = span else { return Ok(Timeline::default()) };
        let least = (last - first) / (BARS - 1) / 1_000 + 1;
        let step = STEPS.into_iter().find(|step| *step >= least).unwrap_or((least + DAY - 1) / DAY * DAY) * 1_000;
        let start = first - first.rem_euclid(step);
        let mut counts = vec![0; ((last - start) / step + 1) as usize];

        let mut sql;
        if query.is_listed() {
            sql = Sql::new(format!("SELECT (failed_at - {start}) / {step}, count(*)"));
            query.push_messages(&mut sql, true);
            sql.push(" GROUP BY 1");
        } else {
            // A count for each bar walks the index, where a GROUP BY would sort it.
            sql = Sql::new("SELECT value, (SELECT count(*)");
            query.push_messages(&mut sql, true);
            sql.push(format!(
                " AND failed_at BETWEEN {start} + value * {step} AND {start} + (value + 1) * {step} - 1)"
            ));
            sql.push(" FROM json_each(").push_bind(json(&(0..counts.len()).collect::<Vec<_>>())).push(")");
        }
        let bars: Vec<(i64, i64)> = sql.build_query_as().persistent(false).fetch_all(&mut *transaction).await?;
        bars.into_iter().for_each(|(bar, count)| counts[bar as usize] = count);
        Ok(Timeline { start, step, counts })
    }

    pub async fn count_failed(&self, key: &GroupKey) -> Result<Vec<FailedCount>> {
        let query = "SELECT party, status, sum(count) AS count FROM failed_kinds JOIN failed_tallies ON kind = id
                     WHERE solution = ? AND group_name = ? AND count > 0 GROUP BY 1, 2 ORDER BY 1";
        Ok(sqlx::query_as(query).bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?)
    }

    /// Unresolved messages for each group name, whether or not the design still has that group.
    pub async fn unresolved_by_group(&self, solution: &str) -> Result<Vec<(String, i64)>> {
        let query = "SELECT group_name, sum(count) FROM failed_kinds JOIN failed_tallies ON kind = id
                     WHERE solution = ? AND count > 0 AND status NOT IN ('resolved', 'discarded') GROUP BY group_name";
        Ok(sqlx::query_as(query).bind(solution).fetch_all(&self.pool).await?)
    }

    /// The groups that these messages are in, each with one of them; or with no group, one that does not exist.
    pub async fn groups_of_failed(&self, ids: &[i64]) -> Result<Vec<(i64, Option<GroupKey>)>> {
        let query = "SELECT min(value), solution, group_name FROM json_each(?) AS j
                     LEFT JOIN failed_messages AS m ON m.id = value LEFT JOIN failed_kinds AS k ON k.id = m.kind
                     GROUP BY 2, 3 ORDER BY 1";
        let rows: Vec<(i64, Option<String>, Option<String>)> =
            sqlx::query_as(query).bind(json(ids)).fetch_all(&self.pool).await?;
        let key = |(solution, group)| GroupKey { solution, group };
        Ok(rows.into_iter().map(|(id, solution, group)| (id, solution.zip(group).map(key))).collect())
    }
}

async fn total(connection: &mut SqliteConnection, query: &Query<'_>) -> Result<i64> {
    let mut sql = Sql::new("SELECT coalesce(sum(count), 0) FROM ");
    query.push_counts(&mut sql);
    Ok(sql.build_query_scalar().fetch_one(connection).await?)
}
