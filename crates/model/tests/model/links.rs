use harebell_model::compare::compare;
use harebell_model::edit::apply;
use harebell_model::links::{Shovel, with_password, without_password};
use harebell_model::monitor::{FindingKind, Picture, QueueRow, findings, survey_network};
use harebell_model::names::{QueueOwner, QueueRole};
use harebell_model::pattern;
use harebell_model::plan::{Effect, Options, relocation};
use harebell_model::routing::{Router, Sample};
use harebell_model::solution::Solution;
use harebell_model::topology::{Observed, Queue};
use insta::assert_snapshot;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::simulation::{Broker, topology};
use crate::{problems, seeded, solution};

const PLANT: &str = r#"name = "Plant"
topics.Sensors.subtopics = ["Up.Heat", "Down.Reset"]
parties.Probe = { groups = ["Edge"], send = ["Sensors.Up.#"], receive = ["Sensors.Down.#"] }
parties.Archive = { groups = ["Central"], send = ["Sensors.Down.#"], receive = ["Sensors.Up.#"] }
groups.Edge = { servers = [{ host = "edge" }], username = "edge" }
groups.Region = { servers = [{ host = "region" }], username = "region" }
groups.Central = { servers = [{ host = "c1" }, { host = "::2" }], username = "hub", prefix = "Hub", dead_letter_queue_type = "quorum" }
links.First = { from = "Edge", to = "Region", topics = ["Sensors.Up.#"] }
links.Second = { from = "Region", to = "Central", topics = ["Sensors.#"] }
links.Back = { from = "Central", to = "Edge", topics = ["Sensors.Down.#"] }
"#;

fn edited(start: &Solution, edit: Value) -> Result<Solution, String> {
    apply(start, serde_json::from_value(edit).unwrap(), Some(start)).map(|(it, _)| it).map_err(|refusal| refusal.0)
}

fn rename(start: &Solution, kind: &str, name: &str, to: &str) -> Solution {
    edited(start, json!({ "type": "rename", "element": { "kind": kind, "name": name }, "to": to })).unwrap()
}

#[test]
fn loops_double_paths_and_mistakes_are_named() {
    assert_eq!(problems(PLANT), "");
    let cases = [
        "links.X = { from = 'Region', to = 'Edge', topics = ['Sensors.*.Undeclared'] }",
        "links.X = { from = 'Edge', to = 'Central', topics = ['Sensors.Up.Heat'] }",
        "links.X = { from = 'Edge', to = 'Edge', topics = ['Sensor.#', 'Sensors.a*'] }",
        "links.X = { from = 'Egde', to = 'Central', topics = [] }",
        "topics.Logs.subtopics = ['Boot', 'Crash']\nparties.Agent.send = ['Logs.#']\nparties.Desk = { groups = ['Region'], receive = ['Logs.#'] }",
        "links.X = { from = 'Edge', too = 'Central' }",
        "groups.Twin = { servers = [{ host = 'edge' }], username = 'x' }\nlinks.X = { from = 'Edge', to = 'Twin', topics = ['Sensors.Up.#'] }",
        "groups.Desk.local = true\nlinks.X = { from = 'Edge', to = 'Desk', topics = ['Sensors.Up.#'] }",
        "groups.Safe = { servers = [{ host = 's' }], username = 's', tls = { certificate = '/a.p12' }, topics.Sensors.kind = 'memory' }\nlinks.X = { from = 'Edge', to = 'Safe', topics = ['Sensors.Up.#'] }",
    ];
    assert_snapshot!(cases.map(|case| format!("{case}\n{}", problems(&format!("{PLANT}{case}")))).join("\n"));

    let link = json!({ "name": "Back", "from": "Central", "to": "Edge", "topics": ["Sensors.#"] });
    let refusal = edited(&solution(PLANT), json!({ "type": "set_link", "link": link })).unwrap_err();
    assert!(refusal.contains("would go round for ever: from Central, Back takes it to Edge, and First"), "{refusal}");
}

