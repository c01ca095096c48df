//! The one module that moves messages. It owns the order that loses nothing: commit or confirm first,
//! acknowledge second. A crash between the two leaves a copy, never a gap.

mod collect;
mod courier;
#[cfg(feature = "administration")]
mod drain;
#[cfg(feature = "administration")]
mod forwarded;
mod inbox;
mod outbox;
mod peek;

#[cfg(feature = "administration")]
pub(crate) use self::forwarded::await_forwarded;
pub use collect::{Handover, Taken, Until, collect};
pub use courier::{Courier, Outcome, TRAVELS_ALONE_BYTES};
#[cfg(feature = "administration")]
pub(crate) use drain::Drain;
pub use inbox::Inbox;
pub(crate) use inbox::delivery;
pub use outbox::{Answer, Outbox};
pub use peek::peek;
