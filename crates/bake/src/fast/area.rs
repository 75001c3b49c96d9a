//! The land and statics of an area, and of the ring of cells round it on which its outermost steps land.

use std::ops::Range;

use swb_format::{ChunkPos, Entry, Landings, SIDE};
use swb_rules::{
    BlockPos, Cell, Direction, Directions, Ground, LandBlock, LandId, MapSize, Static, Terrain, Tile, TileTable, Traits,
};

use crate::plain::{SWIMMER, WALKER};

/// The map is built in squares of this many sectors a side, called areas. A step from a sector's edge needs the cells
/// beyond it, and within an area those are worked out only once.
pub(crate) const AREA_CHUNKS: u16 = 4;

/// Cells along the area's side.
pub(super) const INNER: usize = AREA_CHUNKS as usize * SIDE;

/// The length of a plane's row. It has a block's width to spare on either side, so that blocks are copied whole.
pub(super) const STRIDE: usize = INNER + 16;

/// The ring adds a row above the area and a row below. The slope of that last row needs the heights of one more.
const ROWS: usize = INNER + 3;

/// The length of a plane, with room for a vector to run past the last row.
pub(super) const PLANE: usize = ROWS * STRIDE + 32;

/// The index in a plane of the cell that is `dx` east and `dy` south of the area's north-west cell.
#[inline(always)]
pub(super) const fn place(dx: i32, dy: i32) -> usize {
    ((dy + 1) * STRIDE as i32 + dx + 8) as usize
}

/// The index of the next cell in a direction.
#[inline(always)]
pub(super) fn towards(place: usize, direction: Direction) -> usize {
    let (dx, dy) = direction.offset();
    place.wrapping_add_signed(dy as isize * STRIDE as isize + dx as isize)
}

/// The part of a plane from the ring's first cell to its last. It takes in the spare ends of the rows, so that one
/// loop covers it.
pub(super) const USED: Range<usize> = place(-1, -1)..place(INNER as i32, INNER as i32) + 1;

/// The statics of one cell, as a range of [`Area::tiles`].
pub(super) struct Stack {
    pub place: u16,
    pub id: LandId,
    pub tiles: Range<u32>,
}

pub(super) struct Area<'a> {
    terrain: &'a dyn Terrain,
    pub table: &'a TileTable,
    pub size: MapSize,
    pub origin: Cell,
    pub land: Land,
    pub tiles: Vec<Tile>,
    pub stacks: Vec<Stack>,
    /// For each sector, whether a static stands on it or next to it.
    cluttered: [[bool; AREA_CHUNKS as usize]; AREA_CHUNKS as usize],
    // Scratch space for `load_statics`.
    statics: Vec<Static>,
    sorting: Vec<(u8, Tile)>,
}

pub(super) fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N elements"))
}

impl<'a> Area<'a> {
    pub fn new(terrain: &'a dyn Terrain) -> Self {
        let (origin, tiles, stacks, cluttered, statics, sorting) = Default::default();
        let (table, size) = (terrain.tiles(), terrain.size());
        Self { terrain, table, size, origin, land: Land::new(table), tiles, stacks, cluttered, statics, sorting }
    }

    #[inline(always)]
    pub fn place_of(&self, cell: Cell) -> usize {
        place(cell.x - self.origin.x, cell.y - self.origin.y)
    }

    #[inline(always)]
    pub fn load(&mut self, origin: Cell) {
        self.origin = origin;
        self.tiles.clear();
        self.stacks.clear();
        self.cluttered = Default::default();
        // Files keep blocks column by column.
        for dx in (-8..=INNER as i32).step_by(8) {
            for dy in (-8..=INNER as i32).step_by(8) {
                let block = self.size.block_of(origin.offset(dx, dy));
                if let Some(block) = block {
                    let land = self.terrain.land(block);
                    self.land.load(&land, dx, dy);
                    self.load_statics(block, &land, dx, dy);
                } else {
                    self.land.load(&LandBlock::default(), dx, dy);
                }
            }
        }
        if !self.size.contains(origin.offset(-1, -1)) || !self.size.contains(origin.offset(INNER as i32, INNER as i32))
        {
            self.mark_off_map();
        }
    }

