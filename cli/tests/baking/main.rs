//! Baking, on tiny generated folders.

#[path = "../support/mod.rs"]
mod support;

mod client_files;
mod commands;
mod configuration;
mod fixture;
mod freshness;
#[cfg(target_os = "linux")]
mod limits;
mod mutated;
#[cfg(unix)]
mod prebake;
mod real_folders;
#[cfg(unix)]
mod safety;
mod verifying;
