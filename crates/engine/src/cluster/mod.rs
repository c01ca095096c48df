//! Scaling a cluster: what lives on which node, a plan to even that out or to retire a node, and applying the plan.

pub mod api;
pub mod applying;
pub mod planning;
mod replicas;
