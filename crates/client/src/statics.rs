//! A map's statics, with their patch.

use std::{collections::HashMap, ops::Range};

use swb_rules::{BlockPos, Input, ItemId, MapSize, Static};

use crate::{Error, Notice, Problem, file::File, index};

const STATIC_BYTES: usize = 7;
const MAX_IN_BLOCK: u64 = 16_384;
const MAX_IN_MAP: u64 = 1 << 27;

/// The rules weigh each of a cell's statics against the others, so deep piles have a limit on their pairs.
const DEEP: usize = 256;
const MAX_PAIRS: u64 = MAX_IN_BLOCK * MAX_IN_BLOCK;

pub(crate) struct StaticsFiles {
    pub index: Option<File>,
    pub data: Option<File>,
    patch: Option<Patch>,
}

struct Patch {
    list: File,
    index: File,
    data: File,
    blocks: HashMap<u32, u32>,
}

impl StaticsFiles {
    pub fn new(index: Option<File>, data: Option<File>) -> Self {
        Self { index, data, patch: None }
    }

    pub fn patch(&mut self, [list, index, data]: [File; 3], block_count: usize, notices: &mut Vec<Notice>) {
        let blocks = index::patched_blocks(&list, index.len() / index::ENTRY_BYTES, block_count, notices);
        self.patch = (!blocks.is_empty()).then_some(Patch { list, index, data, blocks });
    }

    pub fn patch_files(&self) -> impl Iterator<Item = (Input, &File)> {
        self.patch.iter().flat_map(|Patch { list, index, data, .. }| {
            [(Input::StaticsPatchList, list), (Input::StaticsPatchIndex, index), (Input::StaticsPatch, data)]
        })
    }

    /// Holds every block to the limits, and reports those that are cut short.
    pub fn check(&self, size: MapSize, notices: &mut Vec<Notice>) -> Result<(), Error> {
        let rows = usize::from(size.height / 8);
        let origin = |number: usize| BlockPos { x: (number / rows) as u16, y: (number % rows) as u16 }.origin();
        let (mut total, mut cut): (u64, Vec<(&File, usize, usize)>) = (0, Vec::new());
        let mut pairs = 0;
        for number in 0..size.block_count() {
            let Some((data, range)) = self.locate(number) else { continue };
            let statics = whole_statics(data, range.clone());
            let count = statics.len() as u64;
            total += count;
            pairs += pairs_in_deep_piles(statics);
            let piled = || format!("the number of pairs of statics in deep piles, up to {},", origin(number));
            let in_block = || format!("the number of statics in the block at {}", origin(number));
            Problem::unless_within(MAX_IN_BLOCK, count, in_block)
                .and_then(|()| Problem::unless_within(MAX_IN_MAP, total, || "the number of statics".into()))
                .and_then(|()| Problem::unless_within(MAX_PAIRS, pairs, piled))
                .map_err(|problem| data.error(problem))?;
            if range.end > data.len() {
                match cut.iter_mut().find(|(file, ..)| std::ptr::eq(*file, data)) {
                    Some((_, _, blocks)) => *blocks += 1,
                    None => cut.push((data, number, 1)),
                }
            }
        }
        for (file, first, blocks) in cut {
            notices.push(Notice::StaticsCutShort { path: file.path.clone(), first: origin(first), blocks });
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
    fn locate(&self, number: usize) -> Option<(&File, Range<usize>)> {
        if let Some(patch) = &self.patch
            && let Some(&entry) = patch.blocks.get(&(number as u32))
        {
            return Some((&patch.data, index::entry(&patch.index, entry as usize)?));
        }
        Some((self.data.as_ref()?, index::entry(self.index.as_ref()?, number)?))
    }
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
