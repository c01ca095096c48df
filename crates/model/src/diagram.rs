//! The lines of the diagram: which party sends to and receives from which root topic.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::solution::{Direction, Solution};
use crate::{Keyword, pattern};

pub fn edges(solution: &Solution) -> Vec<Edge> {
    let topics: HashSet<_> = solution.topics.iter().map(|topic| topic.name.as_str()).collect();
    let mut edges: Vec<Edge> = Vec::new();
    for party in &solution.parties {
        for &direction in Direction::ALL {
            let first = edges.len();
            for subscription in party.subscriptions(direction) {
                let topic = pattern::root(&subscription.topic);
                let conditional = subscription.when.is_some();
                if let Some(edge) = edges[first..].iter_mut().find(|edge| edge.topic == topic) {
                    edge.patterns.push(subscription.topic.clone());
                    edge.conditional |= conditional;
                } else if topics.contains(topic) {
                    let patterns = vec![subscription.topic.clone()];
                    edges.push(Edge {
                        party: party.name.clone(),
                        topic: topic.into(),
                        direction,
                        patterns,
                        conditional,
                    });
                }
            }
        }
    }
    edges
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Edge {
    pub party: String,
    /// The root topic.
    pub topic: String,
    pub direction: Direction,
    pub patterns: Vec<String>,
    /// Whether any of the patterns has a condition.
    pub conditional: bool,
}
