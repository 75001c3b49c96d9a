//! `swb render`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use swb_rules::{Area, Cell, MapSize};

use crate::{
    Status,
    bake_file::{in_file, try_open},
    console::Console,
    picture::{Canvas, Regions, Survey},
};

/// Draw a bake, or part of one, with no client files
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  swb render swb-sample/0.swb --png island.png
  swb render 1.swb --png britain.png --area 1400,1500,300x300
  swb render 1.swb --png pockets.png --view regions"
)]
pub struct Args {
    /// The bake
    file: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "FILE")]
    png: PathBuf,
    /// What to show
    #[arg(long, value_enum, default_value_t = View::Terrain)]
    view: View,
    /// The north-west cell and the size of the part to draw [default: the whole map]
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_area)]
    area: Option<Area>,
    /// Pixels along a cell's side [default: 1, or more for a small area]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64))]
    scale: Option<u32>,
    /// For regions: where a cell has several floors, show the one nearest this height [default: the lowest]
    #[arg(long, value_name = "Z")]
    height: Option<i8>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum View {
    /// Heights, water, blocked cells and upper floors
    Terrain,
    /// A colour for each region that a creature on foot can cross both ways, so that sealed pockets stand out
    Regions,
}

fn parse_area(text: &str) -> Result<Area, &'static str> {
    let parse = || {
        let (x, rest) = text.split_once(',')?;
        let (y, size) = rest.split_once(',')?;
        let (first, size) =
            (Cell::new(x.parse().ok()?, y.parse().ok()?), size.replace(',', "x").parse::<MapSize>().ok()?);
        Some(Area { first, last: first.offset(size.area().last.x, size.area().last.y) })
    };
    parse().ok_or("write X,Y,WxH, such as 1400,1500,300x200")
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let damaged = |damage| in_file(&self.file, damage);
        let reader = try_open(&self.file)?.map_err(damaged)?;
        let size = reader.stamp().map_or(reader.extent(), |stamp| stamp.size);
        let area = self.area.unwrap_or(size.area()).overlap(size.area());
        let area = area.with_context(|| {
            format!("{}: has no cell to draw, as its map is {size}; check --area", self.file.display())
        })?;
        let mut canvas = Canvas::new(area, self.scale)?;
        let (what, key) = match self.view {
            View::Terrain => ("terrain", Survey::new(&reader, area)?.map_err(damaged)?.paint(&mut canvas)),
            View::Regions => {
                // Two parts of an area may be joined outside it.
                let survey = Survey::new(&reader, size.area()).or_else(|_| {
                    console.warn(
                        "the map is too large to follow regions outside the area, so some may look apart that are not",
                    );
                    Survey::new(&reader, area)
                });
                let survey = survey?.map_err(damaged)?;
                let regions = Regions::find(&reader, &survey).map_err(damaged)?;
                ("regions", regions.paint(&mut canvas, self.height.unwrap_or(i8::MIN)))
            }
        };
        canvas.legend(&format!("map {}: {what}", reader.header().map), &key);
        canvas.save(&self.png)?;
        console.line(format_args!("wrote {}", self.png.display()));
        Ok(Status::Success)
    }
}
