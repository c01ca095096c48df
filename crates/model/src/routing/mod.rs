//! Who would get a message, and which pattern or condition row decides that for each party.

mod sample;
mod words;

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::sample::{RoutingTest, Sample};
use crate::condition::{self, Condition, ConditionRow, Decision, Matcher, Subject, Undecided, When};
use crate::diagnostic::nearest;
use crate::group::Group;
use crate::keyword::keywords;
use crate::links::{Hop, Paths};
use crate::names::check_path;
use crate::pattern;
use crate::solution::{Direction, Party, Solution, Topic};

/// Routes samples through one solution, and compiles each named condition only once for them all.
pub struct Router<'a> {
    solution: &'a Solution,
    conditions: HashMap<&'a str, (&'a Condition, OnceCell<Matcher>)>,
    /// The parties that receive anything under each root topic.
    listeners: HashMap<&'a str, Vec<&'a Party>>,
    paths: Paths<'a>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Routing {
    pub receivers: Vec<String>,
    pub summary: String,
    pub warning: Option<String>,
    pub sender: Option<PartyRoute>,
    /// Receivers first.
    pub parties: Vec<PartyRoute>,
    /// Those that carry it on from the group, the nearest first. Without a group, all that would carry it.
    pub links: Vec<LinkRoute>,
}

#[derive(Debug, Clone, Serialize, serde::Deserialize, TS)]
pub struct LinkRoute {
    pub link: String,
    pub from: String,
    pub to: String,
    pub pattern: String,
    /// Who gets it in the group that the link leads to.
    pub receivers: Vec<String>,
    /// Another link has already brought it there.
    pub repeats: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct PartyRoute {
    pub party: String,
    pub outcome: RouteOutcome,
    pub reason: String,
    /// Those under the message's root topic.
    pub subscriptions: Vec<SubscriptionRoute>,
}

keywords!(
    /// `passes`: gets it, or may send it. `filtered`: a condition says no. `fails`: a condition cannot be decided.
    /// `absent`: not in the group. `not_sent`: the sender was refused.
    RouteOutcome {
        Passes = "passes",
        Fails = "fails",
        Filtered = "filtered",
        Unsubscribed = "unsubscribed",
        Absent = "absent",
        NotSent = "not_sent",
    }
);

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct SubscriptionRoute {
    pub index: usize,
    pub pattern: String,
    pub matches: bool,
    /// Its name, or its text if it has none.
    pub condition: Option<String>,
    /// Empty unless the pattern matches.
    pub rows: Vec<ConditionRow>,
    #[serde(skip, default = "unread")]
    decision: Decision,
}

/// Only the process that has routed the message looks at a decision.
fn unread() -> Decision {
    Ok(false)
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct TestResult {
    pub name: String,
    pub passed: bool,
    /// Who gets the sample now. Null when the test cannot run.
    pub receivers: Option<Vec<String>>,
    pub problem: Option<String>,
}

impl<'a> Router<'a> {
    pub fn new(solution: &'a Solution) -> Self {
        let mut listeners: HashMap<_, Vec<_>> = HashMap::new();
        for party in &solution.parties {
            for root in party.receive.iter().map(|it| pattern::root(&it.topic)).collect::<BTreeSet<_>>() {
                listeners.entry(root).or_default().push(party);
            }
        }
        let conditions = solution.conditions.iter().map(|it| (&*it.name, (&it.condition, OnceCell::new()))).collect();
        Self { solution, conditions, listeners, paths: Paths::new(solution) }
    }

    /// Without a group, every party counts. The error says what is wrong with the sample.
    pub fn route(&self, sample: &Sample, group: Option<&str>) -> Result<Routing, String> {
        self.route_among(self.solution.parties.iter(), sample, group)
    }

    pub fn test(&self, test: &RoutingTest) -> TestResult {
        let is_listener = |name: &str| self.listeners_of(&test.sample).any(|party| party.name == name);
        let expected_only = test.receivers.iter().filter(|name| !is_listener(name));
        let parties = self.listeners_of(&test.sample).chain(expected_only.filter_map(|name| self.solution.party(name)));
        let routing = self.route_among(parties, &test.sample, test.group.as_deref());
        let problem = match &routing {
            Ok(routing) => words::mismatch(&test.receivers, routing),
            Err(reason) => Some(reason.clone()),
        };
        let receivers = routing.ok().map(|routing| routing.receivers);
        TestResult { name: test.name.clone(), passed: problem.is_none(), receivers, problem }
    }

    fn listeners_of(&self, sample: &Sample) -> impl Iterator<Item = &'a Party> {
        self.listeners.get(pattern::root(&sample.topic)).into_iter().flatten().copied()
    }

    fn route_among(
        &self,
        parties: impl Iterator<Item = &'a Party>,
        sample: &Sample,
        group: Option<&str>,
    ) -> Result<Routing, String> {
        let (solution, name) = (self.solution, &*sample.topic);
        let topic = self.root_topic(name)?;
        let group = group.map(|name| solution.group(name).ok_or(format!("there is no group {name:?}"))).transpose()?;
        let sender =
            sample.sender.as_ref().map(|name| solution.party(name).ok_or(format!("there is no party {name:?}")));
        let properties = sample.wire_properties()?;
        let hops = match group {
            Some(group) => self.paths.hops(&group.name, name),
            None => (solution.links.iter())
                .filter_map(|link| Some(Hop { link, pattern: link.pattern_for(name)?, rival: None }))
                .collect(),
        };
        let trial =
            Trial { topic: name, group, hops: &hops, subject: Subject::new(name, &properties, sample.body.as_bytes()) };

        let tree = topic.tree();
        let is_declared = tree.iter().any(|declared| declared == name);
        let sender = sender.transpose()?.map(|party| match self.party(party, Direction::Send, &trial) {
            route if is_declared => route,
            route => route.overruled(RouteOutcome::Unsubscribed, "A party may send only to a declared topic".into()),
        });
        let refused = sender.as_ref().filter(|sender| sender.outcome != RouteOutcome::Passes);
        let mut parties: Vec<_> = parties
            .map(|party| match (self.party(party, Direction::Receive, &trial), refused) {
                (route, None) => route,
                (route, Some(sender)) => {
                    route.overruled(RouteOutcome::NotSent, format!("{} cannot send it", sender.party))
                }
            })
            .collect();
        parties.sort_by_key(|route| route.outcome as u8);
        let warning = (!is_declared).then(|| {
            let nearest = nearest(name, tree.iter().map(String::as_str)).unwrap_or_default();
            format!("{name} is not a declared topic. The nearest is {nearest}")
        });
        let receivers = parties.iter().filter(|route| route.outcome == RouteOutcome::Passes);
        let links = hops.iter().filter(|_| refused.is_none()).map(|Hop { link, pattern, rival }| LinkRoute {
            link: link.name.clone(),
            from: link.from.clone(),
            to: link.to.clone(),
            pattern: pattern.to_string(),
            receivers: (receivers.clone().filter(|it| self.runs_in(&it.party, &link.to)))
                .map(|it| it.party.clone())
                .collect(),
            repeats: rival.is_some(),
        });
        let links: Vec<_> = links.collect();
        let is_kept = topic.transport_in(group).must_be_routable
            || group.is_some_and(|group| !links.is_empty() || solution.is_linked_to(&group.name, &topic.name));
        Ok(Routing {
            receivers: receivers.map(|route| route.party.clone()).collect(),
            summary: words::summary(refused, &parties, is_kept) + &words::onward(&links),
            warning,
            sender,
            parties,
            links,
        })
    }

    fn runs_in(&self, party: &str, group: &str) -> bool {
        self.solution.party(party).zip(self.solution.group(group)).is_some_and(|(party, group)| party.exists_in(group))
    }

    fn root_topic(&self, name: &str) -> Result<&'a Topic, String> {
        if name.contains(['*', '#']) {
            return Err(format!("{name:?} is a pattern, and a message has one topic"));
        }
        check_path(name).map_err(|reason| format!("the topic {name:?} is not valid: {reason}"))?;
        let root = pattern::root(name);
        self.solution.topic(root).ok_or_else(|| {
            match nearest(root, self.solution.topics.iter().map(|topic| &*topic.name)) {
                Some(nearest) => format!("there is no topic {root}; the nearest is {nearest}"),
                None => format!("there is no topic {root}"),
            }
        })
    }

