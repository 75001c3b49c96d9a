//! `swb lookup`.

use std::path::PathBuf;

use anyhow::Result;
use swb_client::{Access, FileBytes};
use swb_rules::{MapSize, Position};
use swb_runtime::{Bake, Entry, FallThrough, Lookup, Query};

use crate::{
    Status,
    console::Console,
    questions::{Question, Questions, Words},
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
or off-map, not-baked, no-stratum or wrong-height."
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
    /// The map's size [default: to the end of the bake's last chunk]
    #[arg(long, value_name = "WxH")]
    size: Option<MapSize>,
}

impl Question for Position {
    const FORM: &'static str = "X Y Z";

    fn parse(words: &mut Words<'_>) -> Result<Self> {
        words.position()
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let questions = Questions::<Position>::new(&self.words, self.batch)?;
        let bake = Bake::from_file_bytes(FileBytes::open(&self.file, Access::Read)?, &self.file)?;
        let (size, mut query) = (self.size.unwrap_or(bake.extent()), Query::new());
        questions.answer(console, |at| {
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
