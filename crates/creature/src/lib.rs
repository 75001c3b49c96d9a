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
//! let terrain = swb_sample::Sample::flat(MapSize::new(64, 64));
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
//! # What creatures do
//!
//! | Creature | What it does |
//! |---|---|
//! | Any | Steps straight at a goal that it sees, and otherwise searches for a route: again every 2 s if the goal has moved or the search failed. After 40 attempts that bring it no nearer, it gives up until the goal moves. A locked door keeps its searches away from all doors for 10 s. Steps are at least 50 ms apart, and injury adds up to 150 ms. |
//! | Wild, at peace | Sleeps unless a player is within two sectors. Scans every 10 s, and within 2 s of an enemy moving near. Strolls round its home. Animals and predators back off from players. |
//! | Wild, fighting | Chases until the target dies, hides or gets beyond the leash, or no blow is struck for 60 s. Then it goes to where it last saw the target, and waits for 10 s. A pack spreads round its target. One that is badly hurt may flee. |
//! | Pet | Is always under one [`Order`], and after an attack goes back to its [`StandingOrder`]. It heads for its leader's floor, and walks a whole route there however long. It never strikes back at its master. |
//! | Familiar | Takes no orders. Keeps beside its caster and hides with it. It teleports there if it finds no way, or is more than 10 cells behind with the caster in sight. |
//!
//! # How the source is divided
//!
//! A file uses only those before it in this table, which `tests/layers.rs` checks.
//!
//! | Files | Job |
//! |---|---|
//! | `units`, `settings`, `profile`, `order`, `event`, `spawner`, `host` | what the host and the library say to each other |
//! | `pursuit`, `creature`, `schedule`, `roster`, `shared` | what is remembered of each creature and of the shard |
//! | `turn` | access to one creature, the host, and a view of the others |
//! | `step`, `crowd`, `approach` | how to get somewhere |
//! | `scan`, `wild`, `pet`, `familiar` | where to go and whom to fight |
//! | `scheduler`, `calls` | [`Creatures`]: who wakes when, and the host's calls |

mod approach;
mod calls;
mod creature;
mod crowd;
mod event;
mod familiar;
mod host;
mod order;
mod pet;
mod profile;
mod pursuit;
mod roster;
mod scan;
mod schedule;
mod scheduler;
mod settings;
mod shared;
mod spawner;
mod step;
mod turn;
mod units;
mod wild;

pub use approach::{HERDING_REACH, is_within_herding_reach};
pub use event::{Approach, Counters, Event, EventKind, Hindrance, Impasse};
pub use host::{Aggression, Clearance, Condition, Host, Hostility, Obstacle, Regard, Status, Vital};
pub use order::{Command, Error, Objection, Order, StandingOrder};
pub use pet::SavedPet;
pub use profile::{Body, Familiar, FightMode, Profile, Quirks, Style, Team, Territory, Waypoints};
pub use roster::{Activity, State};
pub use scheduler::Creatures;
pub use settings::{Era, Gait, Mode, Settings, SpeedClass, Speeds};
pub use spawner::{Bounds, Spawner};
pub use units::Time;
