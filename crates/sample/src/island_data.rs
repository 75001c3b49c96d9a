//! The island's world data: doors, furniture, teleporters and spawners, with faults planted for the audit to find.

use std::{fs, io, path::Path, time::SystemTime};

use crate::island;

const FILES: [(&str, &str, &str); 5] = [
    ("Data/Decoration/Sample", "town.cfg", include_str!("../data/town.cfg")),
    ("Data", "teleporters.json", include_str!("../data/teleporters.json")),
    ("Data", "regions.json", include_str!("../data/regions.json")),
    ("Data/Spawns/shared", "island.json", include_str!("../data/spawners.json")),
    ("Data/Locations", "sample.json", include_str!("../data/places.json")),
];

/// The sample's snapshot, from its folder. That is not where a shard keeps its own, so edits to the data files still show.
pub const SNAPSHOT: &str = "snapshot.jsonl";

/// Writes the [`island()`] as a ModernUO folder, with a little world data. Each fault in that has a comment that says
/// "Planted". The [`SNAPSHOT`] has the same world, and what staff and players have added to it.
pub fn write_island_shard(folder: &Path) -> io::Result<()> {
    island().write_shard(folder)?;
    for (subfolder, name, text) in FILES {
        fs::create_dir_all(folder.join(subfolder))?;
        fs::write(folder.join(subfolder).join(name), text)?;
    }
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    fs::write(folder.join(SNAPSHOT), include_str!("../data/snapshot.jsonl").replace("NOW", &now))
}
