//! What differs between two revisions of a solution, in the designer's words.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Keyword;
use crate::alerts::{AlertRule, Channel, Medium};
use crate::edit::{self, Edit};
use crate::group::Group;
use crate::keyword::keywords;
use crate::links::Link;
use crate::plain::{Plain, TypedArguments};
use crate::routing::RoutingTest;
use crate::solution::{Direction, Element, Party, Solution, Topic};
use crate::topology::text;
use crate::transport::{Transport, TransportSettings};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Change {
    pub kind: ChangeKind,
    /// Under its newer name.
    pub element: Element,
    pub text: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

keywords!(ChangeKind { Added = "added", Removed = "removed", Renamed = "renamed", Changed = "changed" });

/// A rename is one change: the references that followed it are not listed.
pub fn compare(before: &Solution, after: &Solution) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut before = before.clone();
    for (element, to) in renames(&before, after) {
        if edit::apply_in_place(&mut before, Edit::Rename { element: element.clone(), to: to.clone() }, None).is_ok() {
            let text = format!("Renamed {element} to {to}");
            changes.push(Change::new(ChangeKind::Renamed, &element.renamed(&to), text));
        }
    }
    let (old, new) = (describe(&before), describe(after));
    let old_facts: HashMap<_, _> = old.iter().map(|(element, facts)| (element, facts)).collect();
    for (element, facts) in &new {
        if !old_facts.contains_key(element) {
            changes.push(Change::new(ChangeKind::Added, element, format!("Added {element}")));
        }
        differences(element, old_facts.get(element).copied().unwrap_or(&Facts::default()), facts, &mut changes);
    }
    let kept: HashSet<_> = new.iter().map(|(element, _)| element).collect();
    let removed = old.iter().map(|(element, _)| element).filter(|element| !kept.contains(element));
    changes.extend(removed.map(|element| {
        let verb = if element.is_plain() { "Stopped managing" } else { "Removed" };
        Change::new(ChangeKind::Removed, element, format!("{verb} {element}"))
    }));
    changes
}

impl Change {
    fn new(kind: ChangeKind, element: &Element, text: String) -> Self {
        Self { kind, element: element.clone(), text, before: None, after: None }
    }
}

/// A topic or party says what it was, in either revision. Anything else is known by its content.
pub fn renames(before: &Solution, after: &Solution) -> Vec<(Element, String)> {
    fn pairs<T>(
        [before, after]: [&[T]; 2],
        element: fn(&str) -> Element,
        name: fn(&T) -> &String,
        is_same: impl Fn(&T, &T) -> bool,
    ) -> Vec<(Element, String)> {
        let [old, new] = [before, after].map(|all| all.iter().map(name).collect::<HashSet<_>>());
        let come: Vec<_> = after.iter().filter(|it| !old.contains(name(it))).collect();
        (before.iter().filter(|it| !new.contains(name(it))))
            .filter_map(|gone| Some((element(name(gone)), name(come.iter().find(|it| is_same(gone, it))?).clone())))
            .collect()
    }
    let linked = |old: (&String, &Option<String>), new: (&String, &Option<String>)| {
        new.1.as_ref() == Some(old.0) || old.1.as_ref() == Some(new.0) || (old.1.is_some() && old.1 == new.1)
    };
    // An estate may have thousands of queues come and go, and each would be tried against each.
    let has_renames = [before, after].iter().any(|it| it.plain.queues.iter().any(|queue| queue.was.is_some()));
    let queues = [before, after].map(|it| if has_renames { &it.plain.queues[..] } else { &[] });
    let solution = (before.name != after.name).then(|| (Element::Solution, after.name.clone()));
    [
        solution.into_iter().collect(),
        pairs(
            [&before.topics, &after.topics],
            Element::topic,
            |it| &it.name,
            |a, b| linked((&a.name, &a.was), (&b.name, &b.was)),
        ),
        pairs(
            [&before.parties, &after.parties],
            Element::party,
            |it| &it.name,
            |a, b| linked((&a.name, &a.was), (&b.name, &b.was)),
        ),
        pairs(
            [&before.conditions, &after.conditions],
            Element::condition,
            |it| &it.name,
            |a, b| a.condition == b.condition,
        ),
        pairs([&before.groups, &after.groups], Element::group, |it| &it.name, |a, b| a.settings == b.settings),
        pairs(
            [&before.links, &after.links],
            Element::link,
            |it| &it.name,
            |a, b| (&a.from, &a.to, &a.topics) == (&b.from, &b.to, &b.topics),
        ),
        pairs([&before.tests, &after.tests], Element::test, |it| &it.name, |a, b| a.sample == b.sample),
        pairs([&before.channels, &after.channels], Element::channel, |it| &it.name, |a, b| a.medium == b.medium),
        pairs([&before.alerts, &after.alerts], Element::alert, |it| &it.name, AlertRule::watches_the_same),
        pairs(queues, Element::queue, |it| &it.name, |a, b| linked((&a.name, &a.was), (&b.name, &b.was))),
    ]
    .concat()
}

