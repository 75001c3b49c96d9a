//! A picture of an area with its legend, and its PNG file.

use std::convert::Infallible;

use embedded_graphics::{
    mono_font::{MonoTextStyle, ascii::FONT_7X13},
    pixelcolor::Rgb888,
    prelude::*,
    primitives::{Circle, Line, PrimitiveStyle, Rectangle},
    text::{Baseline, Text},
};
use swb_shard::{Area, Cell};

pub type Colour = Rgb888;

/// For a picture's map, in pixels, and for the cells that it is worked out from.
pub const MAX_PIXELS: u64 = 1 << 27;

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error(
        "a picture of {0}x{1} pixels is past the limit of {MAX_PIXELS}; draw a smaller area, or at a smaller scale"
    )]
    TooManyPixels(u32, u32),
    #[error("{0} cells are past a picture's limit of {MAX_PIXELS}; draw a smaller area")]
    TooManyCells(u64),
    #[error("there is nothing to draw: the start and the goal are off the map")]
    OffMap,
    #[error(transparent)]
    Damaged(#[from] swb_format::FormatError),
    #[error(transparent)]
    Graph(#[from] swb_shard::GraphError),
}

const PAPER: Colour = Colour::new(245, 243, 238);
const INK: Colour = Colour::new(30, 30, 30);
const LEAST_WIDTH: u32 = 560;
const MARGIN: i32 = 8;
const LINE: i32 = 18;

pub fn cell_count(area: Area) -> u64 {
    let (width, height) = sides(area);
    u64::from(width) * u64::from(height)
}

pub fn sides(area: Area) -> (u32, u32) {
    (area.first.x.abs_diff(area.last.x) + 1, area.first.y.abs_diff(area.last.y) + 1)
}

pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    let channel = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * share) as u8;
    Colour::new(channel(from.r(), to.r()), channel(from.g(), to.g()), channel(from.b(), to.b()))
}

pub struct Canvas {
    pub area: Area,
    scale: u32,
    width: u32,
    pixels: Vec<[u8; 3]>,
}

impl Canvas {
    /// For an area of a map. Without a scale, a small area is enlarged.
    pub fn new(area: Area, scale: Option<u32>) -> Result<Self, PictureError> {
        let (scale, Size { width, height }) = Self::check_size(area, scale)?;
        Ok(Self { area, scale, width, pixels: vec![bytes(PAPER); width as usize * height as usize] })
    }

