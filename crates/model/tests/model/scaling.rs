//! Plans for a cluster that has gained a node, or is to lose one.

use std::collections::BTreeSet;
use std::fmt::Write;

use harebell_model::cluster::{Client, ClusterAction, ClusterNode, ClusterPlan, Placed, Placement, Readiness, Survey};
use harebell_model::group::Server;
use harebell_model::manifest::Manifest;
use harebell_model::plan::{Effect, Plan, relocation};
use harebell_model::solution::Solution;
use harebell_model::topology::Queue;
use insta::assert_snapshot;

use crate::simulation::{Broker, topology};
use crate::solution;

const MILL: &str = r#"name = "Mill"
topics.Logs.transport = { max_length = 100 }
topics.Planks.transport = { queue_type = "quorum" }
parties.Saw.receive = ["Logs"]
parties.Kiln.receive = ["Planks"]
parties.Yard.receive = ["Planks"]
parties.Shop.receive = ["Planks"]
groups.Live.servers = [{ host = "a" }, { host = "b" }, { host = "c" }]
"#;
const LINKED: &str = r#"groups.Town.servers = [{ host = "town" }]
links.Road = { from = "Live", to = "Town", topics = ["Logs", "Planks"] }
"#;
const SAW: &str = "Harebell.Mill.Logs.Saw";

/// A deployment through the node `a`, which has every classic queue and every leader.
struct Site {
    solution: Solution,
    broker: Broker,
    placement: Placement,
}

impl Site {
    /// A letter stands for a node. The first three have the replicas.
    fn new(text: &str, nodes: &str) -> Self {
        let (solution, mut broker) = (solution(text), Broker::default());
        broker.deploy(&solution);
        broker.objects.shovels = Default::default();
        let group = &solution.groups[0];
        let node = |host: char| {
            let server = Server { host: host.into(), ..Server::default() };
            ClusterNode {
                name: name(host),
                is_running: true,
                servers: group.settings.servers.iter().filter(|it| **it == server).cloned().collect(),
                address: Some(server),
                ..ClusterNode::default()
            }
        };
        let copies = |queue: &Queue| if queue.queue_type() == "classic" { "a" } else { &nodes[..nodes.len().min(3)] };
        let placement = Placement {
            nodes: nodes.chars().map(node).collect(),
            queues: broker.objects.queues.iter().map(|it| placed(it.clone(), copies(it))).collect(),
            manifest: Some(Manifest::new(&solution, group, 1)),
            is_administrator: true,
            ..Placement::default()
        };
        Self { solution, broker, placement }
    }

    /// `process` is None for a party that cannot be steered.
    fn with_party(mut self, party: &str, process: Option<&str>) -> Self {
        self.placement.clients.push(Client {
            connection: format!("{party}'s"),
            label: format!("Harebell party {party} of Harebell.Mill on shed, receiving"),
            node: name('a'),
            host: "shed".into(),
            party: Some(party.into()),
            process: process.map(String::from),
            ..Client::default()
        });
        self
    }

    /// Four nodes, with nothing left on `a`.
    fn vacated() -> Self {
        let mut site = Self::new(MILL, "abcd");
        for it in &mut site.placement.queues {
            *it = placed(it.queue.clone(), if it.kind == "classic" { "b" } else { "bcd" });
        }
        site
    }

    fn stop(&mut self, host: char) {
        self.placement.nodes.iter_mut().filter(|it| it.name == name(host)).for_each(|it| it.is_running = false);
        self.placement.queues.iter_mut().for_each(|it| it.online.retain(|node| *node != name(host)));
    }

    fn plan(&self, retiring: Option<&str>) -> ClusterPlan {
        let deployed = topology(&self.solution);
        let survey = Survey::new(&self.placement, &self.solution.groups[0], &deployed, retiring);
        survey.plan(&self.relocation(&survey.queues_to_move()).steps)
    }

    fn relocation(&self, queues: &BTreeSet<String>) -> Plan {
        relocation(&topology(&self.solution), &self.broker.observed(), queues)
    }
}

