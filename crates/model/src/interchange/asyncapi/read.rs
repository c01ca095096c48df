//! Adds a document's channels and operations to a solution. It takes nothing away, as each application has its own.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::references::{resolve, survey};
use super::{CONDITION, PARTY, PATTERN, PLAIN};
use crate::diagnostic::Diagnostic;
use crate::interchange::{as_name, error};
use crate::plain::LeftOut;
use crate::solution::{Direction, Party, Solution, Subscription, Topic};
use crate::words::counted;
use crate::{Keyword, limits, listed, pattern};

const ERRORS: usize = 100;

pub fn title(document: &Value) -> Option<String> {
    as_name(&crate::topology::text(document["info"].get("title").filter(|title| !title.is_null())?))
}

pub fn merge(document: &Value, solution: &mut Solution) -> Result<Vec<LeftOut>, Vec<Diagnostic>> {
    let version = crate::topology::text(&document["asyncapi"]);
    if version.split('.').next() != Some("3") {
        let refusal = error("unknown_format", format!("This is AsyncAPI {version:.20}, and Harebell reads version 3"));
        return Err(vec![refusal.hint("`asyncapi convert` turns version 2 into version 3.")]);
    }
    let count = entries(&document["channels"]).count() + entries(&document["operations"]).count();
    if count > limits::ELEMENTS {
        return Err(vec![error(
            "too_large",
            format!("It has {count} channels and operations, and the limit is {}", limits::ELEMENTS),
        )]);
    }
    let (broken, remote) = survey(document);
    let mut errors: Vec<_> = broken.into_iter().map(|message| error("dangling_reference", message)).collect();
    let mut reader = Reader::new(document, solution);
    if errors.is_empty() {
        for list in ["channels", "operations"] {
            errors.extend(
                (!matches!(document[list], Value::Null | Value::Object(_)))
                    .then(|| error("invalid_value", format!("{list} must be a map, by name"))),
            );
        }
        let channels = entries(&document["channels"])
            .map(|(id, it)| ("channel", id, reader.channel(id, it).map(drop)))
            .collect::<Vec<_>>();
        let operations = entries(&document["operations"]).map(|(id, it)| ("operation", id, reader.operation(id, it)));
        let faults = channels
            .into_iter()
            .chain(operations)
            .filter_map(|(kind, id, outcome)| Some(format!("The {kind} {id:.100}: {}", outcome.err()?)));
        errors.extend(faults.map(|message| error("invalid_value", message)));
    }
    if !errors.is_empty() {
        errors.truncate(ERRORS);
        return Err(errors);
    }
    let mut left_out = reader.left_out;
    left_out.extend(
        entries(&document["servers"])
            .map(|(name, _)| LeftOut::new(format!("server {name}"), "Add a deployment group for it, with its login")),
    );
    let channels = entries(&document["channels"]).filter_map(|(_, it)| resolve(document, it).ok());
    let messages: usize = channels.map(|it| entries(&it["messages"]).count()).sum();
    left_out.extend((messages > 0).then(|| {
        LeftOut::new(counted(messages as u64, "message") + ", with payloads and headers", "A solution has no schemas")
    }));
    left_out.extend(
        remote
            .into_iter()
            .map(|target| LeftOut::new(format!("reference {target}"), "It is outside this file, and was not fetched")),
    );
    Ok(left_out)
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

struct Reader<'a> {
    document: &'a Value,
    solution: &'a mut Solution,
    /// By where a channel is in memory: the patterns that stand for it.
    channels: HashMap<*const Value, Vec<String>>,
    /// Places in the solution, and all that it declares and subscribes to.
    topics: HashMap<String, usize>,
    parties: HashMap<String, usize>,
    declared: HashSet<String>,
    subscribed: HashSet<(usize, Direction, String)>,
    left_out: Vec<LeftOut>,
}

impl<'a> Reader<'a> {
    fn new(document: &'a Value, solution: &'a mut Solution) -> Self {
        let subscribed = solution.parties.iter().enumerate().flat_map(|(index, party)| {
            Direction::ALL
                .iter()
                .flat_map(move |&way| party.subscriptions(way).iter().map(move |it| (index, way, it.topic.clone())))
        });
        Self {
            document,
            channels: HashMap::new(),
            topics: solution.topics.iter().map(|it| it.name.clone()).zip(0..).collect(),
            parties: solution.parties.iter().map(|it| it.name.clone()).zip(0..).collect(),
            declared: solution.topics.iter().flat_map(Topic::tree).collect(),
            subscribed: subscribed.collect(),
            left_out: Vec::new(),
            solution,
        }
    }