/// What can be said of one element.
#[derive(Default)]
struct Facts {
    /// By label, in which `{}` stands for the element: the value, and what holds when it is not set.
    values: BTreeMap<String, (String, Option<String>)>,
    /// Phrases such as `receives Orders.#`.
    traits: Vec<String>,
}

impl Facts {
    fn with(mut self, label: &str, value: Option<impl ToString>) -> Self {
        let value = value.map(|value| value.to_string()).filter(|value| !value.is_empty());
        self.values.extend(value.map(|value| (format!("{label} of {{}}"), (value, None))));
        self
    }
}

fn differences(element: &Element, old: &Facts, new: &Facts, changes: &mut Vec<Change>) {
    let name = element.name().unwrap_or("the solution");
    for (from, to, kind, word) in [(new, old, ChangeKind::Added, "now"), (old, new, ChangeKind::Removed, "no longer")] {
        let known: HashSet<_> = to.traits.iter().collect();
        let only = from.traits.iter().filter(|phrase| !known.contains(phrase));
        changes.extend(only.map(|phrase| Change::new(kind, element, format!("{name} {word} {phrase}"))));
    }
    for (label, (_, default)) in old.values.iter().chain(&new.values).collect::<BTreeMap<_, _>>() {
        let [before, after] =
            [old, new].map(|facts| facts.values.get(label).map(|it| it.0.clone()).or(default.clone()));
        if before != after {
            let text = label.replacen("{}", name, 1);
            changes.push(Change { before, after, ..Change::new(ChangeKind::Changed, element, text) });
        }
    }
}

fn describe(solution: &Solution) -> Vec<(Element, Facts)> {
    let own = Facts::default().with("Description", solution.description.as_ref());
    let conditions = solution.conditions.iter();
    (std::iter::once((Element::Solution, own)))
        .chain(solution.topics.iter().map(|it| (Element::topic(&it.name), topic(solution, it))))
        .chain(conditions.map(|it| (Element::condition(&it.name), Facts::default().with("Rule", Some(&it.condition)))))
        .chain(solution.parties.iter().map(|it| (Element::party(&it.name), party(it))))
        .chain(solution.groups.iter().map(|it| (Element::group(&it.name), group(it))))
        .chain(solution.links.iter().map(|it| (Element::link(&it.name), link(it))))
        .chain(solution.tests.iter().map(|it| (Element::test(&it.name), test(it))))
        .chain(solution.channels.iter().map(|it| (Element::channel(&it.name), channel(it))))
        .chain(solution.alerts.iter().map(|it| (Element::alert(&it.name), alert(it))))
        .chain(plain(&solution.plain))
        .collect()
}

fn topic(solution: &Solution, topic: &Topic) -> Facts {
    let mut facts = Facts::default().with("Description", topic.description.as_ref());
    facts.traits = topic.subtopics.iter().map(|name| format!("has the subtopic {name}")).collect();
    let mut add = |settings: &TransportSettings, group: Option<&str>| {
        for (key, value) in settings.entries() {
            let Some(property) = Transport::property(key) else { continue };
            facts.values.extend([match group {
                Some(group) => (format!("{} of {{}} in {group}", property.label), (value, None)),
                None => (format!("{} of {{}}", property.label), (value, Some(property.default.clone()))),
            }]);
        }
    };
    add(&topic.transport, None);
    for group in &solution.groups {
        group.override_for(&topic.name).into_iter().for_each(|settings| add(settings, Some(&group.name)));
    }
    facts
}

fn party(party: &Party) -> Facts {
    let mut facts = Facts::default().with("Description", party.description.as_ref());
    if !party.groups.is_empty() {
        facts.values.insert("Groups of {}".into(), (party.groups.join(", "), Some("all".into())));
    }
    for &direction in Direction::ALL {
        facts.traits.extend(party.subscriptions(direction).iter().map(|subscription| match &subscription.when {
            Some(when) => format!("{direction}s {} if {when}", subscription.topic),
            None => format!("{direction}s {}", subscription.topic),
        }));
    }
    facts
}

fn group(group: &Group) -> Facts {
    let servers =
        group.settings.servers.iter().map(|it| format!("{} (management {})", it.address(it.port), it.management_port));
    let mut facts = Facts::default().with("Servers", Some(servers.collect::<Vec<_>>().join(", ")));
    let [own, usual] =
        [group.settings.clone(), Default::default()].map(|it| serde_json::to_value(it).unwrap_or_default());
    let settings =
        own.as_object().into_iter().flatten().filter(|(key, value)| *key != "servers" && usual[key] != **value);
    for (key, value) in settings {
        let label = key[..1].to_uppercase() + &key[1..].replace('_', " ");
        if let Some(tls) = value.as_object() {
            facts.traits.push("uses TLS".into());
            for (key, value) in tls.iter().filter(|(_, value)| !value.is_null()) {
                facts = facts.with(&format!("TLS {}", key.replace('_', " ")), Some(text(value)));
            }
        } else {
            facts
                .values
                .insert(label + " of {}", (text(value), Some(&usual[key]).filter(|it| !it.is_null()).map(text)));
        }
    }
    facts
}

