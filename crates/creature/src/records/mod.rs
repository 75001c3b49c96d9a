//! What the library remembers from one call to the next, of each creature and of the whole shard.
//!
//! These types keep their own data in order. They decide no behaviour, never call the host, and use only `values`.

mod creature;
mod follower;
mod patrol;
mod planner;
mod pursuit;
mod role;
mod roster;
mod schedule;
mod sectors;
mod shared;
mod stall;
mod wheel;

pub(crate) use creature::Creature;
pub(crate) use follower::{Follower, Plan};
pub(crate) use patrol::Patrol;
pub(crate) use planner::{Admission, Planner};
pub(crate) use pursuit::{Detour, Goal, Intent};
pub(crate) use role::{Bond, Mood, Pet, Role, Sighting};
pub(crate) use roster::{Others, Roster, Slot};
pub(crate) use schedule::{Schedule, jittered};
pub(crate) use sectors::{Sector, Sectors};
pub(crate) use shared::Shared;
pub(crate) use wheel::{Wake, Wheel};