#[test]
fn links_follow_renames_and_only_a_new_place_for_a_password_is_a_new_secret_route() {
    let start = solution(PLANT);
    let renamed = rename(&rename(&start, "group", "Region", "Middle"), "topic", "Sensors", "Probes");
    assert_eq!((&*renamed.links[0].to, &*renamed.links[0].topics[0]), ("Middle", "Probes.Up.#"));
    assert_eq!(compare(&start, &renamed).len(), 2);
    assert_eq!(rename(&renamed, "link", "First", "One").secret_routes(), start.secret_routes());
    let refusal = edited(&start, json!({ "type": "remove", "element": { "kind": "group", "name": "Region" } }));
    assert_eq!(refusal.unwrap_err(), "The link First has an end in Region. Remove the link first");
    for (old, new) in [("host = \"edge\"", "host = \"other\""), ("from = \"Region\"", "from = \"Edge\"")] {
        assert!(!solution(&PLANT.replace(old, new)).secret_routes().is_subset(&start.secret_routes()), "{new}");
    }
}

#[test]
fn the_simulator_follows_links_from_a_group() {
    let plant = solution(PLANT);
    let sample = Sample { topic: "Sensors.Up.Heat".into(), ..Sample::default() };
    let routing = Router::new(&plant).route(&sample, Some("Edge")).unwrap();
    assert_eq!(routing.summary, "Archive gets it. Links carry it to Central and Region.");
    assert_eq!(routing.parties[0].reason, "In Central, through Second: Sensors.Up.# matches");
    let sample = Sample { topic: "Sensors.Down.Reset".into(), ..sample };
    assert_eq!(Router::new(&plant).route(&sample, Some("Edge")).unwrap().links.len(), 0);
}

#[test]
fn a_renamed_topic_keeps_its_old_lane_and_a_removed_one_keeps_what_waits() {
    let (start, mut broker) = (solution(PLANT), Broker::default());
    let mut story = String::new();
    let mut deploy = |broker: &mut Broker, design: &Solution| {
        for step in broker
            .deploy(design)
            .steps
            .iter()
            .filter(|it| it.name.contains("._Link.") || it.name.contains("._Inbound."))
        {
            story +=
                &format!("{} {} {} {}\n", step.action, step.kind, step.name, step.blocked.as_deref().unwrap_or("-"));
        }
        story += "\n";
        assert_eq!(broker.plan(design, &Options::default()).effects().count(), 0);
    };
    deploy(&mut broker, &start);
    let renamed = rename(&start, "topic", "Sensors", "Probes");
    deploy(&mut broker, &renamed);
    broker.publish("Harebell.Plant.Sensors", "Sensors.Up.Heat", 1);
    let removed = edited(&renamed, json!({ "type": "remove", "element": { "kind": "topic", "name": "Probes" } }));
    deploy(&mut broker, &removed.unwrap());
    assert_eq!(broker.messages["Harebell.Plant._Link.First.Sensors"], [1]);
    assert_snapshot!(story);
}

const LANE: &str = "Harebell.Plant._Link.First.Sensors";

#[test]
fn an_old_lane_goes_on_while_the_name_of_its_successor_is_taken() {
    let (start, mut broker) = (solution(PLANT), Broker::default());
    broker.deploy(&start);
    let taken = LANE.replace("First", "One");
    broker.objects.queues.push(Queue { name: taken, durable: true, auto_delete: false, arguments: Default::default() });
    broker.deploy(&rename(&start, "link", "First", "One"));
    broker.publish("Harebell.Plant.Sensors", "Sensors.Up.Heat", 1);
    assert_eq!(broker.messages[LANE], [1]);
    assert!(broker.objects.shovels.found.contains_key(LANE));
}

