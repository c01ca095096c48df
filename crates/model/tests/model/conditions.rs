use harebell_model::condition::{Decision, Matcher, Subject, Undecided, Verdict};
use harebell_model::file::parse_condition;
use harebell_model::message::{Properties, Value};
use proptest::prelude::*;

use crate::{generate, seeded};

const ORDER: &str = r#"{"total": 1000, "text": " 12.5", "id": 9007199254740993, "none": null, "tags": ["a", 2],
    "lines": [{"n": 1}, {"n": 5}], "rush": true, "note": "", "sku": "ORD-98765"}"#;
const XML: &str =
    r#"<?xml version="1.0"?><order xmlns="urn:shop" rush="true"><total> 1200 </total><line/><line/></order>"#;

fn decide(condition: &str, body: impl AsRef<[u8]>) -> Decision {
    let headers =
        [("tier", "gold".into()), ("count", Value::I16(7)), ("digits", "10".into()), ("on", Value::Boolean(true))];
    let properties = Properties {
        headers: headers.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        app_id: Some("Till".into()),
        priority: Some(4),
        ..Properties::default()
    };
    Matcher::new(&parse_condition(condition).unwrap()).decide(&Subject::new("Orders.New", &properties, body.as_ref()))
}

/// Each line is `+` or `-`, an operand, and `op value` after a bar.
fn assert_cases(cases: &str, body: &str) {
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let (operand, test) = case[1..].split_once(" | ").unwrap();
        let (op, value) =
            test.split_once(' ').map_or((test, String::new()), |(op, value)| (op, format!(", value = {value}")));
        assert_eq!(decide(&format!("{{ {operand}, op = '{op}'{value} }}"), body), Ok(case.starts_with('+')), "{case}");
    }
}

#[test]
fn every_operator_on_json() {
    let cases = r#"
        + json = '$.total' | = 1000.0
        + json = '$.total' | = '1000'
        + json = ' $.total ' | = 1000
        - json = '$.total' | != 1000
        + json = '$.total' | >= 1000
        - json = '$.total' | > 1000
        + json = '$.total' | <= 1000
        - json = '$.total' | < 999
        + json = '$.total' | < '999'
        + json = '$.text' | > 9
        + json = '$.id' | > 9007199254740992
        - json = '$.id' | = 9007199254740992
        - json = '$.sku' | > 1
        + json = '$.sku' | != 1
        + json = '$.sku' | starts_with 'ORD'
        - json = '$.sku' | starts_with 'ord'
        + json = '$.sku' | ends_with '765'
        + json = '$.sku' | contains 'D-9'
        + json = '$.sku' | matches '^ORD-\d+$'
        + json = '$.tags' | contains 'a'
        - json = '$.tags' | contains ','
        + json = '$.total' | in ['x', 1000]
        - json = '$.total' | in []
        + json = '$.rush' | = true
        + json = '$.lines[*].n' | > 4
        - json = '$.lines[*].n' | > 5
        + json = '$.none' | exists
        + json = '$.none' | empty
        + json = '$.note' | empty
        - json = '$.tags' | empty
        - json = '$.absent' | exists
        - json = '$.absent' | empty
        - json = '$.absent' | != 1
    "#;
    assert_cases(cases, ORDER);
    assert_cases(cases, &format!("\u{feff}{ORDER}"));
}

#[test]
fn headers_properties_and_text() {
    let cases = "
        + header = 'tier' | = 'gold'
        - header = 'Tier' | exists
        + header = 'count' | < 10
        + header = 'digits' | > 9
        + header = 'on' | = true
        + property = 'topic' | ends_with '.New'
        + property = 'sender' | = 'Till'
        + property = 'priority' | >= 4
        - property = 'type' | != 'x'
        + body = true | contains 'plain'
        - body = true | empty
    ";
    assert_cases(cases, "plain text");
}

#[test]
fn xpath_with_namespaces() {
    let cases = "
        + xpath = '/s:order/s:total', namespaces.s = 'urn:shop' | > 1000
        + xpath = '/s:order/@rush', namespaces.s = 'urn:shop' | = true
        + xpath = 'count(//s:line)', namespaces.s = 'urn:shop' | = 2
        + xpath = '//s:line', namespaces.s = 'urn:shop' | empty
        + xpath = '//s:total > 5', namespaces.s = 'urn:shop' | = true
        - xpath = '/s:order', namespaces.s = 'urn:other' | exists
        - xpath = '/order' | exists
    ";
    assert_cases(cases, XML);
}