    /// Sorts a block's statics by cell, keeping file order within each, and drops those that no step depends on.
    #[inline(always)]
    fn load_statics(&mut self, block: BlockPos, land: &LandBlock, dx: i32, dy: i32) {
        self.statics.clear();
        self.terrain.statics(block, &mut self.statics);
        if self.statics.is_empty() {
            return;
        }
        let in_ring = |offset: i32| (-1..=INNER as i32).contains(&offset);
        let (mut counts, mut occupied) = ([0_u32; 64], 0_u64);
        self.sorting.clear();
        for item in &self.statics {
            let (x, y, tile) = (item.x % 8, item.y % 8, item.tile(self.table));
            if (tile.is_solid() || tile.is(Traits::WET)) && in_ring(dx + i32::from(x)) && in_ring(dy + i32::from(y)) {
                let cell = y * 8 + x;
                counts[usize::from(cell)] += 1;
                occupied |= 1 << cell;
                self.sorting.push((cell, tile));
            }
        }
        let Some(&(_, filler)) = self.sorting.first() else { return };
        // A counting sort: each cell's count becomes the index of its first tile, and then the tiles are put in place.
        let mut end = self.tiles.len() as u32;
        while occupied != 0 {
            let cell = occupied.trailing_zeros() as usize;
            occupied &= occupied - 1;
            let start = end;
            end += std::mem::replace(&mut counts[cell], start);
            let (x, y) = (dx + cell as i32 % 8, dy + cell as i32 / 8);
            self.stacks.push(Stack { place: place(x, y) as u16, id: land.get(cell, cell / 8).id, tiles: start..end });
            let chunks =
                |offset: i32| [offset - 1, offset + 1].map(|near| near.clamp(0, INNER as i32 - 1) as usize / SIDE);
            for row in chunks(y) {
                for column in chunks(x) {
                    self.cluttered[row][column] = true;
                }
            }
        }
        self.tiles.resize(end as usize, filler);
        for &(cell, tile) in &self.sorting {
            let next = &mut counts[usize::from(cell % 64)];
            self.tiles[*next as usize] = tile;
            *next += 1;
        }
    }

    fn mark_off_map(&mut self) {
        for dy in -1..=INNER as i32 {
            for dx in (-1..=INNER as i32).filter(|&dx| !self.size.contains(self.origin.offset(dx, dy))) {
                self.land.class[place(dx, dy)] |= class::OFF_MAP;
            }
        }
    }

    /// Whether anything in the area or its ring could carry a swimmer.
    #[inline(always)]
    pub fn has_water(&self) -> bool {
        self.land.class[USED].iter().fold(0, |all, class| all | class) & class::CARRIES_SWIMMER != 0
            || self.tiles.iter().any(|tile| tile.is(Traits::WET))
    }

    /// The entry that all cells of a sector share, if it and the cells round it are level, of one class and without
    /// statics. Most sea is.
    #[inline(always)]
    pub fn flat_entry(&self, position: ChunkPos) -> Option<Entry> {
        let origin = position.origin();
        if self.cluttered[(origin.y - self.origin.y) as usize / SIDE][(origin.x - self.origin.x) as usize / SIDE] {
            return None;
        }
        let corner = self.place_of(origin.offset(-1, -1));
        let (z, class) = (self.land.z[corner], self.land.class[corner]);
        let flat =
            is_square_of(&self.land.z, corner, SIDE + 3, z) && is_square_of(&self.land.class, corner, SIDE + 2, class);
        let steps = |carries: u8| {
            if class & carries == 0 { Landings::default() } else { Landings { mask: Directions::ALL, heights: [z; 8] } }
        };
        (flat && z != i8::MIN && class & class::OFF_MAP == 0).then(|| Entry {
            z,
            walk: steps(class::CARRIES_WALKER),
            swim: steps(class::CARRIES_SWIMMER),
        })
    }
}

#[inline(always)]
fn is_square_of<T: Copy + PartialEq>(plane: &[T; PLANE], corner: usize, side: usize, value: T) -> bool {
    let is_run = |start: usize| plane[start..start + 16] == [value; 16];
    (0..side).map(|row| corner + row * STRIDE).all(|start| is_run(start) && is_run(start + side - 16))
}

/// Bits that say all that a step needs to know about a cell's kind of land.
pub(super) mod class {
    pub const CARRIES_WALKER: u8 = 1;
    pub const CARRIES_SWIMMER: u8 = 2;
    pub const OFF_MAP: u8 = 4;
}

/// The [`class`] of every land id.
type Classes = [u8; 1 << 16];

/// An area's land, as a plane of heights and a plane of classes.
pub(super) struct Land {
    classes: Box<Classes>,
    /// The height of each cell's north-west corner.
    pub z: Box<[i8; PLANE]>,
    pub class: Box<[u8; PLANE]>,
}

impl Land {
    pub fn new(table: &TileTable) -> Self {
        let mut classes = boxed(0);
        for id in 0..=u16::MAX {
            classes[usize::from(id)] = classify(LandId(id), table);
        }
        Self { classes, z: boxed(0), class: boxed(0) }
    }

