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

mod clock;
mod counters;
mod creature;
mod dice;
mod error;
mod event;
mod familiar;
mod geometry;
mod host;
mod motion;
mod pet;
mod planner;
mod profile;
mod roster;
mod scheduler;
mod sectors;
mod settings;
mod spawner;
mod speeds;
mod state;
mod status;
mod turn;
mod wheel;
mod wild;

pub use clock::Time;
pub use counters::Counters;
pub use error::{Error, Refusal};
pub use event::{Event, EventKind};
pub use familiar::Familiar;
pub use host::{Aggression, Clearance, Host, Hostility, Obstacle, Regard};
pub use motion::Outcome;
pub use pet::{Command, Order, SavedPet, StandingOrder};
pub use profile::{Body, FightMode, Profile, Quirks, Style, Team};
pub use scheduler::Creatures;
pub use settings::{Era, Gait, Settings};
pub use spawner::{Bounds, Spawner};
pub use speeds::{Mode, SpeedClass, Speeds};
pub use state::{Activity, State};
pub use status::{Condition, Status, Vital};
pub use wild::{Region, Waypoints};
