//! What each kind of land and item is like, and all that is on one cell as the rules see it.

use std::fmt;

use crate::{Abilities, ServerRules, geometry::BODY_HEIGHT};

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

// These are kept out of `TileFlags::all`, whose bits go into the stamp of every bake.
impl TileFlags {
    /// A container: see [`ServerRules::HIDDEN_CONTAINERS`].
    pub const CONTAINER: Self = Self::from_bits_retain(0x20_0000);
    /// For fliers to land on: see [`ServerRules::HOVER_FLAG`].
    pub const HOVER_OVER: Self = Self::from_bits_retain(0x200_0000);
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
        /// A mover in flight lands on it. On ModernUO that is a tile named "hover over".
        const HOVER = 64;
        /// A container, under rules by which an invisible one is in nobody's way.
        const CONTAINER = 128;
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

    fn traits(&self, rules: ServerRules) -> Traits {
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
        let has = |flag, rule| self.flags.contains(flag) && rules.contains(rule);
        let hovers = self.name_bytes().eq_ignore_ascii_case(b"hover over")
            || has(TileFlags::HOVER_OVER, ServerRules::HOVER_FLAG);
        traits.set(Traits::HOVER, hovers && !rules.contains(ServerRules::NO_HOVER));
        traits.set(Traits::CONTAINER, has(TileFlags::CONTAINER, ServerRules::HIDDEN_CONTAINERS));
        traits
    }
}

const LAND_KINDS: usize = 0x4000;
const ITEM_KINDS: usize = 0x1_0000;

/// Every kind of land and item, and the rules by which a server judges them. An entry that was never set has no flags and no height.
#[derive(Clone)]
pub struct TileTable {
    land: Vec<TileInfo>,
    items: Vec<TileInfo>,
    land_traits: Vec<Traits>,
    item_shapes: Vec<(Traits, u8)>,
    rules: ServerRules,
}

impl Default for TileTable {
    fn default() -> Self {
        Self {
            land: vec![TileInfo::default(); LAND_KINDS],
            items: vec![TileInfo::default(); ITEM_KINDS],
            land_traits: vec![Traits::empty(); LAND_KINDS],
            item_shapes: vec![(Traits::empty(), 0); ITEM_KINDS],
            rules: ServerRules::MODERN_UO,
        }
    }
}

impl fmt::Debug for TileTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileTable").finish_non_exhaustive()
    }
}

impl TileTable {
    /// Whose rules apply on a terrain with this table.
    #[inline]
    pub fn rules(&self) -> ServerRules {
        self.rules
    }

    /// Chooses other rules than ModernUO's, for the entries that are set and those that will be.
    pub fn set_rules(&mut self, rules: ServerRules) {
        if std::mem::replace(&mut self.rules, rules) != rules {
            self.land_traits = self.land.iter().map(|info| info.traits(rules)).collect();
            self.item_shapes = self.items.iter().map(|info| (info.traits(rules), info.height)).collect();
        }
    }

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
        self.land_traits[index] = info.traits(self.rules);
        self.land[index] = info;
    }

    /// Replaces a kind of item.
    pub fn set_item(&mut self, id: ItemId, info: TileInfo) {
        self.item_shapes[usize::from(id.0)] = (info.traits(self.rules), info.height);
        self.items[usize::from(id.0)] = info;
    }

    /// What the rules ask of a kind of land.
    #[inline]
    pub fn land_traits(&self, id: LandId) -> Traits {
        self.land_traits[usize::from(id.0) % LAND_KINDS]
    }

    /// Land of some kind as the rules see it, with its corners as for [`Ground::new`].
    #[inline(always)]
    pub fn ground(&self, id: LandId, corners: [i8; 4]) -> Ground {
        Ground { rules: self.rules, ..Ground::new(id, self.land_traits(id), corners) }
    }

    /// An item of some kind at a height, as the rules see it.
    #[inline]
    pub fn tile(&self, id: ItemId, z: i16, origin: Origin) -> Tile {
        let (traits, height) = self.item_shapes[usize::from(id.0)];
        Tile { id, z, height, traits, origin }
    }
}

/// A cell's land.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Ground {
    /// The kind of land.
    pub id: LandId,
    /// What that kind is like.
    pub traits: Traits,
    /// The lowest corner.
    pub low: i8,
    /// Where feet rest.
    pub mid: i8,
    /// The highest corner.
    pub high: i8,
    /// The rules that apply on the cell.
    pub rules: ServerRules,
}

