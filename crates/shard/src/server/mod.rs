//! All that is particular to a server: where its files lie, what they mean, and what it has built in.
//!
//! The rest of the crate asks two things of it: `setup` says which terrain the server sees, and `data` what
//! ModernUO puts on it. What ServUO and RunUO put on it is known only from a snapshot.
//!
//! | Files | Job |
//! |---|---|
//! | `kind` | the three servers, and the rules of each |
//! | `layout`, `inputs` | where things lie in the server's folder, and which files to watch |
//! | `stock` | the maps and the corrections that are built in |
//! | `definitions`, `configuration`, `version` | read ModernUO's maps, settings and client version |
//! | `runuo/` | the folder of ServUO or RunUO: its client files, and where a plug-in goes among its scripts |
//! | `setup` | joins those with what the caller asks for |
//! | `data/` | reads the decoration, teleporters, spawners, regions and named places |

mod configuration;
pub(crate) mod data;
mod definitions;
pub(crate) mod inputs;
pub(crate) mod kind;
pub mod layout;
pub mod runuo;
pub(crate) mod setup;
pub mod stock;
pub(crate) mod version;
