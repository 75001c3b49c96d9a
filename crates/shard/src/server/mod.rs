//! All that is particular to one server, ModernUO: where its files lie, what they mean, and what it has built in.
//!
//! The rest of the crate asks two things of it: `setup` says which terrain the server sees, and `data` what the server
//! puts on it. Another server would answer the same two.
//!
//! | Files | Job |
//! |---|---|
//! | `layout`, `inputs` | where things lie in the server's folder, and which files to watch |
//! | `stock` | the maps and the corrections that are built in |
//! | `definitions`, `configuration`, `version` | read the maps, the settings and the client's version |
//! | `setup` | joins those with what the caller asks for |
//! | `data/` | reads the decoration, teleporters, spawners, regions and named places |

mod configuration;
pub(crate) mod data;
mod definitions;
pub(crate) mod inputs;
pub mod layout;
pub(crate) mod setup;
pub mod stock;
pub(crate) mod version;
