//! The domain of Harebell: solutions, the broker topology that they become, and the plan that gets there.
//!
//! Everything here is a function of its arguments. The crate has no I/O, clock or randomness.

pub mod access;
pub mod alerts;
pub mod cluster;
pub mod compare;
pub mod compile;
pub mod condition;
pub mod diagnostic;
pub mod diagram;
pub mod edit;
pub mod explore;
pub mod failure;
pub mod file;
pub mod group;
pub mod interchange;
mod keyword;
pub mod limits;
pub mod links;
pub mod manifest;
pub mod message;
pub mod monitor;
pub mod names;
pub mod objects;
pub mod pattern;
pub mod phrase;
pub mod plain;
pub mod plan;
pub mod republish;
pub mod routing;
pub mod rules;
pub mod search;
pub mod solution;
pub mod topology;
pub mod transport;
pub mod validate;
pub mod version;
mod words;

pub use keyword::Keyword;
pub use words::lasting;
use words::listed;