    /// The scale and the size in pixels that such a picture would have, if it is within the limit.
    pub fn check_size(area: Area, scale: Option<u32>) -> Result<(u32, Size), PictureError> {
        let (columns, rows) = sides(area);
        let scale = scale.unwrap_or((1100 / columns.max(rows)).clamp(1, 16));
        let (width, height) = ((columns * scale).max(LEAST_WIDTH), rows * scale);
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(PictureError::TooManyPixels(width, height));
        }
        Ok((scale, Size::new(width, height)))
    }

    pub fn paint(&mut self, cell: Cell, colour: Colour) {
        self.recolour(cell, |_| colour);
    }

    pub fn tint(&mut self, cell: Cell, colour: Colour, share: f32) {
        self.recolour(cell, |old| mix(old, colour, share));
    }

    fn recolour(&mut self, cell: Cell, change: impl FnOnce(Colour) -> Colour) {
        if self.area.contains(cell) {
            let (corner, scale, width) = (self.corner(cell), self.scale as usize, self.width as usize);
            let start = corner.y as usize * width + corner.x as usize;
            let [red, green, blue] = self.pixels[start];
            let colour = bytes(change(Colour::new(red, green, blue)));
            (0..scale).for_each(|row| self.pixels[start + row * width..][..scale].fill(colour));
        }
    }

    /// Joins the middles of two cells.
    pub fn line(&mut self, from: Cell, to: Cell, colour: Colour) {
        let style = PrimitiveStyle::with_stroke(colour, (self.scale / 4).max(2));
        let Ok(()) = Line::new(self.middle(from), self.middle(to)).into_styled(style).draw(self);
    }

    /// A dot that shows at any scale.
    pub fn dot(&mut self, cell: Cell, colour: Colour) {
        if !self.area.contains(cell) {
            return;
        }
        for (extra, colour) in [(4, INK), (0, colour)] {
            let circle = Circle::with_center(self.middle(cell), self.scale.max(8) + extra);
            let Ok(()) = circle.into_styled(PrimitiveStyle::with_fill(colour)).draw(self);
        }
    }

    /// A frame just outside an area.
    pub fn frame(&mut self, area: Area, colour: Colour) {
        let (first, end) = (self.corner(area.first), self.corner(area.last.offset(1, 1)));
        let rectangle = Rectangle::with_corners(first - Point::new(1, 1), end);
        let Ok(()) = rectangle.into_styled(PrimitiveStyle::with_stroke(colour, 1)).draw(self);
    }

    /// Adds a title, the area's place and a key below the map.
    pub fn legend(&mut self, title: &str, key: &[(Colour, impl AsRef<str>)]) {
        let Area { first, last } = self.area;
        let place =
            format!("x {} to {}, y {} to {}; north is up; {} px a cell", first.x, last.x, first.y, last.y, self.scale);
        self.add_rows(MARGIN);
        for text in [title, &place] {
            let top = self.add_rows(LINE);
            self.text(Point::new(MARGIN, top), text);
        }
        let mut at = Point::new(self.width as i32, 0);
        for (colour, label) in key {
            let length = LINE + label.as_ref().len() as i32 * FONT_7X13.character_size.width as i32 + 2 * MARGIN;
            if at.x + length > self.width as i32 {
                at = Point::new(MARGIN, self.add_rows(LINE));
            }
            let Ok(()) = self.fill_solid(&Rectangle::new(at, Size::new_equal(13)), INK);
            let Ok(()) = self.fill_solid(&Rectangle::new(at + Point::new(1, 1), Size::new_equal(11)), *colour);
            self.text(at + Point::new(LINE, 0), label.as_ref());
            at.x += length;
        }
        self.add_rows(MARGIN / 2);
    }

    pub fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        const LEAST_PIXELS_FOR_HASTE: usize = 1 << 24;
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.size().height);
        encoder.set_color(png::ColorType::Rgb);
        if self.pixels.len() >= LEAST_PIXELS_FOR_HASTE {
            encoder.set_compression(png::Compression::Fast);
        }
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())?;
        Ok(file)
    }

    fn text(&mut self, at: Point, text: &str) {
        let Ok(_) = Text::with_baseline(text, at, MonoTextStyle::new(&FONT_7X13, INK), Baseline::Top).draw(self);
    }

    /// Gives the first of the new rows.
    fn add_rows(&mut self, rows: i32) -> i32 {
        let top = self.size().height;
        // Growing by the usual doubling would ask for twice the memory of a large picture.
        self.pixels.reserve_exact(rows as usize * self.width as usize);
        self.pixels.resize(self.pixels.len() + rows as usize * self.width as usize, bytes(PAPER));
        top as i32
    }

    fn corner(&self, cell: Cell) -> Point {
        Point::new(cell.x - self.area.first.x, cell.y - self.area.first.y) * self.scale as i32
    }

    fn middle(&self, cell: Cell) -> Point {
        self.corner(cell) + Size::new_equal(self.scale / 2)
    }
}

pub fn bytes(colour: Colour) -> [u8; 3] {
    [colour.r(), colour.g(), colour.b()]
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(self.width, (self.pixels.len() / self.width as usize) as u32)
    }
}

impl DrawTarget for Canvas {
    type Color = Colour;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Colour>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(at, colour) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            self.pixels[at.y as usize * self.width as usize + at.x as usize] = bytes(colour);
        }
        Ok(())
    }
}
