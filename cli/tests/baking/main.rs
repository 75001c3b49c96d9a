//! Baking, on tiny generated folders.

#[path = "../support/mod.rs"]
mod support;

mod as_the_server;
mod client_files;
mod commands;
mod configuration;
mod fixture;
mod freshness;
mod limits;
mod mutated;
#[cfg(unix)]
mod prebake;
mod real_folders;
mod safety;
mod verifying;
