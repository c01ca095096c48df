//! What the system and window tests stand on: a real broker, plain clients for it, and Harebell's own programs.
//!
//! The clients share no code with the product, so a fault in it cannot hide itself. Everything here panics on failure.

mod amqp;
mod bus;
mod cli;
mod cluster;
mod keeper;
mod mail;
mod management;
mod meter;
mod poll;
mod ports;
mod process;
mod raw;
mod sender;
mod server;
mod tap;
mod tripwire;
mod vhost;
mod webhook;
pub mod window;

pub use amqp::Amqp;
pub use bus::Bus;
pub use cli::{Cli, Output};
pub use cluster::Cluster;
pub use harebell_broker::local::Ports;
pub use keeper::scratch_folder;
pub use mail::MailServer;
pub use management::{Management, segment};
pub use meter::Meter;
pub use poll::{eventually, within};
pub use ports::{ClosedPort, is_listening};
pub use process::{Process, Signal, program};
pub use raw::publish_binary;
pub use sender::Sender;
pub use server::{Api, Server};
pub use tap::Tap;
pub use tripwire::Tripwire;
pub use vhost::{PASSWORD_ENV, Vhost};
pub use webhook::{Post, Webhook};
pub use window::Window;
