//! Deploying: a plan from the design and the broker, and applying the plan that was approved.

pub mod api;
pub mod applying;
pub mod planning;
