use harebell_model::validate::{BrokerFacts, against_broker};
use harebell_model::version::BrokerVersion;
use insta::assert_snapshot;

use crate::{problems, solution};

/// The problems of a topic that has a sender and a receiver.
fn transport(settings: &str) -> String {
    problems(&format!(
        "name = \"S\"\nparties.P = {{ send = [\"T\"], receive = [\"T\"] }}\n[topics.T.transport]\n{settings}"
    ))
}

#[test]
fn transport_rules() {
    let cases = [
        "max_length = 5\ntransaction = \"none\"",
        "max_length = 5\ntransaction = \"none\"\noverflow = \"dead-letter-oldest\"",
        "queue_type = \"quorum\"\noverflow = \"dead-letter-oldest\"\nquorum_size = 4\nmirrored = true",
        "queue_type = \"quorum\"\nquorum_size = 7\nqueue_mode = \"lazy\"",
        "resubmit_unconfirmed = true",
        "confirm_timeout = \"61s\"\ninactivity_timeout = \"30s\"\nmax_retries = 0",
        "prefetch = 0\nconsumers = 6\ntime_to_live = \"never\"",
        "poison = \"blocking\"\nretry_delay = \"1m\"",
        "prefetch = 1\nconsumers = 2\npoison = \"non-blocking\"\nresubmit_unconfirmed = true\ndetect_duplicates = true",
        "[groups.G]\nlocal = true\n[groups.G.topics.T]\nresubmit_unconfirmed = true",
    ];
    assert_snapshot!(cases.map(|case| format!("{case}\n=>\n{}", transport(case))).join("\n"));
}

#[test]
fn names_and_references() {
    let long = "L".repeat(230);
    assert_snapshot!(
        problems(&format!(
            r##"name = "S"
topics._Hidden = {{}}
topics."a/b" = {{}}
topics.T = {{ subtopics = ["A", "A", "B..C", "D"], was = "T_DeadLetterExchange" }}
topics.T_DeadLetterExchange = {{}}
topics."हिन्दी" = {{}}
parties.P = {{ send = ["#", "T.a*", "T.A", "T.b"], receive = ["T.A", "हिन्दी"], groups = ["Nowhere"] }}
parties.P_Retry = {{ receive = ["T.A"], send = ["हिन्दी"] }}
parties.{long} = {{ receive = ["हिन्दी"] }}
"##
        ))
        .replace(&long, "LONG")
    );
}

#[test]
fn conditions() {
    assert_snapshot!(problems(
        r#"name = "S"
[conditions.C]
any = [
  { all = [] },
  { json = "total", op = "exists" },
  { json = "$[?(((((((((@.a)))))))))]", op = "exists" },
  { header = "h", op = "=" },
  { header = "h", op = "empty", value = 1 },
  { header = "h", op = "in", value = 1 },
  { header = "h", op = "contains", value = 1 },
  { xpath = "/order[", op = "exists" },
  { xpath = "/s:order/child::t:line[@a = 'u:v']", namespaces = { s = "urn:s" }, op = "exists" },
  { body = true, op = "matches", value = "(" },
  { body = true, op = "matches", value = "(a{1000}){1000}" },
]
"#
    ));
}

#[test]
fn groups() {
    assert_snapshot!(problems(
        r#"name = "S"
groups.Empty = {}
groups.Odd = { local = true, vhost = "..", prefix = "amq", servers = [{ host = "localhost" }], topics.Gone = {} }
groups.One = { servers = [{ host = "a.invalid" }, { host = "b.invalid" }] }
groups.Two = { servers = [{ host = "b.invalid" }], username = "u" }
groups.Three = { servers = [{ host = "b.invalid" }], username = "u", instance = "Other" }
"#
    ));
}

#[test]
fn a_wildcard_that_stops_short_is_pointed_out_unless_the_rest_is_covered() {
    let receiving = |patterns: &str| {
        problems(&format!(
            "name = \"S\"\ntopics.T.subtopics = [\"A\", \"B.C\"]\nparties.All = {{ send = [\"T.#\"], receive = [\"T.#\"] }}\n\
             parties.P.receive = [{patterns}]"
        ))
    };
    assert!(receiving("'T.*'").starts_with("4: warning shallow_wildcard: P receives \"T.*\", which leaves out T.B.C"));
    assert_eq!(receiving("'T.*', 'T.B.*'"), "");
}

#[test]
fn some_problems_depend_on_the_broker() {
    let solution = solution(
        r#"name = "S"
topics.Old.transport = { queue_mode = "lazy", mirrored = true }
topics.New.transport = { queue_type = "quorum" }
groups.G = { servers = [{ host = "a.invalid" }] }
"#,
    );
    let codes = |version, nodes| {
        let broker = BrokerFacts { version: BrokerVersion::parse(version).unwrap(), nodes };
        against_broker(&solution, &solution.groups[0], broker).iter().map(|it| it.code).collect::<Vec<_>>()
    };
    assert_eq!(codes("3.10.8", None), [""; 0]);
    assert_eq!(codes("3.12.13", Some(1)), ["no_effect", "quorum_above_cluster"]);
    assert_eq!(codes("4.0.0-rc.1", Some(3)), ["mirroring_removed", "no_effect", "classic_dead_letters"]);
}