    fn party(&self, party: &Party, direction: Direction, trial: &Trial) -> PartyRoute {
        let subscriptions: Vec<_> = (party.subscriptions(direction).iter().enumerate())
            .filter(|(_, subscription)| pattern::root(&subscription.topic) == pattern::root(trial.topic))
            .map(|(index, subscription)| {
                let matches = pattern::matches(&subscription.topic, trial.topic);
                let (decision, rows) = match subscription.when.as_ref().filter(|_| matches) {
                    Some(when) => self.try_condition(when, &trial.subject),
                    None => (Ok(matches), Vec::new()),
                };
                let (pattern, condition) =
                    (subscription.topic.clone(), subscription.when.as_ref().map(When::to_string));
                SubscriptionRoute { index, pattern, matches, condition, rows, decision }
            })
            .collect();
        let outcome = match condition::any_holds(subscriptions.iter().map(|it| it.decision.clone())) {
            Ok(true) => RouteOutcome::Passes,
            Ok(false) if subscriptions.iter().any(|it| it.matches) => RouteOutcome::Filtered,
            Ok(false) => RouteOutcome::Unsubscribed,
            Err(_) => RouteOutcome::Fails,
        };
        let reason = words::reason(outcome, party, direction, &subscriptions, trial.topic);
        let route = PartyRoute { party: party.name.clone(), outcome, reason, subscriptions };
        let Some(group) = trial.group.filter(|group| !party.exists_in(group)) else { return route };
        match trial.hops.iter().find(|hop| direction == Direction::Receive && party.groups.contains(&hop.link.to)) {
            Some(Hop { link, .. }) => {
                PartyRoute { reason: format!("In {}, through {}: {}", link.to, link.name, route.reason), ..route }
            }
            None => route.overruled(RouteOutcome::Absent, format!("It does not run in {}", group.name)),
        }
    }

    fn try_condition(&self, when: &When, subject: &Subject) -> (Decision, Vec<ConditionRow>) {
        let tried = |matcher: &Matcher| (matcher.decide(subject), matcher.explain(Some(subject)));
        match when {
            When::Inline { condition } => tried(&Matcher::new(condition)),
            When::Named { name } => match self.conditions.get(&**name) {
                Some((condition, compiled)) => tried(compiled.get_or_init(|| Matcher::new(condition))),
                None => (Err(Undecided::Invalid(format!("there is no condition {name:?}"))), Vec::new()),
            },
        }
    }
}

struct Trial<'a> {
    topic: &'a str,
    group: Option<&'a Group>,
    hops: &'a [Hop<'a>],
    subject: Subject<'a>,
}

impl PartyRoute {
    fn overruled(self, outcome: RouteOutcome, reason: String) -> Self {
        Self { outcome, reason, subscriptions: Vec::new(), ..self }
    }
}
