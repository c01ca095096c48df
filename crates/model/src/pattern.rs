//! Topic patterns, which match as an AMQP topic exchange does: `*` is one level and `#` is any number.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::limits;
use crate::names::check_name;
use crate::solution::{Solution, Topic};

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

/// Whether some routing key matches both.
pub fn overlap(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|pattern| pattern.split('.').collect::<Vec<_>>());
    // `reached[i][j]`: some key matches the first i words of the one, and the first j of the other.
    let mut reached = vec![vec![false; other.len() + 2]; one.len() + 2];
    reached[0][0] = true;
    for (i, j) in (0..=one.len()).flat_map(|i| (0..=other.len()).map(move |j| (i, j))) {
        match (reached[i][j], one.get(i).copied(), other.get(j).copied()) {
            // It ends here, or stands for the other's next word.
            (true, Some("#"), _) | (true, _, Some("#")) => (reached[i + 1][j], reached[i][j + 1]) = (true, true),
            (true, Some(a), Some(b)) if a == b || a == "*" || b == "*" => reached[i + 1][j + 1] = true,
            _ => {}
        }
    }
    reached[one.len()][other.len()]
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

/// The declared topics that a pattern covers.
pub fn cover(solution: &Solution, pattern: &str) -> Result<Vec<String>, String> {
    check(pattern).map_err(|reason| format!("This is not a valid pattern: {reason}"))?;
    let topic = solution.topic(root(pattern)).ok_or_else(|| format!("There is no topic {}", root(pattern)))?;
    Ok(topic.tree().into_iter().filter(|name| matches(pattern, name)).collect())
}

/// One row of the topic tree, with the wildcards that make sense below it.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct PatternChoice {
    /// The full name, which is a pattern too.
    pub topic: String,
    /// 0 for a root topic.
    pub depth: usize,
    pub one_level: Option<String>,
    pub all_levels: Option<String>,
}

/// Each topic directly above those that lie below it.
pub fn choices(topic: &Topic) -> Vec<PatternChoice> {
    let mut tree = topic.tree();
    let places: std::collections::HashMap<_, _> = tree.iter().cloned().zip(0..).collect();
    tree.sort_by_cached_key(|name| {
        let ancestors = name.match_indices('.').map(|(end, _)| &name[..end]).chain([name.as_str()]);
        ancestors.map(|name| places.get(name).copied()).collect::<Vec<Option<usize>>>()
    });
    let rows = tree.iter().enumerate().map(|(index, name)| {
        let depth = name.matches('.').count();
        let is_parent = tree.get(index + 1).is_some_and(|next| next.matches('.').count() > depth);
        PatternChoice {
            topic: name.clone(),
            depth,
            one_level: is_parent.then(|| format!("{name}.*")),
            all_levels: (is_parent || depth == 0).then(|| format!("{name}.#")),
        }
    });
    rows.collect()
}
