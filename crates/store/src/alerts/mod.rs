//! Alerts that have fired, what holds their notifications back, and the notifications themselves.

/// Leaves out what is personal to another user than the one in a parameter.
macro_rules! not_of_others {
    ($column:literal, $user:literal) => {
        concat!("(NOT instr(", $column, ", '@') OR substr(", $column, ", instr(", $column, ", '@') + 1) = ", $user, ")")
    };
}

/// The unsettled alerts of the group `?1`, `?2`, each with the end of its snooze as of `?3`.
macro_rules! unsettled {
    () => {
        "SELECT a.*, (SELECT max(until) FROM snoozes AS s
                      WHERE s.solution = ?1 AND s.group_name = ?2 AND s.rule = a.rule AND until > ?3
                          AND (s.entity IS NULL OR s.entity = a.entity)) AS snoozed_until
         FROM activations AS a INDEXED BY activations_unsettled
         WHERE solution = ?1 AND group_name = ?2 AND NOT settled"
    };
}

mod deliveries;
pub mod personal;

use harebell_model::Keyword;
use harebell_model::alerts::{AlertRule, AlertSeverity};
use harebell_model::monitor::{Metric, Source};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::deliveries::{Delivery, DeliveryState, Telling};
use crate::groups::GroupKey;
use crate::{Result, Store, Word, json, now};

/// Of each group, ended alerts and finished notifications are kept up to this number, and for 90 days.
const KEPT: i64 = 50_000;
const KEPT_FOR: i64 = 90 * 86_400_000;

/// One alert, from firing to recovery.
#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct Activation {
    pub id: i64,
    pub rule: String,
    /// As it was when it fired, such as `Ready above 1000 for 2m`.
    pub condition: String,
    #[sqlx(try_from = "String")]
    #[ts(as = "Source")]
    pub source: Word<Source>,
    #[sqlx(try_from = "String")]
    #[ts(as = "Metric")]
    pub metric: Word<Metric>,
    #[sqlx(try_from = "String")]
    #[ts(as = "AlertSeverity")]
    pub severity: Word<AlertSeverity>,
    /// Empty for the broker.
    pub entity: String,
    /// The figure with which it fired, and what was then known of why.
    pub value: f64,
    pub cause: Option<String>,
    pub fired_at: i64,
    pub ended_at: Option<i64>,
    /// The figure with which it recovered, or why it ended without one.
    pub end_value: Option<f64>,
    pub end_note: Option<String>,
    pub acknowledged_at: Option<i64>,
    pub acknowledged_by: Option<String>,
    #[sqlx(default)]
    pub snoozed_until: Option<i64>,
    /// JSON: the channels that were told of its firing.
    #[serde(skip)]
    told: Option<String>,
}

impl Activation {
    /// None until its firing has been told.
    pub fn told(&self) -> Option<Vec<String>> {
        serde_json::from_str(self.told.as_ref()?).ok()
    }
}

/// As little of an [`Activation`] as says what it watches: each reading takes them all, and there can be many thousands.
#[derive(sqlx::FromRow)]
pub struct OpenAlert {
    pub id: i64,
    pub rule: String,
    #[sqlx(try_from = "String")]
    pub source: Word<Source>,
    #[sqlx(try_from = "String")]
    pub metric: Word<Metric>,
    pub entity: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS, sqlx::FromRow)]
pub struct Snooze {
    pub rule: String,
    /// Null for every entity.
    pub entity: Option<String>,
    pub until: i64,
    pub author: String,
}

#[derive(sqlx::FromRow)]
pub struct FiringCount {
    pub rule: String,
    #[sqlx(try_from = "String")]
    pub severity: Word<AlertSeverity>,
    #[sqlx(try_from = "i64")]
    pub firing: usize,
    /// Neither acknowledged nor snoozed.
    #[sqlx(try_from = "i64")]
    pub unattended: usize,
}

