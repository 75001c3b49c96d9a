//! The square pictures that the page puts together into a map. Their colours are those of `swb render`.

use swb_shard::{Area, Cell, Graph, Mover, Query, Region, World};

use super::{cells::Thing, changes::ChangedCells};
use crate::picture::{
    Colour, RegionColours, Storey,
    canvas::bytes,
    look::{self, Look},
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
        let last = self.world.size().area().last;
        let cell = Cell::new(cell.x.min(last.x).max(0), cell.y.min(last.y).max(0));
        self.storey.show(self.world, query, cell, self.mover)
    }
}

/// One tile. At level 0 a pixel is a cell, and each level above halves the scale.
pub struct Tile {
    level: u8,
    origin: Cell,
    /// Red, green, blue and opacity, row by row.
    pixels: Vec<[u8; 4]>,
}

impl Tile {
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
            look::shade(samples, look, |sample, _, colour| blend.add(sample, colour));
        }
        blend.finish(&mut self.pixels);
    }

    pub fn draw_regions(&mut self, view: Viewpoint<'_>, query: &mut Query, graph: &Graph, colours: &RegionColours) {
        let (shift, mut blend) = self.start_blend();
        for sample in self.samples(view.world, shift).into_iter().flat_map(Area::cells) {
            let cell = self.cell(sample, shift);
            let (look, z) = view.show(query, cell);
            let region = z.and_then(|z| graph.region_at(cell.at(z)));
            blend.add(sample, region.map_or(RegionColours::outside(look), |region| colours.of(region)));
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
                self.pixels[number(sample, 0)] = [red, green, blue, u8::MAX];
            }
        }
    }

    pub fn draw_changes(&mut self, changed: &ChangedCells) {
        self.mark(changed.near(self.area()));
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
    #[inline]
    fn add(&mut self, sample: Cell, colour: Colour) {
        let ([red, green, blue], sum) = (bytes(colour), &mut self.sums[number(sample, self.merged)]);
        sum.iter_mut().zip([red, green, blue, 1]).for_each(|(sum, part)| *sum += u16::from(part));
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