    fn resolved(&self, value: &'a Value) -> Result<&'a Value, String> {
        resolve(self.document, value).map_err(|fault| fault.to_string())
    }

    fn channel(&mut self, id: &str, channel: &'a Value) -> Result<Vec<String>, String> {
        let channel = self.resolved(channel)?;
        if let Some(known) = self.channels.get(&std::ptr::from_ref(channel)) {
            return Ok(known.clone());
        }
        let pattern = if channel[PLAIN] == true {
            self.left_out.push(LeftOut::new(
                format!("channel {id}"),
                "It stands for plain objects. Import those from definitions",
            ));
            Vec::new()
        } else {
            self.declare(id, channel)?
        };
        self.channels.insert(std::ptr::from_ref(channel), pattern.clone());
        Ok(pattern)
    }

    /// A parameter becomes a level for each value that it lists. Any other has its own name, and a wildcard in the patterns.
    fn declare(&mut self, id: &str, channel: &'a Value) -> Result<Vec<String>, String> {
        let address = channel["address"].as_str().unwrap_or_default();
        let mut levels: Vec<(Vec<String>, Option<&str>)> = Vec::new();
        for word in address.split(['.', '/']).filter(|word| !word.is_empty()).take(limits::NAME_BYTES) {
            let parameter = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
            let values = self.resolved(&channel["parameters"][parameter]).ok().and_then(|it| it["enum"].as_array());
            let names: Vec<_> = values.into_iter().flatten().filter_map(|it| as_name(it.as_str()?)).collect();
            let wildcard = if word == "#" { Some("#") } else { word.contains(['{', '*']).then_some("*") };
            levels.push(if names.is_empty() {
                (vec![as_name(word).unwrap_or_else(|| "any".into())], wildcard)
            } else {
                (names, None)
            });
        }
        if levels.first().is_none_or(|(names, wildcard)| names.len() > 1 || wildcard.is_some()) {
            let name = as_name(id).ok_or("neither its address nor its name could be that of a topic")?;
            // A lone parameter says nothing that the channel's name does not.
            levels.truncate(if matches!(levels[..], [(_, Some("*"))]) { 0 } else { levels.len() });
            levels.insert(0, (vec![name], None));
        }
        let count = levels.iter().fold(1_usize, |count, (names, _)| count.saturating_mul(names.len()));
        if count.saturating_add(self.declared.len()) > limits::ELEMENTS {
            return Err(format!("its parameters make more than {} topics", limits::ELEMENTS));
        }
        let root = levels[0].0[0].clone();
        let [paths, patterns] = [false, true].map(|is_pattern| {
            levels[1..].iter().fold(vec![root.clone()], |paths, (names, wildcard)| {
                let wildcard = wildcard.filter(|_| is_pattern);
                paths
                    .iter()
                    .flat_map(|path| names.iter().map(move |name| format!("{path}.{}", wildcard.unwrap_or(name))))
                    .collect()
            })
        });
        let topics = &mut self.solution.topics;
        let index = *self.topics.entry(root.clone()).or_insert_with(|| {
            topics.push(Topic { name: root.clone(), ..Topic::default() });
            topics.len() - 1
        });
        let topic = &mut topics[index];
        if levels.len() == 1 && topic.description.is_none() {
            topic.description = channel["description"].as_str().or(channel["summary"].as_str()).map(String::from);
        }
        for path in paths.into_iter().filter(|path| *path != root && !self.declared.contains(path)).collect::<Vec<_>>()
        {
            topic.subtopics.push(path[root.len() + 1..].into());
            self.declared.insert(path);
        }
        let what = format!("of the channel {id}");
        if patterns != [address] {
            let why =
                format!("The routing key becomes {}", listed(&patterns.iter().map(String::as_str).collect::<Vec<_>>()));
            let address = if address.is_empty() { "unknown address".into() } else { format!("address {address}") };
            self.left_out.push(LeftOut::new(format!("the {address} {what}"), why));
        }
        self.bindings(channel, &what, "Harebell derives a topic's exchange and queues, and their settings");
        Ok(patterns)
    }

    fn operation(&mut self, id: &str, operation: &'a Value) -> Result<(), String> {
        let operation = self.resolved(operation)?;
        let direction = Direction::from_word(operation["action"].as_str().unwrap_or_default())
            .map_err(|_| "its action must be send or receive")?;
        let target = operation["channel"]["$ref"].as_str().ok_or("its channel must be a $ref")?;
        let mut patterns = self.channel(target.rsplit('/').next().unwrap_or(id), &operation["channel"])?;
        let Some(first) = patterns.first() else { return Ok(()) };
        if let Some(stated) =
            operation[PATTERN].as_str().filter(|it| pattern::check(it).is_ok() && pattern::matches(it, first))
        {
            patterns = vec![stated.into()];
        }

        let named = operation[PARTY].as_str().and_then(as_name);
        let description = self.document["info"]["description"].as_str().filter(|_| named.is_none()).map(String::from);
        let name =
            named.or_else(|| title(self.document)).ok_or("the document has no info.title to name its party by")?;
        let parties = &mut self.solution.parties;
        let index = *self.parties.entry(name.clone()).or_insert_with(|| {
            parties.push(Party { name, description, ..Party::default() });
            parties.len() - 1
        });
        patterns.retain(|topic| self.subscribed.insert((index, direction, topic.clone())));
        if self.subscribed.len() > limits::ELEMENTS {
            return Err(format!("it makes more than {} subscriptions", limits::ELEMENTS));
        } else if patterns.is_empty() {
            return Ok(());
        }
        parties[index]
            .subscriptions_mut(direction)
            .extend(patterns.into_iter().map(|topic| Subscription { topic, when: None }));
        let what = format!("of the operation {id}");
        let parts = [
            ("reply", "the reply", "A party replies to where a request says, with nothing to design"),
            ("security", "the security", "A deployment group has the login"),
            (CONDITION, "the condition", "It is only text here. Without it, the subscription takes every message"),
        ];
        let present = parts.into_iter().filter(|(key, ..)| operation.get(key).is_some());
        self.left_out.extend(present.map(|(_, part, why)| LeftOut::new(format!("{part} {what}"), why)));
        let traits =
            operation["traits"].as_array().into_iter().flatten().filter_map(|it| resolve(self.document, it).ok());
        [operation]
            .into_iter()
            .chain(traits)
            .for_each(|it| self.bindings(it, &what, "Set the topic's transport properties instead"));
        Ok(())
    }

    fn bindings(&mut self, owner: &'a Value, what: &str, why: &str) {
        let bindings = self.resolved(&owner["bindings"]).unwrap_or(&Value::Null);
        let protocols: Vec<_> = entries(bindings).map(|(protocol, _)| protocol.as_str()).collect();
        self.left_out.extend(
            (!protocols.is_empty()).then(|| LeftOut::new(format!("the {} bindings {what}", listed(&protocols)), why)),
        );
    }
}