#[test]
fn xpath_reads_names_in_any_script() {
    let cases = r#"
        + xpath = '/注文/größe[2]' | = 'L'
        + xpath = '/注文/@番号' | = 7
        + xpath = '/注文[größe = "M" and boolean(@番号 > 5 or x)]/s:名', namespaces.s = 'urn:shop' | = '日本'
        + xpath = '/注文[@番号 and größe]/child::größe' | in ['M']
        + xpath = 'count(//größe) * (1 + 1)' | = 4
        + xpath = '//*[. = "日本"]' | exists
        - xpath = '/注文/名' | exists
        + xpath = '//*[name()="größe"]' | exists
    "#;
    assert_cases(cases, r#"<注文 番号="7"><größe>M</größe><größe>L</größe><名 xmlns="urn:shop">日本</名></注文>"#);
}

#[test]
fn a_row_that_could_never_work_is_invalid_before_any_message() {
    let cases = [
        (r#"xpath = '/a[ends-with(b, "x")]', op = 'exists'"#, "uses ends-with(), which XPath 1.0 does not have"),
        ("xpath = '/a/b > 5', op = 'exists'", "compare it with true"),
        ("xpath = '/a[b and (c or d)]', op = 'exists'", "write and boolean(…)"),
        ("xpath = '/a/s:*', op = 'exists'", "has no namespace"),
        ("json = '$.order-id', op = 'exists'", "$['order-id']"),
        (r"body = true, op = 'matches', value = '\w{1,64}@\w{1,64}'", "[A-Za-z0-9_]"),
    ];
    for (row, reason) in cases {
        let problems = Matcher::new(&parse_condition(&format!("{{ {row} }}")).unwrap()).problems().join("\n");
        assert!(problems.contains(reason), "{row}: {problems}");
    }
}

#[test]
fn xml_entities_are_never_loaded_or_expanded() {
    let folder = std::env!("CARGO_MANIFEST_DIR");
    let external = format!(r#"<!DOCTYPE a [<!ENTITY e SYSTEM "file://{folder}/Cargo.toml">]><a>&e;</a>"#);
    let nested = r#"<!DOCTYPE a [<!ENTITY x "xx"><!ENTITY y "&x;&x;">]><a>&y;</a>"#;
    for body in [&external, nested, &"<a>".repeat(100_000)] {
        let decision = decide("{ xpath = '/a', op = 'exists' }", body);
        assert!(matches!(decision, Err(Undecided::Unreadable(_))), "{decision:?}");
    }
}

#[test]
fn an_unreadable_body_counts_only_where_it_could_change_the_answer() {
    let decide = |tree: &str| {
        let rows = [("T", "{ header = 'tier', op = 'exists' }"), ("F", "{ header = 'x', op = 'exists' }")];
        let tree = rows
            .iter()
            .fold(tree.replace('U', "{ json = '$.a', op = 'exists' }"), |tree, (from, to)| tree.replace(from, to));
        decide(&format!("{{ {tree} }}"), b"\xff").ok()
    };
    let decided = ["all = [U, F]", "any = [U, T]", "xor = [T, T]", "xor = [T, T, T]", "not = F", "all = [T, T]"];
    assert_eq!(decided.map(decide), [false, true, false, true, true, true].map(Some));
    assert_eq!(["all = [T, U]", "any = [F, U]", "xor = [T, U]", "not = U"].map(decide), [None; 4]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_rows_agree_with_the_decision_and_name_a_cause(condition in generate::condition(), mut sample in generate::sample()) {
        sample.properties.clear();
        let properties = sample.wire_properties().unwrap();
        let (matcher, subject) = (Matcher::new(&condition), Subject::new(&sample.topic, &properties, sample.body.as_bytes()));
        let rows = matcher.explain(Some(&subject));
        let verdict = rows[0].verdict.unwrap();
        prop_assert_eq!(matcher.decide(&subject).ok(), matches!(verdict, Verdict::Holds | Verdict::Fails).then_some(verdict == Verdict::Holds));
        prop_assert!(rows.iter().any(|row| row.decisive));
    }
}
