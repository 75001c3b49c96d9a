//! Creatures with a master.

mod attack;
mod command;
mod guard;
mod obey;
mod order;
mod ownership;
mod saved;
mod standing;

pub use order::{Command, Order, StandingOrder};
pub use saved::SavedPet;
use swb_runtime::Serial;

pub(crate) struct Pet {
    pub master: Serial,
    pub order: Order,
    standing: StandingOrder,
    friends: Vec<Serial>,
}
