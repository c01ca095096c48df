//! Which policy a queue or an exchange gets, and the settings that then hold.
//!
//! Of the policies that match, the one of the highest priority applies whole. The operator's is laid over it.

use fancy_regex::Regex;

use crate::compile::NO_DELIVERY_LIMIT;
use crate::plain::catalogue;
use crate::topology::{Exchange, Policy, Queue};
use crate::version::BrokerVersion;

/// Highest priority first.
pub(crate) struct Policies<'a> {
    /// Each with what a name must start with, which spares most of them the pattern.
    ranked: Vec<(&'a Policy, String, Regex)>,
    version: BrokerVersion,
}

impl<'a> Policies<'a> {
    pub fn new(policies: impl IntoIterator<Item = &'a Policy>, version: BrokerVersion) -> Self {
        let mut ranked: Vec<_> = policies
            .into_iter()
            .filter_map(|it| Some((it, prefix(&it.pattern), Regex::new(&it.pattern).ok()?)))
            .collect();
        ranked.sort_by_key(|(policy, ..)| (std::cmp::Reverse(policy.priority), &policy.name));
        Self { ranked, version }
    }

    pub fn is_empty(&self) -> bool {
        self.ranked.is_empty()
    }

    /// Those that could apply to a queue, of which the first does.
    pub fn of_queue(&self, queue: &Queue) -> impl Iterator<Item = &'a Policy> {
        self.aimed_at(queue).filter(|(_, unsupported)| unsupported.is_none()).map(|(policy, _)| policy)
    }

    pub fn of_exchange(&self, exchange: &Exchange) -> Option<&'a Policy> {
        self.matching(&exchange.name, |target| matches!(target, "all" | "exchanges")).next()
    }

    /// Each with a key that the queue's type does not have, if there is one: the broker then passes over all of it.
    fn aimed_at(&self, queue: &Queue) -> impl Iterator<Item = (&'a Policy, Option<&'static str>)> {
        let kind = queue.queue_type();
        let is_target = move |target: &str| {
            matches!(target, "all" | "queues")
                || target.strip_suffix("_queues").or(target.strip_suffix('s')) == Some(kind)
        };
        self.matching(&queue.name, is_target)
            .map(move |it| (it, catalogue::unsupported_key(kind, &it.definition, self.version)))
    }

    fn matching(&self, name: &str, is_target: impl Fn(&str) -> bool) -> impl Iterator<Item = &'a Policy> {
        let matches = move |(policy, prefix, pattern): &&(&Policy, String, Regex)| {
            name.starts_with(prefix) && is_target(&policy.apply_to) && pattern.is_match(name).unwrap_or(true)
        };
        self.ranked.iter().filter(matches).map(|(policy, ..)| *policy)
    }
}

fn prefix(pattern: &str) -> String {
    let Some(rest) = pattern.strip_prefix('^').filter(|rest| !rest.contains('|')) else { return String::new() };
    let mut literal: String = rest.chars().take_while(|it| it.is_alphanumeric() || matches!(it, '-' | '_')).collect();
    // A quantifier may make the last one optional.
    literal.pop();
    literal
}

/// A queue's arguments and its policies together. Keys are spelled as in a policy.
pub(crate) struct Settings<'a> {
    pub queue: &'a Queue,
    pub policy: Option<&'a Policy>,
    operator: Option<&'a Policy>,
    /// The policy that would apply, but for this key.
    pub passed_over: Option<(&'a Policy, &'static str)>,
    version: BrokerVersion,
}

impl<'a> Settings<'a> {
    pub fn new(queue: &'a Queue, policies: &Policies<'a>, operator: &Policies<'a>) -> Self {
        let mut aimed = policies.aimed_at(queue).peekable();
        let passed_over = aimed.peek().and_then(|(policy, key)| Some((*policy, (*key)?)));
        let policy = aimed.find(|(_, key)| key.is_none()).map(|(policy, _)| policy);
        Self { queue, policy, operator: operator.of_queue(queue).next(), passed_over, version: policies.version }
    }

    /// The lowest holds.
    pub fn limit(&self, key: &str) -> Option<u64> {
        let policies = self.policy.iter().chain(&self.operator).filter_map(|it| it.definition.number(key));
        policies.chain(self.queue.arguments.number(&format!("x-{key}"))).min()
    }

    /// The argument holds, but for the overflow of a quorum queue.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        let policy = self.operator.iter().chain(&self.policy).find_map(|it| it.definition.text(key));
        let argument = self.queue.arguments.text(&format!("x-{key}"));
        if key == "overflow" && self.queue.is_quorum() { policy.or(argument) } else { argument.or(policy) }
    }

    /// The exchange, and the key if it has one of its own.
    pub fn dead_letter_route(&self) -> Option<(&'a str, Option<&'a str>)> {
        Some((self.text("dead-letter-exchange")?, self.text("dead-letter-routing-key")))
    }

    /// A limit that is lower here than it was.
    pub fn tightened(&self, old: &Settings, key: &str) -> Option<u64> {
        self.limit(key).filter(|limit| old.limit(key).is_none_or(|old| *limit < old))
    }

    /// A quorum queue accepts `reject-publish-dlx`, and then drops its oldest messages.
    pub fn pushes_out(&self) -> bool {
        match self.text("overflow") {
            Some("reject-publish") => false,
            Some("reject-publish-dlx") => self.queue.is_quorum(),
            _ => true,
        }
    }

    /// It holds on to each dead letter until another queue has confirmed it.
    pub fn keeps_dead_letters(&self) -> bool {
        let is_asked_for =
            self.text("dead-letter-strategy") == Some("at-least-once") && self.dead_letter_route().is_some();
        is_asked_for && self.queue.is_quorum() && !self.pushes_out()
    }

    /// Dead letters leave it with no consumer having a part in that.
    pub fn sheds_by_itself(&self) -> bool {
        let is_bounded = || self.limit("max-length").or(self.limit("max-length-bytes")).is_some();
        self.limit("message-ttl").is_some() || (self.pushes_out() && is_bounded())
    }

    /// Of a quorum queue: the limit, and whether it is only the default of RabbitMQ 4.
    pub fn delivery_limit(&self) -> Option<(u64, bool)> {
        let by_argument = self.queue.arguments.0.get("x-delivery-limit");
        let is_stated =
            by_argument.is_some() || self.policy.is_some_and(|it| it.definition.0.contains_key("delivery-limit"));
        let limit = match self.limit("delivery-limit") {
            // On RabbitMQ 3 this argument drops a message when it first comes back.
            None if by_argument.is_some() && self.version.major < 4 => Some((0, false)),
            None => (!is_stated).then_some((20, true)),
            Some(limit) => (limit < NO_DELIVERY_LIMIT as u64).then_some((limit, false)),
        };
        limit.filter(|_| self.queue.is_quorum())
    }
}
