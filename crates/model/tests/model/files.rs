use harebell_model::transport::Transport;
use harebell_model::validate::validate;
use harebell_model::{file, limits};
use insta::assert_snapshot;
use proptest::prelude::*;

use crate::{SHOP, generate, problems, seeded, solution};

const EVERY_KEY: &str = include_str!("every-key.toml");

#[test]
fn files_in_the_usual_layout_export_as_they_were() {
    for text in [SHOP, EVERY_KEY] {
        assert_eq!(problems(text), "");
        assert_eq!(file::write(&solution(text)), text);
    }
    let missing: Vec<_> = Transport::KEYS.iter().filter(|key| !EVERY_KEY.contains(&format!("\n{key} = "))).collect();
    assert!(missing.is_empty(), "the fixture leaves out {missing:?}");
}

#[test]
fn files_as_people_save_them_give_the_same_solution() {
    let typed = [
        format!("\u{feff}{SHOP}"),
        SHOP.replace('\n', "\r\n"),
        SHOP.replace("\"quorum\"", "\"Quorum\"").replace("\"30s\"", "\"30 s\"").replace("\"7d\"", "\"1 Week\""),
        SHOP.replace("10000", "\"10000\"").replace("format = 1\n", "# ours\n"),
        SHOP.replace("[topics.Orders.transport]\nmust_be_routable", "transport.must_be_routable"),
    ];
    for text in typed {
        assert_eq!(file::check(&text).solution, Some(solution(SHOP)), "{text}");
    }
}

#[test]
fn every_problem_is_reported_at_once_with_its_line() {
    assert_snapshot!(problems(
        r#"name = "Shop"
[topics.Orders]
subtopic = ["Created"]
prefetch = 3
[topics.Stock.transport]
queue_type = "quorom"
time_to_live = 60
retry_delay = "1M"
max_length = "10,000"
[conditions.Big]
json = "$.total"
header = "x"
[parties.Billing]
receive = "Orders.#"
[parties.Fraud]
receive = [
  "Orders.#",
  { topic = "Ordrs.#", when = "Bigg" },
]
[groups.Live]
servers = [{ port = 99999 }]
"#
    ));
}

#[test]
fn a_secret_in_the_wrong_place_is_refused_and_not_repeated() {
    let lines = [
        "password = \"hunter2!\"",
        "password = hunter2!",
        "password_env = \"hunter2!\"",
        "servers = [{ host = \"amqp://me:hunter2!@rabbit\" }]",
        "servers = [\"amqp://me:hunter2!@rabbit\"]",
    ];
    for line in lines {
        let report = problems(&format!("name = \"S\"\n[groups.G]\n{line}\n"));
        assert!(report.contains("3: error") && !report.contains("hunter2"), "{report}");
    }
}

#[test]
fn what_is_not_a_solution_file_says_so() {
    let texts = ["", "format = 2\nname = \"S\"\nnovelty = 1", "name = \"S\"\n\nname = \"T\"", "{\"queues\": []}"];
    assert_snapshot!(texts.map(problems).join("--\n"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |depth| {
        let leaf = "{ body = true, op = \"empty\" }";
        format!("name = \"S\"\nconditions.C = {}{leaf}{}", "{ all = [".repeat(depth - 1), "] }".repeat(depth - 1))
    };
    assert!(file::check(&nested(limits::CONDITION_DEPTH)).solution.is_some());
    assert!(problems(&nested(limits::CONDITION_DEPTH + 1)).contains("the limit is 32"));
    assert!(problems(&nested(20_000)).contains("error syntax"));
    assert!(problems(&" ".repeat(limits::FILE_BYTES + 1)).contains("the limit is 16 MiB"));
    let subtopics = "\"a\",".repeat(limits::ELEMENTS);
    assert!(problems(&format!("name = \"S\"\ntopics.T.subtopics = [{subtopics}]")).contains("the limit is 50000"));
    let regexes = "{ body = true, op = \"matches\", value = '\\w{30}' },".repeat(limits::REGEXES + 1);
    assert!(problems(&format!("name = \"S\"\nconditions.C.all = [{regexes}]")).contains("501 regular expressions"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn export_then_import_is_the_identity(solution in generate::arbitrary()) {
        prop_assert_eq!(file::parse(&file::write(&solution)), Ok(solution));
    }

    #[test]
    fn validation_points_only_at_what_exists(solution in generate::arbitrary()) {
        for diagnostic in validate(&solution) {
            prop_assert!(solution.contains(&diagnostic.element));
        }
    }

    #[test]
    fn a_damaged_file_gives_a_solution_or_an_error(from in 0..EVERY_KEY.len(), length in 0..40_usize, filler in generate::text()) {
        let (from, to) = (EVERY_KEY.floor_char_boundary(from), EVERY_KEY.floor_char_boundary(from + length));
        let checked = file::check(&format!("{}{filler}{}", &EVERY_KEY[..from], &EVERY_KEY[to..]));
        prop_assert_eq!(checked.solution.is_none(), checked.diagnostics.iter().any(|it| it.is_error() && it.line.is_some() && it.code != "test_failed"));
    }
}
