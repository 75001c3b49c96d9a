//! Creatures on the real scheduler, runtime and route search, over baked worlds.

mod approach;
mod chase;
mod clocks;
mod familiars;
mod guarding;
mod heel;
mod host_calls;
mod mixtures;
mod orders;
mod ownership;
mod positioning;
mod shard;
mod sim;
mod sleep;
mod soak;
mod spawners;
mod steps;
mod stuck;
mod targets;
mod wandering;
