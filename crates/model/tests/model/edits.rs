use harebell_model::edit::{Edit, apply};
use harebell_model::file;
use harebell_model::solution::Solution;
use serde_json::{Value, json};

use crate::solution;

const START: &str = r#"name = "S"
topics.Orders.subtopics = ["New", "EU.New"]
topics.OrdersOld = {}
conditions.Big = { header = "big", op = "exists" }
parties.Till = { send = ["Orders.#", "OrdersOld"], groups = ["Live"] }
parties.Books = { receive = ["Orders.EU.*", { topic = "Orders.New", when = "Big" }] }
groups.Live = { local = true, topics.Orders.prefetch = 1 }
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
fn removals_take_their_references_along() {
    let edited = after([json!({ "type": "remove_subtopic", "topic": "Orders", "name": "EU" })]);
    assert_eq!(edited.topics[0].subtopics, ["New"]);
    assert_eq!(edited.parties[1].receive.iter().map(|it| &*it.topic).collect::<Vec<_>>(), ["Orders.New"]);

    let edited = after([remove("topic", "Orders")]);
    assert_eq!(edited.parties[0].send.iter().map(|it| &*it.topic).collect::<Vec<_>>(), ["OrdersOld"]);
    assert!(edited.parties[1].receive.is_empty() && edited.groups[0].overrides.is_empty());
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
    ];
    insta::assert_snapshot!(edits.map(|edit| try_edit(&solution(START), edit, None).unwrap_err()).join("\n"));
}
