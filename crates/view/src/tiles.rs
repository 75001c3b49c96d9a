//! What the page puts together into a map: square pictures in the colours of the game or of `swb render`, and close up, squares of cells.

use serde::Serialize;
use swb_shard::{Area, Cell, Directions, Graph, MapColours, Mover, Origin, Query, Region, Steps, Tile, World};

use crate::{
    canvas::{Colour, bytes},
    changes::ChangedCells,
    game_colours,
    look::{self, Look, Storey},
    regions::RegionColours,
};

/// Pixels along a tile's side.
const SIDE: i32 = 256;
/// At this level one tile covers the largest map.
pub const MAX_LEVEL: u8 = 8;

/// A mover, a floor and a world to look at.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a> {
    pub world: &'a World,
    pub mover: Mover,
    pub storey: Storey,
}

impl Viewpoint<'_> {
    /// A cell off the map is drawn as the nearest one on it, so that the map's edge has no shadow.
    #[inline(always)]
    pub fn show(&self, query: &mut Query, cell: Cell) -> (Look, Option<i16>) {
        let size = self.world.size();
        let nearest = |last: Cell| Cell::new(cell.x.min(last.x).max(0), cell.y.min(last.y).max(0));
        let cell = if size.contains(cell) { cell } else { nearest(size.area().last) };
        self.storey.show(self.world, query, cell, self.mover)
    }
}

/// One tile. At level 0 a pixel is a cell, and each level above halves the scale.
pub struct MapTile {
    level: u8,
    origin: Cell,
    /// Red, green, blue and opacity, row by row.
    pixels: Vec<[u8; 4]>,
}

impl MapTile {
    pub fn new(level: u8, column: u8, row: u8) -> Self {
        let origin = Cell::new((i32::from(column) * SIDE) << level, (i32::from(row) * SIDE) << level);
        Self { level, origin, pixels: vec![[0; 4]; (SIDE * SIDE) as usize] }
    }

    fn area(&self) -> Area {
        let last = (SIDE << self.level) - 1;
        Area { first: self.origin, last: self.origin.offset(last, last) }
    }

    /// The numbers of the samples that are on the map, when one is taken every `1 << shift` cells.
    fn samples(&self, world: &World, shift: u8) -> Option<Area> {
        let Area { first, last } = self.area().overlap(world.size().area())?;
        Some(Area { first: Cell::new(0, 0), last: Cell::new((last.x - first.x) >> shift, (last.y - first.y) >> shift) })
    }

    fn cell(&self, sample: Cell, shift: u8) -> Cell {
        self.origin.offset(sample.x << shift, sample.y << shift)
    }

    pub fn draw_terrain(&mut self, view: Viewpoint<'_>, query: &mut Query) {
        let (shift, mut blend) = self.start_blend();
        if let Some(samples) = self.samples(view.world, shift) {
            let look = |sample| view.show(query, self.cell(sample, shift)).0;
            look::shade(samples, look, |sample, _, colour| blend.add(sample, bytes(colour)));
        }
        blend.finish(&mut self.pixels);
    }

    /// Close up, a blocked cell is half clear, so that the page's hatching shows through. From afar it is only a little
    /// darker, since there a forest or a mountain should look like itself.
    pub fn draw_game_colours(&mut self, view: Viewpoint<'_>, query: &mut Query, colours: &MapColours) {
        let (shift, mut blend) = self.start_blend();
        for sample in self.samples(view.world, shift).into_iter().flat_map(Area::cells) {
            let cell = self.cell(sample, shift);
            let (column, (look, z)) = view.storey.show_column(view.world, query, cell, view.mover);
            let (colour, is_blocked) = game_colours::colour(colours, column, view.storey, look, z);
            if self.level == 0 {
                let [red, green, blue] = colour;
                self.pixels[number(sample, 0)] = [red, green, blue, if is_blocked { 128 } else { u8::MAX }];
            } else {
                blend.add(sample, if is_blocked { colour.map(|part| part - part / 4) } else { colour });
            }
        }
        blend.finish(&mut self.pixels);
    }

