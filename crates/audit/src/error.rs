//! What stops an audit.

use std::path::PathBuf;

use swb_shard::world_data::FileLine;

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
    TooManyCells { cells: u64, limit: u64, largest: FileLine },
    #[error("the map has more than the limit of {limit} {unit}; audit a part of it")]
    TooMuchFound { limit: usize, unit: &'static str },
    #[error("{}: would be past the limit of 16 MiB; accept fewer findings, or give a shorter reason", path.display())]
    TooManyAccepted { path: PathBuf },
    #[error("{}: has comments, which writing it again would lose; move them into \"reason\"", path.display())]
    HasComments { path: PathBuf },
    /// The audit file cannot be read.
    #[error(transparent)]
    Read(#[from] swb_shard::ClientError),
    /// The audit file cannot be written.
    #[error(transparent)]
    Write(#[from] swb_files::WriteError),
}
