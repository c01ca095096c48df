//! What a deployed design asks of one party, compiled for its messages.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::condition::{self, Decision, Matcher, Subject, Undecided, When};
use crate::diagnostic::nearest;
use crate::manifest::Design;
use crate::message::Message;
use crate::names::{Names, TOPIC_HEADER};
use crate::pattern;
use crate::solution::{Party, Subscription, Topic};
use crate::transport::Transport;

pub struct Rules {
    /// Its name in this design.
    pub party: String,
    /// Those that it sends or receives, by root.
    pub topics: BTreeMap<String, Arc<TopicRules>>,
    /// Every name that the party has had, and the same for each topic. A running program goes on using old ones.
    party_names: Vec<String>,
    topic_names: HashMap<String, String>,
}

pub struct TopicRules {
    pub name: String,
    pub transport: Transport,
    declared: BTreeSet<String>,
    send: Vec<Rule>,
    receive: Vec<Rule>,
}

struct Rule {
    pattern: String,
    /// With its name or its text.
    condition: Option<(String, Option<Matcher>)>,
}

impl Rules {
    /// With the rules that were in force `before`, renames are followed both ways, and a party that the design has
    /// lost has nothing to do. The error says that there is no such party.
    pub fn new(design: &Design, name: &str, before: Option<&Self>) -> Result<Self, String> {
        let mut party_names = before.map_or_else(|| vec![name.to_string()], |before| before.party_names.clone());
        let current = before.map_or(name, |before| &before.party);
        let named = |name: &str| design.parties.iter().find(|it| it.name == name);
        let renamed = |name: &str| design.parties.iter().find(|it| it.was.as_deref() == Some(name));
        let mut names = std::iter::once(current).chain(party_names.iter().map(String::as_str));
        let nobody = Party { name: current.into(), ..Party::default() };
        let Some(party) = names.find_map(|name| named(name).or_else(|| renamed(name))).or(before.map(|_| &nobody))
        else {
            let nearest = nearest(name, design.parties.iter().map(|party| &*party.name));
            let nearest = nearest.map(|name| format!("; the nearest is {name}")).unwrap_or_default();
            return Err(format!("there is no party {name:?}{nearest}"));
        };
        let own = std::iter::once(&party.name).chain(party.was.iter().filter(|was| named(was).is_none()));
        party_names.extend(own.filter(|name| !party_names.contains(name)).cloned().collect::<Vec<_>>());

        let roots: HashSet<_> = party.send.iter().chain(&party.receive).map(|it| pattern::root(&it.topic)).collect();
        let topics = design.topics.iter().filter(|topic| roots.contains(&*topic.name));
        let topics = topics.map(|it| (it.name.clone(), Arc::new(TopicRules::new(design, it, party)))).collect();
        Ok(Self { party: party.name.clone(), topics, party_names, topic_names: topic_names(design, before) })
    }

    /// The rules of a topic that the party may send to, and the topic's full name of today.
    pub fn to_send(&self, topic: &str) -> Result<(&Arc<TopicRules>, String), String> {
        let topic = self.today(topic);
        let rules = self.topics.get(pattern::root(&topic));
        match rules.filter(|rules| rules.send.iter().any(|rule| pattern::matches(&rule.pattern, &topic))) {
            Some(rules) if rules.declared.contains(&topic) => Ok((rules, topic)),
            Some(rules) => {
                let nearest = nearest(&topic, rules.declared.iter().map(String::as_str)).unwrap_or_default();
                Err(format!("it is not a declared topic; the nearest is {nearest}"))
            }
            None => {
                let patterns: Vec<_> = self.topics.values().flat_map(|it| &it.send).map(|it| &*it.pattern).collect();
                Err(match patterns.is_empty() {
                    true => "it sends nothing in this design".into(),
                    false => format!("it sends only {}", crate::listed(&patterns)),
                })
            }
        }
    }

