//! AsyncAPI 3. A channel is a topic, and an operation is a party's subscription.
//!
//! A document describes one application, and a solution has many. So each operation of an export names its party.

mod read;
mod references;
mod write;

pub use self::read::{merge, title};
pub use self::write::write;

/// Extensions, of an operation: its party, and the pattern and the condition of its subscription.
const PARTY: &str = "x-harebell-party";
const PATTERN: &str = "x-harebell-pattern";
const CONDITION: &str = "x-harebell-condition";
/// Of a channel: it stands for plain objects, and not for a topic.
const PLAIN: &str = "x-harebell-plain";
