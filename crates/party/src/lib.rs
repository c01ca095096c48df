//! Send and receive as a party of a Harebell solution. The deployed design says the rest: topics, conditions,
//! confirms, prefetch and retries.
//!
//! ```no_run
//! # async fn example() -> Result<(), harebell_party::Error> {
//! let party = harebell_party::Party::connect("amqp://localhost", "Harebell.Shop", "Warehouse").await?;
//! party.receive(async |order| {
//!     println!("{}: {}", order.topic(), order.text()?);
//!     Ok(())
//! }).await?;
//! party.send("Stock.Low", "TROWEL-01").await?;
//! party.drain().await
//! # }
//! ```
//!
//! It needs a tokio runtime. [`Memory`] gives the same [`Party`] with no broker, for tests. With the feature `service`,
//! a `ws://` or `wss://` address reaches the memory topics of a team service.

mod address;
mod error;
mod following;
#[doc(hidden)]
pub mod hosting;
mod link;
mod memory;
mod message;
mod options;
mod party;
mod receiving;
mod requests;
mod sending;
mod service;
mod shared;
mod status;
mod steering;

pub use error::{BrokerFault, Error, Failure};
pub use harebell_model::message::Value as HeaderValue;
pub use memory::{Failed, Memory};
pub use message::{Incoming, Outgoing};
pub use options::Options;
pub use party::Party;
pub use sending::Receipt;
pub use status::{Pressure, Status};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/parties.md")]
struct Guide;

/// These mutexes guard plain collections, which a panic elsewhere cannot leave half-changed.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
