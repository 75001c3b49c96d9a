//! What stops an audit.

use std::path::PathBuf;

use swb_shard::{GraphError, MapDefinition, MapId, ShardError, world_data::ThingSource};

/// Why an audit has no result, or its file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AuditError {
    #[error("the audit was cancelled")]
    Cancelled,
    #[error(
        "the bounds of the map's spawners hold {cells} cells in all, past the limit of {limit}; \
         make them smaller, beginning with {largest}, or audit a part of the map"
    )]
    TooManyCells { cells: u64, limit: u64, largest: ThingSource },
    #[error("the map has more than the limit of {limit} {unit}; audit a part of it")]
    TooMuchFound { limit: usize, unit: &'static str },
    #[error(
        "players are not followed, since there are more than the limit of {limit} {unit}; \
         follow them on fewer maps at a time, or look only for other kinds than pit, bad-landing, no-way-in and row-gap"
    )]
    TooMuchTravel { limit: u64, unit: &'static str },
    #[error("players are not followed, since on map {map} {cause}")]
    Graph { map: MapId, cause: GraphError },
    #[error("{}: would be past the limit of 16 MiB; accept fewer findings, or give a shorter reason", path.display())]
    TooManyAccepted { path: PathBuf },
    #[error("{}: has comments, which writing it again would lose; move them into \"reason\"", path.display())]
    HasComments { path: PathBuf },
    #[error("{}: is left as it was, since the audit is not whole; mend the errors above", path.display())]
    NotWhole { path: PathBuf },
    #[error(
        "{}: is left as it was, since {stale}, and that map's client files are not whole; mend the warnings above, \
         or if the files are as they should be, take such entries out by hand, beginning at line {line}", path.display()
    )]
    HiddenByDamage { path: PathBuf, stale: String, line: u32 },
    #[error("{map} cannot be audited: {cause}")]
    Map { map: MapDefinition, cause: Box<AuditError> },
    #[error("{0}")]
    Shard(#[from] ShardError),
    /// The scene refused an item of decoration.
    #[error("{0}")]
    NotPlaced(swb_shard::Notice),
    /// The audit file, or a file of world data, cannot be read.
    #[error(transparent)]
    Read(#[from] swb_shard::FileError),
    /// The audit file cannot be written.
    #[error(transparent)]
    Write(#[from] swb_files::WriteError),
}