fn name(host: char) -> String {
    format!("r@{host}")
}

/// The first of `hosts` leads.
fn placed(queue: Queue, hosts: &str) -> Placed {
    let members: Vec<_> = hosts.chars().map(name).collect();
    Placed {
        vhost: "/".into(),
        kind: queue.queue_type().into(),
        leader: members.first().cloned(),
        online: members.clone(),
        learners: Vec::new(),
        messages: None,
        is_exclusive: false,
        queue,
        members,
    }
}

fn foreign(name: &str, kind: &str, hosts: &str) -> Placed {
    let arguments = harebell_model::topology::Arguments::default().with("x-queue-type", kind);
    placed(Queue { name: name.into(), durable: true, auto_delete: false, arguments }, hosts)
}

fn lines(plan: ClusterPlan) -> String {
    let mut text: String = plan.imbalance.iter().chain(&plan.warnings).map(|it| format!("{it}\n")).collect();
    for step in plan.steps {
        let [from, to] = [&step.from, &step.to].map(|node| node.as_deref().unwrap_or("-"));
        writeln!(text, "{} {} {from} > {to} [{}] {}", step.action, step.subject, step.risk, step.reason).unwrap();
        match (step.blocked, step.manual) {
            (Some(why), _) => writeln!(text, "    BLOCKED {why}").unwrap(),
            (_, Some(why)) => writeln!(text, "    {why} $ {}", step.command.unwrap()).unwrap(),
            _ => {}
        }
    }
    if let Some(it) = plan.retirement {
        let facts = [vec![it.readiness.to_string()], it.concerns, it.cautions, it.commands].concat();
        writeln!(text, "{}", facts.join("\n    ")).unwrap();
    }
    text
}

#[test]
fn a_new_node_gets_a_server_replicas_and_leaders_and_parties_are_spread() {
    let site = Site::new(&format!("{MILL}parties.Barn.receive = ['Planks']"), "abcd");
    let site = site.with_party("Kiln", Some("1")).with_party("Yard", Some("2")).with_party("Saw", None);
    assert_snapshot!(lines(site.plan(None)));
}

#[test]
fn an_even_cluster_needs_nothing_and_one_with_a_node_down_is_not_called_uneven() {
    let mut site = Site::new(MILL, "abc");
    let quorum = site.placement.queues.iter_mut().filter(|it| it.kind == "quorum");
    quorum.zip("abc".chars()).for_each(|(queue, host)| queue.leader = Some(name(host)));
    assert_eq!(lines(site.plan(None)), "");

    let mut site = Site::new(MILL, "abcd");
    site.stop('c');
    assert_eq!(site.plan(None).imbalance, None);
}

