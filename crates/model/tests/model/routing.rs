use harebell_model::file;
use harebell_model::routing::{Router, Sample};
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{problems, solution};

const DESIGN: &str = r#"name = "S"
topics.Orders = { subtopics = ["New", "Gone", "EU.New"], transport.must_be_routable = true }
topics.Stock = {}
conditions.Large.all = [{ json = "$.total", op = ">=", value = 1000 }, { not = { header = "via", op = "=", value = "staff" } }]
parties.Till.send = ["Orders.New", { topic = "Orders.EU.*", when = { header = "vat", op = "exists" } }]
parties.Books.receive = ["Orders.New", "Orders.*.New"]
parties.Fraud.receive = [{ topic = "Orders.#.New", when = "Large" }, "Orders.EU.New"]
parties.Audit = { receive = ["Orders.New"], groups = ["Live"] }
groups.Local.local = true
groups.Live = { local = true, vhost = "live" }
"#;

fn route(sample: &Value, group: Option<&str>) -> String {
    let sample: Sample = serde_json::from_value(sample.clone()).unwrap();
    let routing = match Router::new(&solution(DESIGN)).route(&sample, group) {
        Ok(routing) => routing,
        Err(reason) => return format!("refused: {reason}\n"),
    };
    let routes = routing
        .sender
        .iter()
        .chain(&routing.parties)
        .map(|it| format!("  {} {}: {}\n", it.party, it.outcome, it.reason));
    format!("{} {}\n{}", routing.summary, routing.warning.clone().unwrap_or_default(), routes.collect::<String>())
}

#[test]
fn each_party_is_told_what_decided() {
    let cases = [
        (json!({ "topic": "Orders.New", "sender": "Till", "body": r#"{"total": 1500}"# }), None),
        (json!({ "topic": "Orders.New", "headers": { "via": "staff" }, "body": r#"{"total": 1500}"# }), Some("Local")),
        (json!({ "topic": "Orders.New", "body": "not JSON" }), None),
        (json!({ "topic": "Orders.EU.New", "body": "not JSON" }), None),
        (json!({ "topic": "Orders.EU.New", "sender": "Till" }), None),
        (json!({ "topic": "Orders.Gone" }), None),
        (json!({ "topic": "Stock.Lo" }), None),
        (json!({ "topic": "Order.New" }), None),
        (json!({ "topic": "Orders.New", "properties": { "priority": "high" } }), None),
    ];
    assert_snapshot!(
        cases.map(|(sample, group)| format!("{sample} in {group:?}\n{}", route(&sample, group))).join("\n")
    );
}

#[test]
fn a_failing_test_is_an_error_that_still_lets_the_file_in() {
    let with_test =
        |test: &str| format!("{DESIGN}[tests.T]\ntopic = 'Orders.New'\ngroup = 'Local'\nbody = '{{}}'\n{test}");
    assert!(!problems(&with_test("receivers = ['Books']")).contains("error"));

    let failing = with_test("receivers = ['Fraud', 'Till']");
    assert_snapshot!(problems(&failing).lines().last().unwrap());
    assert!(file::check(&failing).solution.is_some());
    assert!(file::check(&with_test("receivers = []\nsender = 'Nobody'")).solution.is_none());
    assert!(problems(&with_test("")).contains("needs receivers"));
}
