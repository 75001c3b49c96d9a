//! Decides which of a chunk's entries are certain to be what the live rule says.
//!
//! A bake is made with a slightly different rule. For a mover at exactly a stored height, the two differ in only two
//! cases: a neighbouring cell has two heights to land on, or a swimmer stands on something dry. A chunk cannot show
//! that neither applies, because it stores a limited number and range of heights and nothing beyond its edge. So the
//! statics are read as well, and every cell where either case might apply is left to the live rule.

use swb_format::{CellIndex, Chunk, ChunkPos, MAX_SURFACES, SIDE};
use swb_rules::{Abilities, BODY_HEIGHT, Cell, ServerRules, Static, Terrain, Tile, Traits};

use crate::pages::{Answer, Answers};

/// The side of a sector together with the ring of cells round it.
const SPAN: usize = SIDE + 2;

/// Whether a bake has steps for such a mover. It has them for one that walks or swims, and none for one that does both.
///
/// They are ModernUO's. On bare terrain other servers differ in two ways only: wet land carries their swimmers, and their
/// fliers hover over other tiles, which [`copy_proven`] takes from the terrain's own table.
pub(crate) fn is_baked(abilities: Abilities, rules: ServerRules) -> bool {
    let swims = abilities.contains(Abilities::SWIM);
    abilities.contains(Abilities::WALK) != swims && !(swims && rules.contains(ServerRules::WET_LAND))
}

/// Fills an empty page with the entries of a chunk that the live rule would also give a mover that only walks or only
/// swims.
pub(crate) fn copy_proven(
    chunk: &Chunk,
    terrain: &dyn Terrain,
    abilities: Abilities,
    statics: &mut Vec<Static>,
    page: &mut Answers,
) {
    let (uncertain, swims) = (Uncertain::find(chunk, terrain, abilities, statics), abilities.contains(Abilities::SWIM));
    for cell in CellIndex::all().filter(|&cell| !uncertain.contains(cell)) {
        let mut put = |z: i8, landings| {
            if let Some(answer) = Answer::baked(z, landings).filter(|_| page.get(cell, z.into()).is_none()) {
                page.put(cell, answer);
            }
        };
        if let Some(entry) = chunk.swim_entry(cell).filter(|_| swims) {
            put(entry.z, entry.swim);
        }
        put(chunk.heights[cell.get()], if swims { &chunk.swim } else { &chunk.walk }.get(cell));
        if chunk.has_strata() {
            chunk.strata(cell).for_each(|entry| put(entry.z, if swims { entry.swim } else { entry.walk }));
        }
    }
}

/// A bit for each cell of a sector and its ring, row by row. It is set where the cell's entries might differ from the
/// live rule.
struct Uncertain([u32; SPAN]);

impl Uncertain {
    fn find(chunk: &Chunk, terrain: &dyn Terrain, abilities: Abilities, statics: &mut Vec<Static>) -> Self {
        let (mut uncertain, mut floors) = (Self([0; SPAN]), [[0_u8; SPAN]; SPAN]);
        let corner = chunk.position.origin().offset(-1, -1);
        let are_strata_whole = chunk.has_room_for_strata(MAX_SURFACES);
        for_each_static(terrain, chunk.position, statics, |cell, tile| {
            let (x, y) = ((cell.x - corner.x) as usize, (cell.y - corner.y) as usize);
            let hovers = abilities.contains(Abilities::FLY) && tile.is(Traits::HOVER);
            // For a swimmer, a dry surface may change the footing on its own cell. A wet static may be a second height
            // to land on, which makes the steps from its neighbours uncertain.
            if abilities.contains(Abilities::SWIM) {
                if tile.is(Traits::SURFACE) && !tile.is(Traits::WET) {
                    uncertain.0[y] |= 1 << x;
                }
                if hovers || tile.is(Traits::WET) {
                    uncertain.mark_neighbours(x, y);
                }
                return;
            }
            floors[y][x] = floors[y][x].saturating_add(tile.is_floor().into());
            // For a walker, a floor is harmless only if the chunk shows that its cell has one surface. Having no strata
            // shows that, unless the bake may have left some out: for lack of room, or for too many or too high floors.
            let has_one_surface = || {
                ChunkPos::of(cell) == chunk.position
                    && chunk.strata(CellIndex::of(cell)).len() == 0
                    && are_strata_whole
                    && usize::from(floors[y][x]) < MAX_SURFACES
                    && tile.stand() <= i8::MAX.into()
            };
            // A height of -128 is stored as -127, where a body meets tiles that it would not at -128.
            let is_near_clamp = tile.is_solid() && i32::from(tile.z) <= i32::from(i8::MIN) + BODY_HEIGHT;
            if hovers || is_near_clamp || (tile.is_floor() && !has_one_surface()) {
                uncertain.mark_neighbours(x, y);
            }
        });
        uncertain
    }

    /// Marks the eight cells round a cell, and not the cell itself.
    fn mark_neighbours(&mut self, x: usize, y: usize) {
        for (row, bits) in [(y.wrapping_sub(1), 0b111), (y, 0b101), (y + 1, 0b111)] {
            if let Some(row) = self.0.get_mut(row) {
                *row |= bits << x >> 1;
            }
        }
    }

    /// Whether a cell of the sector is marked.
    #[inline]
    fn contains(&self, cell: CellIndex) -> bool {
        self.0[cell.get() / SIDE + 1] >> (cell.get() % SIDE + 1) & 1 == 1
    }
}

/// Visits the statics of a sector and its ring, which lie in 4 x 4 blocks. `statics` is scratch space.
fn for_each_static(
    terrain: &dyn Terrain,
    chunk: ChunkPos,
    statics: &mut Vec<Static>,
    mut visit: impl FnMut(Cell, Tile),
) {
    let (size, table, origin) = (terrain.size(), terrain.tiles(), chunk.origin());
    let span = chunk.area().widened(1);
    for block in (0..16).filter_map(|number| size.block_of(origin.offset(number / 4 * 8 - 8, number % 4 * 8 - 8))) {
        statics.clear();
        terrain.statics(block, statics);
        for item in statics.iter().filter(|item| span.contains(item.cell(block))) {
            visit(item.cell(block), item.tile(table));
        }
    }
}
