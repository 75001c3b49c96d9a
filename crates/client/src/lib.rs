//! Finds and reads Ultima Online client files, with the habits of a ModernUO server.
//!
//! Most programs want `swb-shard`, which also works out the client's version and the shard's corrections. Here the caller
//! gives them, as [`Options`].
//!
//! | Files | Job |
//! |---|---|
//! | `client`, `folders`, `definition`, `version` | choose each map's files, as the server would |
//! | `file`, `archive`, `lookup3`, `index` | get at the bytes of a file, an archive's entry or an indexed record |
//! | `tiledata`, `corrections`, `land`, `statics`, `multis` | read one kind of file each |
//! | `map` | join them as a terrain, and hash them |
//! | `error`, `holders`, `notice` | say what stops the work, who holds a file, and what does not |
//! | `config` (a feature) | read a ModernUO folder's settings, and any text or JSON that people write |
//!
//! ```no_run
//! use swb_client::{Client, MapDefinition, Options};
//! use swb_rules::MapId;
//!
//! let mut notices = Vec::new();
//! let client = Client::open(&["/srv/uo".into()], Options::default(), &mut notices)?;
//! let trammel = MapDefinition::stock(MapId(1)).expect("Trammel is a stock map");
//! let map = client.map(&trammel, &mut notices)?;
//! println!("{}", map.identity().fingerprint);
//! # Ok::<(), swb_client::Error>(())
//! ```

mod archive;
mod client;
mod corrections;
mod definition;
mod error;
mod file;
mod folders;
#[cfg(windows)]
mod holders;
mod index;
mod land;
mod lookup3;
mod map;
mod multis;
mod notice;
mod statics;
mod tiledata;
mod version;

#[cfg(feature = "config")]
pub mod config;

pub use client::{Client, Options};
pub use corrections::Corrections;
pub use definition::MapDefinition;
pub use error::{EntryFault, Error, Problem};
pub use file::{Access, FileBytes};
pub use lookup3::archive_name_hash;
pub use map::ClientMap;
pub use notice::Notice;
pub use version::{ClientVersion, MalformedVersion};