pub enum Transition<'a> {
    Start { rule: &'a AlertRule, entity: String, value: f64, cause: Option<String> },
    End { id: i64, value: Option<f64>, note: Option<&'a str> },
}

impl Store {
    /// Whether any fires, or has an end that has yet to be told.
    pub async fn has_unsettled_alerts(&self, key: &GroupKey) -> Result<bool> {
        let query = sqlx::query_scalar(concat!("SELECT EXISTS (", unsettled!(), ")"));
        Ok(query.bind(&key.solution).bind(&key.group).bind(now()).fetch_one(&self.pool).await?)
    }

    /// All that fire, oldest first.
    pub async fn open_alerts(&self, key: &GroupKey) -> Result<Vec<OpenAlert>> {
        let query = "SELECT id, rule, source, metric, entity FROM activations INDEXED BY activations_unsettled
                     WHERE solution = ? AND group_name = ? AND NOT settled AND ended_at IS NULL ORDER BY id";
        Ok(sqlx::query_as(query).bind(&key.solution).bind(&key.group).fetch_all(&self.pool).await?)
    }

    /// Those whose start or end has yet to be told, oldest first.
    pub async fn untold_alerts(&self, key: &GroupKey) -> Result<Vec<Activation>> {
        let query = concat!(unsettled!(), " AND (told IS NULL OR ended_at IS NOT NULL) ORDER BY id");
        Ok(sqlx::query_as(query).bind(&key.solution).bind(&key.group).bind(now()).fetch_all(&self.pool).await?)
    }

    /// The most severe first, and of those the newest.
    pub async fn firing_alerts(&self, key: &GroupKey, user: &str, limit: u32) -> Result<Vec<Activation>> {
        let query = concat!(
            unsettled!(),
            " AND ended_at IS NULL AND ",
            not_of_others!("rule", "?4"),
            " ORDER BY instr(?5, severity) DESC, id DESC LIMIT ?6"
        );
        let rising: String = AlertSeverity::ALL.iter().map(|it| it.word()).collect();
        let query = sqlx::query_as(query).bind(&key.solution).bind(&key.group).bind(now());
        Ok(query.bind(user).bind(rising).bind(limit).fetch_all(&self.pool).await?)
    }

    pub async fn count_firing(&self, key: &GroupKey, user: &str) -> Result<Vec<FiringCount>> {
        let query = concat!(
            "SELECT rule, severity, count(*) AS firing, sum(acknowledged_at IS NULL AND snoozed_until IS NULL) AS unattended FROM (",
            unsettled!(),
            ") WHERE ended_at IS NULL AND ",
            not_of_others!("rule", "?4"),
            " GROUP BY rule, severity"
        );
        let query = sqlx::query_as(query).bind(&key.solution).bind(&key.group).bind(now());
        Ok(query.bind(user).fetch_all(&self.pool).await?)
    }

    pub async fn ended_alerts(&self, key: &GroupKey, user: &str, limit: u32) -> Result<Vec<Activation>> {
        let query = concat!(
            "SELECT * FROM activations WHERE solution = ?1 AND group_name = ?2 AND ended_at IS NOT NULL AND ",
            not_of_others!("rule", "?3"),
            " ORDER BY ended_at DESC, id DESC LIMIT ?4"
        );
        Ok(sqlx::query_as(query)
            .bind(&key.solution)
            .bind(&key.group)
            .bind(user)
            .bind(limit)
            .fetch_all(&self.pool)
            .await?)
    }

    /// By source, severity, metric, rule and bar: how many alerts started, and for how long they fired.
    pub async fn tally_alerts(
        &self,
        key: &GroupKey,
        user: &str,
        start: i64,
        step: i64,
    ) -> Result<Vec<([String; 4], i64, u32, i64)>> {
        let query = concat!("SELECT source, severity, metric, rule, (fired_at - ?3) / ?4, count(*), sum(coalesce(ended_at, ?5) - fired_at)
                     FROM activations WHERE solution = ?1 AND group_name = ?2 AND fired_at BETWEEN ?3 AND ?5 AND ", not_of_others!("rule", "?6"), " GROUP BY 1, 2, 3, 4, 5");
        let query = sqlx::query_as(query).bind(&key.solution).bind(&key.group).bind(start).bind(step).bind(now());
        let rows: Vec<(_, _, _, _, _, _, _)> = query.bind(user).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(a, b, c, d, bar, count, lasted)| ([a, b, c, d], bar, count, lasted)).collect())
    }

    pub async fn change_alerts(&self, key: &GroupKey, transitions: Vec<Transition<'_>>, at: i64) -> Result<()> {
        let mut transaction = self.write().await?;
        for transition in transitions {
            let query = match transition {
                Transition::Start { rule, entity, value, cause } => {
                    let insert =
                        "INSERT INTO activations (solution, group_name, rule, condition, source, metric, severity,
                                      entity, value, cause, fired_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
                    let query = sqlx::query(insert)
                        .bind(&key.solution)
                        .bind(&key.group)
                        .bind(&rule.name)
                        .bind(rule.condition());
                    let query = query
                        .bind(rule.source.to_string())
                        .bind(rule.metric.to_string())
                        .bind(rule.severity.to_string());
                    query.bind(entity).bind(value).bind(cause).bind(at)
                }
                Transition::End { id, value, note } => {
                    let update = "UPDATE activations SET ended_at = ?, end_value = ?, end_note = ? WHERE id = ?";
                    sqlx::query(update).bind(at).bind(value).bind(note).bind(id)
                }
            };
            query.execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// With no ids, all that are firing. Says how many had not been acknowledged.
    pub async fn acknowledge(&self, key: &GroupKey, ids: Option<&[i64]>, user: &str, author: &str) -> Result<u64> {
        let update = concat!(
            "UPDATE activations SET acknowledged_at = ?3, acknowledged_by = ?4
                      WHERE solution = ?1 AND group_name = ?2 AND ended_at IS NULL AND acknowledged_at IS NULL
                          AND (?5 IS NULL OR id IN (SELECT value FROM json_each(?5))) AND ",
            not_of_others!("rule", "?6")
        );
        let query =
            sqlx::query(update).bind(&key.solution).bind(&key.group).bind(now()).bind(author).bind(ids.map(json));
        Ok(query.bind(user).execute(&self.writer).await?.rows_affected())
    }

    pub async fn snoozes(&self, key: &GroupKey, user: &str) -> Result<Vec<Snooze>> {
        let query = concat!(
            "SELECT * FROM snoozes WHERE solution = ?1 AND group_name = ?2 AND until > ?3 AND ",
            not_of_others!("rule", "?4"),
            " ORDER BY until"
        );
        Ok(sqlx::query_as(query)
            .bind(&key.solution)
            .bind(&key.group)
            .bind(now())
            .bind(user)
            .fetch_all(&self.pool)
            .await?)
    }

    /// It replaces those that it covers, so one that is already over ends them.
    pub async fn snooze(&self, key: &GroupKey, snooze: &Snooze) -> Result<()> {
        let mut transaction = self.write().await?;
        for statement in [
            "DELETE FROM snoozes WHERE solution = ?1 AND group_name = ?2 AND rule = ?3 AND (?4 IS NULL OR entity = ?4)",
            "INSERT INTO snoozes VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        ] {
            let query =
                sqlx::query(statement).bind(&key.solution).bind(&key.group).bind(&snooze.rule).bind(&snooze.entity);
            query.bind(snooze.until).bind(&snooze.author).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn prune_alerts(&self, key: &GroupKey) -> Result<()> {
        let mut transaction = self.write().await?;
        for statement in [
            "DELETE FROM activations WHERE solution = ?1 AND group_name = ?2 AND settled AND (ended_at < ?3 OR id <=
                 (SELECT id FROM activations WHERE solution = ?1 AND group_name = ?2 ORDER BY id DESC LIMIT 1 OFFSET ?4))",
            "DELETE FROM deliveries WHERE solution = ?1 AND group_name = ?2 AND (created_at < ?3 OR id <=
                 (SELECT id FROM deliveries WHERE solution = ?1 AND group_name = ?2 ORDER BY id DESC LIMIT 1 OFFSET ?4))",
            "DELETE FROM snoozes WHERE solution = ?1 AND group_name = ?2 AND until < ?5",
        ] {
            let query = sqlx::query(statement).bind(&key.solution).bind(&key.group).bind(now() - KEPT_FOR).bind(KEPT);
            query.bind(now()).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}

/// What fires, is snoozed or waits to be sent follows a rule and a channel to its new name.
pub(crate) async fn follow_renames(
    connection: &mut sqlx::SqliteConnection,
    solution: &str,
    rules: &[(String, String)],
    channels: &[(String, String)],
) -> Result<()> {
    let of_rules = [
        "UPDATE activations SET rule = ?3 WHERE solution = ?1 AND rule = ?2",
        "UPDATE snoozes SET rule = ?3 WHERE solution = ?1 AND rule = ?2",
        "UPDATE deliveries SET rule = ?3 WHERE solution = ?1 AND rule = ?2",
        "UPDATE OR REPLACE subscriptions SET rule = ?3 WHERE solution = ?1 AND rule = ?2",
    ];
    let of_channels = [
        "UPDATE activations SET told = replace(told, json_quote(?2), json_quote(?3)) WHERE solution = ?1 AND NOT settled",
        "UPDATE deliveries SET channel = ?3 WHERE solution = ?1 AND channel = ?2",
        "UPDATE OR REPLACE subscriptions SET channel = ?3 WHERE solution = ?1 AND channel = ?2",
        r#"UPDATE activations SET told = replace(told, '"' || ?2 || '@', '"' || ?3 || '@') WHERE solution = ?1 AND NOT settled"#,
        "UPDATE deliveries SET channel = ?3 || substr(channel, length(?2) + 1) WHERE solution = ?1 AND instr(channel, ?2 || '@') = 1",
    ];
    for (renames, statements) in [(rules, &of_rules[..]), (channels, &of_channels[..])] {
        for (from, to) in renames {
            for &statement in statements {
                sqlx::query(statement).bind(solution).bind(from).bind(to).execute(&mut *connection).await?;
            }
        }
    }
    Ok(())
}
