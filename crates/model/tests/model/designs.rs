//! Generators of valid solutions, drawn from few names so that two of them overlap. The system tests use them too.

use harebell_model::Keyword;
use harebell_model::edit::{Edit, apply};
use harebell_model::group::GroupSettings;
use harebell_model::solution::{Element, Party, Solution, Subscription, Topic};
use harebell_model::transport::TransportSettings;
use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

const TOPICS: &[&str] = &["Orders", "Order Book", "Склад"];
const PARTIES: &[&str] = &["Billing", "Bill", "a-b", "Late_Retry"];

/// Valid, and the same in id and group every time.
pub fn deployable() -> impl Strategy<Value = Solution> {
    let patterns = || btree_set((select(TOPICS), select(&["", ".#", ".A", ".*.B"][..])), 0..4);
    (btree_map(select(TOPICS), transport(), 0..4), btree_map(select(PARTIES), patterns(), 0..5), any::<bool>())
        .prop_map(|(topics, parties, quorum)| {
            let mut solution = Solution::new("S", "Local", GroupSettings::local());
            if quorum {
                solution.groups[0].settings.dead_letter_queue_type = Keyword::from_word("quorum").unwrap();
            }
            for (name, patterns) in parties {
                let known = patterns.into_iter().filter(|(root, _)| topics.contains_key(root));
                let receive =
                    known.map(|(root, rest)| Subscription { topic: format!("{root}{rest}"), when: None }).collect();
                solution.parties.push(Party { name: name.into(), receive, ..Party::default() });
            }
            for (name, transport) in topics {
                solution.topics.push(Topic { name: name.into(), transport, ..Topic::default() });
            }
            solution
        })
}

/// A design in which some of the usual names have been changed.
pub fn successor() -> impl Strategy<Value = Solution> {
    deployable().prop_flat_map(renamed)
}

/// A design, and the same with other transports.
pub fn retyped() -> impl Strategy<Value = (Solution, Solution)> {
    (deployable(), vec(transport(), TOPICS.len()), deployable()).prop_map(|(old, transports, other)| {
        let mut new = Solution { groups: other.groups, ..old.clone() };
        new.topics.iter_mut().zip(transports).for_each(|(topic, transport)| topic.transport = transport);
        (old, new)
    })
}

/// A design, and the same with other transports and some other names.
pub fn kindred() -> impl Strategy<Value = (Solution, Solution)> {
    retyped().prop_flat_map(|(old, new)| (Just(old), renamed(new)))
}

fn renamed(solution: Solution) -> impl Strategy<Value = Solution> {
    let renames = vec![(Element::topic("Orders"), "Sales"), (Element::party("Billing"), "Invoicing")];
    subsequence(renames, 0..=2).prop_map(move |renames| {
        renames.into_iter().fold(solution.clone(), |solution, (element, to)| {
            apply(&solution, Edit::Rename { element, to: to.into() }, None).map_or(solution, |(renamed, _)| renamed)
        })
    })
}

pub fn transport() -> impl Strategy<Value = TransportSettings> {
    let choices = vec![
        ("queue_type", "quorum"),
        ("time_to_live", "1h"),
        ("time_to_live", "never"),
        ("max_length", "10"),
        ("must_be_routable", "true"),
        ("poison", "non-blocking"),
    ];
    subsequence(choices, 0..=6).prop_map(|chosen| {
        let mut settings = TransportSettings::default();
        chosen.into_iter().for_each(|(key, value)| settings.set(key, Some(value)).unwrap());
        settings
    })
}
