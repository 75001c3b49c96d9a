//! `swb diff`.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

use anyhow::Result;
use swb_format::{CellIndex, Chunk, Unpacker};
use swb_shard::{Area, ChunkPos, Graph, GraphError, GraphOptions, RegionChange, RegionChangeKind};
use swb_view::{Canvas, ChangedArea, Colour, changed_areas, paint_terrain};

use crate::{
    bake_file::{BakeReader, in_file, in_picture_of, try_open},
    console::{Console, Status},
    output::save_picture,
};

const LISTED_AREAS: usize = 20;
const LISTED_CHUNKS: usize = 500;
const LISTED_CELLS: usize = 9;
const MARGIN: u32 = 32;
const CHANGED: Colour = Colour::new(255, 0, 90);
const ADDED: Colour = Colour::new(0, 220, 220);
const REMOVED: Colour = Colour::new(150, 60, 255);

/// Show what is cut off or joined between two bakes, and where they differ; exit 1 if they do
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb diff before/1.swb after/1.swb
  swb diff before/1.swb after/1.swb --png changes.png

Content is compared: the time, the order of chunks and the level of compression make no difference.")]
pub struct Args {
    /// The earlier bake
    old: PathBuf,
    /// The later bake
    new: PathBuf,
    /// Draw the changes over the later bake
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// List every changed area and chunk, however many there are
    #[arg(long)]
    chunks: bool,
    /// The same, with every changed cell of each chunk
    #[arg(long)]
    cells: bool,
}

enum Change {
    Added,
    Removed,
    Cells(Vec<CellIndex>),
}

struct Side<'a> {
    path: &'a Path,
    reader: BakeReader,
    unpacker: Unpacker,
    chunk: Chunk,
}

impl<'a> Side<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let reader = try_open(path)?.map_err(|damage| in_file(path, damage))?;
        Ok(Self { path, reader, unpacker: Unpacker::default(), chunk: Chunk::default() })
    }

    fn read(&mut self, position: ChunkPos) -> Result<Option<&Chunk>> {
        let found = self.reader.read(position, &mut self.unpacker, &mut self.chunk);
        Ok(found.map_err(|damage| in_file(self.path, damage))?.then_some(&self.chunk))
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let (mut old, mut new) = (Side::open(&self.old)?, Side::open(&self.new)?);
        let mut positions: Vec<_> = old.reader.positions().chain(new.reader.positions()).collect();
        positions.sort_unstable();
        positions.dedup();
        let mut changes = Vec::new();
        for &position in &positions {
            let change = match (old.read(position)?, new.read(position)?) {
                (Some(old), Some(new)) if old == new => continue,
                (Some(old), Some(new)) => Change::Cells(old.differing_cells(new).collect()),
                (None, _) => Change::Added,
                (_, None) => Change::Removed,
            };
            if !matches!(&change, Change::Cells(cells) if cells.is_empty()) {
                changes.push((position, change));
            }
        }

        let lists_all = self.chunks || self.cells;
        if !changes.is_empty() {
            match region_changes(&old, &new) {
                Ok(changes) => {
                    list_region_changes(&changes, if lists_all { usize::MAX } else { LISTED_AREAS }, console);
                }
                Err(error) => console.warn(format_args!("cannot tell what is cut off or joined: {error}")),
            }
        }
        let whole: Vec<_> = CellIndex::all().collect();
        let mut areas = changed_areas(&mut changes.iter().map(|(sector, change)| match change {
            Change::Cells(cells) => (*sector, &cells[..]),
            Change::Added | Change::Removed => (*sector, &whole[..]),
        }));
        areas.sort_by_key(|area| Reverse(area.cells));
        let listed = if lists_all { areas.len() } else { areas.len().min(LISTED_AREAS) };
        for ChangedArea { bounds: Area { first, last }, cells, sectors } in &areas[..listed] {
            let size = format!("{}x{}", last.x - first.x + 1, last.y - first.y + 1);
            console.line(format_args!("area {},{},{size}: {cells} cell(s) in {sectors} chunk(s)", first.x, first.y));
        }
        if listed < areas.len() {
            console.line(format_args!("and {} smaller area(s)", areas.len() - listed));
        }

        let (was, now) = (*old.reader.header(), *new.reader.header());
        if was.map != now.map {
            console.line(format_args!("map: {} became {}", was.map, now.map));
        }
        if was.fingerprint != now.fingerprint {
            console.line(format_args!("fingerprint: {} became {}", was.fingerprint, now.fingerprint));
        }
        let inputs = old.reader.stamp().zip(new.reader.stamp()).map(|(old, new)| old.differences(new));
        if let Some(inputs) = inputs.filter(|inputs| !inputs.is_empty()) {
            console.line(format_args!("inputs: {}", swb_shard::BakeState::Stale(inputs)));
        }
        if lists_all || changes.len() <= LISTED_CHUNKS {
            for (position, change) in &changes {
                console.line(format_args!("{position}: {}", self.describe(*position, change)));
            }
        } else {
            console.line(format_args!("add --chunks to list all {} changed chunks", changes.len()));
        }
        let summary = summarise(&changes, positions.len());
        console.line(&summary);
        if let Some(path) = &self.png {
            save_picture(path, &draw(&new, &changes, &summary)?)?;
        }
        Ok(if changes.is_empty() && was.map == now.map { Status::Success } else { Status::No })
    }

    fn describe(&self, position: ChunkPos, change: &Change) -> String {
        match change {
            Change::Added => "only in the new bake".into(),
            Change::Removed => "only in the old bake".into(),
            Change::Cells(cells) => {
                let count = if self.cells { cells.len() } else { cells.len().min(LISTED_CELLS) };
                let listed: Vec<_> = cells[..count].iter().map(|&cell| position.cell(cell).to_string()).collect();
                format!(
                    "{} cell(s): {}{}",
                    cells.len(),
                    listed.join(" "),
                    if count < cells.len() { " ..." } else { "" }
                )
            }
        }
    }
}

