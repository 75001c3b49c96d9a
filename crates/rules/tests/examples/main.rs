//! Worked examples of the rules. Each test builds a few cells, and states what the server would answer there.

mod corners_and_mobiles;
mod ground;
mod items;
mod plot;
mod servers;
mod sight;
mod spawning;
mod text;
mod tiles;
mod two_rules;
