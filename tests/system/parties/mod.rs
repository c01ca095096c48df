//! The party library, and `harebell send` and `receive`.

mod bad_input;
mod behaviour;
mod command_line;
mod following;
mod outages;
mod publishing;
mod receiving;
mod service;
pub mod world;
