//! The one module that moves messages. It owns the order that loses nothing: commit or confirm first,
//! acknowledge second. A crash between the two leaves a copy, never a gap.

mod collect;
mod courier;
mod drain;
mod inbox;

pub use collect::{Taken, Until, collect};
pub use courier::{Courier, Outcome};
pub(crate) use drain::Drain;
pub use inbox::{Inbox, Received};
