//! The index files of statics and multis, and the block lists of patches.

use std::{collections::HashMap, ops::Range};

use swb_files::{FileBytes, Notice};

use crate::fields::{bytes_at, field};

pub(crate) const ENTRY_BYTES: usize = 12;

/// No index, patch or statics file can use more: their offsets are signed 32-bit numbers.
pub(crate) const MAX_FILE_BYTES: u64 = 4 << 30;

/// Patches and multi files are copied into memory, and real ones are a few megabytes.
pub(crate) const MAX_SMALL_FILE_BYTES: u64 = 128 << 20;

/// The bytes that an entry points at, which may not all exist. `None` for an empty entry or one past the end.
#[inline]
pub(crate) fn entry(index: &[u8], number: usize) -> Option<Range<usize>> {
    // The last four bytes of an entry are unused, so the server does not miss them.
    let entry: [u8; 8] = bytes_at(index, number * ENTRY_BYTES)?;
    let [offset, length] = [0, 4].map(|at| i32::from_le_bytes(field(&entry, at)));
    (offset >= 0 && length > 0).then(|| offset as usize..offset as usize + length as usize)
}

/// For each block that a patch replaces, the number of its last entry among the list's first `replacements`.
pub(crate) fn patched_blocks(
    list: &FileBytes,
    replacements: usize,
    block_count: usize,
    notices: &mut Vec<Notice>,
) -> HashMap<u32, u32> {
    let blocks = list.as_chunks().0.iter().map(|&block| u32::from_le_bytes(block));
    let usable = blocks.clone().zip(0..).take(replacements).filter(|&(block, _)| (block as usize) < block_count);
    let entries = blocks.len() - usable.clone().count();
    if entries > 0 {
        notices.push(list.warning(format_args!(
            "{entries} entries lie outside the map or have no data, and are left out; check the patch"
        )));
    }
    usable.collect()
}
