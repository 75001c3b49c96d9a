//! The coarse graph: which positions of a map lead to which, for one sort of mover.
//!
//! A *position* here is a cell and a height at which the mover can stand. The positions of each sector are split into
//! *patches*, within which the mover can go anywhere and come back. Patches are the nodes of the graph, and a step from
//! one patch into another is a directed edge. That loses nothing about who can reach what.
//!
//! Above the sectors are levels of ever larger *squares*, each made of 4 x 4 of the level below. A square merges the
//! nodes that can reach one another without leaving it, and passes up only those that a way in or out of it could use.
//! A node that is not passed up is a whole *region*. So a change to a sector redoes one square of each level, and a
//! question reads one square of each level for either end.
//!
//! | File | Job |
//! |---|---|
//! | `survey.rs` | reads a sector's positions and steps, from a world or from a bake alone |
//! | `layout.rs`, `level.rs` | store a sector's positions compactly; the squares of one level |
//! | `nodes.rs` | splits a sector into patches, merges nodes for the levels above, and finds the edges |
//! | `build.rs` | the [`Graph`], which runs all that on several threads for the sectors that have changed |
//! | `reach.rs`, `regions.rs` | the questions |
//! | `atlas.rs`, `stops.rs` | all the regions and the steps between them, where some positions take no step |

mod atlas;
mod build;
mod layout;
mod level;
mod nodes;
mod reach;
mod regions;
mod stops;
mod survey;

pub use self::{
    atlas::{Atlas, Crossing, RegionId, SectorCells},
    build::{Graph, GraphOptions},
    reach::{Enclosure, RouteEnd},
    regions::{Region, RegionChange, RegionChangeKind},
    survey::GraphError,
};
pub(crate) use self::{
    layout::Spot,
    level::{Node, NodeId, Square},
};
