//! The one crate that a program needs to ask about an Ultima Online map: where a mover can step, what it can see, and
//! how it gets from here to there, exactly as a ModernUO, ServUO or RunUO server has it.
//!
//! The `swb` program and the C interface open their worlds through this crate too, so all three see the terrain that
//! the bake saw.
//!
//! # A tour
//!
//! ```
//! use swb_shard::{Direction, Goal, Item, ItemId, Mover, Outcome, Position, Query, Request, Search, Serial, Shard};
//! # let folder = tempfile::tempdir()?;
//! # swb_sample::island().write_shard(folder.path())?;
//!
//! // A `Shard` knows the client folders, the client's version, the corrections and the maps.
//! let shard = Shard::open(&folder)?;
//! shard.refresh_bakes(&|_map, _progress| ())?;
//!
//! // A `World` is one map: its terrain, its bake, and a scene of houses, items and mobiles that you keep up to date.
//! let mut world = shard.world("Sample")?;
//! for notice in shard.take_notices() {
//!     eprintln!("{notice}");
//! }
//!
//! // A `Query` holds one thread's cache, and a `Search` its scratch space. Keep both, and use them again.
//! let (mut query, mut search) = (Query::new(), Search::new());
//! let (square, upstairs) = (Position::new(100, 130, 0), Position::new(92, 120, 20));
//! assert_eq!(query.step(&world, square, Direction::East, Mover::PLAYER), Some(0));
//! let request = Request::new(square, Goal::at(upstairs), Mover::CREATURE);
//! assert!(matches!(search.run(&world, &mut query, request), Outcome::Found(_)));
//!
//! // Shut the inn's door.
//! world.scene_mut().add_item(Serial(1), Item::fixed(ItemId(6), Position::new(90, 125, 0)))?;
//! assert_eq!(search.run(&world, &mut query, request), Outcome::Unreachable);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Shard::decorated_world`] also places the shard's own doors, furniture and houses, as the `swb` program does.
//! [`ShardOptions`] and [`WorldOptions`] have every choice that the command line has, and [`explain_step`] says why a
//! step is blocked.
//!
//! # How the files divide the work
//!
//! | Files | Job |
//! |---|---|
//! | `server/` | all that is particular to a server: its paths, its settings, and the readers of its files |
//! | `options` | what the caller asks for, and what is then chosen |
//! | `shard` | the open shard, which chooses the maps and gathers every notice |
//! | `assembly` | puts a world together, for every caller |
//! | `map_files` | one map's files, whether its bake is fresh, and baking it again |
//! | `host_tiles` | worlds that use a running server's own tile table |
//! | `scene`, `recording`, `corrections`, `json` | the files of swb's own that people write |
//! | `world_data`, `placing` | what is on a shard's maps, and putting that into a world |
//! | `data_source`, `snapshot/` | choose between a snapshot and the data files, and read a snapshot |
//! | `reload`, `watch` | read the shard again after each save, and keep the last good state |
//! | `explain` | why a step is blocked, and why a place cannot be stood on |
//! | `error` | what stops the work |

mod assembly;
mod corrections;
mod data_source;
mod error;
mod explain;
mod host_tiles;
mod map_files;
mod options;
mod placing;
mod recording;
mod reload;
mod scene;
mod shard;
mod watch;

pub mod json;
pub mod server;
pub mod snapshot;
pub mod world_data;

pub use assembly::{BakeChoice, DecorationChoice, WorldOptions};
pub use error::{OpenError, ShardError};
pub use explain::{Obstacle, PlaceFault, check_place, explain_step};
pub use host_tiles::{HostTiles, TileDifference, TileId};
pub use map_files::{BakeProgress, MapFiles, Refreshed};
pub use options::{Choices, CorrectionsChoice, DataChoice, ShardOptions, Source};
pub use placing::is_closed_to_spawns;
pub use recording::{RecordedLine, RecordedSearch, Recording};
pub use reload::{ReloadError, Reloader};
pub use server::{
    kind::{Server, UnknownServer},
    version::ClientVersion,
};
pub use shard::Shard;
pub use swb_bake::{BakeOptions, BakeReport};
pub use swb_client::{MapColours, MapDefinition};
pub use swb_files::{FileError, FileProblem, Notice, NoticeKind, WriteError};
pub use swb_format::{BakeState, BakeTime, ChunkPos, CompressionLevel, FormatError};
pub use swb_route::{
    DEFAULT_BUDGET, Enclosure, Goal, Graph, GraphError, GraphOptions, NoRoute, Outcome, Plan, Planner, Recorder,
    Region, RegionChange, RegionChangeKind, Request, Route, RouteEnd, Search, SearchProgress, Step,
};
pub use swb_rules::{
    Abilities, Area, Cell, Column, Design, Difference, Direction, Directions, Fingerprint, Ground, Groups, Identity,
    Input, ItemId, Land, LandBlock, LandId, MapId, MapSize, Mover, MoverKind, MultiId, Origin, Part, Position,
    ServerRules, Static, Steps, Terrain, Tile, TileFlags, TileInfo, TileTable, sight::eyes,
};
pub use swb_runtime::{
    Bake, BakeError, Barrier, BarrierKind, Change, Counters, CustomDesign, Entry, FallThrough, Item, Landings, Lookup,
    Mobile, Multi, MultiDesign, Query, Revision, Scene, SceneError, Serial, World,
};
