use harebell_model::pattern;
use harebell_model::solution::Topic;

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
fn the_picker_shows_each_topic_above_its_own_subtopics() {
    let topic =
        Topic { name: "T".into(), subtopics: ["EU.A", "B", "EU.C"].map(String::from).into(), ..Topic::default() };
    let rows = pattern::choices(&topic).into_iter().map(|row| [Some(row.topic), row.one_level, row.all_levels]);
    let rows: Vec<_> = rows.map(|row| row.into_iter().flatten().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(rows, ["T T.* T.#", "T.EU T.EU.* T.EU.#", "T.EU.A", "T.EU.C", "T.B"]);
}
