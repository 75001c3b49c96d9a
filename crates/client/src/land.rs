//! A map's land, from a `.mul` or an archive, with its patch.

use std::{collections::HashMap, ops::Range, path::Path};

use swb_files::{Access, FileBytes, FileError, FileProblem, Notice};
use swb_rules::{Input, LandBlock};

use crate::{
    archive::{Archive, REPACK},
    fields::field,
    index,
};

const BLOCK_BYTES: usize = 196;
const BLOCK_HEAD_BYTES: usize = 4;
const ENTRY_BYTES: usize = 4096 * BLOCK_BYTES;

const ARCHIVE_VERSION: u32 = 5;
/// The server looks for entries with numbers below this.
const ENTRY_NUMBERS: usize = 0x1_4000;

/// The land of the largest map is a little over 12 GiB.
const MAX_BYTES: u64 = 13 << 30;

pub(crate) struct LandFile {
    pub file: FileBytes,
    /// The parts of the file that, joined, are the `.mul`.
    pieces: Vec<Piece>,
    patch: Option<Patch>,
    /// The inputs that are unusual in a way that changes the land; see `ClientMap::marked`.
    pub irregular: Vec<Input>,
}

/// A stretch of the land: where it starts in the `.mul`, and where its bytes are in the file that was opened.
struct Piece {
    start: usize,
    in_file: Range<usize>,
}

struct Patch {
    list: FileBytes,
    data: FileBytes,
    blocks: HashMap<u32, u32>,
}

impl LandFile {
    /// For `measures_headers`, see [`Habits`](crate::Habits).
    pub fn open(
        path: &Path,
        file_index: u32,
        access: Access,
        measures_headers: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<Self, FileError> {
        let file = FileBytes::open_within(path, access, MAX_BYTES)?;
        let mut land = Self { file, pieces: Vec::new(), patch: None, irregular: Vec::new() };
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("uop")) {
            land.find_entries(file_index, measures_headers, notices).map_err(|problem| problem.in_file(path))?;
        } else {
            land.pieces.push(Piece { start: 0, in_file: 0..land.file.len() });
        }
        Ok(land)
    }

