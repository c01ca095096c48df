//! Decides where each message of a resubmit goes.

use harebell_model::failure::{REFUSED, UNANSWERED, UNROUTABLE};
use harebell_model::links::{Lane, Network};
use harebell_model::names::{LanePlace, Names};
use harebell_model::version::BrokerVersion;
use harebell_model::{limits, pattern};
use harebell_store::resubmit::{ResubmitOptions, Route};

use super::redirects::Moves;
use crate::engine::Shared;
use crate::error::{ApiError, Result};
use crate::jobs::check_rate;
use crate::scope::{Scope, Target};

const MOST_QUEUES: usize = 100;

pub(super) struct Router {
    /// The group that gets the messages.
    pub to: Target,
    pub options: ResubmitOptions,
    from: Names,
    moves: Moves,
    /// Of the links that leave the group that gets the messages.
    lanes: Vec<Lane>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Destination {
    Queues {
        names: Vec<String>,
        is_inferred: bool,
        redirected_from: Option<String>,
    },
    Exchange(String),
    /// With the reason, and the queues to choose from.
    Nowhere(&'static str, Vec<String>),
}

impl Destination {
    /// Without how it was arrived at.
    pub fn place(self) -> Self {
        match self {
            Self::Queues { names, .. } => Self::Queues { names, is_inferred: false, redirected_from: None },
            other => other,
        }
    }
}

impl Router {
    pub async fn new(engine: &Shared, from: &Target, mut options: ResubmitOptions) -> Result<Self> {
        check_rate(options.rate)?;
        options.to_queues.iter().try_for_each(|queue| check_queue(queue))?;
        let objection = match () {
            () if options.to_topic && !options.to_queues.is_empty() => {
                Some("choose the topic or queues, not both".into())
            }
            () if options.to_queues.len() > MOST_QUEUES => Some(format!("choose at most {MOST_QUEUES} queues")),
            () => (options.stop_after == Some(0)).then(|| "a resubmit can stop after 1 failure at the earliest".into()),
        };
        objection.map_or(Ok(()), |objection| Err(ApiError::invalid_request(objection)))?;
        options.to_group = options.to_group.filter(|group| *group != from.key.group);
        let group = options.to_group.clone().unwrap_or_else(|| from.key.group.clone());
        let to = engine.target(&Scope { solution: Some(from.key.solution.clone()), group: Some(group) }).await?;
        options.to_queues.iter_mut().for_each(|queue| *queue = from.names.in_group(queue, &to.names));
        options.to_queues.sort();
        options.to_queues.dedup();
        let network = Network::of(&to.revision.solution, &to.group, BrokerVersion::CURRENT);
        let lanes = [network.former_lanes(&to.revision.solution), network.lanes].concat();
        Ok(Self { moves: Moves::of(engine, &to.key).await?, from: from.names.clone(), to, options, lanes })
    }

    pub fn destination(&self, route: &Route) -> Destination {
        let root = pattern::root(&route.routing_key);
        let is_astray = |queue: &String| self.to.names.place_of_lane(queue).is_some_and(|place| place.topic != root);
        match self.choose(route) {
            Destination::Queues { names, .. } if names.iter().any(is_astray) => Destination::Nowhere(
                "That queue is a link's, for another topic, so the other broker would drop it. Choose another queue",
                self.receivers(&route.routing_key),
            ),
            destination => destination,
        }
    }

    fn choose(&self, route: &Route) -> Destination {
        let options = &self.options;
        if !options.to_queues.is_empty() {
            return Destination::Queues { names: options.to_queues.clone(), is_inferred: false, redirected_from: None };
        }
        let problem = match (&route.origin_queue, &*route.reason) {
            (origin, reason) if options.to_topic || (origin.is_none() && reason == UNROUTABLE) => {
                if route.knows_exchange {
                    return Destination::Exchange(self.there(&route.exchange));
                }
                "It does not say which exchange it was first sent to. Send it to a queue"
            }
            (Some(origin), _) => {
                let origin = self.there(origin);
                let mut queue = self.moves.trail(&origin).last().unwrap_or(&origin).to_string();
                if let Some(LanePlace { link, topic }) = self.to.names.place_of_lane(&queue) {
                    match self.lanes.iter().find(|lane| lane.link == link && lane.topic == topic) {
                        Some(lane) => queue = lane.name(),
                        // That is where the link would have put it.
                        None if options.to_group.is_some() => {
                            return Destination::Exchange(self.to.names.exchange(topic));
                        }
                        None => {
                            let problem = "The design no longer has the link that it waited for. Choose the queue of \
                                           another link, or the group that it was meant for";
                            return Destination::Nowhere(problem, self.carriers(&route.routing_key).collect());
                        }
                    }
                }
                let redirected_from = Some(origin).filter(|origin| *origin != queue);
                return Destination::Queues { names: vec![queue], is_inferred: route.is_inferred, redirected_from };
            }
            (None, REFUSED | UNANSWERED) => {
                let problem = "Some parties may have it already. Choose the queues of those that should get it";
                return Destination::Nowhere(problem, self.receivers(&route.routing_key));
            }
            (None, _) => "It does not say which queue it failed in. Choose a queue for it",
        };
        Destination::Nowhere(problem, route.origin_candidates.0.clone())
    }

    /// The queues of the parties that subscribe to a topic, and of the links that carry it.
    fn receivers(&self, topic: &str) -> Vec<String> {
        let parties = self.to.revision.solution.parties.iter().filter(|party| {
            party.exists_in(&self.to.group) && party.receive.iter().any(|it| pattern::matches(&it.topic, topic))
        });
        parties
            .map(|party| self.to.names.queue(pattern::root(topic), &party.name))
            .chain(self.carriers(topic))
            .collect()
    }

    fn carriers(&self, topic: &str) -> impl Iterator<Item = String> {
        self.lanes.iter().filter(move |lane| lane.patterns.iter().any(|it| pattern::matches(it, topic))).map(Lane::name)
    }

    /// The name that a queue or an exchange has in the group that gets the messages.
    pub fn there(&self, name: &str) -> String {
        self.from.in_group(name, &self.to.names)
    }

    /// The protected group whose name must be typed. The one that gets the messages comes first.
    pub fn guard<'a>(&'a self, from: &'a Target, messages: u64) -> Option<&'a Target> {
        let is_weighty = messages > 1 || self.options.to_group.is_some();
        [&self.to, from].into_iter().find(|target| is_weighty && target.group.settings.protected)
    }

    /// For the audit trail.
    pub fn describe(&self) -> String {
        let place = match &self.options.to_queues[..] {
            [] if self.options.to_topic => "to their topics".into(),
            [] => "to where they failed".into(),
            queues => format!("to {}", queues.join(", ")),
        };
        self.options.to_group.iter().fold(place, |place, group| format!("{place} in {group}"))
    }
}

pub(super) fn check_queue(name: &str) -> Result<()> {
    let is_valid = !name.is_empty() && name.len() <= limits::NAME_BYTES && !name.contains(['\n', '\r', '\0']);
    let invalid = || format!("a queue's name has 1 to {} bytes, and no line breaks", limits::NAME_BYTES);
    is_valid.then_some(()).ok_or_else(|| ApiError::invalid_request(invalid()))
}
