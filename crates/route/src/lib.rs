//! Cheapest routes under the live rule, for every sort of mover, with no window.
//!
//! ```
//! use std::sync::Arc;
//! use swb_route::{Goal, Outcome, Request, Search};
//! use swb_rules::{MapId, MapSize, Mover, Position};
//! use swb_runtime::{Query, World};
//!
//! let terrain = swb_sample::World::flat(MapSize::new(64, 64));
//! let identity = terrain.identity(MapId(0));
//! let world = World::new(Arc::new(terrain), identity);
//! let (mut query, mut search) = (Query::new(), Search::new());
//!
//! let request = Request::new(Position::new(10, 10, 0), Goal::at(Position::new(12, 11, 0)), Mover::CREATURE);
//! let Outcome::Found(route) = search.run(&world, &mut query, request) else { panic!("the ground is open") };
//! assert_eq!(route.cost(), 24);
//! ```

mod flood;
mod forward;
mod queue;
mod record;
mod request;
mod route;
mod search;
mod settled;
mod straight;
mod table;

pub use record::Recorder;
pub use request::{DEFAULT_BUDGET, Goal, Request};
pub use route::{Route, Step};
pub use search::{MAX_POSITIONS, Outcome, Search};
