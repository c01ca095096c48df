//! Where the diagram's cards stand. They are no part of the design, so moving one makes no revision.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Result, Store};

#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Store {
    pub async fn positions(&self, solution: &str) -> Result<BTreeMap<String, Point>> {
        let query = sqlx::query_as("SELECT key, x, y FROM positions WHERE solution = ?").bind(solution);
        let rows: Vec<(String, f64, f64)> = query.fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(key, x, y)| (key, Point { x, y })).collect())
    }

    /// None forgets a position. With `replace`, so does being left out.
    pub async fn set_positions(
        &self,
        solution: &str,
        positions: impl IntoIterator<Item = (String, Option<Point>), IntoIter: Send>,
        replace: bool,
    ) -> Result<()> {
        let mut transaction = self.write().await?;
        if replace {
            sqlx::query("DELETE FROM positions WHERE solution = ?").bind(solution).execute(&mut *transaction).await?;
        }
        for (key, point) in positions {
            let query = match point {
                Some(Point { x, y }) => {
                    sqlx::query("REPLACE INTO positions (x, y, solution, key) VALUES (?, ?, ?, ?)").bind(x).bind(y)
                }
                None => sqlx::query("DELETE FROM positions WHERE solution = ? AND key = ?"),
            };
            query.bind(solution).bind(key).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}
