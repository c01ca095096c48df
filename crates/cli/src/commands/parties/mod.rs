//! Sending and receiving as a party.

mod exec;
mod receive;
mod send;

pub use receive::{Receive, receive};
pub use send::{Send, send};
