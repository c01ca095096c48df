use harebell_model::edit::{Edit, apply};
use harebell_model::solution::Solution;
use harebell_model::transport::Preset;
use harebell_model::validate::validate;
use harebell_model::{Keyword, file};
use serde_json::{Value, json};

use crate::solution;

const START: &str = r#"name = "S"
topics.Orders.subtopics = ["New", "EU.New"]
topics.OrdersOld = {}
conditions.Big.any = [
  { property = "topic", op = "in", value = ["Orders.EU.New", "OrdersOld"] },
  { property = "sender", op = "=", value = "Till" },
  { header = "till", op = "=", value = "Till" },
]
parties.Till = { send = ["Orders.#", "OrdersOld"], groups = ["Live"] }
parties.Books = { receive = ["Orders.EU.*", { topic = "Orders.New", when = "Big" }] }
groups.Live = { local = true, topics.Orders.prefetch = 1 }
tests.One = { topic = "Orders.EU.New", sender = "Till", group = "Live", receivers = ["Books"] }
"#;

fn try_edit(solution: &Solution, edit: Value, deployed: Option<&Solution>) -> Result<Solution, String> {
    let edit: Edit = serde_json::from_value(edit).unwrap();
    apply(solution, edit, deployed).map(|(solution, _)| solution).map_err(|refusal| refusal.0)
}

fn rename(kind: &str, name: &str, to: &str) -> Value {
    json!({ "type": "rename", "element": { "kind": kind, "name": name }, "to": to })
}

fn remove(kind: &str, name: &str) -> Value {
    json!({ "type": "remove", "element": { "kind": kind, "name": name } })
}

fn after(edits: impl IntoIterator<Item = Value>) -> Solution {
    edits.into_iter().fold(solution(START), |solution, edit| try_edit(&solution, edit, None).unwrap())
}

#[test]
fn renames_update_every_reference() {
    insta::assert_snapshot!(file::write(&after([
        rename("topic", "Orders", " Sales "),
        json!({ "type": "rename_subtopic", "topic": "Sales", "name": "EU", "to": "Europe" }),
        rename("party", "Till", "Checkout"),
        rename("condition", "Big", "Large"),
        rename("group", "Live", "Production"),
        rename("solution", "", "Renamed"),
    ])));
}

#[test]
fn was_names_what_the_broker_knows() {
    let was = |solution: &Solution| solution.topics[0].was.clone();
    let once = after([rename("topic", "Orders", "B")]);
    let twice = |deployed: &Solution| try_edit(&once, rename("topic", "B", "C"), Some(deployed)).unwrap();
    assert_eq!(was(&twice(&solution(START))).as_deref(), Some("Orders"));
    assert_eq!(was(&twice(&once)).as_deref(), Some("B"));
    assert_eq!(was(&after([rename("topic", "Orders", "B"), rename("topic", "B", "Orders")])), None);
    assert_eq!(was(&after([rename("topic", "Orders", "B"), json!({ "type": "add_topic", "name": "Orders" })])), None);
}

#[test]
fn was_survives_passing_through_the_name_of_a_removed_topic() {
    let once = after([remove("topic", "OrdersOld"), rename("topic", "Orders", "OrdersOld")]);
    let twice = try_edit(&once, rename("topic", "OrdersOld", "Sales"), Some(&solution(START))).unwrap();
    assert_eq!(twice.topics[0].was.as_deref(), Some("Orders"));
}

#[test]
fn a_renamed_subtopic_keeps_the_parties_that_a_wildcard_gave_it() {
    let subscription = json!({ "topic": "Orders.#.New", "when": { "kind": "named", "name": "Big" } });
    let edited = after([
        json!({ "type": "add_party", "name": "Audit" }),
        json!({ "type": "add_subscription", "party": "Audit", "direction": "receive", "subscription": subscription }),
        json!({ "type": "rename_subtopic", "topic": "Orders", "name": "New", "to": "Placed" }),
    ]);
    let receives = |party| edited.party(party).unwrap().receive.iter().map(|it| &*it.topic).collect::<Vec<_>>();
    assert_eq!(receives("Audit"), ["Orders.#.New", "Orders.Placed"]);
    assert_eq!(edited.parties[2].receive[1].when, edited.parties[2].receive[0].when);
    assert_eq!(receives("Books"), ["Orders.EU.*", "Orders.Placed"]);
    assert_eq!(edited.parties[0], solution(START).parties[0]);
}

