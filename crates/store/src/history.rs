//! Recorded figures, at three resolutions, and the charts of them that people have pinned.
//!
//! A series is written only when it changes, and at least every [`HOLDS`] slots. The broker's own series is written in
//! every slot in which it was read, so a slot without that is a gap.

use harebell_model::monitor::{Metric, Source};
use serde::{Deserialize, Serialize};
use sqlx::QueryBuilder;
use ts_rs::TS;

use crate::groups::GroupKey;
use crate::{Json, Result, Store, json, now};

/// The seconds that a sample stands for, and those for which it is kept.
pub const TIERS: [(i64, i64); 3] = [(5, 2 * 3_600), (60, 2 * 86_400), (1_800, 90 * 86_400)];
/// The slots for which a sample stands when no other follows it.
pub const HOLDS: i64 = 120;
/// Of each tier, over all groups. Past this the oldest go early.
pub const SAMPLES: i64 = 400_000;
const SERIES: i64 = 200_000;

/// Some metrics of one entity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Chart {
    pub source: Source,
    /// Empty for the broker.
    #[serde(default)]
    pub entity: String,
    pub metrics: Vec<Metric>,
}

pub struct Sample {
    pub step: i64,
    pub slot: i64,
    pub series: i64,
    /// Empty once the entity is gone.
    pub figures: Vec<f32>,
}

impl Store {
    /// In the order given. It also marks them as still in use.
    pub async fn series_ids(&self, key: &GroupKey, entities: &[(Source, &str)]) -> Result<Vec<i64>> {
        let mut transaction = self.write().await?;
        let upsert = "INSERT INTO series (solution, group_name, source, entity, seen_at)
                      SELECT ?, ?, value ->> 0, value ->> 1, ? FROM json_each(?) WHERE true
                      ON CONFLICT DO UPDATE SET seen_at = excluded.seen_at";
        let entities = json(entities);
        sqlx::query(upsert)
            .bind(&key.solution)
            .bind(&key.group)
            .bind(now())
            .bind(&entities)
            .execute(&mut *transaction)
            .await?;
        let select = "SELECT group_concat(s.id ORDER BY j.key) FROM json_each(?) AS j CROSS JOIN series AS s
                      ON solution = ? AND group_name = ? AND source = j.value ->> 0 AND entity = j.value ->> 1";
        let ids = sqlx::query_scalar(select)
            .bind(&entities)
            .bind(&key.solution)
            .bind(&key.group)
            .fetch_one(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(crate::id_list(ids))
    }

    pub async fn record(&self, samples: &[Sample]) -> Result<()> {
        let mut transaction = self.write().await?;
        for chunk in samples.chunks(500) {
            let mut insert = QueryBuilder::new("INSERT OR REPLACE INTO samples ");
            insert.push_values(chunk, |mut row, sample| {
                let figures: Vec<_> = sample.figures.iter().flat_map(|figure| figure.to_le_bytes()).collect();
                row.push_bind(sample.step).push_bind(sample.slot).push_bind(sample.series).push_bind(figures);
            });
            insert.build().persistent(chunk.len() == 500).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// The figures in each slot from `first` to `last`. They are empty in a gap.
    pub async fn samples(
        &self,
        key: &GroupKey,
        chart: &Chart,
        step: i64,
        first: i64,
        last: i64,
    ) -> Result<Vec<Vec<f32>>> {
        let query = "WITH RECURSIVE slots (n) AS (SELECT ?6 UNION ALL SELECT n + 1 FROM slots WHERE n < ?7),
                         ours AS NOT MATERIALIZED (SELECT * FROM series WHERE solution = ?1 AND group_name = ?2)
                     SELECT (SELECT figures FROM samples WHERE step = ?5 AND slot = n
                                 AND series = (SELECT id FROM ours WHERE source = ?3 AND entity = ?4)),
                            EXISTS (SELECT 1 FROM samples WHERE step = ?5 AND slot = n
                                 AND series = (SELECT id FROM ours WHERE source = 'broker' AND entity = ''))
                     FROM slots";
        let query = sqlx::query_as(query)
            .bind(&key.solution)
            .bind(&key.group)
            .bind(chart.source.to_string())
            .bind(&chart.entity);
        let rows: Vec<(Option<Vec<u8>>, bool)> =
            query.bind(step).bind(first - HOLDS).bind(last).fetch_all(&self.pool).await?;
        let (mut held, mut age) = (Vec::new(), 0);
        let slots = rows.into_iter().map(|(own, was_read)| {
            age += 1;
            if let Some(bytes) = own {
                (held, age) = (bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect(), 0);
            } else if !was_read || age > HOLDS {
                held.clear();
            }
            held.clone()
        });
        Ok(slots.collect::<Vec<_>>().split_off(HOLDS as usize))
    }

    /// The first slot that a tier still has.
    pub async fn oldest_slot(&self, step: i64) -> Result<Option<i64>> {
        Ok(sqlx::query_scalar("SELECT min(slot) FROM samples WHERE step = ?").bind(step).fetch_one(&self.pool).await?)
    }

    /// Removes what is too old, and leaves each tier at most `most` samples. `at` is in Unix milliseconds.
    pub async fn prune_history(&self, at: i64, most: i64) -> Result<()> {
        let mut transaction = self.write().await?;
        for (step, kept) in TIERS {
            let delete = "DELETE FROM samples WHERE step = ?1 AND slot <= max(?2,
                              coalesce((SELECT slot FROM samples WHERE step = ?1 ORDER BY slot DESC LIMIT 1 OFFSET ?3), 0))";
            let too_old = (at / 1_000 - kept) / step - HOLDS - 1;
            sqlx::query(delete).bind(step).bind(too_old).bind(most).execute(&mut *transaction).await?;
        }
        let delete = "DELETE FROM series WHERE seen_at < ? OR id IN (SELECT id FROM series ORDER BY seen_at DESC LIMIT -1 OFFSET ?)";
        sqlx::query(delete).bind(at - (TIERS[2].1 + 86_400) * 1_000).bind(SERIES).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn dashboard(&self, key: &GroupKey) -> Result<Vec<Chart>> {
        dashboard(&mut *self.pool.acquire().await?, key).await
    }

    /// Saves what `change` makes of the charts, unless that is None.
    pub async fn change_dashboard(
        &self,
        key: &GroupKey,
        change: impl FnOnce(Vec<Chart>) -> Option<Vec<Chart>>,
    ) -> Result<Option<Vec<Chart>>> {
        let mut transaction = self.write().await?;
        let Some(charts) = change(dashboard(&mut transaction, key).await?) else { return Ok(None) };
        let query = sqlx::query("INSERT OR REPLACE INTO dashboards VALUES (?, ?, ?)");
        query.bind(&key.solution).bind(&key.group).bind(json(&charts)).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(Some(charts))
    }
}

async fn dashboard(connection: &mut sqlx::SqliteConnection, key: &GroupKey) -> Result<Vec<Chart>> {
    #[derive(sqlx::FromRow)]
    struct Row {
        #[sqlx(try_from = "String")]
        charts: Json<Vec<Chart>>,
    }
    let query = sqlx::query_as("SELECT charts FROM dashboards WHERE solution = ? AND group_name = ?");
    let row: Option<Row> = query.bind(&key.solution).bind(&key.group).fetch_optional(connection).await?;
    Ok(row.map(|row| row.charts.0).unwrap_or_default())
}