    /// Copies what the area and its ring need of the block that starts `dx` east and `dy` south of the area.
    #[inline(always)]
    pub fn load(&mut self, block: &LandBlock, dx: i32, dy: i32) {
        let needed = |offset: i32| match offset {
            ..0 => 7..8,
            _ if offset < INNER as i32 => 0..8,
            _ => 0..2,
        };
        // As separate arguments, the planes are known to the compiler not to overlap.
        let (by_id, z, class) = (&*self.classes, &mut *self.z, &mut *self.class);
        match (needed(dx), needed(dy)) {
            (Range { start: 0, end: 8 }, Range { start: 0, end: 8 }) => {
                copy_whole(block, place(dx, dy), by_id, z, class);
            }
            // Naming the range lets the compiler unroll the loops.
            (Range { start: 0, end: 8 }, rows) => copy_part(block, 0..8, rows, (dx, dy), by_id, z, class),
            (columns, rows) => copy_part(block, columns, rows, (dx, dy), by_id, z, class),
        }
    }
}

#[inline(always)]
fn copy_whole(block: &LandBlock, corner: usize, by_id: &Classes, z: &mut [i8; PLANE], class: &mut [u8; PLANE]) {
    let (mut ids, mut heights) = ([0; 64], [0; 64]);
    for cell in 0..64 {
        let land = block.get(cell % 8, cell / 8);
        (ids[cell], heights[cell]) = (land.id.0, land.z);
    }
    // Sea and grass each come in four ids that follow one another, and most blocks have nothing else.
    let (least, greatest) = ids.iter().fold((u16::MAX, 0), |(least, greatest), &id| (least.min(id), greatest.max(id)));
    let from_least = &by_id[usize::from(least)..];
    let mut classes = [from_least[0]; 64];
    if greatest - least > 3 || from_least.first_chunk() != Some(&[from_least[0]; 4]) {
        for (class, id) in classes.iter_mut().zip(ids) {
            *class = by_id[usize::from(id)];
        }
    }
    for row in 0..8 {
        let at = corner + row * STRIDE;
        z[at..at + 8].copy_from_slice(&heights[row * 8..][..8]);
        class[at..at + 8].copy_from_slice(&classes[row * 8..][..8]);
    }
}

#[inline(always)]
fn copy_part(
    block: &LandBlock,
    columns: Range<usize>,
    rows: Range<usize>,
    (dx, dy): (i32, i32),
    by_id: &Classes,
    z: &mut [i8; PLANE],
    class: &mut [u8; PLANE],
) {
    for row in rows {
        let at = place(dx, dy + row as i32);
        let (z, class) = (&mut z[at..at + 8], &mut class[at..at + 8]);
        for column in columns.clone() {
            z[column] = block.get(column, row).z;
        }
        for column in columns.clone() {
            class[column] = by_id[usize::from(block.get(column, row).id.0)];
        }
    }
}

fn classify(id: LandId, table: &TileTable) -> u8 {
    let ground = Ground::new(id, table.land_traits(id), [0; 4]);
    let bit = |holds: bool, bit: u8| if holds { bit } else { 0 };
    bit(ground.carries(WALKER), class::CARRIES_WALKER) | bit(ground.carries(SWIMMER), class::CARRIES_SWIMMER)
}

#[cfg(test)]
mod tests {
    use swb_rules::{TileFlags, TileInfo};

    use super::*;

    #[test]
    fn one_cell_of_a_neighbouring_id_keeps_its_own_class() {
        let mut table = TileTable::default();
        table.set_land(LandId(0x3FFF), TileInfo::new("rock", TileFlags::IMPASSABLE, 0));
        let mut land = Land::new(&table);
        for (rock, step) in [0x3FFF_u16, 0xFFFF].into_iter().flat_map(|rock| (-5..=5).map(move |step| (rock, step))) {
            let other = rock.wrapping_add_signed(step);
            let (mut block, id_at) = (LandBlock::default(), |cell| LandId(if cell == 37 { rock } else { other }));
            for cell in 0..64 {
                block.set(cell % 8, cell / 8, swb_rules::Land { id: id_at(cell), z: cell as i8 - 30 });
            }
            land.load(&block, 8, 8);
            for cell in 0..64 {
                let at = place(8 + cell as i32 % 8, 8 + cell as i32 / 8);
                assert_eq!((land.z[at], land.class[at]), (cell as i8 - 30, classify(id_at(cell), &table)), "{other}");
            }
        }
    }
}