    pub fn draw_regions(&mut self, view: Viewpoint<'_>, query: &mut Query, graph: &Graph, colours: &RegionColours) {
        let (shift, mut blend) = self.start_blend();
        for sample in self.samples(view.world, shift).into_iter().flat_map(Area::cells) {
            let cell = self.cell(sample, shift);
            let (look, z) = view.show(query, cell);
            let region = z.and_then(|z| graph.region_at(cell.at(z)));
            blend.add(sample, bytes(region.map_or(RegionColours::outside(look), |region| colours.of(region))));
        }
        blend.finish(&mut self.pixels);
    }

    /// The `shift` at which to take samples, and a place to put their colours.
    fn start_blend(&self) -> (u8, Blend) {
        let shift = self.level.saturating_sub(1);
        (shift, Blend { merged: self.level - shift, sums: vec![[0; 4]; self.pixels.len()] })
    }

    /// Marks the cells that one region has a floor on, at any height.
    pub fn draw_region(&mut self, graph: &Graph, region: Region) {
        // A region is all of a piece, so none of it is further from its place than its size.
        let reach = Area::around(region.place.cell(), region.size.min(u16::MAX.into()) as u32);
        let positions = self.area().overlap(reach).into_iter().flat_map(|area| graph.positions_in(area));
        self.mark(positions.filter(|&(_, own)| own == region).map(|(at, _)| at.cell()));
    }

    pub fn draw_things(&mut self, view: Viewpoint<'_>, query: &mut Query) {
        for sample in self.samples(view.world, self.level).into_iter().flat_map(Area::cells) {
            if let Some(thing) = Thing::on(view, query, self.cell(sample, self.level)) {
                let [red, green, blue] = bytes(thing.colour());
                // A house's walls and floors show through.
                self.pixels[number(sample, 0)] = [red, green, blue, if thing == Thing::Multi { 30 } else { u8::MAX }];
            }
        }
    }

    pub fn draw_changes(&mut self, changed: &ChangedCells) {
        self.mark(changed.near(self.area()));
    }

    pub fn draw_areas(&mut self, areas: impl Iterator<Item = Area>) {
        let (whole, origin, level) = (self.area(), self.origin, self.level);
        let pixel = |cell: Cell| Cell::new((cell.x - origin.x) >> level, (cell.y - origin.y) >> level);
        for Area { first, last } in areas.filter_map(|area| area.overlap(whole)) {
            Area { first: pixel(first), last: pixel(last) }
                .cells()
                .for_each(|it| self.pixels[number(it, 0)] = [u8::MAX; 4]);
        }
    }

    /// Fills the pixel of each cell, so that not even one is lost from afar. The page gives the mark its colour.
    fn mark(&mut self, cells: impl Iterator<Item = Cell>) {
        let area = self.area();
        for cell in cells.filter(|&cell| area.contains(cell)) {
            self.pixels[number(cell.offset(-self.origin.x, -self.origin.y), self.level)] = [u8::MAX; 4];
        }
    }

    pub fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, SIDE as u32, SIDE as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        Ok(file)
    }
}

/// Above level 0 a pixel is the mean of four samples, which keeps forests and coasts from glittering.
struct Blend {
    /// `1 << merged` samples lie along a pixel's side.
    merged: u8,
    /// For each pixel, the sums of red, green and blue, and the number of samples.
    sums: Vec<[u16; 4]>,
}

impl Blend {
    #[inline(always)]
    fn add(&mut self, sample: Cell, [red, green, blue]: [u8; 3]) {
        let sum = &mut self.sums[number(sample, self.merged)];
        *sum = [sum[0] + u16::from(red), sum[1] + u16::from(green), sum[2] + u16::from(blue), sum[3] + 1];
    }

