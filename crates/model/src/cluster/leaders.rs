//! The step that has RabbitMQ even out the leaders of quorum queues.

use super::{ClusterAction, ClusterStep, Placed, Survey, Tally};
use crate::plan::Risk;

impl Survey<'_> {
    /// By RabbitMQ's own measure: a node leads more than its share, rounded up, and could hand one over.
    pub fn has_uneven_leaders(&self) -> bool {
        let queues: Vec<_> = self.ours().filter(|it| it.kind == "quorum").collect();
        self.is_uneven(&queues, |queue, node| queue.has(node))
    }

    fn is_uneven(&self, queues: &[&Placed], will_have: impl Fn(&Placed, &str) -> bool) -> bool {
        let tally = Tally::new(self.takers(), queues.iter().filter_map(|it| it.leader.as_deref()));
        // The API counts the manifest too.
        let total = queues.len() + usize::from(self.manifest().is_some());
        let share = total.div_ceil(tally.0.len().max(1));
        tally
            .slopes()
            .into_iter()
            .filter(|(from, _)| tally.0[from] > share)
            .any(|(from, to)| queues.iter().any(|queue| queue.leader.as_deref() == Some(from) && will_have(queue, to)))
    }
}

pub(super) fn step(survey: &Survey, changes: &super::replicas::Changes) -> Option<ClusterStep> {
    let queues: Vec<_> = survey.ours().filter(|it| it.kind == "quorum").collect();
    let added = changes.additions.iter().map(|it| (&*it.subject, it.to.as_deref()));
    let added: std::collections::HashSet<_> = added.collect();
    let will_have = |queue: &Placed, node: &str| queue.has(node) || added.contains(&(&*queue.queue.name, Some(node)));
    // While a node is being retired, RabbitMQ would count it in, and give it leaders.
    if survey.retiring.is_some() || !survey.is_uneven(&queues, will_have) {
        return None;
    }
    let others = || survey.placement.queues.iter().filter(|it| !survey.is_ours(it));
    let manual = match () {
        () if others().any(|it| it.kind != "classic" || it.members.len() > 1) => {
            Some("The API would also move the leaders of queues that are not this solution's.")
        }
        () => (!survey.placement.is_administrator).then_some("The API lets only an administrator do it."),
    };
    let (names, vhost) = (&survey.deployed.names, &survey.group.settings.vhost);
    let is_prefix_ours =
        !others().any(|it| it.vhost == *vhost && it.kind == "quorum" && names.is_derived(&it.queue.name));
    let mut patterns: Vec<_> = (queues.iter().map(|it| &it.queue.name))
        .map(|name| match is_prefix_ours && names.is_derived(name) {
            true => format!("^{}", regex::escape(&names.exchange(""))),
            false => format!("^{}$", regex::escape(name)),
        })
        .collect();
    patterns.dedup();
    let (vhosts, patterns) = (format!("^{}$", regex::escape(vhost)), patterns.join("|"));
    let words = ["rebalance", "quorum", "--vhost-pattern", &vhosts, "--queue-pattern", &patterns];
    let reason = "A node leads more than its share of the quorum queues. Senders wait a moment for each that changes";
    Some(ClusterStep {
        risk: Risk::Disruptive,
        manual: manual.map(String::from),
        command: Some(survey.commands().line("rabbitmq-queues", &words)),
        ..ClusterStep::new(ClusterAction::Rebalance, "", reason)
    })
}
