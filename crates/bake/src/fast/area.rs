//! The land and statics of a square of chunks, and of the ring of cells round it.

use std::ops::Range;

use swb_format::{ChunkPos, Entry, Landings, SIDE};
use swb_rules::{BlockPos, Cell, Directions, LandBlock, LandId, MapSize, Static, Terrain, Tile, TileTable, Traits};

use super::AREA_CHUNKS;

/// Cells along the area's side.
pub(super) const INNER: usize = AREA_CHUNKS as usize * SIDE;

/// A plane has a block's width to spare on either side, so that blocks are copied in whole rows.
pub(super) const STRIDE: usize = INNER + 16;

/// One row above the area, and two below it for the corners of the ring.
const ROWS: usize = INNER + 3;

/// With room for a vector to run past the last row.
pub(super) const PLANE: usize = ROWS * STRIDE + 32;

/// The place in a plane of the cell so far east and south of the area's north-west cell.
#[inline(always)]
pub(super) const fn place(dx: i32, dy: i32) -> usize {
    ((dy + 1) * STRIDE as i32 + dx + 8) as usize
}

/// The area and its ring, with the unused ends of the rows between.
pub(super) const USED: Range<usize> = place(-1, -1)..place(INNER as i32, INNER as i32) + 1;

/// What matters of a land id.
pub(super) mod class {
    pub const CARRIES_WALKER: u8 = 1;
    pub const CARRIES_SWIMMER: u8 = 2;
    pub const OFF_MAP: u8 = 4;
}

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
    classes: Box<[u8; 1 << 16]>,
    pub origin: Cell,
    pub z: Box<[i8; PLANE]>,
    pub class: Box<[u8; PLANE]>,
    pub tiles: Vec<Tile>,
    pub stacks: Vec<Stack>,
    /// For each chunk, whether a static stands on it or its ring.
    cluttered: [[bool; AREA_CHUNKS as usize]; AREA_CHUNKS as usize],
    statics: Vec<Static>,
    sorting: Vec<(u8, Tile)>,
}

pub(super) fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N elements"))
}

impl<'a> Area<'a> {
    pub fn new(terrain: &'a dyn Terrain) -> Self {
        let (table, mut classes) = (terrain.tiles(), boxed(0));
        for id in 0..=u16::MAX {
            classes[usize::from(id)] = classify(LandId(id), table);
        }
        let (origin, tiles, stacks, cluttered, statics, sorting) = Default::default();
        let (size, z, class) = (terrain.size(), boxed(0), boxed(0));
        Self { terrain, table, size, classes, origin, z, class, tiles, stacks, cluttered, statics, sorting }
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
                    self.load_land(&land, dx, dy);
                    self.load_statics(block, &land, dx, dy);
                } else {
                    self.load_land(&LandBlock::default(), dx, dy);
                }
            }
        }
        if !self.size.contains(origin.offset(-1, -1)) || !self.size.contains(origin.offset(INNER as i32, INNER as i32))
        {
            self.mark_off_map();
        }
    }

    #[inline(always)]
    fn load_land(&mut self, land: &LandBlock, dx: i32, dy: i32) {
        let needed = |offset: i32| match offset {
            ..0 => 7..8,
            _ if offset < INNER as i32 => 0..8,
            _ => 0..2,
        };
        let (z, class, classes) = (&mut *self.z, &mut *self.class, &*self.classes);
        match needed(dx) {
            Range { start: 0, end: 8 } => copy_land(land, 0..8, needed(dy), (dx, dy), classes, z, class),
            columns => copy_land(land, columns, needed(dy), (dx, dy), classes, z, class),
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
                self.class[place(dx, dy)] |= class::OFF_MAP;
            }
        }
    }

    /// Whether anything in the area or its ring could carry a swimmer.
    #[inline(always)]
    pub fn has_water(&self) -> bool {
        self.class[USED].iter().fold(0, |all, class| all | class) & class::CARRIES_SWIMMER != 0
            || self.tiles.iter().any(|tile| tile.is(Traits::WET))
    }

    /// The entry of every cell of a chunk that, with its ring, is bare, level and of one class, as most sea is.
    #[inline(always)]
    pub fn flat_entry(&self, position: ChunkPos) -> Option<Entry> {
        let origin = position.origin();
        if self.cluttered[(origin.y - self.origin.y) as usize / SIDE][(origin.x - self.origin.x) as usize / SIDE] {
            return None;
        }
        let corner = self.place_of(origin.offset(-1, -1));
        let (z, class) = (self.z[corner], self.class[corner]);
        let flat = is_square_of(&self.z, corner, SIDE + 3, z) && is_square_of(&self.class, corner, SIDE + 2, class);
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
fn copy_land(
    land: &LandBlock,
    columns: Range<usize>,
    rows: Range<usize>,
    (dx, dy): (i32, i32),
    classes: &[u8; 1 << 16],
    z: &mut [i8; PLANE],
    class: &mut [u8; PLANE],
) {
    for row in rows {
        let at = place(dx, dy + row as i32);
        let (z, class) = (&mut z[at..at + 8], &mut class[at..at + 8]);
        for column in columns.clone() {
            z[column] = land.get(column, row).z;
        }
        for column in columns.clone() {
            class[column] = classes[usize::from(land.get(column, row).id.0)];
        }
    }
}

#[inline(always)]
fn is_square_of<T: Copy + PartialEq>(plane: &[T; PLANE], corner: usize, side: usize, value: T) -> bool {
    let is_run = |start: usize| plane[start..start + 16] == [value; 16];
    (0..side).map(|row| corner + row * STRIDE).all(|start| is_run(start) && is_run(start + side - 16))
}

fn classify(id: LandId, table: &TileTable) -> u8 {
    let ground = swb_rules::Ground::new(id, table.land_traits(id), [0; 4]);
    let bit = |holds: bool, bit: u8| if holds { bit } else { 0 };

    bit(ground.carries(crate::plain::WALKER), class::CARRIES_WALKER)
        | bit(ground.carries(crate::plain::SWIMMER), class::CARRIES_SWIMMER)
}
