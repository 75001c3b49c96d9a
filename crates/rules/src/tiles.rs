//! The tile table: what each kind of land and item is like.

use std::fmt;

use crate::{Origin, Tile};

/// A kind of land.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct LandId(pub u16);

impl LandId {
    /// Whether this is a cave mouth or a void, where there is no ground. All 16 bits of the id are compared,
    /// although the tile table looks only at the low 14.
    #[inline]
    pub const fn is_absent(self) -> bool {
        matches!(self.0, 2 | 0x1DB | 0x1AE..=0x1B5)
    }
}

/// A kind of static, multi part or item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct ItemId(pub u16);

impl fmt::Display for LandId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:04X}", self.0)
    }
}

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:04X}", self.0)
    }
}

bitflags::bitflags! {
    /// The flags of a tile table's entry, with the bits that the file uses.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
    pub struct TileFlags: u64 {
        /// Part of a wall. No rule looks at it.
        const WALL = 0x10;
        /// Cannot be walked through.
        const IMPASSABLE = 0x40;
        /// Water.
        const WET = 0x80;
        /// Can be stood on.
        const SURFACE = 0x200;
        /// A stair or a ramp.
        const BRIDGE = 0x400;
        /// A window, which blocks sight.
        const WINDOW = 0x1000;
        /// Blocks sight.
        const NO_SHOOT = 0x2000;
        /// A door.
        const DOOR = 0x2000_0000;
    }
}

bitflags::bitflags! {
    /// All that the rules ask of a tile's flags and name.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
    pub struct Traits: u8 {
        /// Cannot be walked through.
        const IMPASSABLE = 1;
        /// Can be stood on.
        const SURFACE = 2;
        /// Water.
        const WET = 4;
        /// A stair or a ramp.
        const BRIDGE = 8;
        /// A door.
        const DOOR = 16;
        /// Flagged Window or NoShoot.
        const OPAQUE = 32;
        /// Named "hover over".
        const HOVER = 64;
    }
}

/// One entry of the tile table.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct TileInfo {
    /// Its flags.
    pub flags: TileFlags,
    /// An item's height; land has none.
    pub height: u8,
    /// Its name, NUL-padded.
    pub name: [u8; 20],
}

impl TileInfo {
    /// An entry whose name is cut to 20 bytes.
    pub fn new(name: &str, flags: TileFlags, height: u8) -> Self {
        let mut padded = [0; 20];
        padded.iter_mut().zip(name.bytes()).for_each(|(slot, byte)| *slot = byte);
        Self { flags, height, name: padded }
    }

    /// The name, with `?` for each byte that is not printable ASCII.
    pub fn printable_name(&self) -> String {
        self.name_bytes().iter().map(|&byte| if matches!(byte, b' '..=b'~') { byte.into() } else { '?' }).collect()
    }

    fn name_bytes(&self) -> &[u8] {
        self.name.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    fn traits(&self) -> Traits {
        let mut traits = Traits::empty();
        for (flags, meaning) in [
            (TileFlags::IMPASSABLE, Traits::IMPASSABLE),
            (TileFlags::SURFACE, Traits::SURFACE),
            (TileFlags::WET, Traits::WET),
            (TileFlags::BRIDGE, Traits::BRIDGE),
            (TileFlags::DOOR, Traits::DOOR),
            (TileFlags::WINDOW | TileFlags::NO_SHOOT, Traits::OPAQUE),
        ] {
            traits.set(meaning, self.flags.intersects(flags));
        }
        traits.set(Traits::HOVER, self.name_bytes().eq_ignore_ascii_case(b"hover over"));
        traits
    }
}

const LAND_KINDS: usize = 0x4000;
const ITEM_KINDS: usize = 0x1_0000;

/// Every kind of land and item. An entry that was never set has no flags and no height.
#[derive(Clone)]
pub struct TileTable {
    land: Vec<TileInfo>,
    items: Vec<TileInfo>,
    land_traits: Vec<Traits>,
    item_shapes: Vec<(Traits, u8)>,
}

impl Default for TileTable {
    fn default() -> Self {
        Self {
            land: vec![TileInfo::default(); LAND_KINDS],
            items: vec![TileInfo::default(); ITEM_KINDS],
            land_traits: vec![Traits::empty(); LAND_KINDS],
            item_shapes: vec![(Traits::empty(), 0); ITEM_KINDS],
        }
    }
}

impl fmt::Debug for TileTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileTable").finish_non_exhaustive()
    }
}

impl TileTable {
    /// A kind of land. Only the id's low 14 bits count.
    pub fn land(&self, id: LandId) -> &TileInfo {
        &self.land[usize::from(id.0) % LAND_KINDS]
    }

    /// A kind of item.
    pub fn item(&self, id: ItemId) -> &TileInfo {
        &self.items[usize::from(id.0)]
    }

    /// Replaces a kind of land.
    pub fn set_land(&mut self, id: LandId, info: TileInfo) {
        let index = usize::from(id.0) % LAND_KINDS;
        self.land_traits[index] = info.traits();
        self.land[index] = info;
    }

    /// Replaces a kind of item.
    pub fn set_item(&mut self, id: ItemId, info: TileInfo) {
        self.item_shapes[usize::from(id.0)] = (info.traits(), info.height);
        self.items[usize::from(id.0)] = info;
    }

    /// What the rules ask of a kind of land.
    #[inline]
    pub fn land_traits(&self, id: LandId) -> Traits {
        self.land_traits[usize::from(id.0) % LAND_KINDS]
    }

    /// An item of some kind at a height, as the rules see it.
    #[inline]
    pub fn tile(&self, id: ItemId, z: i16, origin: Origin) -> Tile {
        let (traits, height) = self.item_shapes[usize::from(id.0)];
        Tile { id, z, height, traits, origin }
    }
}
