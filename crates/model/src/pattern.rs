//! Topic patterns, which match as an AMQP topic exchange does: `*` is one level and `#` is any number.

use crate::limits;
use crate::names::check_name;
use crate::solution::Topic;

pub fn matches(pattern: &str, topic: &str) -> bool {
    let levels: Vec<_> = if topic.is_empty() { Vec::new() } else { topic.split('.').collect() };
    // `reached[n]`: the words so far can stand for the first n levels. Backtracking would be exponential in `#`.
    let mut reached = vec![false; levels.len() + 1];
    reached[0] = true;
    for word in pattern.split('.') {
        if word == "#" {
            let first = reached.iter().position(|reached| *reached).unwrap_or(reached.len());
            reached[first..].fill(true);
        } else {
            for (index, level) in levels.iter().enumerate().rev() {
                reached[index + 1] = reached[index] && (word == "*" || word == *level);
            }
            reached[0] = false;
        }
    }
    reached[levels.len()]
}

/// The root topic that a pattern or a full topic name starts with.
pub fn root(pattern: &str) -> &str {
    pattern.split_once('.').map_or(pattern, |(root, _)| root)
}

pub fn check(pattern: &str) -> Result<(), String> {
    if pattern.len() > limits::NAME_BYTES {
        return Err(format!("it is longer than {} bytes", limits::NAME_BYTES));
    }
    if matches!(root(pattern), "*" | "#") {
        return Err("it must start with a topic's name, not a wildcard".into());
    }
    pattern.split('.').filter(|word| !matches!(*word, "*" | "#")).try_for_each(|word| match word {
        "" => Err("one of its levels is empty".into()),
        _ if word.contains(['*', '#']) => Err(format!("a wildcard must be a whole level, and \"{word}\" is not")),
        _ => check_name(word),
    })
}

/// The patterns that people usually want for a topic, widest first.
pub fn suggestions(topic: &Topic) -> Vec<String> {
    let tree = topic.tree();
    let parents: std::collections::HashSet<_> =
        tree.iter().filter_map(|name| Some(name.rsplit_once('.')?.0)).chain([topic.name.as_str()]).collect();
    let mut patterns = Vec::new();
    for name in &tree {
        if parents.contains(name.as_str()) {
            patterns.push(format!("{name}.#"));
        }
        patterns.push(name.clone());
    }
    patterns
}
