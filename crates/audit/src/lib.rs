//! Finds the broken spawners, dead teleporters and player traps of a ModernUO shard, by the server's exact rules.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use swb_audit::{AuditFile, Options, audit_map};
//! # let folder = tempfile::tempdir()?;
//! # swb_sample::write_island_shard(folder.path())?;
//!
//! let shard = swb_shard::Shard::open(&folder)?;
//! let data = shard.world_data();
//! let mut world = shard.world("Sample")?;
//! data.decorate(&mut world)?;
//!
//! // The shard's own file names more swimmers, and the findings that are meant.
//! let file = AuditFile::read(&AuditFile::path_for(&shard))?;
//! let mut options = Options::default();
//! options.swimmers.clone_from(&file.swimmers);
//!
//! let mut findings = audit_map(&world, &data, &options, &|_progress| ControlFlow::Continue(()))?;
//! file.mark_accepted(&mut findings);
//! for finding in findings.iter().filter(|finding| finding.fails()) {
//!     println!("{}: {}", finding.kind, finding.text);
//! }
//! # assert!(findings[0].fails());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/audit.md` in the repository defines each [`Kind`].
//!
//! | Files | Job |
//! |---|---|
//! | `options`, `finding`, `error` | what goes in, and what comes out |
//! | `site`, `walker`, `open_ground` | one map under audit, and whether a position on it is shut in |
//! | `spawners`, `teleporters`, `pits`, `entries` | the checks, each with its wording |
//! | `groups`, `words` | make one finding of faults with one cause, and phrases that the checks share |
//! | `audit_file`, `original` | the findings that a shard has accepted, and their file as it was read |

mod audit_file;
mod entries;
mod error;
mod finding;
mod groups;
mod open_ground;
mod options;
mod original;
mod pits;
mod site;
mod spawners;
mod teleporters;
mod walker;
mod words;

use std::ops::ControlFlow;

pub use audit_file::{Acceptance, AuditFile};
pub use error::AuditError;
pub use finding::{Finding, Kind, Severity, sort_worst_first};
pub use options::Options;
pub use site::Progress;
use swb_shard::{World, world_data::WorldData};

use crate::{site::Site, spawners::SpawnerCheck};

/// The findings of one map, the worst first. `data` must have decorated `world`; the default one leaves only pits to find.
///
/// The work is spread over rayon's current pool. Its threads call `progress` often, and a `Break` from it ends the audit
/// with [`AuditError::Cancelled`]. Multis and items of the world's scene count, and its mobiles do not.
pub fn audit_map(
    world: &World,
    data: &WorldData,
    options: &Options,
    progress: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
) -> Result<Vec<Finding>, AuditError> {
    let mut site = Site::new(world, data, options, progress);
    let spawners = SpawnerCheck::new(&site)?;
    site.expect_cells(spawners.cells + pits::cells(&site));

    let mut findings = entries::check(&site);
    findings.extend(teleporters::check(&site)?);
    findings.extend(spawners.run(&site)?);
    findings.extend(pits::check(&site)?);
    findings.retain(|finding| options.wants(finding.kind));
    sort_worst_first(&mut findings);
    Ok(findings)
}

/// The findings that belong to no map: spawners, teleporters and regions on a map that the shard does not define.
pub fn audit_unknown_maps(data: &WorldData, options: &Options) -> Vec<Finding> {
    let mut findings = entries::on_unknown_maps(data, options);
    sort_worst_first(&mut findings);
    findings
}
