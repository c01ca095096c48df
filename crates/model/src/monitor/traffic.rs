//! The rate on each line of the diagram.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Picture;
use super::figures::sum;
use crate::diagram::Edge;
use crate::names::Names;
use crate::solution::Direction;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct EdgeRate {
    pub party: String,
    pub topic: String,
    pub direction: Direction,
    /// Messages a second that the party sends, or that are routed to it. Null where a topic's senders cannot be told apart.
    pub rate: Option<f64>,
}

/// The broker counts what is published by exchange and by channel, and not by both. So a sender's share is known when it is
/// the topic's only sender, when the topic is all that it sends, or when it is the one that is left.
pub fn edge_rates(picture: &Picture, edges: &[Edge], names: &Names) -> Vec<EdgeRate> {
    let (mut senders, mut topics): (HashMap<_, Vec<_>>, HashMap<_, usize>) = Default::default();
    for edge in edges.iter().filter(|edge| edge.direction == Direction::Send) {
        senders.entry(&edge.topic).or_default().push(&edge.party);
        *topics.entry(&edge.party).or_default() += 1;
    }
    let mut published: HashMap<_, Vec<_>> = HashMap::new();
    for connection in &picture.connections {
        connection.party.iter().for_each(|party| published.entry(party).or_default().push(connection.publish_rate));
    }
    let measured = |party: &String| sum(published.get(party).filter(|_| topics[party] == 1)?.iter().copied());
    let sent = |edge: &Edge| {
        let whole = picture.exchange(&names.exchange(&edge.topic))?.rate_in?;
        let others = senders[&edge.topic].iter().filter(|party| ***party != edge.party);
        let rest = || Some((whole - others.map(|party| measured(party)).sum::<Option<f64>>()?).max(0.0));
        if whole == 0.0 || senders[&edge.topic].len() == 1 {
            return Some(whole);
        }
        measured(&edge.party).map(|rate| rate.min(whole)).or_else(rest)
    };
    let rate = |edge: &Edge| match edge.direction {
        Direction::Send => sent(edge),
        Direction::Receive => picture.queue(&names.queue(&edge.topic, &edge.party))?.incoming_rate,
    };
    let rated = edges.iter().map(|it| EdgeRate {
        party: it.party.clone(),
        topic: it.topic.clone(),
        direction: it.direction,
        rate: rate(it),
    });
    rated.collect()
}
