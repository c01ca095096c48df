//! Adds failed messages, and remembers which of them the broker may deliver again.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use harebell_model::failure::{self, Failure};
use sqlx::{AssertSqlSafe, SqliteConnection};

use super::FailedStatus;
use crate::groups::GroupKey;
use crate::{Result, Store, id_list, json, now};

/// Rows to a statement. Each statement is a round trip to SQLite's thread, and with few sizes all stay prepared.
const SIZES: [usize; 3] = [64, 8, 1];

#[derive(Default)]
pub struct NewFailed {
    pub source_queue: String,
    pub failure: Failure,
    pub message_id: Option<String>,
    pub properties: Vec<u8>,
    pub body: Vec<u8>,
    pub preview: String,
    pub possible_duplicate: bool,
    /// The message that this is a resubmitted copy of, and that resubmit.
    pub previous: Option<(i64, i64)>,
    pub past: Option<Box<Past>>,
}

/// What an imported message has been through elsewhere.
pub struct Past {
    pub key: Option<String>,
    pub previous_key: Option<String>,
    pub status: FailedStatus,
    pub collected_at: i64,
    pub resolved_at: Option<i64>,
    pub resubmit_error: Option<String>,
    pub note: Option<String>,
    pub edited_properties: Option<Vec<u8>>,
    pub edited_body: Option<Vec<u8>>,
}

/// Committed messages whose acknowledgement the broker has not been seen to read.
#[derive(Debug, Clone, Copy)]
pub struct Batch {
    first: i64,
}

#[derive(Debug, sqlx::FromRow)]
pub struct Predecessor {
    pub id: i64,
    pub resubmit: i64,
    pub message_id: Option<String>,
    pub edited: bool,
    pub exchange: String,
    pub knows_exchange: bool,
}

impl Store {
    /// Keeps all of them or none, and returns once they are on disk.
    pub async fn insert_failed(&self, key: &GroupKey, messages: Vec<NewFailed>) -> Result<()> {
        let mut transaction = self.write().await?;
        insert(&mut transaction, key, messages).await?;
        Ok(transaction.commit().await?)
    }

    /// The same for messages that are yet to be acknowledged. It also forgets batches that have been.
    pub async fn insert_batch(
        &self,
        key: &GroupKey,
        messages: Vec<NewFailed>,
        settled: &[Batch],
    ) -> Result<Option<Batch>> {
        let queues = json(&messages.iter().map(|it| &it.source_queue).collect::<BTreeSet<_>>());
        let (count, mut transaction) = (messages.len() as i64, self.write().await?);
        let first = insert(&mut transaction, key, messages).await?;
        let delete = sqlx::query("DELETE FROM unsettled_batches WHERE first IN (SELECT value FROM json_each(?))");
        delete.bind(json(&settled.iter().map(|it| it.first).collect::<Vec<_>>())).execute(&mut *transaction).await?;
        let insert = sqlx::query("INSERT INTO unsettled_batches SELECT ?, ?, value, ?, ? FROM json_each(?)");
        let insert = insert.bind(&key.solution).bind(&key.group).bind(first).bind(first + count - 1).bind(queues);
        insert.execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok((count > 0).then_some(Batch { first }))
    }

    /// The messages of these queues that an earlier collector committed, and may not have acknowledged.
    pub async fn unsettled(&self, key: &GroupKey, queues: &[String]) -> Result<Vec<i64>> {
        let query = "SELECT group_concat(m.id) FROM unsettled_batches AS b
                     CROSS JOIN failed_messages AS m ON m.id BETWEEN first AND last
                     CROSS JOIN failed_kinds AS k ON k.id = m.kind AND source_queue = queue
                     WHERE b.solution = ? AND b.group_name = ? AND queue IN (SELECT value FROM json_each(?))";
        let query = sqlx::query_scalar(query).bind(&key.solution).bind(&key.group).bind(json(queues));
        Ok(id_list(query.fetch_one(&self.pool).await?))
    }

    /// For queues that have been seen empty, so that nothing is left to come again.
    pub async fn settle_queues(&self, key: &GroupKey, queues: &[String]) -> Result<()> {
        let delete = "DELETE FROM unsettled_batches
                      WHERE solution = ? AND group_name = ? AND queue IN (SELECT value FROM json_each(?))";
        sqlx::query(delete).bind(&key.solution).bind(&key.group).bind(json(queues)).execute(&self.pool).await?;
        Ok(())
    }

