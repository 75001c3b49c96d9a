//! The pictures that commands write: of a bake, and of a search.

use swb_format::{CELLS, CellIndex, Chunk, Reader, Unpacker};
use swb_shard::{
    Area, Cell, ChunkPos, Directions, Graph, GraphOptions, MapSize, Outcome, Planner, Position, Query, Request, World,
};

use crate::{
    canvas::{Canvas, Colour, MAX_PIXELS, PictureError, cell_count, sides},
    look::{self, Look, Storey},
    regions::RegionColours,
};

const MARGIN: u32 = 8;
const EXPLORED: Colour = Colour::new(255, 240, 60);
const ROUTE: Colour = Colour::new(214, 20, 60);
const START: Colour = Colour::new(255, 255, 255);
const GOAL: Colour = Colour::new(190, 60, 255);
const MOBILE: Colour = Colour::new(0, 230, 230);

/// The heights, water, blocked cells and upper floors of a bake, and their key. Of a cell's floors it shows the one
/// nearest `height`, or else the highest.
pub fn paint_terrain(
    canvas: &mut Canvas,
    bake: &Reader<impl AsRef<[u8]>>,
    height: Option<i8>,
) -> Result<Vec<(Colour, String)>, PictureError> {
    let survey = Survey::new(bake, canvas.area, height)?;
    Ok(look::paint(canvas, |cell| survey.look(cell)))
}

/// Paints each cell of a bake by the region of its position nearest to `height`, or else its lowest, and gives the key.
pub fn paint_regions(
    canvas: &mut Canvas,
    bake: &Reader<impl AsRef<[u8]> + Sync>,
    size: MapSize,
    height: Option<i8>,
) -> Result<Vec<(Colour, String)>, PictureError> {
    let (survey, graph) = (Survey::new(bake, canvas.area, height)?, Graph::of_bake(bake, GraphOptions::default())?);
    let (colours, height) = (RegionColours::new(&graph, size), height.unwrap_or(i8::MIN).into());
    canvas.area.cells().for_each(|cell| canvas.paint(cell, RegionColours::outside(survey.look(cell))));
    let (mut shown, mut last_colour) = (None, None);
    for (at, region) in graph.positions_in(canvas.area) {
        // A cell's positions come together, and a region's mostly do.
        if shown.is_none_or(|(cell, distance)| cell != at.cell() || at.z.abs_diff(height) < distance) {
            shown = Some((at.cell(), at.z.abs_diff(height)));
            last_colour.take_if(|(last, _)| *last != region);
            canvas.paint(at.cell(), last_colour.get_or_insert_with(|| (region, colours.of(region))).1);
        }
    }
    Ok(RegionColours::key())
}

/// The planner's last search, over the world as its mover finds it.
pub fn draw_search(
    world: &World,
    query: &mut Query,
    planner: Planner,
    request: &Request,
    outcome: &Outcome,
) -> Result<Canvas, PictureError> {
    let (start, goal, expanded) = (request.start, request.goal.position(), planner.search().expanded());
    let explored = || planner.search().explored().map(Position::cell);
    let all = explored().chain([start.cell(), goal.cell()]);
    let shown = all.filter_map(|cell| Area::around(cell, MARGIN).overlap(world.size().area()));
    let area = shown.reduce(Area::joined).ok_or(PictureError::OffMap)?;
    Canvas::check_size(area, None)?;
    let (mut is_explored, width) = (vec![false; cell_count(area) as usize], sides(area).0 as usize);
    for cell in explored().filter(|&cell| area.contains(cell)) {
        is_explored[(cell.y - area.first.y) as usize * width + (cell.x - area.first.x) as usize] = true;
    }
    // There may be no room for both a long search's memory and the picture's.
    drop(planner);
    let mut canvas = Canvas::new(area, None)?;
    let abilities = request.mover.abilities_on(world.map());
    let mut key = look::paint(&mut canvas, |cell| Storey::Top.show_on_foot(query.column(world, cell), abilities));
    for (cell, _) in area.cells().zip(&is_explored).filter(|&(_, &is_explored)| is_explored) {
        canvas.tint(cell, EXPLORED, 0.4);
    }
    let mobiles: Vec<_> = world.scene().mobiles_within(area.first, u16::MAX.into()).collect();
    for (_, mobile) in &mobiles {
        canvas.paint(mobile.position.cell(), MOBILE);
    }
    let (route, result) = match outcome {
        Outcome::Found(route) => (Some(route), format!("cost {}", route.cost())),
        Outcome::Unreachable => (None, "unreachable".into()),
        Outcome::GaveUp(route) => (Some(route), "gave up".into()),
    };
    for step in route.iter().flat_map(|route| route.steps()) {
        canvas.line(step.to.cell().neighbour(step.direction.opposite()), step.to.cell(), ROUTE);
    }
    canvas.dot(start.cell(), START);
    canvas.dot(goal.cell(), GOAL);
    let marks = [(START, "start"), (GOAL, "goal"), (ROUTE, "route"), (EXPLORED, "explored (a tint)")];
    let marks = marks.into_iter().chain(mobiles.first().map(|_| (MOBILE, "mobile")));
    key.extend(marks.map(|(colour, label)| (colour, label.into())));
    canvas.legend(&format!("{start} to {goal}: {result}, {expanded} expanded"), &key);
    Ok(canvas)
}

