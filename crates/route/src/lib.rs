//! Finds a cheapest route from one position to another, for any sort of mover, over any distance and number of floors.
//!
//! Every step of a route is one that the server would allow. A [`Request`] says what to look for, a [`Search`] does the
//! work, whole or a slice at a time, and the [`Outcome`] holds the [`Route`] if there is one. A [`Graph`] of the map
//! tells at once whether there is a route at all, and makes far ones quick to find.
//!
//! ```
//! use std::sync::Arc;
//! use swb_route::{Goal, Outcome, Request, Search};
//! use swb_rules::{MapId, MapSize, Mover, Position};
//! use swb_runtime::{Query, World};
//!
//! let terrain = swb_sample::Sample::flat(MapSize::new(64, 64));
//! let identity = terrain.identity(MapId(0));
//! let world = World::new(Arc::new(terrain), identity);
//! let (mut query, mut search) = (Query::new(), Search::new());
//!
//! let request = Request::new(Position::new(10, 10, 0), Goal::at(Position::new(12, 11, 0)), Mover::CREATURE);
//! let Outcome::Found(route) = search.run(&world, &mut query, request) else { panic!("the ground is open") };
//! assert_eq!(route.cost(), 24); // 10 for a straight step and 14 for a diagonal one
//! ```
//!
//! # How the files divide the work
//!
//! | File | Job |
//! |---|---|
//! | `request.rs`, `route.rs` | the question and the answer |
//! | `search.rs` | tries a straight walk, then the next two rows; pauses them, and repairs them after a change |
//! | `forward.rs` | A* from the start, with its reached positions in `table.rs` and those still to do in `queue.rs` |
//! | `flood.rs` | works back from the goal, to prove early that there is no route |
//! | `source.rs` | for `Search::run_asking`: has the host update each sector of the scene before it is read |
//! | `graph/` | the coarse graph: reach, regions, and what has been cut off or joined |
//! | `fast.rs` | routes of nearly the cheapest cost, guided by the graph, with their work in `frontier.rs` |
//! | `planner.rs` | decides when to build a graph, and says why there is no route |
//! | `record.rs` | writes requests in the server's recording format |

mod fast;
mod flood;
mod forward;
mod frontier;
mod graph;
mod planner;
mod queue;
mod record;
mod request;
mod route;
mod search;
mod source;
mod table;

pub use graph::{
    Atlas, Crossing, Enclosure, Graph, GraphError, GraphOptions, Region, RegionChange, RegionChangeKind, RegionId,
    RouteEnd, SectorCells,
};
pub use planner::{NoRoute, Plan, Planner};
pub use record::Recorder;
pub use request::{DEFAULT_BUDGET, Goal, Request};
pub use route::{Outcome, Route, Step};
pub use search::{MAX_POSITIONS, Search, SearchProgress};