#[test]
fn removals_take_their_references_along() {
    let edited = after([json!({ "type": "remove_subtopic", "topic": "Orders", "name": "EU" })]);
    assert_eq!(edited.topics[0].subtopics, ["New"]);
    assert_eq!(edited.parties[1].receive.iter().map(|it| &*it.topic).collect::<Vec<_>>(), ["Orders.New"]);

    let edited = after([remove("topic", "Orders")]);
    assert_eq!(edited.parties[0].send.iter().map(|it| &*it.topic).collect::<Vec<_>>(), ["OrdersOld"]);
    assert!(edited.parties[1].receive.is_empty() && edited.groups[0].overrides.is_empty() && edited.tests.is_empty());
    assert!(after([remove("party", "Books")]).tests[0].receivers.is_empty());
}

#[test]
fn clearing_the_last_override_leaves_no_trace() {
    let set = |value: Value| json!({ "type": "set_transport", "topic": "OrdersOld", "group": "Live", "key": "time_to_live", "value": value });
    assert_eq!(
        after([set("2 Hours".into())]).groups[0].override_for("OrdersOld").unwrap().get("time_to_live").unwrap(),
        "2h"
    );
    assert_eq!(after([set("2h".into()), set(Value::Null)]), solution(START));
}

#[test]
fn refusals_say_why() {
    let subscribe = |topic: &str| json!({ "type": "add_subscription", "party": "Books", "direction": "receive", "subscription": { "topic": topic } });
    let edits = [
        json!({ "type": "add_topic", "name": "Orders" }),
        json!({ "type": "add_party", "name": "a.b" }),
        json!({ "type": "rename_subtopic", "topic": "Orders", "name": "New", "to": "EU" }),
        json!({ "type": "set_transport", "topic": "Orders", "key": "time_to_live", "value": "soon" }),
        json!({ "type": "remove_subscription", "party": "Books", "direction": "send", "index": 0 }),
        json!({ "type": "add_group", "name": "G", "settings": { "servers": [{ "host": "me:secret@rabbit" }] } }),
        subscribe("Orders.EU.*"),
        subscribe("Stock.#"),
        rename("party", "Till", "Books"),
        remove("condition", "Big"),
        remove("group", "Live"),
        json!({ "type": "batch", "edits": [remove("party", "Till"), remove("party", "Till")] }),
        json!({ "type": "add_test", "test": { "name": "T", "sample": { "topic": "Orders.*" }, "receivers": [] } }),
    ];
    insta::assert_snapshot!(edits.map(|edit| try_edit(&solution(START), edit, None).unwrap_err()).join("\n"));
}

#[test]
fn copies_made_together_refer_to_each_other() {
    let elements = json!([{ "kind": "party", "name": "Books" }, { "kind": "topic", "name": "Orders" }]);
    let duplicate = json!({ "type": "duplicate", "elements": elements });
    let edited = after([duplicate.clone(), duplicate]);
    let receives = |party| edited.party(party).unwrap().receive[0].topic.clone();
    assert_eq!(
        ["Books", "Books copy", "Books copy 2"].map(receives),
        ["Orders.EU.*", "Orders copy.EU.*", "Orders copy 2.EU.*"]
    );
    assert_eq!(edited.groups[0].override_for("Orders copy"), edited.groups[0].override_for("Orders"));
}

#[test]
fn an_arrow_is_drawn_and_removed_whole() {
    let arrow = |kind| json!({ "type": kind, "party": "Books", "direction": "receive", "topic": "Orders" });
    assert_eq!(after([arrow("connect")]).parties[1].receive[2].topic, "Orders.#");
    assert!(after([arrow("connect"), arrow("disconnect")]).parties[1].receive.is_empty());
}

#[test]
fn a_preset_is_sound_after_any_other() {
    let preset = |preset: &Preset| json!({ "type": "apply_preset", "topic": "OrdersOld", "preset": preset });
    let known = validate(&solution(START));
    for (first, second) in Preset::ALL.iter().flat_map(|first| Preset::ALL.iter().map(move |second| (first, second))) {
        let edited = after([preset(first), preset(second)]);
        assert_eq!(validate(&edited), known, "{first}, then {second}");
        let active: Vec<_> = Preset::rows(&edited.topics[1].transport).into_iter().filter(|row| row.active).collect();
        assert_eq!(active.iter().map(|row| row.preset).collect::<Vec<_>>(), [*second]);
    }
}
