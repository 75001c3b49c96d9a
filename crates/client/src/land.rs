//! A map's land, from a `.mul` or an archive, with its patch.

use std::{collections::HashMap, ops::Range, path::Path};

use swb_rules::{Input, LandBlock};

use crate::{
    Access, EntryFault, Error, Notice, Problem,
    archive::{Archive, fault_in},
    file::{File, field},
    index,
};

const BLOCK_BYTES: usize = 196;
const BLOCK_HEAD_BYTES: usize = 4;
const ENTRY_BYTES: usize = 4096 * BLOCK_BYTES;

/// The land of the largest map is a little over 12 GiB.
const MAX_BYTES: u64 = 13 << 30;

pub(crate) struct LandFile {
    pub file: File,
    /// The parts of the file that, joined, are the `.mul`.
    pieces: Vec<Piece>,
    patch: Option<Patch>,
}

struct Piece {
    start: usize,
    in_file: Range<usize>,
}

struct Patch {
    list: File,
    data: File,
    blocks: HashMap<u32, u32>,
}

impl LandFile {
    pub fn open(path: &Path, file_index: u32, access: Access, notices: &mut Vec<Notice>) -> Result<Self, Error> {
        let file = File::open(path, access, MAX_BYTES)?;
        let pieces = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("uop")) {
            archive_pieces(&file, file_index).map_err(|problem| file.error(problem))?
        } else {
            vec![Piece { start: 0, in_file: 0..file.len() }]
        };
        if !pieces.is_sorted_by_key(|piece| i32::from_le_bytes(field(&file, piece.in_file.start))) {
            notices.push(Notice::ArchiveOrder { path: path.to_owned() });
        }
        Ok(Self { file, pieces, patch: None })
    }

    pub fn patch(&mut self, [list, data]: [File; 2], block_count: usize, notices: &mut Vec<Notice>) {
        let blocks = index::patched_blocks(&list, data.len() / BLOCK_BYTES, block_count, notices);
        self.patch = (!blocks.is_empty()).then_some(Patch { list, data, blocks });
    }

    pub fn patch_files(&self) -> impl Iterator<Item = (Input, &File)> {
        self.patch.iter().flat_map(|patch| [(Input::LandPatchList, &patch.list), (Input::LandPatch, &patch.data)])
    }

    pub fn block_count(&self) -> usize {
        self.pieces.last().map_or(0, |piece| piece.start + piece.in_file.len()) / BLOCK_BYTES
    }

    #[inline]
    pub fn block(&self, number: usize) -> LandBlock {
        let bytes = if let Some(patch) = &self.patch
            && let Some(&entry) = patch.blocks.get(&(number as u32))
        {
            &patch.data[entry as usize * BLOCK_BYTES + BLOCK_HEAD_BYTES..]
        } else {
            self.bytes_from(number * BLOCK_BYTES + BLOCK_HEAD_BYTES)
        };
        match bytes.first_chunk() {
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

fn archive_pieces(file: &File, file_index: u32) -> Result<Vec<Piece>, Problem> {
    let archive = Archive::parse(file)?;
    let name = |file_index: u32, number: usize| format!("build/map{file_index}legacymul/{number:08}.dat");
    // The server never looks at the names, so an archive that was renamed from another map's works there.
    let named_for = std::iter::once(file_index)
        .chain(0..=255)
        .find(|&other| archive.contains(&name(other, 0)))
        .ok_or_else(|| fault_in(&name(file_index, 0), EntryFault::Missing))?;
    let mut start = 0;
    let piece = |number| {
        let piece = Piece { start, in_file: archive.stored_range(&name(named_for, number))? };
        start += piece.in_file.len();
        Ok(piece)
    };
    (0..archive.len()).map(piece).collect()
}