    fn finish(self, pixels: &mut [[u8; 4]]) {
        for (pixel, [red, green, blue, count]) in pixels.iter_mut().zip(self.sums) {
            let [red, green, blue] = match count {
                0 => continue,
                // Dividing is slow.
                1 => [red, green, blue],
                _ => [red / count, green / count, blue / count],
            };
            *pixel = [red as u8, green as u8, blue as u8, u8::MAX];
        }
    }
}

/// The pixel that holds a sample, when `1 << shift` of them lie along its side.
fn number(sample: Cell, shift: u8) -> usize {
    ((sample.y >> shift) * SIDE + (sample.x >> shift)) as usize
}

/// Cells along a square's side.
const SQUARE_SIDE: i32 = 32;

/// Each list has an entry for each cell, row by row.
#[derive(Serialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct Square {
    /// Where the mover stands.
    heights: Vec<Option<i16>>,
    looks: Vec<&'static str>,
    /// A bit for each direction that it can step in, from north, clockwise.
    open: Vec<u8>,
    /// Those of the steps that it cannot take back.
    one_way: Vec<u8>,
    things: Vec<Option<Thing>>,
}

impl Square {
    pub fn read(view: Viewpoint<'_>, query: &mut Query, column: u16, row: u16) -> Self {
        let Viewpoint { world, mover, .. } = view;
        let first = Cell::new(i32::from(column) * SQUARE_SIDE, i32::from(row) * SQUARE_SIDE);
        let mut square = Self::default();
        for cell in (Area { first, last: first.offset(SQUARE_SIDE - 1, SQUARE_SIDE - 1) }).cells() {
            let is_on_map = world.size().contains(cell);
            let (look, z) = if is_on_map { view.show(query, cell) } else { (Look::NotBaked, None) };
            let steps = z.map(|z| query.steps(world, cell.at(z), mover));
            let one_way = steps.iter().flat_map(Steps::iter).filter(|&(way, landing)| {
                query.step(world, cell.neighbour(way).at(landing), way.opposite(), mover) != z
            });
            square.one_way.push(one_way.map(|(way, _)| way).collect::<Directions>().0);
            square.open.push(steps.map_or(0, |steps| steps.open().0));
            square.heights.push(z);
            square.looks.push(look_name(look));
            square.things.push(Thing::on(view, query, cell));
        }
        square
    }
}

/// What the legend and the line under the map call a look.
pub fn look_name(look: Look) -> &'static str {
    match look {
        Look::Ground(_) => "ground",
        Look::Floors(_) => "upper floor",
        Look::Water => "water",
        Look::Swum => "water to swim in",
        Look::Blocked => "blocked",
        Look::Aside | Look::NotBaked => "out of view",
    }
}

/// What the decoration or the scene has on a cell. Of several, the greatest is shown.
#[derive(Serialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Thing {
    /// A part of a house or a boat.
    Multi,
    Item,
    Door,
    Mobile,
}

impl Thing {
    pub const ALL: [Self; 4] = [Self::Item, Self::Door, Self::Multi, Self::Mobile];

    pub fn on(view: Viewpoint<'_>, query: &mut Query, cell: Cell) -> Option<Self> {
        let Viewpoint { world, storey, .. } = view;
        if world.scene().mobiles_within(cell, 0).next().is_some() {
            return Some(Self::Mobile);
        }
        let is_placed = |tile: &&Tile| tile.origin != Origin::Static;
        query.column(world, cell).tiles.iter().find(is_placed)?;
        let (_, z) = view.show(query, cell);
        let shown = query.column(world, cell).tiles.iter().filter(is_placed).filter(|&&tile| storey.shows(tile, z));
        let kind = |tile: &Tile| match tile.origin {
            Origin::Part => Self::Multi,
            _ if tile.is_door() => Self::Door,
            _ => Self::Item,
        };
        shown.map(kind).max()
    }

    pub fn colour(self) -> Colour {
        match self {
            Self::Multi => Colour::new(204, 160, 220),
            Self::Item => Colour::new(236, 226, 204),
            Self::Door => Colour::new(226, 92, 72),
            Self::Mobile => Colour::new(0, 230, 230),
        }
    }
}
