//! A chunk's content by the plain rule: the definition that the fast builder is held to.

use swb_format::{CellIndex, Chunk, ChunkPos, Entry, HEIGHT_TOLERANCE, Landings, MAX_SURFACES, SIDE, SwimEntry};
use swb_rules::{
    Abilities, BODY_HEIGHT, Cell, Column, Ground, MapSize, ServerRules, Steps, Terrain, TerrainView, Tile, Traits,
    step::{self, Footing, Rule},
};

pub(crate) const WALKER: Abilities = Abilities::WALK;
pub(crate) const SWIMMER: Abilities = Abilities::SWIM;

/// The side of a sector together with the ring of cells round it.
const SPAN: usize = SIDE + 2;

pub(crate) struct PlainBuilder<'a> {
    view: TerrainView<'a>,
    size: MapSize,
    corner: Cell,
    columns: Vec<(Ground, Vec<Tile>)>,
}

impl<'a> PlainBuilder<'a> {
    pub fn new(terrain: &'a dyn Terrain) -> Self {
        let columns = vec![Default::default(); SPAN * SPAN];
        Self { view: TerrainView::new(terrain), size: terrain.size(), corner: Cell::default(), columns }
    }

    pub fn build(&mut self, position: ChunkPos, chunk: &mut Chunk) {
        self.load(position);
        chunk.position = position;
        chunk.clear_extras();
        let mut room = [0; MAX_SURFACES];
        for index in CellIndex::all() {
            let cell = position.cell(index);
            let column = self.column(cell);
            let on_map = self.size.contains(cell);
            let heights = if on_map { surfaces(column, &mut room) } else { &[] };
            let source = heights.first().copied().unwrap_or(column.ground.mid);
            chunk.set_entry(index, self.entry(cell, source));

            let water = swim_height(column, source).filter(|_| on_map);
            let entry = water.map(|z| SwimEntry { z, swim: self.landings(cell, z, SWIMMER) });
            chunk.set_swim_entry(index, entry.filter(|entry| !entry.swim.mask.is_empty()));

            if heights.len() > 1 {
                chunk.push_strata(index, &heights.iter().map(|&z| self.entry(cell, z)).collect::<Vec<_>>());
            }
        }
    }

    fn load(&mut self, position: ChunkPos) {
        self.corner = position.origin().offset(-1, -1);
        for (number, (ground, tiles)) in self.columns.iter_mut().enumerate() {
            let column = self.view.column(self.corner.offset((number % SPAN) as i32, (number / SPAN) as i32));
            // A bake holds ModernUO's rule, whichever server the terrain is for.
            *ground = Ground { rules: ServerRules::MODERN_UO, ..column.ground };
            column.tiles.clone_into(tiles);
        }
    }

    fn column(&self, cell: Cell) -> Column<'_> {
        let (ground, tiles) =
            &self.columns[(cell.y - self.corner.y) as usize * SPAN + (cell.x - self.corner.x) as usize];
        Column { ground: *ground, tiles }
    }

    fn entry(&self, cell: Cell, z: i8) -> Entry {
        Entry { z, walk: self.landings(cell, z, WALKER), swim: self.landings(cell, z, SWIMMER) }
    }

    fn landings(&self, cell: Cell, z: i8, mover: Abilities) -> Landings {
        let footing = Footing::new(Rule::Baked, self.column(cell), mover, z.into());
        let steps = Steps::from_fn(|direction| {
            let next = Some(cell.neighbour(direction)).filter(|&next| self.size.contains(next))?;
            footing.landing(self.column(next)).map(|landing| landing.z)
        });
        steps.into()
    }
}

/// The heights at which a walker can stand on a cell of the map, lowest first.
#[inline(always)]
pub(crate) fn surfaces<'a>(column: Column<'_>, room: &'a mut [i8; MAX_SURFACES]) -> &'a [i8] {
    let ground = column.ground.carries(WALKER).then_some(column.ground.mid.into());
    let floors = column.tiles.iter().filter(|tile| tile.is_floor()).map(|tile| tile.stand());
    let mut count = 0;
    for z in ground.into_iter().chain(floors).take(MAX_SURFACES).map(clamp) {
        let is_clear = step::obstruction(column, WALKER, z.into(), i32::from(z) + BODY_HEIGHT).is_none();
        if is_clear && room[..count].iter().all(|&known| known != z) {
            room[count] = z;
            count += 1;
        }
    }
    room[..count].sort_unstable();
    &room[..count]
}

/// The height of a cell's water, if that is too far from `source`, the height of the main entry, for that entry to
/// serve it.
#[inline]
pub(crate) fn swim_height(column: Column<'_>, source: i8) -> Option<i8> {
    let ground = column.ground;
    let water = if ground.is_present() && ground.traits.contains(Traits::WET) {
        ground.mid.into()
    } else {
        column.tiles.iter().find(|tile| tile.is(Traits::WET))?.stand()
    };
    // Water that is any nearer is served by the main entry.
    ((water - i32::from(source)).abs() > i32::from(HEIGHT_TOLERANCE)).then(|| clamp(water))
}

/// Fits a height into a byte. The file keeps -128 to mean "none".
#[inline]
fn clamp(height: i32) -> i8 {
    height.clamp(-127, 127) as i8
}
