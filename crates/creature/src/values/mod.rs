//! Plain values, and the [`Host`] trait: what the host and the library say to each other, with time, distance and dice.
//!
//! Nothing here knows of any one creature, or uses another part of the crate.

mod clock;
mod counters;
mod dice;
mod error;
mod event;
mod familiar;
mod geometry;
mod host;
mod impasse;
mod order;
mod outcome;
mod profile;
mod roaming;
mod settings;
mod spawner;
mod speeds;
mod status;

pub use clock::Time;
pub(crate) use clock::{Clock, Millis, Moment};
pub use counters::Counters;
pub(crate) use dice::Dice;
pub use error::{Error, Objection};
pub use event::{Event, EventKind};
pub use familiar::Familiar;
pub(crate) use geometry::{Distance, direction_toward};
pub(crate) use host::mobile_on;
pub use host::{Aggression, Clearance, Host, Hostility, Obstacle, Regard};
pub use impasse::{Hindrance, Impasse};
pub use order::{Command, Order, StandingOrder};
pub use outcome::Approach;
pub use profile::{Body, FightMode, Profile, Quirks, Style, Team};
pub use roaming::{Territory, Waypoints};
pub use settings::{Era, Gait, Settings};
pub use spawner::{Bounds, Spawner};
pub use speeds::{Mode, SpeedClass, Speeds};
pub use status::{Condition, Status, Vital};
