//! `swb lookup`.

use std::path::PathBuf;

use anyhow::Result;
use swb_files::{Access, FileBytes};
use swb_format::{CellIndex, Chunk, Reader, Unpacker};
use swb_shard::{Bake, Cell, ChunkPos, Entry, FallThrough, Lookup, MapSize, Query, json::Place};

use crate::{
    console::{Console, Status},
    questions::{Form, Questions},
};

/// Show what a bake holds for a position, as the server would look it up
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    override_usage = "swb lookup [OPTIONS] FILE X Y Z\n       swb lookup [OPTIONS] FILE --batch",
    after_help = "\
Examples:
  swb lookup swb-sample/0.swb 100 130 0
  swb lookup 1.swb --size 7168x4096 --batch < positions.txt

The answer is hit, the walk mask, the wet mask, then 8 walk and 8 swim landings from north, clockwise; \
or off-map, not-baked, no-stratum or wrong-height. A height of _, or none outside a batch, is that of the cell's \
lowest surface."
)]
pub struct Args {
    /// The bake
    file: PathBuf,
    /// X Y Z
    #[arg(value_name = "QUERY")]
    words: Vec<String>,
    /// Read one query a line from standard input
    #[arg(long, conflicts_with = "words")]
    batch: bool,
    /// The map's size [default: that in the bake's stamp, or else to the end of the bake's last chunk]
    #[arg(long, value_name = "WxH")]
    size: Option<MapSize>,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = Questions::new(Form("X Y Z", |words| Ok(words.places::<1>()?[0])), &self.words, self.batch)?;
        // The bake and the reader share the bytes until the program ends.
        let bytes: &FileBytes = Box::leak(Box::new(FileBytes::open(&self.file, Access::COPY)?));
        let (bake, reader) = (Bake::from_file_bytes(bytes, &self.file)?, Reader::new(bytes)?);
        let (mut unpacker, mut chunk) = (Unpacker::default(), Chunk::default());
        // Where there is no chunk to read, the lookup says why at any height.
        let mut lowest = |cell: Cell| match reader.read(ChunkPos::of(cell), &mut unpacker, &mut chunk) {
            Ok(true) => chunk.heights[CellIndex::of(cell).get()].into(),
            _ => 0,
        };
        let size = self.size.or(reader.stamp().map(|stamp| stamp.size)).unwrap_or(bake.extent());
        let mut query = Query::new();
        questions.answer(None, console, |Place { cell, z }| {
            let at = cell.at(z.unwrap_or_else(|| lowest(cell)));
            Ok(match query.lookup_in(&bake, size, at) {
                Lookup::Hit(Entry { walk, swim, .. }) => {
                    let heights: Vec<_> = walk.heights.iter().chain(&swim.heights).map(i8::to_string).collect();
                    format!("hit {} {} {}", walk.mask.0, swim.mask.0, heights.join(" "))
                }
                Lookup::FallThrough(FallThrough::OffMap) => "off-map".into(),
                Lookup::FallThrough(FallThrough::NoStratum) => "no-stratum".into(),
                Lookup::FallThrough(FallThrough::WrongHeight) => "wrong-height".into(),
                Lookup::FallThrough(_) => bake.check_chunk(at.cell()).map(|()| "not-baked".into())?,
            })
        })
    }
}
