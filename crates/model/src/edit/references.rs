//! Keeps what refers to a topic or a party in step with it: patterns, conditions and routing tests.

use super::below;
use crate::condition::{Leaf, Literal, MessageProperty, Operand, Operator, When};
use crate::solution::{Direction, Party, Solution, Subscription};
use crate::{Keyword, pattern};

impl Solution {
    /// Points everything that starts with the levels `from` at the levels `to`.
    pub(super) fn repoint(&mut self, from: &str, to: &str) {
        let follow = |name: &mut String| follow(name, from, to);
        self.parties.iter_mut().for_each(|party| party.repoint(from, to));
        self.links.iter_mut().flat_map(|link| &mut link.topics).for_each(follow);
        self.tests.iter_mut().for_each(|test| follow(&mut test.sample.topic));
        self.compared_with(&[MessageProperty::Topic]).into_iter().for_each(follow);
    }

    /// Removes every subscription, pattern of a link and routing test that starts with these levels.
    pub(super) fn unsubscribe(&mut self, path: &str) {
        for party in &mut self.parties {
            party.send.retain(|subscription| below(&subscription.topic, path).is_none());
            party.receive.retain(|subscription| below(&subscription.topic, path).is_none());
        }
        self.links.iter_mut().for_each(|link| link.topics.retain(|pattern| below(pattern, path).is_none()));
        self.tests.retain(|test| below(&test.sample.topic, path).is_none());
    }

    pub(super) fn follow_party(&mut self, from: &str, to: &str) {
        let in_tests = self.tests.iter_mut().flat_map(|test| test.receivers.iter_mut().chain(&mut test.sample.sender));
        replace(in_tests, from, to);
        replace(self.compared_with(&[MessageProperty::Sender, MessageProperty::AppId]), from, to);
    }

    /// The texts that conditions compare these properties with, as whole names.
    fn compared_with(&mut self, properties: &[MessageProperty]) -> Vec<&mut String> {
        let subscriptions = self.parties.iter_mut().flat_map(|party| party.send.iter_mut().chain(&mut party.receive));
        let inline = subscriptions.filter_map(|subscription| match &mut subscription.when {
            Some(When::Inline { condition }) => Some(condition),
            _ => None,
        });
        let conditions = self.conditions.iter_mut().map(|named| &mut named.condition).chain(inline);
        let names_one = |leaf: &&mut Leaf| {
            matches!(&leaf.operand, Operand::Property { name } if properties.contains(name))
                && matches!(leaf.op, Operator::Equal | Operator::NotEqual | Operator::In | Operator::StartsWith)
        };
        let leaves = conditions.flat_map(|condition| condition.leaves_mut()).filter(names_one);
        let literals = leaves.filter_map(|leaf| leaf.value.as_mut());
        let singles = literals.flat_map(|literal| match literal {
            Literal::List(items) => items.as_mut_slice(),
            single => std::slice::from_mut(single),
        });
        singles.filter_map(|literal| if let Literal::Text(text) = literal { Some(text) } else { None }).collect()
    }
}

impl Party {
    pub(super) fn repoint(&mut self, from: &str, to: &str) {
        self.send
            .iter_mut()
            .chain(&mut self.receive)
            .for_each(|subscription| follow(&mut subscription.topic, from, to));
    }

    /// A pattern such as `Orders.#.Created` covers other topics too, and so cannot follow one of them to its new name.
    /// That name gets a subscription of its own.
    pub(super) fn keep_covering(&mut self, before: &Party, moved: &[(String, String)]) {
        for &direction in Direction::ALL {
            let subscriptions = self.subscriptions_mut(direction);
            for old in before.subscriptions(direction) {
                for (_, to) in moved.iter().filter(|(from, _)| pattern::matches(&old.topic, from)) {
                    let is_as_wide = |it: &&Subscription| it.when.is_none() || it.when == old.when;
                    if !subscriptions.iter().filter(is_as_wide).any(|it| pattern::matches(&it.topic, to)) {
                        subscriptions.push(Subscription { topic: to.clone(), when: old.when.clone() });
                    }
                }
            }
        }
    }
}

fn follow(name: &mut String, from: &str, to: &str) {
    if let Some(rest) = below(name, from) {
        *name = format!("{to}{rest}");
    }
}

pub(super) fn replace<'a>(names: impl IntoIterator<Item = &'a mut String>, from: &str, to: &str) {
    names.into_iter().filter(|name| *name == from).for_each(|name| *name = to.into());
}
