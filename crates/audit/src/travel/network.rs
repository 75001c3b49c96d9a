//! The moves between the regions of all the maps.

use petgraph::{
    Direction,
    algo::kosaraju_scc,
    graph::{DiGraph, NodeIndex},
    visit::EdgeRef,
};

/// A region, or a destination that is no place to stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Node(pub u32);

impl Node {
    /// What fires the teleporters of the maps that are not followed. It is home.
    pub const FROM_ELSEWHERE: Self = Self(0);
    /// Where a teleporter leads if that is on such a map, off its map, or not known. It is home too.
    pub const TO_ELSEWHERE: Self = Self(1);
    /// How many nodes come before those of the first map.
    pub const OF_NO_MAP: u32 = 2;

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One of the ways of a teleporter, by its places in `WorldData::teleporters` and in that one's destinations.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub teleporter: u32,
    pub destination: u32,
}

/// A step, or with a jump a teleport.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: Node,
    pub to: Node,
    pub jump: Option<Jump>,
}

/// The number of an area: all the nodes that can reach one another. No move leads to a higher one.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub(super) struct AreaId(pub u32);

/// Some of a network's nodes.
pub(super) struct NodeSet(Vec<bool>);

impl NodeSet {
    pub fn has(&self, node: Node) -> bool {
        self.0[node.index()]
    }
}

pub(super) struct Network {
    graph: DiGraph<(), Option<Jump>>,
    /// How many positions each node has.
    sizes: Vec<u32>,
    areas: Vec<AreaId>,
    area_sizes: Vec<u64>,
}

impl Network {
    pub fn new(sizes: Vec<u32>, moves: Vec<Move>) -> Self {
        let mut graph = DiGraph::with_capacity(sizes.len(), moves.len());
        for _ in &sizes {
            graph.add_node(());
        }
        for Move { from, to, jump } in moves {
            graph.add_edge(from.0.into(), to.0.into(), jump);
        }
        let (mut areas, mut area_sizes) = (vec![AreaId::default(); sizes.len()], Vec::new());
        for (members, area) in kosaraju_scc(&graph).into_iter().zip(0..) {
            for member in &members {
                areas[member.index()] = AreaId(area);
            }
            area_sizes.push(members.iter().map(|member| u64::from(sizes[member.index()])).sum());
        }
        Self { graph, sizes, areas, area_sizes }
    }

    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        (0..self.sizes.len() as u32).map(Node)
    }

    pub fn size(&self, node: Node) -> u64 {
        self.sizes[node.index()].into()
    }

    pub fn area(&self, node: Node) -> AreaId {
        self.areas[node.index()]
    }

    pub fn area_size(&self, node: Node) -> u64 {
        self.area_sizes[self.area(node).0 as usize]
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        let edges = self.graph.raw_edges().iter();
        edges.map(|edge| Move { from: node(edge.source()), to: node(edge.target()), jump: edge.weight })
    }

    pub fn moves_from(&self, from: Node) -> impl Iterator<Item = Move> {
        self.graph.edges(from.0.into()).map(move |edge| Move { from, to: node(edge.target()), jump: *edge.weight() })
    }

    /// Some nodes, with all that can be reached from them.
    pub fn after(&self, starts: impl IntoIterator<Item = Node>) -> NodeSet {
        self.flood(starts.into_iter().collect(), Direction::Outgoing)
    }

    /// Some nodes, with all that lead to them.
    pub fn before(&self, goals: impl IntoIterator<Item = Node>) -> NodeSet {
        self.flood(goals.into_iter().collect(), Direction::Incoming)
    }

    fn flood(&self, mut waiting: Vec<Node>, direction: Direction) -> NodeSet {
        let mut is_seen = vec![false; self.len()];
        while let Some(next) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[next.index()], true) {
                waiting.extend(self.graph.neighbors_directed(next.0.into(), direction).map(node));
            }
        }
        NodeSet(is_seen)
    }
}

fn node(index: NodeIndex) -> Node {
    Node(index.index() as u32)
}
