//! Builds and compresses chunks on every thread, and writes them in order.

use std::{
    io::{self, Seek, Write},
    ops::Range,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use rayon::prelude::*;
use swb_format::{BakeTime, ChunkPos, CompressionLevel, Packer, Writer};
use swb_rules::{Identity, Terrain};

use crate::fast::{AREA_CHUNKS, Bodies, FastBuilder};

/// The map is done in bands from north to south, of about this many areas each. One band is built while the one
/// before is written, so the heap holds two bands, whatever the map's size.
const AREAS_IN_BAND: u16 = 512;

/// How to write a bake. Neither option changes its content.
#[derive(Debug, Clone, Copy)]
pub struct BakeOptions {
    /// How hard to compress.
    pub level: CompressionLevel,
    /// The time to put in the header.
    pub time: BakeTime,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self { level: CompressionLevel::DEFAULT, time: BakeTime::default() }
    }
}

/// What a bake wrote, and where its threads spent their time.
#[derive(Debug, Clone, Copy, Default)]
pub struct BakeReport {
    /// Chunks written.
    pub chunks: u64,
    /// The file's length.
    pub bytes: u64,
    /// Time spent reading blocks and building bodies, summed over threads.
    pub building: Duration,
    /// Time spent compressing, summed over threads.
    pub compressing: Duration,
}

/// The scratch space of one thread.
struct Worker<'a> {
    builder: FastBuilder<'a>,
    bodies: Bodies,
    packer: Packer,
    bytes: Vec<u8>,
}

/// The records of one area, row by row.
struct Packed {
    bytes: Vec<u8>,
    records: Vec<(ChunkPos, Range<usize>)>,
    building: Duration,
    compressing: Duration,
}

impl Worker<'_> {
    fn pack(&mut self, first: ChunkPos) -> Packed {
        let started = Instant::now();
        self.builder.build(first, &mut self.bodies);
        let building = started.elapsed();
        self.bytes.clear();
        let pack = |(position, body)| {
            let start = self.bytes.len();
            self.packer.pack(body, &mut self.bytes);
            (position, start..self.bytes.len())
        };
        let records = self.bodies.drain().map(pack).collect();
        Packed { bytes: self.bytes.clone(), records, building, compressing: started.elapsed().saturating_sub(building) }
    }
}

/// Bakes a whole map into an empty `out`. `progress` is told of each batch of chunks as it is done, from any thread.
///
/// The bytes are the same for any number of threads and any processor.
pub fn bake(
    terrain: &dyn Terrain,
    identity: &Identity,
    options: BakeOptions,
    out: impl Write + Seek + Send,
    progress: &(dyn Fn(u64) + Sync),
) -> io::Result<BakeReport> {
    let (columns, rows) = ChunkPos::grid(terrain.size());
    let areas_across = columns.div_ceil(AREA_CHUNKS).max(1);
    let band_rows = (AREAS_IN_BAND / areas_across).max(1) * AREA_CHUNKS;
    let idle = Mutex::new(Vec::new());
    let pack = |first: ChunkPos| {
        let spare = idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut worker = spare.unwrap_or_else(|| {
            Box::new(Worker {
                builder: FastBuilder::new(terrain),
                bodies: Bodies::default(),
                packer: Packer::new(options.level),
                bytes: Vec::new(),
            })
        });
        let packed = worker.pack(first);
        idle.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
        progress(packed.records.len() as u64);
        packed
    };

    let mut writer = Writer::new(out, identity.clone(), options.time)?;
    let (mut report, mut band) = (BakeReport::default(), Vec::new());
    for top in (0..rows).step_by(band_rows.into()) {
        let tops = (top..rows.min(top + band_rows)).step_by(AREA_CHUNKS.into());
        // Column by column, which is the order of the client's files.
        let areas: Vec<_> = (0..columns)
            .step_by(AREA_CHUNKS.into())
            .flat_map(|x| tops.clone().map(move |y| ChunkPos::new(x, y)))
            .collect();
        let (written, next) = rayon::join(
            || write_band(&band, areas_across, &mut writer, &mut report),
            || areas.into_par_iter().with_max_len(1).map(pack).collect(),
        );
        written?;
        band = next;
    }
    write_band(&band, areas_across, &mut writer, &mut report)?;
    Ok(BakeReport { bytes: writer.finish()?, ..report })
}

/// Writes a band's records row by row. Its areas come column by column.
fn write_band(
    band: &[Packed],
    areas_across: u16,
    writer: &mut Writer<impl Write + Seek>,
    report: &mut BakeReport,
) -> io::Result<()> {
    let areas_down = band.len() / usize::from(areas_across);
    for first in 0..areas_down {
        for row in 0..AREA_CHUNKS {
            for area in band[first..].iter().step_by(areas_down) {
                for (position, range) in area.records.iter().filter(|(position, _)| position.y % AREA_CHUNKS == row) {
                    writer.push(*position, &area.bytes[range.clone()])?;
                }
            }
        }
    }
    for area in band {
        report.chunks += area.records.len() as u64;
        report.building += area.building;
        report.compressing += area.compressing;
    }
    Ok(())
}