fn link(link: &Link) -> Facts {
    let tls = link.tls.clone().unwrap_or_default();
    let mut facts = (Facts::default().with("Description", link.description.as_ref()))
        .with("Source", Some(&link.from))
        .with("Destination", Some(&link.to))
        .with("TLS ca", tls.ca)
        .with("TLS certificate", tls.certificate)
        .with("TLS key", tls.key);
    facts.traits = link.topics.iter().map(|pattern| format!("carries {pattern}")).collect();
    facts
}

fn test(test: &RoutingTest) -> Facts {
    let sample = &test.sample;
    let mut facts = (Facts::default().with("Topic", Some(&sample.topic)).with("Sender", sample.sender.as_ref()))
        .with("Group", test.group.as_ref())
        .with("Body", Some(&sample.body));
    for (kind, values) in [("Header", &sample.headers), ("Property", &sample.properties)] {
        facts = values.iter().fold(facts, |facts, (name, value)| facts.with(&format!("{kind} {name}"), Some(value)));
    }
    facts.traits = test.receivers.iter().map(|party| format!("expects {party}")).collect();
    facts
}

fn channel(channel: &Channel) -> Facts {
    let facts = Facts::default().with("Address", Some(channel.destination()));
    match &channel.medium {
        Medium::Webhook(hook) => (facts.with("Format", Some(hook.format)).with("Body", hook.body.as_ref()))
            .with("Authorization variable", hook.authorization_env.as_ref())
            .with("Secret variable", hook.secret_env.as_ref()),
        Medium::Mail(mail) => {
            (facts.with("Security", Some(mail.smtp.security())).with("Authority", mail.smtp.ca.as_ref()))
                .with("User", mail.smtp.username.as_ref())
                .with("Password variable", mail.smtp.password_env.as_ref())
                .with("Sender", mail.from.as_ref())
                .with("Recipients", Some(mail.to.join(", ")))
                .with("Format", Some(if mail.html { "HTML" } else { "plain text" }))
                .with("Subject", mail.subject.as_ref())
                .with("Body", mail.body.as_ref())
        }
    }
}

fn alert(rule: &AlertRule) -> Facts {
    let mut facts = (Facts::default().with("Scope", Some(rule.scope())).with("Condition", Some(rule.condition())))
        .with("Severity", Some(rule.severity))
        .with("Groups", Some(rule.groups.join(", ")));
    facts.traits = rule.notify.iter().map(|channel| format!("notifies {channel}")).collect();
    facts.traits.extend((!rule.enabled).then(|| "is switched off".into()));
    facts
}

fn plain(plain: &Plain) -> impl Iterator<Item = (Element, Facts)> {
    let facts = |arguments: &TypedArguments, remove: bool, traits: &[(bool, &str)]| {
        let with = |facts: Facts, (key, value): (&String, &serde_json::Value)| facts.with(key, Some(value));
        let traits = traits.iter().copied().chain([(remove, "is to be deleted")]);
        let traits = traits.filter(|(holds, _)| *holds).map(|(_, phrase)| phrase.into()).collect();
        Facts { traits, ..arguments.0.0.iter().fold(Facts::default(), with) }
    };
    let exchanges = plain.exchanges.iter().map(move |it| {
        let traits =
            [(!it.durable, "is transient"), (it.auto_delete, "is deleted when unused"), (it.internal, "is internal")];
        let facts = facts(&it.arguments, it.remove, &traits).with("Type", Some(&it.kind));
        (Element::exchange(&it.name), facts.with("Description", it.description.as_ref()))
    });
    let queues = plain.queues.iter().map(move |it| {
        let traits = [(!it.durable, "is transient"), (it.auto_delete, "is deleted when unused")];
        let facts = facts(&it.arguments, it.remove, &traits).with("Type", it.kind);
        (Element::queue(&it.name), facts.with("Description", it.description.as_ref()))
    });
    let bindings =
        plain.bindings.iter().map(move |it| (it.element(), facts(&TypedArguments::default(), it.remove, &[])));
    let policies = plain.policies.iter().map(move |it| {
        let facts = facts(&it.definition, it.remove, &[]).with("Pattern", Some(&it.pattern));
        (Element::policy(&it.name), facts.with("Target", Some(&it.apply_to)).with("Priority", Some(it.priority)))
    });
    exchanges.chain(queues).chain(bindings).chain(policies)
}
