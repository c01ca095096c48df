//! Which topics and parties on the broker are those of the design under another name.

use std::collections::{HashMap, HashSet};

use super::Options;
use super::planner::Planner;
use super::state::State;
use crate::manifest::Design;
use crate::names::{QueueOwner, UNDELIVERED_KEY};
use crate::pattern;
use crate::topology::{Binding, Observed, Topology};

pub(super) struct Renames {
    /// From a name that the design does not have to the one that it has.
    topics: HashMap<String, String>,
    parties: HashMap<String, String>,
    /// While a topic says what it `was`, its old exchanges stay and feed its queues, for senders that still use them.
    pub exchanges: HashSet<String>,
    pub bindings: Vec<Binding>,
}

/// The names of one kind of element in a design, each with its `was`.
type Listing = for<'a> fn(&'a Design) -> HashMap<&'a str, Option<&'a str>>;

impl Renames {
    pub fn new(desired: &Topology, observed: &Observed, options: &Options, state: &State) -> Self {
        let (names, design) = (&desired.names, &desired.design);
        let deployed: Vec<_> = observed.manifest.iter().chain(&options.tried).collect();
        let topics: Listing = |design| design.topics.iter().map(|it| (&*it.name, it.was.as_deref())).collect();
        let parties: Listing = |design| design.parties.iter().map(|it| (&*it.name, it.was.as_deref())).collect();
        let [topics, parties] = [topics, parties].map(|listing| links(listing, design, &deployed, &options.earlier));

        let mut old_names = HashMap::new();
        for (topic, was) in design.topics.iter().filter_map(|topic| Some((&*topic.name, topic.was.as_deref()?))) {
            let (old, old_dead_letters) = (names.exchange(was), names.dead_letter_exchange(was));
            if state.topic_of(&old).is_some() {
                old_names.insert(names.exchange(topic), (topic, was, old));
                if state.topic_of(&old_dead_letters).is_some() {
                    old_names.insert(names.dead_letter_exchange(topic), (topic, was, old_dead_letters));
                }
            }
        }
        let bindings = desired.bindings.iter().filter_map(|binding| {
            let (topic, was, source) = old_names.get(&binding.source)?;
            let routing_key = match &*binding.routing_key {
                key if pattern::root(key) == *topic => format!("{was}{}", &key[topic.len()..]),
                UNDELIVERED_KEY => UNDELIVERED_KEY.into(),
                _ => return None,
            };
            Some(Binding { source: source.clone(), routing_key, ..binding.clone() })
        });
        let bindings = bindings.collect();
        Self { topics, parties, exchanges: old_names.into_values().map(|(_, _, name)| name).collect(), bindings }
    }

    /// The place that a queue has under the new names, if one of its names has changed.
    pub fn follow(&self, owner: &QueueOwner) -> Option<QueueOwner> {
        let topic = self.topics.get(&owner.topic);
        let party = owner.party.as_ref().and_then(|party| self.parties.get(party));
        (topic.is_some() || party.is_some()).then(|| QueueOwner {
            topic: topic.unwrap_or(&owner.topic).clone(),
            party: party.or(owner.party.as_ref()).cloned(),
            role: owner.role,
        })
    }

    /// Other people's queues stay bound to a topic's old exchange, where fewer and fewer messages come.
    pub fn warnings(&self, planner: &Planner) -> Vec<String> {
        if self.exchanges.is_empty() {
            return Vec::new();
        }
        let theirs = planner.state.other_queues.keys().flat_map(|queue| planner.state.bindings_to(queue));
        let stranded =
            theirs.filter(|it| self.exchanges.contains(&it.source) && planner.state.holding(&it.destination).is_none());
        let warning = |it: &Binding| {
            format!(
                "{} is bound to {}, and does not get what is sent under that topic's new name",
                it.destination, it.source
            )
        };
        stranded.map(warning).collect()
    }
}

/// A rename leads forward from what the design says that an element was, and back from what a deployed design says.
fn links(listing: Listing, design: &Design, deployed: &[&Design], earlier: &[Design]) -> HashMap<String, String> {
    let (wanted, earlier) = (listing(design), earlier.iter().map(listing).collect::<Vec<_>>());
    let former_names = |was: Option<&str>| {
        let mut names: Vec<String> = was.into_iter().map(String::from).collect();
        for design in &earlier {
            let before = names.last().and_then(|name| *design.get(&**name)?);
            names.extend(before.map(String::from));
        }
        names
    };
    // A group that is deployed late may have missed a rename which the design has since forgotten.
    let seen: Vec<_> = deployed.iter().map(|design| listing(design)).chain(earlier.iter().cloned()).collect();
    let recalled = |name: &str| {
        let was = earlier.iter().find_map(|design| *design.get(name)?)?;
        (!seen.iter().any(|design| design.contains_key(name) && design.contains_key(was))).then_some(was)
    };
    let mut links = HashMap::new();
    let mut renamed: Vec<_> = wanted.iter().filter_map(|(name, was)| Some((name, was.or(recalled(name))?))).collect();
    renamed.sort();
    for (name, was) in renamed {
        let gone = former_names(Some(was)).into_iter().take_while(|former| !wanted.contains_key(&**former));
        links.extend(gone.map(|former| (former, name.to_string())));
    }
    for (name, was) in deployed.iter().flat_map(|design| listing(design)).filter(|(name, _)| !wanted.contains_key(name))
    {
        let now =
            |former: String| if wanted.contains_key(&*former) { Some(former) } else { links.get(&former).cloned() };
        if let Some(now) = former_names(was).into_iter().find_map(now) {
            links.entry(name.into()).or_insert(now);
        }
    }
    links
}
