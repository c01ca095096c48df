//! Talks to RabbitMQ: AMQP, the management API, and the private node. It knows no database and no command.

mod amqp;
#[cfg(feature = "administration")]
mod deployer;
mod error;
mod frames;
#[cfg(feature = "administration")]
pub mod local;
#[cfg(feature = "administration")]
pub mod log;
#[cfg(feature = "administration")]
pub mod management;
pub mod manifest;
mod shortcut;
mod socket;
pub mod tls;
pub mod transfer;
pub mod wire;

pub use amqp::{Amqp, Counts, Login};
#[cfg(feature = "administration")]
pub use deployer::Deployer;
pub use error::BrokerError;
