//! Requests and responses about failed messages.

mod finding;
mod reading;
mod resubmitting;
mod sources;
mod tidying;

pub use self::finding::*;
pub use self::reading::*;
pub use self::resubmitting::*;
pub use self::sources::*;
pub use self::tidying::*;
