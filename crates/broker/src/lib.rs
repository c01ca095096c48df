//! Talks to RabbitMQ: AMQP, the management API, and the private node. It knows no database and no command.

mod amqp;
mod deployer;
mod error;
mod frames;
pub mod local;
pub mod management;
pub mod manifest;
mod socket;
pub mod tls;
pub mod transfer;
pub mod wire;

pub use amqp::{Amqp, Counts, Login};
pub use deployer::Deployer;
pub use error::BrokerError;