#[derive(Clone, Copy, Default)]
struct Mark {
    lowest: i8,
    /// The height of the surface to be shown.
    shown: i8,
    /// Some of the constants below.
    facts: u8,
}

const WALKED_INTO: u8 = 1;
const SWUM_INTO: u8 = 2;
const HAS_STRATA: u8 = 4;

/// What sort of cell each is, told from a bake alone.
///
/// A bake lists steps out of every cell, the inside of a wall included. So a cell counts as open only if some neighbour
/// has a step into it.
struct Survey {
    area: Area,
    /// The marks of each sector of the area, row by row. A sector that is not baked takes no room.
    sectors: Vec<Option<Box<[Mark; CELLS]>>>,
    first_sector: ChunkPos,
    sectors_across: usize,
}

impl Survey {
    /// Of a cell's surfaces it shows the one nearest `height`, or else the highest.
    fn new(reader: &Reader<impl AsRef<[u8]>>, area: Area, height: Option<i8>) -> Result<Self, PictureError> {
        let cells = cell_count(area);
        if cells > MAX_PIXELS {
            return Err(PictureError::TooManyCells(cells));
        }
        let (first, last) = (ChunkPos::of(area.first), ChunkPos::of(area.last));
        let all = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ChunkPos::new(x, y)));
        let sectors = all.map(|sector| reader.contains(sector).then(|| Box::new([Mark::default(); CELLS]))).collect();
        let mut survey = Self { area, sectors, first_sector: first, sectors_across: usize::from(last.x - first.x) + 1 };
        let (mut unpacker, mut chunk) = (Unpacker::default(), Chunk::default());
        let is_near = |at: &ChunkPos| area.widened(1).overlap(at.area()).is_some();
        for position in reader.positions().filter(is_near) {
            reader.read(position, &mut unpacker, &mut chunk)?;
            CellIndex::all().for_each(|cell| survey.add(&chunk, cell, height.unwrap_or(i8::MAX)));
        }
        Ok(survey)
    }

    fn add(&mut self, chunk: &Chunk, index: CellIndex, height: i8) {
        let (cell, number) = (chunk.position.cell(index), index.get());
        let (mut walk, mut swim) = (chunk.walk.masks[number], chunk.swim.masks[number] | chunk.water.masks[number]);
        let (lowest, mut shown, mut facts) = (chunk.heights[number], chunk.heights[number], 0);
        for entry in chunk.strata(index) {
            (walk, swim) = (walk | entry.walk.mask.0, swim | entry.swim.mask.0);
            facts |= if entry.z == lowest { 0 } else { HAS_STRATA };
            shown = std::cmp::min_by_key(shown, entry.z, |z| z.abs_diff(height));
        }
        if let Some(own) = self.mark_mut(cell) {
            *own = Mark { lowest, shown, facts: own.facts | facts };
        }
        for direction in Directions(walk | swim).iter() {
            if let Some(next) = self.mark_mut(cell.neighbour(direction)) {
                next.facts |= u8::from(Directions(walk).contains(direction)) * WALKED_INTO;
                next.facts |= u8::from(Directions(swim).contains(direction)) * SWUM_INTO;
            }
        }
    }

    #[inline]
    fn sector_number(&self, cell: Cell) -> Option<usize> {
        let (sector, first) = (ChunkPos::of(cell), self.first_sector);
        self.area
            .contains(cell)
            .then(|| usize::from(sector.y - first.y) * self.sectors_across + usize::from(sector.x - first.x))
    }

    #[inline]
    fn mark(&self, cell: Cell) -> Option<Mark> {
        Some(self.sectors[self.sector_number(cell)?].as_ref()?[CellIndex::of(cell).get()])
    }

    #[inline]
    fn mark_mut(&mut self, cell: Cell) -> Option<&mut Mark> {
        let number = self.sector_number(cell)?;
        Some(&mut self.sectors[number].as_mut()?[CellIndex::of(cell).get()])
    }

    fn look(&self, cell: Cell) -> Look {
        match self.mark(cell) {
            None => Look::NotBaked,
            Some(Mark { lowest, shown, facts }) if facts & (WALKED_INTO | HAS_STRATA) != 0 => {
                Look::of_surfaces(lowest.into(), shown.into())
            }
            Some(Mark { facts, .. }) if facts & SWUM_INTO != 0 => Look::Water,
            Some(_) => Look::Blocked,
        }
    }
}
