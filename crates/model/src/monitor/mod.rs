//! What a broker's figures mean. Null is a figure that is not known, and is never read as 0.

mod figures;
mod findings;
mod flow;
mod health;
mod links;
mod metric;
mod network;
mod traffic;
mod trend;

pub use self::figures::*;
pub use self::findings::{Cause, Finding, FindingKind, findings};
pub use self::health::{Endpoint, EndpointKind, HealthState, assess, party_connections};
pub use self::links::{Collected, link};
pub use self::metric::{Measure, Metric, Source, Subject, Unit};
pub use self::network::{LinkRow, LinkState, ShovelStatus, survey_network};
pub use self::traffic::{EdgeRate, edge_rates};
pub use self::trend::Trend;
