use harebell_model::compare::compare;
use harebell_model::edit::apply;
use harebell_model::solution::Solution;
use proptest::prelude::*;
use serde_json::json;

use crate::{SHOP, designs, generate, seeded, solution};

fn changes(before: &Solution, after: &Solution) -> String {
    let lines = compare(before, after).into_iter().map(|it| match (it.before, it.after) {
        (None, None) => format!("{}: {}\n", it.kind, it.text),
        (before, after) => format!("{}: {}: {before:?} -> {after:?}\n", it.kind, it.text),
    });
    lines.collect()
}

#[test]
fn revisions_are_compared_in_the_designers_words_both_ways() {
    let element = |kind, name| json!({ "kind": kind, "name": name });
    let edits = json!([
        { "type": "rename", "element": element("topic", "Orders"), "to": "Sales" },
        { "type": "rename", "element": element("condition", "WorthChecking"), "to": "Risky" },
        { "type": "add_subtopic", "topic": "Sales", "name": "Shipped" },
        { "type": "set_transport", "topic": "Sales", "key": "queue_type", "value": "quorum" },
        { "type": "set_transport", "topic": "Stock", "group": "Local", "key": "prefetch", "value": "5" },
        { "type": "remove", "element": element("party", "Purchasing") },
        { "type": "add_party", "name": "Audit" },
        { "type": "connect", "party": "Audit", "direction": "receive", "topic": "Payments" },
        { "type": "set_condition", "name": "Risky", "condition": { "kind": "leaf", "operand": { "kind": "body" }, "op": "empty" } },
        { "type": "set_group", "name": "Local", "settings": { "local": true, "protected": true, "tls": { "ca": "ca.pem" } } },
        { "type": "add_test", "test": { "name": "Low", "sample": { "topic": "Stock.Low" }, "receivers": ["Storefront"] } },
    ]);
    let before = solution(SHOP);
    let (after, _) =
        apply(&before, serde_json::from_value(json!({ "type": "batch", "edits": edits })).unwrap(), None).unwrap();
    insta::assert_snapshot!(format!("{}\n{}", changes(&before, &after), changes(&after, &before)));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn only_the_same_design_has_no_changes(before in designs::deployable(), after in designs::deployable(), any in generate::arbitrary()) {
        prop_assert_eq!(changes(&any, &any), "");
        prop_assert_eq!(changes(&before, &after).is_empty(), before == after);
    }
}