impl Ground {
    /// Ground with its corners at (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1), under ModernUO's rules.
    #[inline(always)]
    pub fn new(id: LandId, traits: Traits, corners: [i8; 4]) -> Self {
        let [own, east, south, far] = corners;
        // Feet rest halfway along the more level of the two diagonals, rounded down.
        let (a, b) = if own.abs_diff(far) > east.abs_diff(south) { (east, south) } else { (own, far) };
        Self {
            id,
            traits,
            low: own.min(east).min(south.min(far)),
            mid: ((i16::from(a) + i16::from(b)) >> 1) as i8,
            high: own.max(east).max(south.max(far)),
            rules: ServerRules::MODERN_UO,
        }
    }

    /// Whether there is ground at all.
    #[inline]
    pub fn is_present(self) -> bool {
        !self.id.is_absent()
    }

    /// Whether such a mover can rest on it.
    #[inline]
    pub fn carries(self, abilities: Abilities) -> bool {
        self.is_present()
            && if self.traits.contains(Traits::IMPASSABLE) {
                self.traits.contains(Traits::WET) && abilities.contains(Abilities::SWIM)
            } else {
                abilities.contains(Abilities::WALK)
                    || (self.traits.contains(Traits::WET) && self.rules.contains(ServerRules::WET_LAND))
            }
    }
}

/// Where a tile comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The map's files.
    Static,
    /// A house or a boat.
    Part,
    /// The shard placed it at run time.
    Item {
        /// It can be picked up.
        movable: bool,
        /// Players can see it.
        visible: bool,
    },
}

/// A static, a multi's part or an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    /// Its kind.
    pub id: ItemId,
    /// The height of its base.
    pub z: i16,
    /// Its height in the tile table.
    pub height: u8,
    /// What its kind is like.
    pub traits: Traits,
    /// Where it comes from.
    pub origin: Origin,
}

impl Tile {
    /// The height of its top.
    #[inline]
    pub fn top(self) -> i32 {
        i32::from(self.z) + i32::from(self.height)
    }

    /// Whether it overlaps a body whose feet are at this height.
    #[inline]
    pub fn is_level_with(self, feet: i16) -> bool {
        self.top() > feet.into() && i32::from(self.z) < i32::from(feet) + BODY_HEIGHT
    }

    /// Where feet rest on it.
    #[inline]
    pub fn stand(self) -> i32 {
        if self.is(Traits::BRIDGE) { i32::from(self.z) + i32::from(self.height / 2) } else { self.top() }
    }

    /// The height that must be climbed to get on it.
    #[inline]
    pub fn edge(self) -> i32 {
        if self.is(Traits::BRIDGE) { self.z.into() } else { self.top() }
    }

    /// Whether it has any of these traits.
    #[inline]
    pub fn is(self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// Whether a body cannot be inside it.
    #[inline]
    pub fn is_solid(self) -> bool {
        self.is(Traits::IMPASSABLE.union(Traits::SURFACE))
    }

    /// Whether a walker can land on it.
    #[inline]
    pub fn is_floor(self) -> bool {
        self.is(Traits::SURFACE) && !self.is(Traits::IMPASSABLE)
    }

    /// Whether the shard placed it at run time.
    #[inline]
    pub fn is_item(self) -> bool {
        matches!(self.origin, Origin::Item { .. })
    }

    /// Whether it is an item that can be picked up.
    #[inline]
    pub fn is_movable(self) -> bool {
        matches!(self.origin, Origin::Item { movable: true, .. })
    }

    /// Whether it is an item that ghosts and door openers pass.
    #[inline]
    pub fn is_door(self) -> bool {
        self.is_item() && (self.is(Traits::DOOR) || matches!(self.id.0, 0x692 | 0x6F5 | 0x6F6 | 0x846 | 0x873))
    }
}

/// A cell's ground and what stands on it.
#[derive(Debug, Clone, Copy)]
pub struct Column<'a> {
    /// The land.
    pub ground: Ground,
    /// Statics in file order, then the parts of multis, then items, both in order of placement. Under
    /// [`ServerRules::PARTS_FIRST`] the parts come before the statics.
    pub tiles: &'a [Tile],
}
