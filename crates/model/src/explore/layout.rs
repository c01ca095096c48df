//! Places cards so that messages flow from left to right, in time that grows only with their number.
//!
//! Each connected part is laid out as a tree. The parts are then stacked in lanes, to fill a screen's shape.

use petgraph::unionfind::UnionFind;

use super::{LinkKind, ObjectLink, ObjectNode};
use crate::topology::Destination;

/// Rows to a column at which the whole is about as wide as it is high on a screen.
const ASPECT: f32 = 3.0;
/// Less than this fits one lane.
const SHORTEST_LANE: f32 = 10.0;

pub(super) fn arrange(nodes: &mut [ObjectNode], links: &[ObjectLink]) {
    let mut parts = UnionFind::new(nodes.len());
    let (mut next, mut rank) = (vec![Vec::new(); nodes.len()], vec![0; nodes.len()]);
    for link in links {
        parts.union(link.from, link.to);
        next[link.from].push(link.to);
        // In a cycle there is no first card, and one that gets dead letters is the least likely.
        rank[link.to] = rank[link.to].max(if link.kind == LinkKind::DeadLetter { 2 } else { 1 });
    }
    next.iter_mut().for_each(|targets| targets.sort_unstable());
    let mut starts: Vec<_> = (0..nodes.len()).collect();
    starts.sort_by_key(|&it| (rank[it] > 0 && nodes[it].kind == Destination::Queue, rank[it]));
    let Walk { entered, left, parent } = walk(&starts, &next);

    let mut finish = vec![0; nodes.len()];
    left.iter().enumerate().for_each(|(order, &it)| finish[it] = order);
    for &it in left.iter().rev() {
        for &to in next[it].iter().filter(|&&to| finish[to] < finish[it]) {
            nodes[to].column = nodes[to].column.max(nodes[it].column + 1);
        }
    }
    let mut members = vec![Vec::new(); nodes.len()];
    entered.iter().for_each(|&it| members[parts.find_mut(it)].push(it));
    members.retain(|part| !part.is_empty());
    members.sort_by_key(|part| (part.len() == 1, part[0]));
    let mut children = vec![None; nodes.len()];
    for &it in &entered {
        parent[it].inspect(|&parent| children[parent] = Some((children[parent].map_or(it, |(first, _)| first), it)));
    }
    let sizes: Vec<_> = members.iter().map(|part| give_rows(nodes, part, &parent, &children)).collect();
    stack(nodes, &members, &sizes);
}

struct Walk {
    entered: Vec<usize>,
    left: Vec<usize>,
    parent: Vec<Option<usize>>,
}

/// Depth first, with a stack of its own, as a chain of exchanges may be thousands long.
fn walk(starts: &[usize], next: &[Vec<usize>]) -> Walk {
    let mut walk = Walk { entered: Vec::new(), left: Vec::new(), parent: vec![None; next.len()] };
    let (mut is_seen, mut path) = (vec![false; next.len()], vec![(None, starts.iter())]);
    while let Some((at, targets)) = path.last_mut() {
        match targets.find(|&&to| !is_seen[to]) {
            Some(&to) => {
                (is_seen[to], walk.parent[to]) = (true, *at);
                walk.entered.push(to);
                path.push((Some(to), next[to].iter()));
            }
            None => walk.left.extend(path.pop().and_then(|(at, _)| at)),
        }
    }
    walk
}

/// `part` is in the order of the walk, and `children` has the first and the last of each. Gives its columns and rows.
fn give_rows(
    nodes: &mut [ObjectNode],
    part: &[usize],
    parent: &[Option<usize>],
    children: &[Option<(usize, usize)>],
) -> (u32, f32) {
    let columns = part.iter().map(|&it| nodes[it].column).max().unwrap_or(0) + 1;
    let mut free = vec![0_f32; columns as usize];
    for &it in part {
        let column = nodes[it].column as usize;
        let beside_children = children[it].map_or(0.0, |(first, _)| free[nodes[first].column as usize]);
        nodes[it].row = free[column].max(beside_children).max(parent[it].map_or(0.0, |parent| nodes[parent].row));
        free[column] = nodes[it].row + 1.0;
    }
    // Each then sinks towards the middle of its children, as far as the card below lets it.
    let mut floor = vec![f32::MAX; columns as usize];
    for &it in part.iter().rev() {
        let column = nodes[it].column as usize;
        let middle = children[it].map_or(0.0, |(first, last)| (nodes[first].row + nodes[last].row).round() / 2.0);
        nodes[it].row = middle.min(floor[column]).max(nodes[it].row);
        floor[column] = nodes[it].row - 1.0;
    }
    (columns, free.into_iter().fold(0.0, f32::max))
}

fn stack(nodes: &mut [ObjectNode], parts: &[Vec<usize>], sizes: &[(u32, f32)]) {
    let area: f32 = sizes.iter().map(|(columns, rows)| *columns as f32 * rows).sum();
    let height = (area * ASPECT).sqrt().max(SHORTEST_LANE);
    let (mut left, mut top, mut width) = (0, 0.0, 0);
    for (part, &(columns, rows)) in parts.iter().zip(sizes) {
        if top > 0.0 && top + rows / 2.0 > height {
            (left, top, width) = (left + width, 0.0, 0);
        }
        part.iter().for_each(|&it| (nodes[it].column, nodes[it].row) = (nodes[it].column + left, nodes[it].row + top));
        (top, width) = (top + rows + if part.len() > 1 { 0.5 } else { 0.0 }, width.max(columns));
    }
}
