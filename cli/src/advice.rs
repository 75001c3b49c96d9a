//! The option that would help with a library's error or notice. The libraries themselves know of no options.

use swb_shard::{ClientError, ClientNotice, ClientProblem, Notice, ShardError};

/// Words to add to the end of an error's message.
pub fn for_error(error: &anyhow::Error) -> &'static str {
    let advise = |cause: &(dyn std::error::Error + 'static)| {
        Some(match cause.downcast_ref::<ShardError>()? {
            ShardError::NoWorld => ": run this in one, or give --shard DIR, --client DIR or --sample",
            ShardError::Decoration(_) => " (--bare leaves the decoration out)",
            ShardError::NotAShard(_) => ", or a client folder with --client DIR",
            ShardError::NoMapFiles { .. } => " with --client DIR, or another map with --map ID",
            ShardError::UnknownMap { .. } | ShardError::SeveralMaps { .. } => " with --map",
            ShardError::SizeOfSeveralMaps { .. } => " with --map, since --size is for a single map",
            ShardError::Client(ClientError { problem, .. }) => match problem {
                ClientProblem::Missing { .. } => ", with --client DIR",
                ClientProblem::NotBooted | ClientProblem::NoClientFolder { .. } => {
                    ", or name a client folder with --client DIR"
                }
                ClientProblem::UnknownSize { .. } => ": add --map ID --size WxH",
                _ => return None,
            },
            _ => return None,
        })
    };
    error.chain().find_map(advise).unwrap_or_default()
}

/// A notice's text, with the option that would help at its end.
pub fn describe_notice(notice: &Notice) -> String {
    let advice = match notice {
        Notice::Client(ClientNotice::PatchesWithoutVersion { .. }) => " with --client-version",
        Notice::OffMap { .. } => " (--map)",
        _ => "",
    };
    format!("{notice}{advice}")
}
