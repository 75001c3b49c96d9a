//! What a creature with a master decides.
//!
//! - Taking orders: `command` checks them, and `standing` puts the pet under one.
//! - Obeying: `obey` has the think and the peaceful orders; `attack` and `guard` have the other two.
//! - Changing hands: `ownership`, and `saved` for saves and logins.

mod attack;
mod command;
mod guard;
mod obey;
mod ownership;
mod saved;
mod standing;

pub(crate) use attack::suffer_attack;
pub(crate) use command::command;
pub(crate) use obey::think;
pub(crate) use ownership::{change_hands, come_under_control, follow_master};
pub use saved::SavedPet;
pub(crate) use saved::{greet_master, restore_pet};
