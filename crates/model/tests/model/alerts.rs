use harebell_model::alerts::{AlertRule, Change, Evaluator, Firing};
use harebell_model::edit::apply;
use harebell_model::monitor::{Metric, Picture, QueueRow, Source};
use insta::assert_snapshot;
use serde_json::json;

use crate::{problems, solution};

/// One reading each ten seconds: `^` is above the threshold, `_` below it, `?` unknown, `!` a broker that cannot be read,
/// and `x` a queue that is gone. Gives what each did: Fire, Recover, Lapse or nothing.
fn course(rule: &AlertRule, readings: &str) -> String {
    let (mut evaluator, mut firing) = (Evaluator::default(), Vec::new());
    let step = |(index, reading): (usize, char)| {
        let ready = [('^', 11), ('_', 10)].into_iter().find(|it| it.0 == reading).map(|it| it.1);
        let queue = (reading != 'x').then(|| QueueRow { name: "q".into(), ready, ..QueueRow::default() });
        let picture = (reading != '!').then(|| Picture { queues: Vec::from_iter(queue), ..Picture::default() });
        let changes = evaluator.evaluate(&[rule], picture.as_ref(), &firing, index as i64 * 10_000);
        let Some(change) = changes.first() else { return '.' };
        let entity = if rule.source == Source::Broker { "" } else { "q" };
        let alert = Firing { id: 1, rule: &rule.name, source: rule.source, metric: rule.metric, entity };
        firing = Vec::from_iter(matches!(change, Change::Fire { .. }).then_some(alert));
        format!("{change:?}").remove(0)
    };
    readings.chars().enumerate().map(step).collect()
}

#[test]
fn an_unknown_figure_neither_fires_nor_clears() {
    let above = AlertRule { above: Some(10.0), ..AlertRule::new("R", Source::Queue, Metric::Ready) };
    let below = AlertRule { above: None, below: Some(11.0), ..above.clone() };
    let lasting = |time: &str| AlertRule { duration: Some(time.into()), ..above.clone() };
    for (rule, readings, expected) in [
        (&above, "_^^?!^_?!_^xx^xxxx", ".F....R...F......L"),
        (&below, "?!_?!^", "..F..R"),
        (&lasting("20s"), "^^_^^?^^^_^___", "........F....R"),
        (&lasting("1m"), "^^^^^^^____", "......F...R"),
        (&AlertRule::new("R", Source::Broker, Metric::Unreachable), "_!!?", ".F.R"),
    ] {
        assert_eq!(course(rule, readings), expected, "{} with {readings}", rule.condition());
    }
}

#[test]
fn mistakes_in_rules_and_channels_are_named_and_no_secret_is_repeated() {
    let rules = r#"name = "S"
topics.T = {}
parties.P = { send = ["T"], receive = ["T"] }
alerts.Plain = { source = "queue", metric = "ready" }
alerts.Both = { source = "queue", metric = "ready", above = 5, below = 1, for = "soon" }
alerts.Never = { source = "queue", metric = "consumers", below = 0, notify = ["Opps"], party = "Q" }
alerts.Mixed = { source = "node", metric = "ready", above = 1, topic = "T" }
alerts.Flag = { source = "node", metric = "offline", above = 5 }
channels.Ops = { webhook = "https://hooks.slack.com/services/hunter2" }
channels.Query = { webhook = "https://example.com/?token=hunter2", body = '{"n": {{count}}}' }
channels.Pasted = { webhook_env = "https://example.com/hunter2", body = '"{{sumary}}"' }
channels.Sms = { webhook = "https://example.com", format = "form", body = "to=112&api_secret=hunter2" }
channels.Pager = { webhook = "https://example.com", body = '{"routing_key": "{{secret}}", "dedup_key": "shop"}' }
channels.Open = { smtp = { host = "example.com", security = "none", username = "me", password_env = "P" }, to = ["a@b.c, d@e.f"] }
channels.Header = { smtp = { host = "example.com" }, to = ["a@b.c\r\nBcc: d@e.f"] }
"#;
    let unreadable = r#"name = "S"
alerts.A = { source = "queue", metric = "redy", above = "1,000" }
channels.B = { smtp = { host = "example.com", password = "hunter2" }, to = ["a@b.c"] }
channels.C = { to = ["a@b.c"] }
"#;
    let report = [rules, unreadable].map(problems).join("--\n");
    assert!(!report.contains("hunter2"), "{report}");
    assert_snapshot!(report);
}

#[test]
fn a_threshold_may_have_its_unit() {
    for (metric, text, value) in [
        ("disk", "'2 GiB'", 2_147_483_648.0),
        ("disk", "'500mb'", 5e8),
        ("memory", "'80 %'", 80.0),
        ("memory", "80.5", 80.5),
    ] {
        let design =
            solution(&format!("name = 'S'\nalerts.A = {{ source = 'Node', metric = '{metric}', below = {text} }}"));
        assert_eq!(design.alerts[0].below, Some(value));
    }
}

#[test]
fn a_rule_follows_what_it_names() {
    let start = solution(
        r#"name = "S"
topics.T = {}
parties.P.receive = ["T"]
groups.G.local = true
channels.C.webhook = "https://example.com"
alerts.A = { source = "queue", metric = "ready", above = 1, topic = "T", party = "P", notify = ["C"], groups = ["G"] }"#,
    );
    let edited = |edits: Vec<_>| {
        let batch = serde_json::from_value(json!({ "type": "batch", "edits": edits })).unwrap();
        apply(&start, batch, None).map(|(solution, _)| solution.alerts).map_err(|refusal| refusal.0)
    };
    let renames = [("topic", "T"), ("party", "P"), ("group", "G"), ("channel", "C")].map(
        |(kind, name)| json!({ "type": "rename", "element": { "kind": kind, "name": name }, "to": format!("{name}2") }),
    );
    let rule = &edited(renames.into()).unwrap()[0];
    assert_eq!([&*rule.scope(), &rule.notify[0], &rule.groups[0]], ["any queue of P2 on T2", "C2", "G2"]);

    let without = |kind, name| edited(vec![json!({ "type": "remove", "element": { "kind": kind, "name": name } })]);
    assert_eq!(without("channel", "C").unwrap_err(), "The rule A notifies C. Take it off that rule first");
    assert_eq!(without("party", "P"), Ok(vec![]), "it does not come to watch every party");
    assert!(without("group", "G").iter().flatten().all(|rule| !rule.applies_in("Other")), "or every group");
}
