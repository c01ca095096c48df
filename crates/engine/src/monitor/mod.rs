//! Watching: one poller for each group, and the views, the history and the actions that stand on it.

pub mod actions;
pub mod api;
pub mod background;
pub mod charts;
mod drift;
mod events;
mod exposition;
pub mod health;
pub mod log;
mod poller;
mod reader;
mod recorder;
mod rows;
mod statistics;
mod trends;
pub mod views;

pub(crate) use self::poller::{Monitors, Reading};
