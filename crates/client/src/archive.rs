//! The tables of a UOP archive.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    ops::Range,
};

use libdeflater::Decompressor;
use swb_files::{FileBytes, FileProblem, Notice};

use crate::{
    fields::{bytes_at, field},
    lookup3::archive_name_hash,
};

const MAGIC: u32 = 0x0050_594D;
const SIGNATURE: u32 = 0xFD23_EC43;
const TABLE_HEAD_BYTES: usize = 12;
const ENTRY_BYTES: usize = 34;
const MAX_ENTRIES: u64 = 1 << 20;
const MAX_INFLATED_BYTES: u64 = 16 << 20;

const CUT_SHORT: &str = "runs past the end of the file, which is cut short";
pub(crate) const REPACK: &str = "copy it from a client again, or unpack it to .mul files";

const STORED: u16 = 0;
const ZLIB: u16 = 1;

pub(crate) struct Archive<'a> {
    bytes: &'a [u8],
    entries: HashMap<u64, Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// Where its header is, which ends at `start`.
    offset: u64,
    start: u64,
    stored_size: u32,
    size: u32,
    method: u16,
}

impl<'a> Archive<'a> {
    /// `version` is the one that the server demands of this kind of archive.
    pub fn parse(file: &'a FileBytes, version: u32, notices: &mut Vec<Notice>) -> Result<Self, FileProblem> {
        let bytes: &[u8] = file;
        let header: [u8; 20] = bytes_at(bytes, 0).ok_or_else(|| fault_at("the header", CUT_SHORT))?;
        if u32::from_le_bytes(field(&header, 0)) != MAGIC {
            return Err(fault_at("the header", "this is not a UOP archive"));
        }
        let [found, signature] = [4, 8].map(|at| u32::from_le_bytes(field(&header, at)));
        if found != version {
            notices.push(file.warning(format_args!(
                "is an archive of version {found}, and the server will not start unless it is of version {version}; \
                 {REPACK}"
            )));
        } else if signature != SIGNATURE {
            notices.push(file.warning(format_args!(
                "has another signature in its header than a client's, so the server will not start; {REPACK}"
            )));
        }
        let (mut entries, mut seen, mut slots) = (HashMap::new(), HashSet::new(), 0);
        let mut next = u64::from_le_bytes(field(&header, 12));
        while next != 0 {
            let offset = usize::try_from(next).unwrap_or(usize::MAX);
            let place = format!("the table of entries at byte {next}, after entry {}", entries.len());
            if !seen.insert(next) {
                return Err(fault_at(&place, "the chain of tables loops back to it"));
            }
            let head: [u8; TABLE_HEAD_BYTES] = bytes_at(bytes, offset).ok_or_else(|| fault_at(&place, CUT_SHORT))?;
            let count = u32::from_le_bytes(field(&head, 0));
            slots += u64::from(count.max(1));
            FileProblem::unless_within(MAX_ENTRIES, slots, || format!("the number of entries with {place},"))?;
            let table = bytes[offset + TABLE_HEAD_BYTES..].as_chunks().0.get(..count as usize);
            entries.extend(table.ok_or_else(|| fault_at(&place, CUT_SHORT))?.iter().filter_map(parse_entry));
            next = u64::from_le_bytes(field(&head, 4));
            // The server also ends the chain at an offset past the end of the file.
            if next.cast_signed() >= bytes.len() as i64 {
                break;
            }
        }
        Ok(Self { bytes, entries })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.entries.contains_key(&archive_name_hash(name))
    }

    /// Where the bytes of an entry are, which must not be compressed.
    pub fn stored_range(&self, name: &str) -> Result<Range<usize>, FileProblem> {
        match self.locate(name)? {
            (Entry { method: STORED, .. }, range) => Ok(range),
            _ => Err(fault_in(name, "is compressed, and the server reads only map archives that are not")),
        }
    }

    /// Whether an entry that is not compressed states one size for its content and another for its bytes in the file.
    pub fn has_two_sizes(&self, name: &str) -> bool {
        self.locate(name).is_ok_and(|(entry, range)| range.len() != entry.stored_size as usize)
    }

    /// Whether an entry's header states another length for itself than the archive's table does.
    pub fn has_two_header_lengths(&self, name: &str) -> bool {
        self.locate(name).is_ok_and(|(entry, _)| {
            let rest = i16::from_le_bytes(field(self.bytes, entry.offset as usize + 2));
            4 + i64::from(rest) != (entry.start - entry.offset).cast_signed()
        })
    }

    /// The content of an entry, which is borrowed unless it was compressed.
    pub fn read(&self, name: &str, decompressor: &mut Decompressor) -> Result<Cow<'a, [u8]>, FileProblem> {
        let (entry, range) = self.locate(name)?;
        if entry.method == STORED {
            return Ok(Cow::Borrowed(&self.bytes[range]));
        }
        FileProblem::unless_within(MAX_INFLATED_BYTES, entry.size.into(), || format!("the size of entry {name}"))?;
        let mut inflated = vec![0; entry.size as usize];
        match decompressor.zlib_decompress(&self.bytes[range], &mut inflated) {
            Ok(size) if size == inflated.len() => Ok(Cow::Owned(inflated)),
            _ => Err(fault_in(name, "does not inflate to its stated size")),
        }
    }

    fn locate(&self, name: &str) -> Result<(Entry, Range<usize>), FileProblem> {
        let entry = *self.entries.get(&archive_name_hash(name)).ok_or_else(|| fault_in(name, "is missing"))?;
        // The server takes the length of an entry that is not compressed from the size of its content.
        let end =
            entry.start.saturating_add(if entry.method == STORED { entry.size } else { entry.stored_size }.into());
        if !matches!(entry.method, STORED | ZLIB) {
            Err(fault_in(name, &format!("is packed by the unknown method {}", entry.method)))
        } else if end > self.bytes.len() as u64 {
            Err(fault_in(name, CUT_SHORT))
        } else {
            Ok((entry, entry.start as usize..end as usize))
        }
    }
}

pub(crate) fn fault_in(name: &str, fault: &str) -> FileProblem {
    fault_at(&format!("entry {name}"), fault)
}

fn fault_at(place: &str, fault: &str) -> FileProblem {
    FileProblem::Content(format!("{place}: {fault}; copy the file from the client again, or unpack it to a .mul"))
}

fn parse_entry(bytes: &[u8; ENTRY_BYTES]) -> Option<(u64, Entry)> {
    let offset = u64::from_le_bytes(field(bytes, 0));
    let [header_size, stored_size, size] = [8, 12, 16].map(|at| u32::from_le_bytes(field(bytes, at)));
    let start = offset.saturating_add(header_size.into());
    let entry = Entry { offset, start, stored_size, size, method: u16::from_le_bytes(field(bytes, 32)) };
    (offset != 0 && stored_size.cast_signed() > 0 && size.cast_signed() > 0)
        .then(|| (u64::from_le_bytes(field(bytes, 20)), entry))
}
