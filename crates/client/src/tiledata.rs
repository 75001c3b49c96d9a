//! `tiledata.mul`, in its three layouts.

use swb_files::{FileBytes, FileError, FileProblem, Notice};
use swb_rules::{ItemId, LandId, ServerRules, TileFlags, TileInfo, TileTable};

use crate::fields::field;

pub(crate) const MAX_BYTES: u64 = 64 << 20;

/// A table that is longer than an older layout by more than this is taken for a newer one that was cut short. The
/// server would read such a file as the older layout, and get nonsense.
const MAX_EXCESS: usize = 16 * 1024;

const LAND_ENTRIES: usize = 0x4000;

#[derive(Clone, Copy)]
struct Layout {
    flag_bytes: usize,
    item_entries: usize,
}

/// Newest first.
const LAYOUTS: [Layout; 3] = [
    Layout { flag_bytes: 8, item_entries: 0x1_0000 },
    Layout { flag_bytes: 4, item_entries: 0x8000 },
    Layout { flag_bytes: 4, item_entries: 0x4000 },
];

impl Layout {
    fn land_bytes(self) -> usize {
        section_bytes(LAND_ENTRIES, self.flag_bytes + 22)
    }

    fn bytes(self) -> usize {
        self.land_bytes() + section_bytes(self.item_entries, self.flag_bytes + 33)
    }

    fn flags(self, entry: &[u8]) -> TileFlags {
        let bits = u64::from_le_bytes(field(entry, 0));
        TileFlags::from_bits_retain(if self.flag_bytes == 8 { bits } else { bits & 0xFFFF_FFFF })
    }
}

fn section_bytes(entries: usize, entry_bytes: usize) -> usize {
    entries / 32 * (4 + 32 * entry_bytes)
}

fn entries(section: &[u8], entry_bytes: usize) -> impl Iterator<Item = (u16, &[u8])> {
    let runs = section.chunks_exact(4 + 32 * entry_bytes);
    (0..=u16::MAX).zip(runs.flat_map(move |run| run[4..].chunks_exact(entry_bytes)))
}

pub(crate) fn parse(file: &FileBytes, rules: ServerRules, notices: &mut Vec<Notice>) -> Result<TileTable, FileError> {
    let layout = LAYOUTS
        .into_iter()
        .find(|layout| file.len() >= layout.bytes())
        .filter(|layout| layout.flag_bytes == 8 || file.len() - layout.bytes() <= MAX_EXCESS);
    let Some(layout) = layout else {
        return Err(file.error(FileProblem::Content(format!(
            "has {} bytes, and a whole tile table has 1036288, 1644544 or 3188736; \
             it is probably cut short, so copy it from the client again",
            file.len()
        ))));
    };
    if file.len() > layout.bytes() {
        let excess = file.len() - layout.bytes();
        notices.push(file.wrong_length(format_args!("{excess} bytes after the last entry are ignored")));
    }
    let (land, items) = file[..layout.bytes()].split_at(layout.land_bytes());
    let after_flags = layout.flag_bytes;

    let mut table = TileTable::default();
    table.set_rules(rules);
    for (id, entry) in entries(land, after_flags + 22) {
        // In the newest layout the server reads the first entry's flags before it skips the first header.
        let flags = layout.flags(if id == 0 && layout.flag_bytes == 8 { land } else { entry });
        table.set_land(LandId(id), TileInfo { flags, height: 0, name: field(entry, after_flags + 2) });
    }
    for (id, entry) in entries(items, after_flags + 33) {
        let (height, name) = (entry[after_flags + 12], field(entry, after_flags + 13));
        table.set_item(ItemId(id), TileInfo { flags: layout.flags(entry), height, name });
    }
    Ok(table)
}
