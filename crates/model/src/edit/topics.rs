//! Edits within a topic: its subtopics and its transport.

use super::{Outcome, Refusal, below, invalid, missing};
use crate::group::Override;
use crate::names::check_path;
use crate::solution::{Element, Solution, Topic};

pub(super) fn add_subtopic(solution: &mut Solution, topic: &str, name: &str) -> Outcome {
    check_path(name).map_err(invalid(name))?;
    let subtopics = &mut solution.topic_mut(topic)?.subtopics;
    if subtopics.iter().any(|subtopic| subtopic == name) {
        return Err(Refusal(format!("There is already a topic {topic}.{name}")));
    }
    subtopics.push(name.into());
    Ok(format!("Add subtopic {topic}.{name}"))
}

/// What lies below the subtopic moves with it.
pub(super) fn rename_subtopic(solution: &mut Solution, topic: &str, name: &str, to: &str) -> Outcome {
    check_path(to).map_err(invalid(to))?;
    let subtopics = &mut with_subtopic(solution, topic, name)?.subtopics;
    if subtopics.iter().any(|subtopic| below(subtopic, to).is_some() && below(subtopic, name).is_none()) {
        return Err(Refusal(format!("There is already a topic {topic}.{to}")));
    }
    let mut moved = Vec::new();
    for subtopic in subtopics {
        if let Some(rest) = below(subtopic, name) {
            moved.push((format!("{topic}.{subtopic}"), format!("{topic}.{to}{rest}")));
            *subtopic = format!("{to}{rest}");
        }
    }
    let (before, links) = (solution.parties.clone(), solution.links.clone());
    solution.repoint(&format!("{topic}.{name}"), &format!("{topic}.{to}"));
    solution.parties.iter_mut().zip(&before).for_each(|(party, before)| party.keep_covering(before, &moved));
    solution.links.iter_mut().zip(&links).for_each(|(link, before)| link.keep_covering(before, &moved));
    Ok(format!("Rename subtopic {topic}.{name} to {topic}.{to}"))
}

/// What lies below the subtopic goes with it, and so do the subscriptions that name it.
pub(super) fn remove_subtopic(solution: &mut Solution, topic: &str, name: &str) -> Outcome {
    with_subtopic(solution, topic, name)?.subtopics.retain(|subtopic| below(subtopic, name).is_none());
    solution.unsubscribe(&format!("{topic}.{name}"));
    Ok(format!("Remove subtopic {topic}.{name}"))
}

pub(super) fn set_transport(
    solution: &mut Solution,
    topic: &str,
    group: Option<&str>,
    key: &str,
    value: Option<&str>,
) -> Outcome {
    let refuse = |reason| Refusal(format!("{key}: {reason}"));
    let own = &mut solution.topic_mut(topic)?.transport;
    let (text, place) = match group {
        None => {
            own.set(key, value).map_err(refuse)?;
            (own.get(key), String::new())
        }
        Some(group) => {
            let overrides = &mut solution.group_mut(group)?.overrides;
            let index = overrides.iter().position(|entry| entry.topic == topic).unwrap_or_else(|| {
                overrides.push(Override { topic: topic.into(), transport: Default::default() });
                overrides.len() - 1
            });
            overrides[index].transport.set(key, value).map_err(refuse)?;
            let text = overrides[index].transport.get(key);
            overrides.retain(|entry| !entry.transport.is_empty());
            (text, format!(" in {group}"))
        }
    };
    Ok(match text {
        Some(text) => format!("Set {key} of {topic} to {text}{place}"),
        None => format!("Reset {key} of {topic}{place}"),
    })
}

fn with_subtopic<'a>(solution: &'a mut Solution, topic: &str, name: &str) -> Result<&'a mut Topic, Refusal> {
    let found = solution.topic_mut(topic)?;
    if found.subtopics.iter().any(|subtopic| below(subtopic, name).is_some()) {
        Ok(found)
    } else {
        Err(missing(&Element::topic(&format!("{topic}.{name}"))))
    }
}