#[test]
fn a_lane_of_the_old_queue_type_follows_its_link_to_a_new_address() {
    let mut broker = Broker::default();
    broker.deploy(&solution(PLANT));
    broker.publish("Harebell.Plant.Sensors", "Sensors.Up.Heat", 1);
    let moved = PLANT.replace("host = \"region\"", "host = \"spare\"");
    let moved = solution(&format!("{moved}topics.Sensors.transport.queue_type = 'quorum'"));
    let plan = broker.plan(&moved, &Options::default());
    let effects = plan.steps.iter().filter(|step| step.name == LANE).flat_map(|step| &step.effects);
    let [Effect::PutShovel { shovel, .. }, Effect::AwaitForwarded(_), Effect::DeleteShovel(_), Effect::Drain { .. }] =
        effects.collect::<Vec<_>>()[..]
    else {
        panic!("{:#?}", plan.steps)
    };
    assert!(shovel.definition.0[Shovel::DESTINATIONS].to_string().contains("@spare:"));
}

#[test]
fn the_party_queues_of_a_linked_topic_can_leave_a_node_and_a_lane_says_how_it_can() {
    let (plant, mut broker) = (solution(PLANT), Broker::default());
    broker.deploy(&plant);
    // A move knows neither the shovels, nor where the links lead.
    let observed = Observed { shovels: Default::default(), ..broker.objects.clone() };
    let deployed = topology(&observed.manifest.as_ref().unwrap().in_group(&plant.groups[0]));
    let steps = relocation(&deployed, &observed, &["Harebell.Plant.Sensors.Probe".into(), LANE.into()].into()).steps;
    let [party, lane] = &steps[..] else { panic!("{steps:#?}") };
    assert_eq!((party.party.as_deref(), &party.blocked), (Some("Probe"), &None));
    assert!(lane.blocked.as_ref().is_some_and(|why| why.contains("rename the link")), "{lane:?}");
}

#[test]
fn messages_are_stuck_where_the_design_has_no_receiver() {
    let plant = solution(PLANT);
    let queue = |party: &str| QueueRow {
        name: party.into(),
        owner: Some(QueueOwner { topic: "Sensors".into(), party: Some(party.into()), role: QueueRole::Party }),
        ready: Some(4),
        consumers: Some(0),
        ..QueueRow::default()
    };
    let mut picture = Picture { queues: vec![queue("Archive"), queue("Probe")], ..Picture::default() };
    survey_network(&mut picture, &plant, &plant.groups[0], None);
    let found: Vec<_> = findings(&picture, &[]).into_iter().map(|it| (it.kind, it.party.unwrap())).collect();
    assert_eq!(found, [(FindingKind::Stuck, "Archive".into()), (FindingKind::NoConsumer, "Probe".into())]);
    assert!(findings(&picture, &[])[1].advice.contains("If it runs only in Region"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn patterns_overlap_when_a_key_matches_both(one in "[ab*#](\\.[ab*#]){0,2}", other in "[ab*#](\\.[ab*#]){0,2}") {
        let key = |length: u32, bits: u32| Vec::from_iter((0..length).map(|n| ["a", "b"][(bits >> n & 1) as usize])).join(".");
        let mut keys = (0..=6).flat_map(|length| (0..1 << length).map(move |bits| key(length, bits)));
        prop_assert_eq!(pattern::overlap(&one, &other), keys.any(|it| pattern::matches(&one, &it) && pattern::matches(&other, &it)));
    }

    #[test]
    fn a_password_comes_out_of_an_address_as_it_went_in(password in "(password=|[@:/?%é ])*x") {
        let address = "amqps://hub@[::2]:5671/%2F?heartbeat=10";
        prop_assert_eq!(without_password(&with_password(address, &password)), (address.into(), Some(password.clone())));
        let unescaped = address.replace('@', &format!(":{password}SECRET@"));
        prop_assert!(!without_password(&unescaped).0.contains("SECRET"));
    }
}