#[test]
fn a_retiring_node_gives_up_its_parties_queues_and_replicas() {
    let site = Site::new(&MILL.replace(r#""c" }"#, r#""c" }, { host = "d" }"#), "abcd");
    assert_snapshot!(lines(site.with_party("Kiln", Some("1")).with_party("Saw", None).plan(Some("r@a"))));
}

#[test]
fn without_an_administrator_a_replica_goes_by_a_command_once_its_successor_is_there() {
    let mut site = Site::new(&format!("{MILL}queues.\"-it's\".arguments.x-queue-type = 'quorum'"), "abcd");
    site.placement.is_administrator = false;
    site.placement.queues.retain(|it| it.queue.name.ends_with("Kiln") || it.queue.name == "-it's");
    let kiln = site.placement.queues.iter_mut().find(|it| it.queue.name.ends_with("Kiln")).unwrap();
    *kiln = placed(kiln.queue.clone(), "abcd");
    assert_snapshot!(lines(site.plan(Some("r@a"))));
}

#[test]
fn a_node_is_safe_to_stop_only_when_nothing_depends_on_it() {
    let verdict = |change: fn(&mut Site)| {
        let mut site = Site::vacated();
        change(&mut site);
        lines(ClusterPlan { steps: Vec::new(), ..site.plan(Some("r@a")) })
    };
    let cases: [fn(&mut Site); 10] = [
        |_| {},
        |site| site.placement.queues.push(foreign("spare", "quorum", "abc")),
        |site| site.placement.queues.push(foreign("ledger", "classic", "a")),
        |site| site.placement.queues.push(Placed { learners: vec![name('c')], ..foreign("young", "quorum", "abc") }),
        |site| site.placement.queues.push(foreign("fresh", "stream", "")),
        |site| site.placement.unseen_vhosts.push("theirs".into()),
        |site| *site = Site::vacated().with_party("Kiln", Some("1")),
        |site| site.stop('d'),
        |site| site.placement.nodes[1].is_partitioned = true,
        |site| site.placement.nodes[1..].iter_mut().for_each(|node| node.servers.clear()),
    ];
    assert_snapshot!(cases.map(verdict).concat());
}

#[test]
fn nothing_is_taken_from_a_node_that_is_down_or_from_a_queue_that_needs_the_replica() {
    let blocked = |down: char| {
        let mut site = Site::new(MILL, "abc");
        site.stop(down);
        let steps = site.plan(Some("r@a")).steps.into_iter();
        assert!(steps.clone().all(|it| !it.subject.is_empty() || it.action == ClusterAction::MoveParties));
        let steps = steps.filter(|it| it.subject == SAW || it.subject.ends_with("Kiln"));
        steps.map(|it| it.blocked.unwrap_or_default()).collect::<Vec<_>>()
    };
    assert_eq!(blocked('a'), ["Its messages are on r@a, which is down. Start it.", ""]);
    assert_eq!(blocked('c'), ["", "Too few of its other replicas are up to make a majority."]);
}

#[test]
fn a_link_keeps_no_queue_from_moving_but_its_own_classic_one() {
    let plan = Site::new(&format!("{MILL}{LINKED}"), "abcd").plan(Some("r@a"));
    assert!(plan.retirement.as_ref().unwrap().queues.iter().all(|it| it.ours));
    let steps = plan.steps.into_iter().filter(|it| it.subject == SAW || it.subject.contains("_Link"));
    assert_snapshot!(lines(ClusterPlan { steps: steps.collect(), retirement: None, ..plan }));
}

/// Whichever comes next, another try or a deployment, it gives the queue back whole and in order.
#[test]
fn a_move_that_stops_anywhere_loses_nothing_and_keeps_the_node_from_being_safe() {
    let mut start = Site::vacated();
    let (listing, saw) = (start.broker.listing(), BTreeSet::from([SAW.to_string()]));
    (1..=2).for_each(|id| assert!(start.broker.publish("Harebell.Mill.Logs", "Logs", id)));
    let effects: Vec<_> = start.relocation(&saw).effects().cloned().collect();
    let is_remade = |effect: &Effect| matches!(effect, Effect::DeclareQueue(queue) if queue.name == SAW);
    let remade = effects.iter().position(is_remade).unwrap();

    for (done, deploys) in (0..=effects.len()).flat_map(|done| [(done, false), (done, true)]) {
        let mut site = Site { broker: start.broker.clone(), ..Site::vacated() };
        effects[..done].iter().for_each(|effect| site.broker.apply(effect));
        site.broker.publish("Harebell.Mill.Logs", "Logs", 3);
        site.placement.queues = site.broker.objects.queues.iter().map(|it| placed(it.clone(), "b")).collect();
        let is_held =
            site.broker.objects.queues.iter().any(|it| it.name.ends_with("_Hold") || it.name.ends_with("_Backlog"));
        assert_eq!(site.plan(Some("r@a")).retirement.unwrap().readiness == Readiness::Safe, !is_held, "after {done}");

        if deploys {
            site.broker.deploy(&site.solution);
        } else {
            let left = if done < remade { saw.clone() } else { BTreeSet::new() };
            site.relocation(&left).effects().for_each(|effect| site.broker.apply(effect));
        }
        let mut arrived = site.broker.messages[SAW].clone();
        arrived.dedup();
        assert_eq!((arrived, site.broker.listing()), (vec![1, 2, 3], listing.clone()), "after {done}");
    }
}