    /// The topic of a message from one of the party's queues. A hop by a queue's name overwrites the routing key.
    pub fn topic_of(&self, message: &Message, names: &Names) -> String {
        let kept = message.properties.headers.get(TOPIC_HEADER).and_then(|value| value.as_text());
        let kept =
            kept.filter(|topic| names.is_derived(&message.routing_key) && topic.len() <= crate::limits::NAME_BYTES);
        self.today(kept.unwrap_or(&message.routing_key))
    }

    /// The name that a topic has now.
    pub fn today(&self, topic: &str) -> String {
        let root = pattern::root(topic);
        [self.topic_names.get(root).map_or(root, String::as_str), &topic[root.len()..]].concat()
    }
}

/// From each name that a topic has had to the one that it has.
fn topic_names(design: &Design, before: Option<&Rules>) -> HashMap<String, String> {
    let mut names: HashMap<_, _> =
        design.topics.iter().filter_map(|it| Some((it.was.clone()?, it.name.clone()))).collect();
    names.extend(design.topics.iter().map(|topic| (topic.name.clone(), topic.name.clone())));
    let earlier = || before.into_iter().flat_map(|before| &before.topic_names);
    // A rollback brings an old name back, and says nothing of the one that it drops.
    let revived = earlier().filter_map(|(old, last)| Some((last.clone(), names.get(old)?.clone())));
    for (last, now) in revived.collect::<Vec<_>>() {
        names.entry(last).or_insert(now);
    }
    for (old, last) in earlier() {
        if let Some(now) = names.get(last).cloned() {
            names.entry(old.clone()).or_insert(now);
        }
    }
    names
}

impl TopicRules {
    fn new(design: &Design, topic: &Topic, party: &Party) -> Self {
        let rule = |subscription: &Subscription| {
            let matcher = |when: &When| match when {
                When::Inline { condition } => Some(Matcher::new(condition)),
                When::Named { name } => {
                    design.conditions.iter().find(|it| it.name == *name).map(|it| Matcher::new(&it.condition))
                }
            };
            let condition = subscription.when.as_ref().map(|when| (when.to_string(), matcher(when)));
            Rule { pattern: subscription.topic.clone(), condition }
        };
        let [send, receive] = [&party.send, &party.receive]
            .map(|all| all.iter().filter(|it| pattern::root(&it.topic) == topic.name).map(rule).collect());
        let declared = topic.tree().into_iter().collect();
        Self { name: topic.name.clone(), transport: topic.transport_in(None), declared, send, receive }
    }

    /// The declared topics that the party may send to, in order.
    pub fn sendable(&self) -> Vec<&str> {
        let is_covered = |topic: &&str| self.send.iter().any(|rule| pattern::matches(&rule.pattern, topic));
        self.declared.iter().map(String::as_str).filter(is_covered).collect()
    }

    pub fn is_received(&self) -> bool {
        !self.receive.is_empty()
    }

    /// Whether a condition lets the message, whose routing key is its topic, be sent. The error says which does not.
    pub fn check_outgoing(&self, message: &Message) -> Result<(), String> {
        let topic = &message.routing_key;
        match decide(&self.send, topic, message) {
            Some(Ok(true)) => Ok(()),
            Some(Err(why)) => Err(why.to_string()),
            _ => {
                let rules = self.send.iter().filter(|rule| pattern::matches(&rule.pattern, topic));
                let names: Vec<_> = rules.filter_map(|rule| Some(&*rule.condition.as_ref()?.0)).collect();
                Err(format!("it does not meet {}", names.join(", nor ")))
            }
        }
    }

    /// None when no subscription covers the topic.
    pub fn wants(&self, topic: &str, message: &Message) -> Option<Decision> {
        decide(&self.receive, topic, message)
    }
}

fn decide(rules: &[Rule], topic: &str, message: &Message) -> Option<Decision> {
    let subject = Subject::new(topic, &message.properties, &message.body);
    let mut matching = rules.iter().filter(|rule| pattern::matches(&rule.pattern, topic)).peekable();
    matching.peek()?;
    Some(condition::any_holds(matching.map(|rule| match &rule.condition {
        None => Ok(true),
        Some((_, Some(matcher))) => matcher.decide(&subject),
        Some((name, None)) => Err(Undecided::Invalid(format!("there is no condition {name:?}"))),
    })))
}
