//! Steps that take classic queues off a node. The deployment planner has worked out how, and this says where to.

use super::{ClusterAction, ClusterStep, Survey, Tally};
use crate::plan::{Action, Risk, Step};

pub(super) fn moves(survey: &Survey, relocation: &[Step]) -> Vec<ClusterStep> {
    let Some(node) = survey.retiring else { return Vec::new() };
    let classic = survey.ours().filter(|it| it.kind == "classic" && survey.deployed.names.holds(&it.queue).is_none());
    let mut tally = Tally::new(survey.homes(), classic.filter_map(|it| it.leader.as_deref()));
    let stranded = survey.stranded();
    let out_of_reach = |name: &str| survey.is_retiring_down() && stranded.contains(name);
    let unreadable = stranded.iter().filter(|name| out_of_reach(name)).map(|name| ClusterStep {
        from: Some(node.into()),
        to: tally.ranked().first().map(|to| to.to_string()),
        risk: Risk::Disruptive,
        blocked: Some(format!("Its messages are on {node}, which is down. Start it.")),
        ..ClusterStep::new(ClusterAction::MoveQueue, name, "It lives only there")
    });
    let mut steps: Vec<_> = unreadable.collect();
    let replacements = || relocation.iter().filter(|step| step.action == Action::Replace);
    for step in replacements().filter(|step| !out_of_reach(&step.name)) {
        let (to, is_stranded) = (tally.ranked().first().copied(), stranded.contains(&step.name));
        to.iter().filter(|_| is_stranded).for_each(|to| tally.add(to));
        let reason = match (is_stranded, step.plain) {
            (false, _) => "Its move was interrupted, and its messages wait in holding queues",
            _ if step.blocked.is_some() => "It lives only there",
            (true, false) => {
                "It lives only there, so it is made anew. Its receivers pause, and its messages come along"
            }
            (true, true) => {
                "It lives only there, so it is made anew, and its messages come along. Stop whatever sends to it by name"
            }
        };
        steps.push(ClusterStep {
            from: is_stranded.then(|| node.into()),
            to: to.map(String::from),
            risk: Risk::Disruptive,
            blocked: step.blocked.as_deref().map(reworded),
            messages: step.messages,
            ..ClusterStep::new(ClusterAction::MoveQueue, &step.name, reason)
        });
    }
    let rest = relocation.iter().filter(|step| !step.effects.is_empty());
    let risk = rest.map(|step| step.risk).max_by_key(|risk| *risk as u8);
    if let Some(risk) = risk.filter(|_| replacements().all(|step| step.blocked.is_some())) {
        let reason = "Puts back the bounds, and clears away the temporary objects, that an interrupted move has left";
        steps.push(ClusterStep { risk, ..ClusterStep::new(ClusterAction::MoveQueue, "", reason) });
    }
    steps
}

fn reworded(obstacle: &str) -> String {
    obstacle.replace("deploy again", "plan again")
}
