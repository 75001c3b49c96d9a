//! Makes a square from the 4 x 4 below it.
//!
//! Nodes that can reach one another within the square become one. Such a group can be part of a larger one, or of a way
//! through the square, only if it can be reached from the square's sides and leads back to them. Only then is it passed
//! up, which keeps the higher levels small however many rooms and roofs a map has.

use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use super::level::{Edge, FAN, Level, Node, NodeId, Sides};

/// A square's nodes, and which of them each node below belongs to.
pub(super) struct Grouping {
    pub nodes: Vec<Node>,
    pub parents: Vec<(NodeId, u32)>,
}

pub(super) fn group(below: &Level, level: &Level, square: u32) -> Grouping {
    // These are in order, so a node's index can be found by searching.
    let members: Vec<_> = passed_up(below, level, square).collect();
    let mut graph = DiGraph::<(), ()>::with_capacity(members.len(), 8 * members.len());
    let indexes: Vec<_> = members.iter().map(|_| graph.add_node(())).collect();
    for (&(id, _), &from) in members.iter().zip(&indexes) {
        for to in below.edges(id).filter_map(|(to, _)| members.binary_search_by_key(&to, |member| member.0).ok()) {
            graph.add_edge(from, indexes[to], ());
        }
    }

    // A group comes after every other that it leads to.
    let groups = kosaraju_scc(&graph);
    let (mut nodes, mut parents) = (Vec::new(), members.iter().map(|&(id, _)| (id, 0)).collect::<Vec<_>>());
    for (number, group) in (0..).zip(&groups) {
        nodes.push(merge(below, group.iter().map(|member| members[member.index()])));
        for member in group {
            parents[member.index()].1 = number;
        }
    }
    let onward =
        |group: usize| groups[group].iter().flat_map(|&it| graph.neighbors(it)).map(|to| parents[to.index()].1);
    let mut is_entered: Vec<_> = nodes.iter().map(|node| node.sides != Sides::default()).collect();
    let mut leads_out = is_entered.clone();
    for group in 0..groups.len() {
        leads_out[group] |= onward(group).any(|to| leads_out[to as usize]);
    }
    for group in (0..groups.len()).rev() {
        if is_entered[group] {
            onward(group).for_each(|to| is_entered[to as usize] = true);
        }
        nodes[group].is_passed_up = is_entered[group] && leads_out[group];
    }
    Grouping { nodes, parents }
}

/// Appends the edges of a square's nodes, which are those of their members. There may be repeats.
pub(super) fn link_groups(below: &Level, level: &Level, square: u32, edges: &mut Vec<(u32, Edge)>) {
    let (x, y) = level.coordinates(square);
    for (id, member) in passed_up(below, level, square) {
        let (column, row) = below.coordinates(id.square);
        for (to, Edge { offset: (dx, dy), .. }) in below.edges(id) {
            let Some(target) = below.node(to).filter(|target| target.is_passed_up) else { continue };
            let offset =
                |line: u32, step: i8, own: u32| (line.wrapping_add_signed(step.into()) / FAN).wrapping_sub(own) as i8;
            let edge = Edge { offset: (offset(column, dx, x), offset(row, dy, y)), node: target.parent, cost: 0 };
            if (edge.offset, edge.node) != ((0, 0), member.parent) {
                edges.push((member.parent, edge));
            }
        }
    }
}

fn passed_up<'a>(below: &'a Level, level: &'a Level, square: u32) -> impl Iterator<Item = (NodeId, &'a Node)> {
    level.parts(square, below).flat_map(|part| below.nodes(part)).filter(|(_, node)| node.is_passed_up)
}

/// One node for several. Its place is that of the largest.
fn merge<'a>(below: &Level, members: impl Iterator<Item = (NodeId, &'a Node)> + Clone) -> Node {
    let largest = members.clone().max_by_key(|&(id, member)| (member.size, id));
    let mut node = Node::new(largest.map(|(_, member)| member.place()).unwrap_or_default());
    for (id, member) in members {
        let (x, y) = below.coordinates(id.square);
        node.sides.0 |= member.sides.0 & Sides::at(x % FAN, y % FAN, FAN).0;
        node.size = node.size.saturating_add(member.size);
    }
    node
}