    /// Takes an archive's entries as the server does: those named for this map, with any gaps in their numbers closed.
    fn find_entries(
        &mut self,
        file_index: u32,
        measures_headers: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<(), FileProblem> {
        // Such a server does not check the archive's version.
        let mut unheeded = Vec::new();
        let archive =
            Archive::parse(&self.file, ARCHIVE_VERSION, if measures_headers { &mut unheeded } else { notices })?;
        let name = |file_index: u32, number: usize| format!("build/map{file_index}legacymul/{number:08}.dat");
        let names = (0..ENTRY_NUMBERS).map(|number| name(file_index, number));
        let (mut start, mut has_two_sizes, mut is_misread) = (0, false, false);
        for name in names.filter(|name| archive.contains(name)).take(archive.len()) {
            let in_file = archive.stored_range(&name)?;
            has_two_sizes |= archive.has_two_sizes(&name);
            is_misread |= measures_headers && archive.has_two_header_lengths(&name);
            let next = start + in_file.len();
            self.pieces.push(Piece { start, in_file });
            start = next;
        }
        if self.pieces.is_empty() {
            let found = (0..=255).find(|&other| archive.contains(&name(other, 0)));
            return Err(FileProblem::Content(format!(
                "{}, so the server finds no entry named for map {file_index} and sees flat land; \
                 unpack it to map{file_index}.mul, or pack it again for map {file_index}",
                found.map_or("is not an archive of this map".into(), |it| format!("is a renamed archive of map {it}"))
            )));
        }
        self.irregular.extend(has_two_sizes.then_some(Input::Land));

        // The server sorts the entries by their first four bytes, and leaves equal ones in no certain order.
        let first_words = self.pieces.iter().map(|piece| i32::from_le_bytes(field(&self.file, piece.in_file.start)));
        if is_misread {
            notices.push(self.file.warning(format_args!(
                "its entries' headers state other lengths than its table does, so the server scrambles this land, \
                 and what is said here does not hold there; unpack it to map{file_index}.mul"
            )));
        } else if !first_words.is_sorted_by(|a, b| a < b) {
            notices.push(self.file.warning(
                "the server orders the entries by their first four bytes, and here those do not rise, so it may \
                 scramble this map; unpack it to a .mul, or pack it with each block's number in its header",
            ));
        } else if self.pieces.iter().any(|piece| piece.start % BLOCK_BYTES != 0) {
            notices.push(self.file.warning(format_args!(
                "has entries that end in the middle of a block, which the server will misread; {REPACK}"
            )));
        }
        Ok(())
    }

    pub fn patch(&mut self, [list, data]: [FileBytes; 2], block_count: usize, notices: &mut Vec<Notice>) {
        let blocks = index::patched_blocks(&list, usize::MAX, block_count, notices);
        let lacking = blocks.values().filter(|&&entry| entry as usize >= data.len() / BLOCK_BYTES).count();
        if lacking > 0 {
            notices.push(data.wrong_length(format_args!(
                "is too short for {lacking} block(s) that its list names; as on the server, what is missing is flat \
                 land at height 0, so restore the file"
            )));
            self.irregular.push(Input::LandPatch);
        }
        self.patch = (!blocks.is_empty()).then_some(Patch { list, data, blocks });
    }

    pub fn patch_files(&self) -> impl Iterator<Item = (Input, &FileBytes)> {
        self.patch.iter().flat_map(|patch| [(Input::LandPatchList, &patch.list), (Input::LandPatch, &patch.data)])
    }

    pub fn block_count(&self) -> usize {
        self.pieces.last().map_or(0, |piece| piece.start + piece.in_file.len()) / BLOCK_BYTES
    }

    #[inline]
    pub fn block(&self, number: usize) -> LandBlock {
        if let Some(patch) = &self.patch
            && let Some(&entry) = patch.blocks.get(&(number as u32))
        {
            return patch.block(entry);
        }
        match self.bytes_from(number * BLOCK_BYTES + BLOCK_HEAD_BYTES).first_chunk() {
            Some(whole) => LandBlock(*whole),
            None => self.broken_block(number),
        }
    }

    /// A block that straddles two pieces, or the end of the file, after which all is zero.
    #[cold]
    fn broken_block(&self, number: usize) -> LandBlock {
        let (mut block, mut filled) = (LandBlock::default(), 0);
        loop {
            let bytes = self.bytes_from(number * BLOCK_BYTES + BLOCK_HEAD_BYTES + filled);
            let length = bytes.len().min(block.0.len() - filled);
            if length == 0 {
                return block;
            }
            block.0[filled..filled + length].copy_from_slice(&bytes[..length]);
            filled += length;
        }
    }

    /// From an offset of the `.mul` to the end of the piece that holds it.
    #[inline]
    fn bytes_from(&self, offset: usize) -> &[u8] {
        let holds = |piece: &&Piece| (piece.start..piece.start + piece.in_file.len()).contains(&offset);
        let usual = self.pieces.get(offset / ENTRY_BYTES).filter(holds);
        let piece = usual.or_else(|| self.pieces[..self.pieces.partition_point(|piece| piece.start <= offset)].last());
        piece.and_then(|piece| self.file[piece.in_file.clone()].get(offset - piece.start..)).unwrap_or_default()
    }
}

impl Patch {
    /// As on the server, whatever the file is too short for is zero.
    fn block(&self, entry: u32) -> LandBlock {
        let mut block = LandBlock::default();
        let bytes = self.data.get(entry as usize * BLOCK_BYTES + BLOCK_HEAD_BYTES..).unwrap_or_default();
        block.0.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = *byte);
        block
    }
}