    /// Those of the messages that this database resubmitted under the token that stands with them.
    pub async fn predecessors(&self, links: &[(&str, i64)]) -> Result<Vec<Predecessor>> {
        let query = "SELECT m.id, r.id AS resubmit, message_id, edited, exchange, knows_exchange
                     FROM json_each(?) CROSS JOIN resubmits AS r ON token = value ->> 0
                     CROSS JOIN failed_messages AS m ON m.id = value ->> 1 CROSS JOIN failed_kinds AS k ON k.id = m.kind";
        Ok(sqlx::query_as(query).bind(json(links)).fetch_all(&self.pool).await?)
    }

    /// Adds those whose key the group does not have yet, and says how many.
    pub async fn import_failed(&self, key: &GroupKey, mut messages: Vec<NewFailed>) -> Result<usize> {
        let mut transaction = self.write().await?;
        let keys: Vec<_> = messages.iter().filter_map(|it| it.past.as_ref()?.key.as_ref()).collect();
        let mut known = by_key(&mut transaction, key, &keys).await?;
        let key_of = |message: &NewFailed| message.past.as_ref().and_then(|past| past.key.clone());
        messages.retain(|message| key_of(message).is_none_or(|key| known.insert(key, 0).is_none()));
        let earlier: Vec<_> = messages.iter().map(|it| it.past.as_ref()?.previous_key.clone()).collect();
        let first = insert(&mut transaction, key, messages).await?;

        let found = by_key(&mut transaction, key, &earlier.iter().flatten().collect::<Vec<_>>()).await?;
        let links = (first..).zip(&earlier).filter_map(|(id, key)| Some((id, *found.get(key.as_ref()?)?)));
        let update = "UPDATE failed_messages AS m SET previous = value ->> 1 FROM json_each(?)
                      WHERE m.id = value ->> 0 AND m.id > value ->> 1";
        sqlx::query(update).bind(json(&links.collect::<Vec<_>>())).execute(&mut *transaction).await?;
        let update = sqlx::query("UPDATE failed_messages SET imported_at = ? WHERE id >= ?");
        update.bind(now()).bind(first).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(earlier.len())
    }

    /// The migration that made kinds could not work out their causes, which SQL has no function for.
    pub(crate) async fn fill_in_causes(&self) -> Result<()> {
        loop {
            let query = "SELECT k.id, reason, exception_type, error FROM failed_kinds AS k
                         LEFT JOIN failed_messages AS m ON m.id = k.id WHERE cause IS NULL LIMIT 1000";
            let kinds: Vec<(i64, String, Option<String>, Option<String>)> =
                sqlx::query_as(query).fetch_all(&self.pool).await?;
            if kinds.is_empty() {
                return Ok(());
            }
            let causes: Vec<_> = (kinds.iter())
                .map(|(id, reason, name, error)| (id, failure::cause(reason, name.as_deref(), error.as_deref())))
                .collect();
            let update = "UPDATE failed_kinds AS k SET cause = value ->> 1 FROM json_each(?) WHERE k.id = value ->> 0";
            sqlx::query(update).bind(json(&causes)).execute(&self.pool).await?;
        }
    }
}

/// A key is either one that was imported, or names a message that this database collected.
async fn by_key(connection: &mut SqliteConnection, group: &GroupKey, keys: &[&String]) -> Result<HashMap<String, i64>> {
    let query = "SELECT value, found.id FROM (
                     SELECT value, m.id, kind FROM json_each(?1) CROSS JOIN failed_messages AS m ON imported_key = value
                     UNION ALL
                     SELECT value, m.id, kind FROM database_state AS d, json_each(?1)
                     CROSS JOIN failed_messages AS m ON m.id = CAST(substr(value, length(d.id) + 2) AS INT)
                     WHERE value = concat_ws('-', d.id, m.id, m.collected_at)
                 ) AS found CROSS JOIN failed_kinds AS k ON k.id = kind WHERE solution = ?2 AND group_name = ?3";
    let query = sqlx::query_as(query).bind(json(keys)).bind(&group.solution).bind(&group.group);
    Ok(query.fetch_all(connection).await?.into_iter().collect())
}

