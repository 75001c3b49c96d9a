//! Follows a player over all the maps at once, by steps and teleporters. `docs/audit.md` defines the words.
//!
//! Each map is read once into a *chart*, which needs no client files afterwards. So only one map is open at a time. The
//! regions of all the charts are then the nodes of one small *network*, in which every question is a flood.
//!
//! | File | Job |
//! |---|---|
//! | `check` | gathers the charts within the limits, and runs the checks |
//! | `chart` | one map's regions, and which of them fire which teleporters |
//! | `evidence` | what else the checks need to know of a map while it is open |
//! | `network`, `home`, `journeys` | the moves; where players start; what they can reach, and by which way |
//! | `traps`, `entrances` | `pit` and `bad-landing`; `no-way-in` and `row-gap` |
//! | `shapes` | the size and the cells of a set of nodes |
//! | `limits` | how much is followed |

mod chart;
mod check;
mod entrances;
mod evidence;
mod home;
mod journeys;
mod limits;
mod network;
mod shapes;
mod traps;

pub(crate) use self::{check::Travel, limits::CELLS};
