use harebell_model::edit::apply;
use harebell_model::validate::validate;

use crate::solution;

/// Has every problem for which there is a fix.
const BROKEN: &str = r#"name = "S"
topics.A.subtopics = ["Created", "EU.Created"]
topics.A.was = "B"
topics.A.transport = { prefetch = 1, consumers = 7, poison = "non-blocking", time_to_live = "never" }
topics.B.transport = { queue_type = "quorum", quorum_size = 4, overflow = "dead-letter-oldest", mirrored = true, queue_mode = "lazy" }
topics.C.transport = { max_length = 5, transaction = "none", resubmit_unconfirmed = true, prefetch = 0, max_retries = 0 }
topics.D.transport = { poison = "blocking", retry_delay = "1m", confirm_timeout = "2m" }
topics.E.transport = { poison = "blocking", retry_delay = "1h" }
conditions.Idle = { body = true, op = "empty" }
parties.All = { send = ["A.#", "B", "C", "D", "E"], receive = ["A.#", "B", "C", "D", "E"] }
parties.P.receive = ["A.*", "A.craeted", "A.Shipped", "A.*.*.*", "Gone.#"]
groups.One = { servers = [{ host = "a.invalid" }, { host = "b.invalid" }], username = "u" }
groups.Two = { servers = [{ host = "a.invalid" }], username = "u", dead_letter_queue_type = "quorum", dead_letter_quorum_size = 8 }
groups.Own = { local = true, username = "u", topics.D = { prefetch = 0 } }
tests.T = { topic = "B", receivers = [] }
"#;

#[test]
fn each_fix_removes_its_problem() {
    let broken = solution(BROKEN);
    let lines = validate(&broken).into_iter().map(|problem| {
        let fix = problem.fix.clone().unwrap_or_else(|| panic!("no fix for {problem:?}"));
        let (fixed, _) = apply(&broken, fix.edit, None).unwrap();
        assert!(!validate(&fixed).iter().any(|left| left.message == problem.message), "{problem:?}");
        format!("{} => {}\n", problem.message, fix.label)
    });
    insta::assert_snapshot!(lines.collect::<String>());
}

#[test]
fn taking_fix_after_fix_ends_with_no_error() {
    let mut design = solution(BROKEN);
    for _ in 0..60 {
        let Some(fix) = validate(&design).into_iter().find_map(|problem| problem.fix) else { break };
        (design, _) = apply(&design, fix.edit, None).unwrap();
    }
    assert_eq!(validate(&design).into_iter().map(|left| left.message).collect::<Vec<_>>(), ["Gone has no sender"]);
}
