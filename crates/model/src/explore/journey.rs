//! Says which queues would get a message, and why.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::routes::{Known, Way};
use super::{LinkKind, Vhost};
use crate::plain::TypedArguments;
use crate::solution::Element;
use crate::topology::Destination;
use crate::{limits, listed};

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Publication {
    /// Empty for the default exchange.
    pub exchange: String,
    pub routing_key: String,
    pub headers: TypedArguments,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Journey {
    pub summary: String,
    /// Each gets one copy.
    pub queues: Vec<String>,
    /// A plugin's exchange chooses among these.
    pub possible: Vec<String>,
    pub hops: Vec<Hop>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Hop {
    pub from: Element,
    pub to: Element,
    pub kind: LinkKind,
    pub reason: String,
}

impl Vhost<'_> {
    pub fn journey(&self, Publication { exchange, routing_key, headers }: &Publication) -> Result<Journey, String> {
        headers.check()?;
        match self.exchanges.get(&**exchange) {
            _ if routing_key.len() > limits::NAME_BYTES => {
                return Err(format!("a routing key has at most {} bytes", limits::NAME_BYTES));
            }
            _ if exchange.is_empty() => {}
            None => return Err(format!("there is no exchange {exchange:?}")),
            Some((found, _)) if found.internal => {
                return Err(format!("{exchange} is internal, so no client may publish to it"));
            }
            Some(_) => {}
        }
        let moves =
            self.routes.follow(exchange, Known { key: Some(routing_key), headers: Some((&headers.0, self.version)) });
        let queues = |is_certain| -> BTreeSet<_> {
            moves
                .iter()
                .filter(|it| it.to.0 == Destination::Queue && it.is_certain == is_certain)
                .map(|it| it.to.1)
                .collect()
        };
        let (certain, chosen) = (queues(true), queues(false));
        let (possible, certain) = (Vec::from_iter(chosen.difference(&certain).copied()), Vec::from_iter(certain));
        let summary = match (&certain[..], &possible[..]) {
            ([], []) => {
                "No queue gets it. The broker confirms it and drops it, or returns it if it is mandatory".into()
            }
            (_, []) => format!("It reaches {}", listed(&certain)),
            ([], _) => format!("A plugin's exchange chooses among {}", listed(&possible)),
            _ => {
                format!("It reaches {}, and a plugin's exchange chooses among {}", listed(&certain), listed(&possible))
            }
        };
        let hops = moves.iter().map(|it| {
            let (kind, reason) = match (&it.by, self.routes.kind_of(it.from).unwrap_or_default()) {
                (Way::Name, _) => (LinkKind::Binding, "The default exchange takes the key for a queue's name".into()),
                (Way::Alternate, _) => {
                    (LinkKind::Alternate, "No binding matches, so the alternate exchange gets it".into())
                }
                (Way::Binding(by), "direct" | "topic") => {
                    (LinkKind::Binding, format!("The key matches {:?}", by.routing_key))
                }
                (Way::Binding(by), "headers") => (LinkKind::Binding, format!("The headers match {}", by.arguments)),
                (Way::Binding(_), "fanout" | "x-recent-history") => {
                    (LinkKind::Binding, "All that are bound get it".into())
                }
                (Way::Binding(_), kind) => (LinkKind::Binding, format!("An exchange of the type {kind} may choose it")),
            };
            Hop { from: Element::exchange(it.from), to: Element::of(it.to.0, it.to.1), kind, reason }
        });
        let owned = |names: Vec<&str>| names.into_iter().map(String::from).collect();
        Ok(Journey { summary, hops: hops.collect(), queues: owned(certain), possible: owned(possible) })
    }
}
