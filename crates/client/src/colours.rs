//! `radarcol.mul`: the colour of each kind of land and item on the game's own map.

use swb_files::{FileBytes, Notice};
use swb_rules::{ItemId, LandId, TileTable};

pub(crate) const MAX_BYTES: u64 = 1 << 20;

const LAND_ENTRIES: usize = 0x4000;
/// The clients' own files end after so many items, though the newest tile table has a few more.
const USUAL_ITEMS: u16 = 65_500;

/// The red, green and blue that the game's map gives each tile.
#[derive(Hash)]
pub struct MapColours {
    land: Vec<[u8; 3]>,
    items: Vec<[u8; 3]>,
}

impl MapColours {
    /// `None`, with a warning, if the file is of no use. Nothing depends on it, so it is never an error.
    pub(crate) fn parse(file: &FileBytes, table: &TileTable, notices: &mut Vec<Notice>) -> Option<Self> {
        let mut warn = |fault: &str| {
            notices.push(file.warning(format_args!("{fault}; copy it from the client again")));
        };
        let mut land: Vec<_> = file.as_chunks().0.iter().map(|&entry| colour(u16::from_le_bytes(entry))).collect();
        if land.len() <= LAND_ENTRIES {
            warn(&format!("is cut short at {} bytes, so the map is not in the game's colours", file.len()));
            return None;
        }
        let items = land.split_off(LAND_ENTRIES);
        if land.iter().all(|&it| it == land[0]) {
            warn("gives all land the same colour, so the map is not in the game's colours");
            return None;
        }
        let mut lacking = (0..USUAL_ITEMS).skip(items.len()).map(ItemId);
        if let Some(first) = lacking.find(|&id| table.item(id).name[0] != 0) {
            warn(&format!("is cut short: items from {first} on have no colour, and are not drawn"));
        } else if !file.len().is_multiple_of(2) {
            warn("ends in half a colour, so it may be damaged");
        }
        Some(Self { land, items })
    }

    /// As in the tile table, only the id's low 14 bits count.
    #[inline]
    pub fn land(&self, id: LandId) -> [u8; 3] {
        self.land[usize::from(id.0) % LAND_ENTRIES]
    }

    /// `None` if the file ends before it.
    #[inline]
    pub fn item(&self, id: ItemId) -> Option<[u8; 3]> {
        self.items.get(usize::from(id.0)).copied()
    }
}

/// Each part has five bits, red the highest.
fn colour(entry: u16) -> [u8; 3] {
    [10, 5, 0].map(|shift| ((entry >> shift & 31) * 255 / 31) as u8)
}
