//! Checks every record of a bake, and compares it with the plain rule.

use rayon::prelude::*;
use swb_format::{BakeState, Chunk, ChunkPos, Reader, Unpacker};
use swb_rules::{Cell, Terrain};

use crate::plain::PlainBuilder;

/// Decodes every record and checks the checksums. Given a terrain, also checks that the file is whole and that each
/// chunk is what the plain rule gives. `progress` is told of each chunk, from any thread.
pub fn verify<D: AsRef<[u8]> + Sync>(
    reader: &Reader<D>,
    terrain: Option<&dyn Terrain>,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<(), BakeState> {
    let positions: Vec<ChunkPos> = reader.positions().collect();
    let check = |batch: &[ChunkPos]| {
        let (mut unpacker, mut stored, mut expected) = (Unpacker::default(), Chunk::default(), Chunk::default());
        let (mut builder, mut different) = (terrain.map(PlainBuilder::new), Vec::new());
        for &position in batch {
            reader.read(position, &mut unpacker, &mut stored)?;
            if let Some(builder) = &mut builder {
                builder.build(position, &mut expected);
                if stored != expected {
                    different.extend(stored.differing_cells(&expected).next().map(|cell| position.cell(cell)));
                }
            }
        }
        progress(batch.len() as u64);
        Ok(different)
    };
    let batches: Vec<Result<Vec<Cell>, swb_format::FormatError>> = positions.par_chunks(64).map(check).collect();
    let different = batches.into_iter().collect::<Result<Vec<_>, _>>()?.concat();
    reader.check_sums()?;

    let Some(size) = terrain.map(Terrain::size) else { return Ok(()) };
    if let Some(&outside) = positions.iter().find(|position| !size.contains(position.origin())) {
        return Err(BakeState::Outside(outside));
    }
    let mut missing = ChunkPos::all(size).filter(|&position| !reader.contains(position));
    if let Some(first) = missing.next() {
        return Err(BakeState::Partial { missing: 1 + missing.count(), first });
    }
    different.first().map_or(Ok(()), |&first| Err(BakeState::Different { chunks: different.len(), first }))
}
