//! The commands that go on running: `swb view` and `swb bake --watch`. The page itself is tested in `../browser`.

#[path = "../support/mod.rs"]
mod support;

mod baking;
mod guards;
mod running;
mod saving;
mod viewing;
