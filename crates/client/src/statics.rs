//! A map's statics, with their patch.

use std::{collections::HashMap, ops::Range};

use swb_files::{FileBytes, FileError, FileProblem, Notice};
use swb_rules::{BlockPos, Cell, Input, ItemId, MapSize, Static};

use crate::index;

const STATIC_BYTES: usize = 7;
const MAX_IN_BLOCK: u64 = 16_384;
const MAX_IN_MAP: u64 = 1 << 27;

/// A cell with more statics than this is a *deep pile*. The rules weigh each of a cell's statics against the others, so
/// the time that a map takes goes by the pairs in its deep piles.
const DEEP: usize = 8;
/// The most such pairs in a map. A real map has under a hundredth of this.
const MAX_PAIRS: u64 = MAX_IN_BLOCK * MAX_IN_BLOCK;
/// A block with at most this many statics is at first counted as one pile, which can only overstate its pairs.
const SMALL_BLOCK: u64 = 100;

pub(crate) struct StaticsFiles {
    pub index: Option<FileBytes>,
    pub data: Option<FileBytes>,
    patch: Option<Patch>,
}

struct Patch {
    list: FileBytes,
    index: FileBytes,
    data: FileBytes,
    blocks: HashMap<u32, u32>,
}

impl StaticsFiles {
    pub fn new(index: Option<FileBytes>, data: Option<FileBytes>) -> Self {
        Self { index, data, patch: None }
    }

    pub fn patch(&mut self, [list, index, data]: [FileBytes; 3], block_count: usize, notices: &mut Vec<Notice>) {
        let (listed, entries) = (list.len() / 4, index.len() / index::ENTRY_BYTES);
        if entries < listed {
            notices.push(index.wrong_length(format_args!(
                "has {entries} entries for a list of {listed}, so the server will fail to load this map; restore the file"
            )));
        }
        let blocks = index::patched_blocks(&list, entries, block_count, notices);
        if !blocks.is_empty() && (self.index.is_none() || self.data.is_none()) {
            return notices.push(data.warning(
                "this patch is not applied, since the server sees no statics at all on a map that lacks staidx or \
                 statics; add them to a client folder",
            ));
        }
        self.patch = (!blocks.is_empty()).then_some(Patch { list, index, data, blocks });
    }

    pub fn patch_files(&self) -> impl Iterator<Item = (Input, &FileBytes)> {
        self.patch.iter().flat_map(|Patch { list, index, data, .. }| {
            [(Input::StaticsPatchList, list), (Input::StaticsPatchIndex, index), (Input::StaticsPatch, data)]
        })
    }

    /// Whether the index ends inside an entry that counts all the same; see `ClientMap::marked`.
    pub fn has_irregular_index(&self) -> bool {
        self.index.as_ref().is_some_and(|index| index::entry(index, index.len() / index::ENTRY_BYTES).is_some())
    }

    /// Holds every block to the limits, and reports those that are cut short.
    pub fn check(&self, size: MapSize, notices: &mut Vec<Notice>) -> Result<(), FileError> {
        let (mut total, mut cut): (u64, Vec<(&FileBytes, usize, usize)>) = (0, Vec::new());
        let mut most_pairs = 0;
        for number in 0..size.block_count() {
            let Some((data, range)) = self.locate(number) else { continue };
            let statics = whole_statics(data, range.clone());
            let count = statics.len() as u64;
            let in_block = || format!("the number of statics in the block at {}", origin_of(number, size));
            total += count;
            FileProblem::unless_within(MAX_IN_BLOCK, count, in_block)
                .and_then(|()| FileProblem::unless_within(MAX_IN_MAP, total, || "the number of statics".into()))
                .map_err(|problem| data.error(problem))?;
            // Taking a small block for one pile saves reading its statics.
            most_pairs += if count <= SMALL_BLOCK { count * count } else { pairs_in_deep_piles(statics) };
            if range.end > data.len() {
                match cut.iter_mut().find(|(file, ..)| std::ptr::eq(*file, data)) {
                    Some((_, _, blocks)) => *blocks += 1,
                    None => cut.push((data, number, 1)),
                }
            }
        }
        if most_pairs > MAX_PAIRS {
            self.check_piles(size)?;
        }
        for (file, first, blocks) in cut {
            notices.push(file.wrong_length(format_args!(
                "ends inside the statics of {blocks} block(s), the first at map coordinates {}; \
                 the whole statics that are there are used, but restore the file if you can",
                origin_of(first, size)
            )));
        }
        Ok(())
    }

    fn check_piles(&self, size: MapSize) -> Result<(), FileError> {
        let mut pairs = 0;
        for number in 0..size.block_count() {
            let Some((data, range)) = self.locate(number) else { continue };
            pairs += pairs_in_deep_piles(whole_statics(data, range));
            let piled = || format!("the number of pairs of statics in deep piles, up to {},", origin_of(number, size));
            FileProblem::unless_within(MAX_PAIRS, pairs, piled).map_err(|problem| data.error(problem))?;
        }
        Ok(())
    }

    #[inline]
    pub fn block(&self, number: usize, out: &mut Vec<Static>) {
        if let Some((data, range)) = self.locate(number) {
            out.extend(whole_statics(data, range).iter().map(|&[low, high, x, y, z, ..]| Static {
                id: ItemId(u16::from_le_bytes([low, high])),
                x,
                y,
                z: z as i8,
            }));
        }
    }

    #[inline(always)]
    fn locate(&self, number: usize) -> Option<(&FileBytes, Range<usize>)> {
        if let Some(patch) = &self.patch
            && let Some(&entry) = patch.blocks.get(&(number as u32))
        {
            return Some((&patch.data, index::entry(&patch.index, entry as usize)?));
        }
        Some((self.data.as_ref()?, index::entry(self.index.as_ref()?, number)?))
    }
}

fn origin_of(block_number: usize, size: MapSize) -> Cell {
    let rows = usize::from(size.height / 8);
    BlockPos { x: (block_number / rows) as u16, y: (block_number % rows) as u16 }.origin()
}

#[inline]
fn whole_statics(data: &[u8], range: Range<usize>) -> &[[u8; STATIC_BYTES]] {
    data.get(range.start..range.end.min(data.len())).unwrap_or_default().as_chunks().0
}

fn pairs_in_deep_piles(statics: &[[u8; STATIC_BYTES]]) -> u64 {
    if statics.len() <= DEEP {
        return 0;
    }
    let mut depths = [0; 64];
    for &[_, _, x, y, ..] in statics {
        depths[usize::from(y % 8 * 8 + x % 8)] += 1;
    }
    depths.into_iter().filter(|&depth| depth > DEEP).map(|depth| (depth as u64).pow(2)).sum()
}
