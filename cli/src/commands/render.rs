//! `swb render`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use swb_shard::{Area, Cell, MapSize, Shard, ShardOptions};
use swb_view::{Canvas, paint_regions, paint_terrain};

use crate::{
    bake_file::{in_file, in_picture_of, try_open},
    console::{Console, Status},
    output::save_picture,
};

/// Draw a bake, or part of one, with no client files
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  swb render swb-sample/0.swb --png island.png
  swb render --map Trammel --png britain.png --area 1400,1500,300x300
  swb render 1.swb --png pockets.png --view regions"
)]
pub struct Args {
    /// The bake [default: the shard's bake of the chosen map]
    file: Option<PathBuf>,
    /// In place of FILE: the id or name of one of the shard's maps [default: the only one that has a bake]
    #[arg(long, value_name = "ID|NAME", conflicts_with = "file")]
    map: Option<String>,
    /// In place of FILE: a ModernUO folder [default: the current folder or its Distribution, if it is one]
    #[arg(long, value_name = "DIR", conflicts_with = "file")]
    shard: Option<PathBuf>,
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
    /// Where a cell has several floors, show the one nearest this height [default: the highest, or for regions the lowest]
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

pub(super) fn parse_area(text: &str) -> Result<Area, &'static str> {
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
    fn find_bake(&self) -> Result<PathBuf> {
        let mut options = ShardOptions::default();
        (options.folder, options.maps) =
            (self.shard.clone().or_else(|| Shard::locate("")), Vec::from_iter(self.map.clone()));
        ensure!(
            options.folder.is_some() || self.map.is_some(),
            "no bake is chosen: name a .swb file, or a shard with --shard DIR"
        );
        let path = options.find_bake()?;
        ensure!(path.exists(), "{}: there is no such file; run `swb bake`", path.display());
        Ok(path)
    }

    pub fn run(self, console: &mut Console) -> Result<Status> {
        let file = self.file.clone().map_or_else(|| self.find_bake(), Ok)?;
        let reader = try_open(&file)?.map_err(|damage| in_file(&file, damage))?;
        let size = reader.stamp().map_or(reader.extent(), |stamp| stamp.size);
        let area = self.area.unwrap_or(size.area()).overlap(size.area());
        let area = area
            .with_context(|| format!("{}: has no cell to draw, as its map is {size}; check --area", file.display()))?;
        let mut canvas = Canvas::new(area, self.scale)?;
        let (what, key) = match self.view {
            View::Terrain => ("terrain", paint_terrain(&mut canvas, &reader, self.height)),
            View::Regions => ("regions", paint_regions(&mut canvas, &reader, size, self.height)),
        };
        let key = key.map_err(|error| in_picture_of(&file, error))?;
        canvas.legend(&format!("map {}: {what}", reader.header().map), &key);
        save_picture(&self.png, &canvas)?;
        console.line(format_args!("wrote {}", self.png.display()));
        Ok(Status::Success)
    }
}
