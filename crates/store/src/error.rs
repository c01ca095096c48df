use std::path::PathBuf;

use crate::copies::Flaw;

const SQLITE_BUSY: u32 = 5;
pub(crate) const SQLITE_CORRUPT: u32 = 11;
pub(crate) const SQLITE_NOTADB: u32 = 26;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("Cannot open the database {}: {reason}", path.display())]
    Open { path: PathBuf, reason: String },
    #[error("The database {} was left as it is, because {flaw}", path.display())]
    Refused { path: PathBuf, flaw: Flaw },
    #[error("The database {} needs an upgrade, and an earlier Harebell has it open", path.display())]
    OpenInEarlier { path: PathBuf },
    #[error("The database is damaged: {0}")]
    Damaged(sqlx::Error),
    #[error("The database failed: {0}")]
    Sql(sqlx::Error),
    #[error("Other work has kept the database busy for too long")]
    Busy,
    #[error("Revision {revision} of {solution} cannot be read: {reason}")]
    Unreadable { solution: String, revision: i64, reason: String },
    #[error("As a file the solution would have {bytes} bytes, and the limit is {limit}")]
    TooLarge { bytes: usize, limit: usize },
    #[error("The solution has changed elsewhere, and is now at revision {revision}")]
    Moved { revision: i64 },
    #[error("{wanted} is already the name or the id of the solution {holder}")]
    NameTaken { wanted: String, holder: String },
    #[error("There is already a user {name}")]
    UserExists { name: String },
    #[error("The service would have users, and no administrator who can sign in")]
    NoAdministrator,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        match (primary_code(&error), error) {
            (Some(SQLITE_BUSY), _) | (_, sqlx::Error::PoolTimedOut) => Self::Busy,
            (Some(SQLITE_CORRUPT), error) => Self::Damaged(error),
            (_, error) => Self::Sql(error),
        }
    }
}

pub(crate) fn primary_code(error: &sqlx::Error) -> Option<u32> {
    Some(error.as_database_error()?.code()?.parse::<u32>().ok()? & 0xff)
}
