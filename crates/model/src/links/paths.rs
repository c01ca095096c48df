//! Where links take a message, and where they would take it round and round.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::Link;
use crate::pattern;
use crate::solution::Solution;
use crate::validate::share_objects;

/// Groups that share their objects on a broker are one place.
pub(crate) struct Paths<'a> {
    places: HashMap<&'a str, usize>,
    /// By root topic.
    arrows: BTreeMap<&'a str, Vec<Arrow<'a>>>,
}

/// One pattern of a link.
#[derive(Clone, Copy)]
struct Arrow<'a> {
    link: &'a Link,
    pattern: &'a str,
    from: usize,
    to: usize,
}

/// A message's passage over one link.
pub(crate) struct Hop<'a> {
    pub link: &'a Link,
    pub pattern: &'a str,
    /// The link that has already brought it to the same place.
    pub rival: Option<&'a Link>,
}

pub(crate) struct Loop<'a> {
    pub pattern: &'a str,
    /// In order. The pattern is the first one's.
    pub links: Vec<&'a Link>,
}

impl<'a> Paths<'a> {
    pub fn new(solution: &'a Solution) -> Self {
        let groups = if solution.links.is_empty() { &[] } else { &solution.groups[..] };
        let places = groups.iter().enumerate().map(|(index, group)| {
            let twin = groups[..index].iter().position(|it| share_objects(solution, &it.settings, &group.settings));
            (&*group.name, twin.unwrap_or(index))
        });
        let (places, mut arrows): (HashMap<_, _>, BTreeMap<_, Vec<_>>) = (places.collect(), BTreeMap::new());
        for link in solution.links.iter().filter(|link| link.from != link.to) {
            let Some((&from, &to)) = places.get(&*link.from).zip(places.get(&*link.to)) else { continue };
            for pattern in &link.topics {
                arrows.entry(pattern::root(pattern)).or_default().push(Arrow { link, pattern, from, to });
            }
        }
        Self { places, arrows }
    }

    /// The links that a message passes which is sent in a group, the nearest first.
    pub fn hops(&self, group: &str, topic: &str) -> Vec<Hop<'a>> {
        let (Some(&start), Some(arrows)) = (self.places.get(group), self.arrows.get(pattern::root(topic))) else {
            return Vec::new();
        };
        let (mut hops, mut reached) = (Vec::<Hop>::new(), HashMap::from([(start, None)]));
        let mut next = VecDeque::from([start]);
        while let Some(place) = next.pop_front() {
            for it in arrows.iter().filter(|it| it.from == place && pattern::matches(it.pattern, topic)) {
                // A link's patterns stand together, and its queue takes a message once.
                if hops.last().is_some_and(|last| std::ptr::eq(last.link, it.link)) {
                    continue;
                }
                let first = reached.entry(it.to).or_insert_with(|| {
                    next.push_back(it.to);
                    Some(it.link)
                });
                let rival = first.filter(|first| !std::ptr::eq(*first, it.link));
                hops.push(Hop { link: it.link, pattern: it.pattern, rival });
            }
        }
        hops
    }

    /// The groups from which more than one link takes something under a root topic. Any double path starts at one.
    pub fn forks(&self, root: &str) -> Vec<&'a str> {
        let mut first = HashMap::new();
        let arrows = self.arrows.get(root).into_iter().flatten();
        let later = arrows.filter(|it| !std::ptr::eq(*first.entry(it.from).or_insert(it.link), it.link));
        Vec::from_iter(later.map(|it| &*it.link.from).collect::<std::collections::BTreeSet<_>>())
    }

    /// One for each link that lies on a loop. Any routing key counts, as a client may send one that is not declared.
    ///
    /// A pattern stays under suspicion while the patterns that overlap it lead back to its start. That misses no loop.
    pub fn loops(&self) -> Vec<Loop<'a>> {
        let (mut loops, mut overlaps) = (Vec::<Loop>::new(), HashMap::new());
        for arrows in self.arrows.values() {
            let mut suspects = arrows.clone();
            let found = loop {
                let mut overlap = |a, b| *overlaps.entry((a, b)).or_insert_with(|| pattern::overlap(a, b));
                let circuits = suspects
                    .iter()
                    .filter_map(|it| Some((*it, way_back(it, &suspects, |other| overlap(it.pattern, other))?)));
                let circuits: Vec<_> = circuits.collect();
                if circuits.len() == suspects.len() {
                    break circuits;
                }
                suspects = circuits.into_iter().map(|(arrow, _)| arrow).collect();
            };
            for (arrow, links) in found {
                if loops.iter().all(|known| known.links[0].name != arrow.link.name) {
                    loops.push(Loop { pattern: arrow.pattern, links });
                }
            }
        }
        loops
    }
}

/// The shortest circuit that starts with an arrow.
fn way_back<'a>(
    first: &Arrow<'a>,
    arrows: &[Arrow<'a>],
    mut may_take: impl FnMut(&'a str) -> bool,
) -> Option<Vec<&'a Link>> {
    let (mut ways, mut next) = (HashMap::from([(first.to, vec![first.link])]), VecDeque::from([first.to]));
    while let Some(place) = next.pop_front().filter(|_| !ways.contains_key(&first.from)) {
        for arrow in arrows.iter().filter(|it| it.from == place) {
            if !ways.contains_key(&arrow.to) && may_take(arrow.pattern) {
                ways.insert(arrow.to, [&ways[&place][..], &[arrow.link]].concat());
                next.push_back(arrow.to);
            }
        }
    }
    ways.remove(&first.from)
}