fn region_changes(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<RegionChange>, GraphError> {
    let graph = |side: &Side<'_>| Graph::of_bake(&side.reader, GraphOptions::default());
    Ok(graph(new)?.changes_since(&graph(old)?))
}

/// Lists at most so many of either kind.
fn list_region_changes(changes: &[RegionChange], most: usize, console: &mut Console) {
    if changes.is_empty() {
        console.line("nothing is cut off or joined");
    }
    for changes in changes.chunk_by(|a, b| a.kind == b.kind) {
        let is_cut = changes[0].kind == RegionChangeKind::CutOff;
        let what = if is_cut { "cut off" } else { "joined" };
        for RegionChange { place, size, before, after, .. } in changes.iter().take(most) {
            let (link, whole) = if is_cut { ("from", before.size) } else { ("into", after.size) };
            console.line(format_args!("{what}: {size} cell(s) at {place}, {link} a region of {whole}"));
        }
        if changes.len() > most {
            console.line(format_args!("{what}: {} smaller area(s)", changes.len() - most));
        }
    }
}

fn summarise(changes: &[(ChunkPos, Change)], chunks: usize) -> String {
    let (mut altered, mut cells, mut added, mut removed) = (0, 0, 0, 0);
    for (_, change) in changes {
        match change {
            Change::Added => added += 1,
            Change::Removed => removed += 1,
            Change::Cells(list) => (altered, cells) = (altered + 1, cells + list.len()),
        }
    }
    if changes.is_empty() {
        format!("all {chunks} chunks are the same")
    } else {
        format!("{cells} cell(s) differ in {altered} chunk(s); {added} chunk(s) added, {removed} removed")
    }
}

/// The part of the map that holds the changes, or all of it if there are none.
fn draw(new: &Side<'_>, changes: &[(ChunkPos, Change)], summary: &str) -> Result<Canvas> {
    let bounds = changes.iter().map(|&(position, _)| position.area()).reduce(Area::joined);
    let whole = new.reader.extent().area().joined(bounds.unwrap_or(ChunkPos::default().area()));
    let area = bounds.and_then(|bounds| bounds.widened(MARGIN).overlap(whole)).unwrap_or(whole);
    let mut canvas = Canvas::new(area, None)?;
    let mut key = paint_terrain(&mut canvas, &new.reader, None).map_err(|error| in_picture_of(new.path, error))?;
    for (position, change) in changes {
        match change {
            Change::Added => position.area().cells().for_each(|cell| canvas.tint(cell, ADDED, 0.6)),
            Change::Removed => position.area().cells().for_each(|cell| canvas.paint(cell, REMOVED)),
            Change::Cells(cells) => {
                canvas.frame(position.area(), CHANGED);
                for &cell in cells {
                    canvas.paint(position.cell(cell), CHANGED);
                }
            }
        }
    }
    let marks = [(CHANGED, "changed, in a framed chunk"), (ADDED, "added"), (REMOVED, "removed")];
    key.extend(marks.map(|(colour, label)| (colour, label.into())));
    canvas.legend(summary, &key);
    Ok(canvas)
}
