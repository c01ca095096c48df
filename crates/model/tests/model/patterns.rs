use harebell_model::pattern;

#[test]
fn wildcards_are_those_of_amqp() {
    let cases = [
        ("a.*", "a.b", true),
        ("a.*", "a", false),
        ("a.*", "a.b.c", false),
        ("a.#", "a", true),
        ("a.#.c", "a.c", true),
        ("a.#.c", "a.b.b.c", true),
        ("a.#.c", "a.c.d", false),
        ("a.#.*", "a", false),
        ("a", "A", false),
        ("#", "", true),
        ("*", "", false),
    ];
    for (pattern, topic, expected) in cases {
        assert_eq!(pattern::matches(pattern, topic), expected, "{pattern} against {topic}");
    }
}

#[test]
fn many_wildcards_do_not_explode() {
    assert!(!pattern::matches(&format!("a{}.z", ".#".repeat(100)), &["a"; 100].join(".")));
}

#[test]
fn suggestions_follow_the_tree() {
    let suggested = pattern::suggestions(&crate::solution(crate::SHOP).topics[0]);
    assert_eq!(
        suggested.join(" "),
        "Orders.# Orders Orders.Created Orders.Cancelled Orders.EU.# Orders.EU Orders.EU.Created"
    );
}
