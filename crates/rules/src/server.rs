//! How servers differ from one another.

bitflags::bitflags! {
    /// A server's rules, as the ways in which they differ from ModernUO's. Each is a switch of its own, since shards and
    /// older releases mix them.
    ///
    /// A [`TileTable`](crate::TileTable) holds the rules, and hands them to every [`Ground`](crate::Ground) that it makes.
    /// So a column is always judged by the rules of the world that it came from.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
    pub struct ServerRules: u16 {
        /// A step never looks at mobiles. A route still avoids them, since the move itself is checked later.
        const NO_MOBILES = 1;
        /// Mobiles can block every landing but a flier's on a hover tile, whatever the ground is.
        const MOBILES_ALWAYS = 2;
        /// A mover that crosses obstacles ignores only the Impassable ones. A movable Surface still counts.
        const MOVABLE_SURFACES = 4;
        /// An invisible item that is flagged Container is in nobody's way.
        const HIDDEN_CONTAINERS = 8;
        /// The flag HoverOver counts like the name "hover over".
        const HOVER_FLAG = 0x10;
        /// Flight changes nothing.
        const NO_HOVER = 0x20;
        /// Land that is Wet and not Impassable carries every mover, also one that cannot walk.
        const WET_LAND = 0x40;
        /// Items on the cell where a line of sight is walked to block it like any other.
        const END_ITEMS = 0x80;
        /// So do doors on the cell where it is walked from.
        const LOW_DOORS = 0x100;
        /// A cell's parts of multis come before its statics.
        const PARTS_FIRST = 0x200;
        /// A cell has the parts of every multi: see [`Design::footprint`](crate::Design::footprint).
        const ALL_MULTIS = 0x400;
        /// Impassable land bars a spawn even where it is a cave mouth or a void.
        const ABSENT_LAND_BARS = 0x800;
    }
}

impl ServerRules {
    /// Those of ModernUO.
    pub const MODERN_UO: Self = Self::empty();

    /// Those of RunUO 2.7.
    pub const RUN_UO: Self = Self::OF_BOTH.union(Self::MOBILES_ALWAYS).union(Self::NO_HOVER);

    /// Those of ServUO since November 2018. Before, it had [`ServerRules::MOBILES_ALWAYS`] in place of the first two.
    pub const SERV_UO: Self = Self::OF_BOTH
        .union(Self::NO_MOBILES)
        .union(Self::MOVABLE_SURFACES)
        .union(Self::HIDDEN_CONTAINERS)
        .union(Self::HOVER_FLAG);

    /// What RunUO and ServUO have in common.
    const OF_BOTH: Self = Self::WET_LAND
        .union(Self::END_ITEMS)
        .union(Self::LOW_DOORS)
        .union(Self::PARTS_FIRST)
        .union(Self::ALL_MULTIS)
        .union(Self::ABSENT_LAND_BARS);
}
