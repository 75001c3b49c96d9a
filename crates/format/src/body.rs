//! A chunk as bytes, before compression.

use std::ops::Range;

use swb_rules::Directions;

use crate::{
    CELLS, CellIndex, Chunk, ChunkPos, Entry, Fault, Landings, Layer, NO_WATER,
    chunk::{ENTRY_BYTES, MAX_STRATA_BYTES, NO_STRATA, is_filled},
    cursor::Cursor,
};

// The kinds of body. A uniform one holds a single entry, which all its cells share.
const FULL: u8 = 0;
const UNIFORM: u8 = 2;

pub(crate) const UNIFORM_BYTES: usize = 28;
/// Where a full body has its cells' heights: after its head and two planes of masks.
pub(crate) const HEIGHTS_PLANE: Range<usize> = 13 + 2 * CELLS..13 + 3 * CELLS;
/// A full body with all sixteen planes of landings, and neither swim entries nor strata.
pub(crate) const ALL_PLANES_BYTES: usize = 13 + 19 * CELLS;
pub(crate) const SWIM_BYTES: usize = 10 * CELLS;
pub(crate) const STRATA_HEAD_BYTES: usize = 2 * CELLS + 4;
pub(crate) const MAX_BODY_BYTES: usize = ALL_PLANES_BYTES + SWIM_BYTES + STRATA_HEAD_BYTES + MAX_STRATA_BYTES;

impl Chunk {
    /// Replaces `body` with the body of a chunk whose cells all have this entry.
    #[inline]
    pub fn encode_uniform(position: ChunkPos, entry: Entry, body: &mut Vec<u8>) {
        start(position, UNIFORM, body);
        body.extend_from_slice(&[entry.walk.mask.0, entry.swim.mask.0, entry.z as u8]);
        put(&entry.walk.heights, body);
        put(&entry.swim.heights, body);
    }

    /// Replaces `body` with this chunk's.
    #[inline(always)]
    pub fn encode(&self, body: &mut Vec<u8>) {
        if let Some(entry) = self.uniform() {
            return Self::encode_uniform(self.position, entry, body);
        }
        let has_swim_entries = self.has_swim_entries();
        start(self.position, FULL, body);
        body.extend_from_slice(&[self.has_strata().into(), has_swim_entries.into(), 0, 0]);
        let plane_mask_at = body.len() - 2;
        body.extend_from_slice(&self.walk.masks);
        body.extend_from_slice(&self.swim.masks);
        put(&self.heights, body);

        for (which, layer) in [&self.walk, &self.swim].into_iter().enumerate() {
            for (direction, plane) in layer.heights.iter().enumerate() {
                let mut residuals = [0; CELLS];
                for (cell, residual) in residuals.iter_mut().enumerate() {
                    let predicted = predict(self.heights[cell], layer.masks[cell], direction);
                    *residual = plane[cell].wrapping_sub(predicted) as u8;
                }
                if !is_filled(&residuals, 0) {
                    body[plane_mask_at + which] |= 1 << direction;
                    body.extend_from_slice(&residuals);
                }
            }
        }
        if has_swim_entries {
            put(&self.water_heights, body);
            body.extend_from_slice(&self.water.masks);
            put(self.water.heights.as_flattened(), body);
        }
        if self.has_strata() {
            body.extend_from_slice(self.strata_offsets.map(u16::to_le_bytes).as_flattened());
            body.extend_from_slice(&(self.strata.len() as u32).to_le_bytes());
            body.extend_from_slice(&self.strata);
        }
    }

    /// Replaces this chunk with the one in `body`. After a fault its content has no meaning.
    pub fn decode(&mut self, body: &[u8]) -> Result<(), Fault> {
        let mut cursor = Cursor(body);
        self.clear_extras();
        self.position = ChunkPos::new(cursor.u16()?, cursor.u16()?);
        Fault::unless_equal("the reserved field", 0, cursor.u32()?.into())?;
        match cursor.u8()? {
            UNIFORM => {
                let [walk, swim, z] = cursor.array()?;
                let walk = Landings { mask: Directions(walk), heights: cursor.signed()? };
                let swim = Landings { mask: Directions(swim), heights: cursor.signed()? };
                self.fill(Entry { z: z as i8, walk, swim });
            }
            FULL => self.decode_full(&mut cursor)?,
            other => return Err(Fault::Invalid { what: "the chunk's kind", found: other.into() }),
        }
        cursor.finish()
    }

    fn decode_full(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Fault> {
        let [has_strata, has_swim_entries, walk_planes, swim_planes] = cursor.array()?;
        Fault::unless_within("the strata flag", 1, has_strata.into())?;
        Fault::unless_within("the swim flag", 1, has_swim_entries.into())?;
        self.walk.masks = cursor.array()?;
        self.swim.masks = cursor.array()?;
        self.heights = cursor.signed()?;
        for (layer, planes) in [(&mut self.walk, walk_planes), (&mut self.swim, swim_planes)] {
            for (direction, plane) in layer.heights.iter_mut().enumerate() {
                *plane = if planes >> direction & 1 == 1 { cursor.signed()? } else { [0; CELLS] };
                for (cell, height) in plane.iter_mut().enumerate() {
                    *height = height.wrapping_add(predict(self.heights[cell], layer.masks[cell], direction));
                }
            }
        }
        if has_swim_entries == 1 {
            self.water_heights = cursor.signed()?;
            self.water.masks = cursor.array()?;
            for plane in &mut self.water.heights {
                *plane = cursor.signed()?;
            }
            if is_filled(&self.water_heights, NO_WATER) {
                self.water = Layer::EMPTY;
            }
        }
        if has_strata == 1 { self.decode_strata(cursor) } else { Ok(()) }
    }

    fn decode_strata(&mut self, cursor: &mut Cursor<'_>) -> Result<(), Fault> {
        let mut offsets = [NO_STRATA; CELLS];
        for offset in &mut offsets {
            *offset = cursor.u16()?;
        }
        let length = cursor.u32()?;
        Fault::unless_within("the length of the strata", MAX_STRATA_BYTES as u64, length.into())?;
        let data = cursor.take(length as usize)?;
        let mut lists = Cursor(data);
        for offset in CellIndex::all().map(|cell| offsets[cell.get()]).filter(|&offset| offset != NO_STRATA) {
            Fault::unless_equal("the offset of a cell's strata", (data.len() - lists.0.len()) as u64, offset.into())?;
            match lists.u8()? {
                0 => return Err(Fault::Invalid { what: "a cell's number of strata", found: 0 }),
                count => lists.take(usize::from(count) * ENTRY_BYTES)?,
            };
        }
        lists.finish()?;
        self.strata_offsets = offsets;
        self.strata.extend_from_slice(data);
        Ok(())
    }
}

/// Most steps stay level, so the file stores each landing as its difference from this guess: its *residual*. A plane
/// whose residuals are all zero is left out.
#[inline(always)]
fn predict(source: i8, mask: u8, direction: usize) -> i8 {
    if mask & 1 << direction == 0 { 0 } else { source }
}

#[inline(always)]
fn start(position: ChunkPos, kind: u8, body: &mut Vec<u8>) {
    let ([x0, x1], [y0, y1]) = (position.x.to_le_bytes(), position.y.to_le_bytes());
    body.clear();
    body.extend_from_slice(&[x0, x1, y0, y1, 0, 0, 0, 0, kind]);
}

#[inline(always)]
fn put(heights: &[i8], body: &mut Vec<u8>) {
    body.extend(heights.iter().map(|&height| height as u8));
}
