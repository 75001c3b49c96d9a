//! Where, when and how fast a shard's creatures move, and whom they pursue.
//!
//! The shard implements [`Host`]: it owns the worlds, the mobiles and the clock. One [`Creatures`] wakes every creature
//! in turn, moves it in the runtime's scene by the live step rule, and leaves [`Event`]s for the host to drain. The same
//! seed and the same calls give the same events.
//!
//! ```
//! use std::sync::Arc;
//! use swb_creature::{Command, Creatures, Host, Profile, Regard, Settings, Status, Time};
//! use swb_rules::{MapId, MapSize, Position};
//! use swb_runtime::{Mobile, Serial, World};
//!
//! struct Shard {
//!     world: World,
//!     now: Time,
//! }
//!
//! impl Host for Shard {
//!     fn now(&self) -> Time {
//!         self.now
//!     }
//!     fn world(&self, _: MapId) -> Option<&World> {
//!         Some(&self.world)
//!     }
//!     fn world_mut(&mut self, _: MapId) -> Option<&mut World> {
//!         Some(&mut self.world)
//!     }
//!     fn status(&self, mobile: Serial) -> Option<Status> {
//!         self.world.scene().mobile(mobile).map(|_| Status::on(self.world.map()))
//!     }
//!     fn regard(&self, _: Serial, _: Serial) -> Regard {
//!         Regard::Neutral
//!     }
//! }
//!
//! let terrain = swb_sample::World::flat(MapSize::new(64, 64));
//! let identity = terrain.identity(MapId(0));
//! let mut shard = Shard { world: World::new(Arc::new(terrain), identity), now: Time(0) };
//! let (master, dog) = (Serial(1), Serial(2));
//! shard.world.scene_mut().add_mobile(master, Mobile::new(Position::new(20, 10, 0)))?;
//! shard.world.scene_mut().add_mobile(dog, Mobile::new(Position::new(10, 10, 0)))?;
//!
//! let mut creatures = Creatures::new(Settings::default(), 7);
//! creatures.spawn(&mut shard, dog, Arc::new(Profile::default()))?;
//! creatures.control(&mut shard, dog, master)?;
//! creatures.command(&mut shard, dog, Command::Follow(master), Some(master))?;
//! while let Some(wake) = creatures.next_wake().filter(|wake| wake.0 < 1000) {
//!     shard.now = wake;
//!     creatures.tick(&mut shard);
//!     creatures.drain_events().for_each(|event| println!("{event:?}"));
//! }
//! assert_eq!(shard.world.scene().mobile(dog).unwrap().position, Position::new(18, 10, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Terms
//!
//! - A **think** is one decision of a creature. Its **pace** is the time between its steps, which is set separately.
//! - A **wake** is a time at which a creature is run: to think, or just to take the next step toward its goal.
//! - A **scan** is a look round for a target.
//! - An **approach** is one attempt to get within a range of a goal. It ends in an [`Approach`].
//! - A **turn** is the library's work on one creature, for one wake or one call of the host's.
//!
//! # How the source is divided
//!
//! Each folder may use only those in the rows above its own. `tests/layers.rs` checks that, and that no files import
//! one another in a circle.
//!
//! | Folder | Its job | What it may change |
//! |---|---|---|
//! | `values` | settings, profiles, events, time and distance; the [`Host`] trait | nothing |
//! | `records` | what is remembered of each creature and of the shard | its own data |
//! | `turn` | `Turn`: one creature, with access to the host and a view of the others | that creature and its mobile |
//! | `motion` | how to get somewhere: steps, routes, approaches | the same, through a turn |
//! | `wild`, `pet`, `familiar` | where to go and whom to fight; none uses the other two | the same, through a turn |
//! | `scheduler` | [`Creatures`]: the host's calls, and who wakes when | any creature, and the schedules |
//!
//! `Turn` has methods only in `turn`. The folders below it in the table are plain functions that take a turn, and each
//! folder's `mod.rs` lists those that other folders may call.

mod familiar;
mod motion;
mod pet;
mod records;
mod scheduler;
mod turn;
mod values;
mod wild;

pub use motion::{HERDING_REACH, is_within_herding_reach};
pub use pet::SavedPet;
pub use scheduler::{Activity, Creatures, State};
pub use values::{
    Aggression, Approach, Body, Bounds, Clearance, Command, Condition, Counters, Era, Error, Event, EventKind,
    Familiar, FightMode, Gait, Hindrance, Host, Hostility, Impasse, Mode, Objection, Obstacle, Order, Profile, Quirks,
    Regard, Settings, Spawner, SpeedClass, Speeds, StandingOrder, Status, Style, Team, Territory, Time, Vital,
    Waypoints,
};