/// Their ids follow each other. Returns the first.
async fn insert(connection: &mut SqliteConnection, key: &GroupKey, messages: Vec<NewFailed>) -> Result<i64> {
    let kinds = kinds(connection, key, &messages).await?;
    let last = sqlx::query_scalar("SELECT seq FROM sqlite_sequence WHERE name = 'failed_messages'");
    let first = last.fetch_optional(&mut *connection).await?.unwrap_or(0_i64) + 1;
    let (collected_at, mut failed_again) = (now(), BTreeMap::<i64, i64>::new());
    let mut rest = messages.into_iter().zip(kinds).zip(first..).collect::<Vec<_>>().into_iter();
    while let Some(size) = SIZES.into_iter().find(|size| *size <= rest.len()) {
        let statement = |start: &str, columns: &str| {
            let row = format!("({})", vec!["?"; columns.split(',').count()].join(","));
            sqlx::query(AssertSqlSafe(format!("INSERT INTO {start} ({columns}) VALUES {}", vec![row; size].join(","))))
        };
        let mut rows = statement(
            "failed_messages",
            "id, kind, error, attempts, host, message_id, size, preview, possible_duplicate, previous, failed_at,
             collected_at, status, shelf, resolved_at, resubmit_error, note, imported_key, edited",
        );
        let mut contents = statement("failed_contents", "id, properties, body, edited_properties, edited_body");
        for ((message, kind), id) in rest.by_ref().take(size) {
            let NewFailed { failure: Failure { report, .. }, previous, past, .. } = message;
            let past = past.map_or_else(|| Past::none(collected_at), |past| *past);
            if let Some((_, resubmit)) = previous {
                *failed_again.entry(resubmit).or_default() += 1;
            }
            rows = (rows.bind(id).bind(kind).bind(report.error).bind(report.attempts).bind(report.host))
                .bind(message.message_id)
                .bind(message.body.len() as i64)
                .bind(message.preview)
                .bind(message.possible_duplicate)
                .bind(previous.map(|(message, _)| message))
                // A sender's clock can be anywhere, and a message from the future would top every list.
                .bind(report.time.map_or(past.collected_at, |time| time.min(past.collected_at)))
                .bind(past.collected_at)
                .bind(past.status)
                .bind(past.status.shelf())
                .bind(past.resolved_at)
                .bind(past.resubmit_error)
                .bind(past.note)
                .bind(past.key)
                .bind(past.edited_properties.is_some() || past.edited_body.is_some());
            contents = contents.bind(id).bind(message.properties).bind(message.body);
            contents = contents.bind(past.edited_properties).bind(past.edited_body);
        }
        rows.execute(&mut *connection).await?;
        contents.execute(&mut *connection).await?;
    }
    for (resubmit, count) in failed_again {
        let update = sqlx::query("UPDATE resubmits SET failed_again = failed_again + ? WHERE id = ?");
        update.bind(count).bind(resubmit).execute(&mut *connection).await?;
    }
    Ok(first)
}

impl Past {
    fn none(collected_at: i64) -> Self {
        Self {
            key: None,
            previous_key: None,
            status: FailedStatus::Unresolved,
            collected_at,
            resolved_at: None,
            resubmit_error: None,
            note: None,
            edited_properties: None,
            edited_body: None,
        }
    }
}

/// The kind of each message, made where it is new.
async fn kinds(connection: &mut SqliteConnection, key: &GroupKey, messages: &[NewFailed]) -> Result<Vec<i64>> {
    let signatures: Vec<_> = messages.iter().map(signature).collect();
    let distinct = json(&signatures.iter().collect::<BTreeSet<_>>());
    let insert = "INSERT INTO failed_kinds (solution, group_name, signature, source_queue, origin_queue, origin_note,
                      origin_candidates, party, exchange, knows_exchange, routing_key, framework, message_type, reason,
                      exception_type, cause)
                  SELECT ?1, ?2, value, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5,
                      value ->> 6, value ->> 7, value ->> 8, value ->> 9, value ->> 10, value ->> 11, value ->> 12
                  FROM json_each(?3) WHERE NOT EXISTS
                      (SELECT 1 FROM failed_kinds WHERE solution = ?1 AND group_name = ?2 AND signature = value)";
    sqlx::query(insert).bind(&key.solution).bind(&key.group).bind(&distinct).execute(&mut *connection).await?;
    let query = "SELECT value, k.id FROM json_each(?3)
                 CROSS JOIN failed_kinds AS k ON solution = ?1 AND group_name = ?2 AND signature = value";
    let query = sqlx::query_as(query).bind(&key.solution).bind(&key.group).bind(&distinct);
    let ids: HashMap<String, i64> = query.fetch_all(connection).await?.into_iter().collect();
    Ok(signatures
        .iter()
        .map(|signature| ids.get(signature).copied().ok_or(sqlx::Error::RowNotFound))
        .collect::<sqlx::Result<_>>()?)
}

fn signature(NewFailed { source_queue, failure, .. }: &NewFailed) -> String {
    let report = &failure.report;
    json(&(
        source_queue,
        &failure.origin_queue,
        &failure.origin_note,
        &failure.origin_candidates,
        &report.party,
        &failure.exchange,
        failure.knows_exchange,
        &failure.routing_key,
        failure.framework,
        &failure.message_type,
        &report.reason,
        &report.error_type,
        failure::cause(&report.reason, report.error_type.as_deref(), report.error.as_deref()),
    ))
}
