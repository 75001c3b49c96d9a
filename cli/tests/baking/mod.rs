//! Baking, on tiny generated folders.

mod as_the_server;
mod client_files;
mod commands;
mod configuration;
mod freshness;
mod limits;
mod mutated;
mod verifying;
