//! Finds the broken spawners, dead teleporters and player traps of a shard, by the server's exact rules.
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
//! | `audit` | audits a map or a whole shard, and accepts findings |
//! | `run` | opens the maps one by one, and runs the checks |
//! | `options`, `finding`, `error` | what goes in, and what comes out |
//! | `site` | one map under audit, and whether a position on it is shut in |
//! | `spawners`, `teleporters`, `rows`, `entries` | the checks of one map, each with its wording |
//! | `travel/`, `dungeons` | the checks that follow a player over all the maps |
//! | `groups`, `words` | make one finding of faults with one cause, and phrases that the checks share |
//! | `commands` | what to type in the game to mend a thing of a snapshot |
//! | `audit_file`, `other_source` | the findings that a shard has accepted, and which of those still count |

mod audit;
mod audit_file;
mod commands;
mod dungeons;
mod entries;
mod error;
mod finding;
mod groups;
mod options;
mod other_source;
mod rows;
mod run;
mod site;
mod spawners;
mod teleporters;
mod travel;
mod words;

pub use audit::{Accepted, Audit, Findings, audit_map, audit_shard, audit_unknown_maps, audit_worlds};
pub use audit_file::{Acceptance, AuditFile, FoundIn};
pub use error::AuditError;
pub use finding::{Finding, Hop, Kind, Place, Severity, sort_worst_first};
pub use options::Options;
pub use run::AuditEvent;
pub use site::Progress;
