//! The word index. It trails the collector, which it would slow down, so a search also reads what it has not reached.

use harebell_model::search::Lookup;

use super::filter::{Query, Sql};
use crate::{Result, Store, id_list, json};

/// The one word of a message that is too large to index. No text yields it.
const UNINDEXED: &str = "_";

/// The messages that pass a query's conditions, and that may match its search.
#[derive(Default)]
pub struct Candidates {
    /// The index has them under the words.
    pub indexed: Vec<i64>,
    /// The index cannot say.
    pub unindexed: Vec<i64>,
    /// They have an edit or a note, which no index has.
    pub touched: Vec<i64>,
}

impl Store {
    pub async fn candidates(&self, query: &Query<'_>, lookup: Option<&Lookup>) -> Result<Candidates> {
        // One transaction, or a message could be indexed between two of the reads and be in neither.
        let mut transaction = self.pool.begin().await?;
        let mut ids = async |start: &str, words: Option<String>| {
            let mut sql = Sql::new(format!("SELECT group_concat(m.id) {start}"));
            match words {
                Some(words) => query.push_conditions(sql.push_bind(words).push(" AND ")),
                None if start.is_empty() => query.push_messages(&mut sql, false),
                None => query.push_conditions(sql.push(" AND ")),
            }
            sql.build_query_scalar().fetch_one(&mut *transaction).await.map(id_list)
        };
        let touched = "FROM failed_messages AS m INDEXED BY failed_touched WHERE (edited OR note IS NOT NULL)";
        let touched = ids(touched, None).await?;
        let Some(Lookup { words, is_open, .. }) = lookup else {
            return Ok(Candidates { indexed: Vec::new(), unindexed: ids("", None).await?, touched });
        };
        // The words are only letters and digits, so quotes make each one plain text.
        let words = words.iter().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" AND ");
        let matching =
            "FROM failed_words AS w CROSS JOIN failed_messages AS m ON m.id = w.rowid WHERE failed_words MATCH ";
        let indexed = ids(matching, Some(words + if *is_open { "*" } else { "" })).await?;
        let mut unindexed = ids(matching, Some(UNINDEXED.into())).await?;
        let newer = "FROM failed_messages AS m NOT INDEXED WHERE m.id > (SELECT indexed_to FROM database_state)";
        unindexed.extend(ids(newer, None).await?);
        Ok(Candidates { indexed, unindexed, touched })
    }

    /// The first messages that the index lacks, each with the size of its body.
    pub async fn to_index(&self, limit: u32) -> Result<Vec<(i64, u64)>> {
        let query = "SELECT id, size FROM failed_messages WHERE id > (SELECT indexed_to FROM database_state) ORDER BY id LIMIT ?";
        Ok(sqlx::query_as(query).bind(limit).fetch_all(&self.pool).await?)
    }

    /// At most this many, in all groups.
    pub async fn index_backlog(&self) -> Result<u64> {
        let query =
            "SELECT max(0, coalesce((SELECT max(id) FROM failed_messages), 0) - indexed_to) FROM database_state";
        Ok(sqlx::query_scalar(query).fetch_one(&self.pool).await?)
    }

    /// Takes the words of the messages that [`Self::to_index`] gave, in order, or None for one that is too large.
    pub async fn add_words(&self, words: &[(i64, Option<String>)]) -> Result<()> {
        let Some((last, _)) = words.last() else { return Ok(()) };
        let mut transaction = self.write().await?;
        // Another process may have got there first.
        let insert =
            "INSERT INTO failed_words (rowid, words) SELECT value ->> 0, coalesce(value ->> 1, ?) FROM json_each(?)
                      WHERE value ->> 0 > (SELECT indexed_to FROM database_state)";
        sqlx::query(insert).bind(UNINDEXED).bind(json(words)).execute(&mut *transaction).await?;
        let update = sqlx::query("UPDATE database_state SET indexed_to = max(indexed_to, ?)");
        update.bind(last).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}
