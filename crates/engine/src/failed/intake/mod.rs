//! Gets failed messages from the broker: which queues hold them, who collects each, and the collecting itself.

pub mod collect;
mod collector;
pub mod collectors;
mod locks;
pub mod peek;
pub mod records;
mod redeliveries;
pub mod sources;
