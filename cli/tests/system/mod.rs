//! What depends on the operating system: paths, locks, replacing files, signals, processes, sockets and watching.

mod guards;
#[cfg(unix)]
mod interrupted;
mod plugin;
#[cfg(unix)]
mod prebake;
mod real_folders;
mod runuo_folders;
mod runuo_plugin;
mod safety;
mod saving;
mod watching;
