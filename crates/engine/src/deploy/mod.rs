//! Deploying: a plan from the design and the broker, applying the plan that was approved, and the record of that.

pub mod api;
pub mod applying;
pub mod history;
mod links;
pub mod observing;
pub mod planning;
pub mod relocating;
pub mod running;
mod steps;
