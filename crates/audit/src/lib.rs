//! Finds the broken spawners, dead teleporters and player traps of a ModernUO shard, by the server's exact rules.
//!
//! ```
//! use std::ops::ControlFlow;
//! # let folder = tempfile::tempdir()?;
//! # swb_sample::write_island_shard(folder.path())?;
//!
//! let shard = swb_shard::Shard::open(&folder)?;
//! let options = swb_audit::Options::default();
//! let audit = swb_audit::audit_shard(&shard, &options, &mut |_event| (), &|_progress| ControlFlow::Continue(()))?;
//! for finding in audit.findings.iter().filter(|finding| finding.fails()) {
//!     println!("{}: {}", finding.kind, finding.text);
//! }
//! # assert!(audit.findings[0].fails());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/audit.md` in the repository defines each [`Kind`].
//!
//! | Files | Job |
//! |---|---|
//! | `audit` | runs the checks over a map or a whole shard, and accepts findings |
//! | `options`, `finding`, `error` | what goes in, and what comes out |
//! | `site`, `open_ground` | one map under audit, and whether a position on it is shut in |
//! | `spawners`, `teleporters`, `pits`, `entries` | the checks, each with its wording |
//! | `groups`, `words` | make one finding of faults with one cause, and phrases that the checks share |
//! | `commands` | what to type in the game to mend a thing of a snapshot |
//! | `audit_file`, `other_source` | the findings that a shard has accepted, and which of those still count |

mod audit;
mod audit_file;
mod commands;
mod entries;
mod error;
mod finding;
mod groups;
mod open_ground;
mod options;
mod other_source;
mod pits;
mod site;
mod spawners;
mod teleporters;
mod words;

pub use audit::{Accepted, Audit, AuditEvent, audit_map, audit_shard, audit_unknown_maps, audit_world};
pub use audit_file::{Acceptance, AuditFile, FoundIn};
pub use error::AuditError;
pub use finding::{Finding, Kind, Severity, sort_worst_first};
pub use options::Options;
pub use site::Progress;
