//! The designs of houses and boats, from `multi.mul` or `MultiCollection.uop`.

use std::{collections::BTreeMap, sync::Arc};

use libdeflater::Decompressor;
use swb_rules::{Design, ItemId, MultiId, Part};

use crate::{
    EntryFault, Error, Notice, Problem,
    archive::{Archive, fault_in},
    file::{File, bytes_at, field},
    index,
};

const IDS: u16 = 0x4000;
const ARCHIVE_VERSION: u32 = 4;
const SHORT_PART_BYTES: usize = 12;
const LONG_PART_BYTES: usize = 16;

/// For all designs together. Entries can share their bytes, so a small file could otherwise take any amount of work.
const MAX_BYTES: u64 = 128 << 20;

type Designs = BTreeMap<MultiId, Arc<Design>>;

/// `long_parts` is the server's choice of 16-byte parts or 12-byte ones, if it is known.
pub(crate) fn from_mul(
    index: &File,
    data: &File,
    long_parts: Option<bool>,
    notices: &mut Vec<Notice>,
) -> Result<Designs, Error> {
    let ranges = (0..index.len() / index::ENTRY_BYTES).filter_map(|id| Some((id, index::entry(index, id)?)));
    // Many a single length fits both sizes of part, so the data can only rule a size out.
    let fits = |part_bytes: usize| ranges.clone().all(|(_, range)| range.len() % part_bytes == 0);
    let is_long = long_parts.unwrap_or_else(|| fits(LONG_PART_BYTES));
    let part_bytes = if is_long { LONG_PART_BYTES } else { SHORT_PART_BYTES };
    if long_parts.is_none() && !is_long {
        notices.push(Notice::MultiPartsGuessed { path: data.path.clone() });
    } else if !fits(part_bytes) {
        notices.push(Notice::MultiPartSize { path: data.path.clone(), part_bytes });
    }
    let (mut designs, mut total) = (Designs::new(), 0);
    for (id, range) in ranges.take_while(|&(id, _)| id < IDS.into()) {
        let bytes = data.get(range).ok_or_else(|| data.error(Problem::MultiCutShort { id }))?;
        spend(&mut total, bytes).map_err(|problem| data.error(problem))?;
        let parts = bytes.chunks_exact(part_bytes).enumerate();
        // A part whose flags are all zero is left out, unless it is the first.
        let counted = parts.filter(|(number, part)| *number == 0 || part[8..].iter().any(|&flags| flags != 0));
        designs.insert(MultiId::new(id as u16), Arc::new(Design::new(counted.map(|(_, bytes)| part(bytes)).collect())));
    }
    Ok(designs)
}

pub(crate) fn from_archive(file: &File, notices: &mut Vec<Notice>) -> Result<Designs, Error> {
    let mut read = || {
        let (archive, mut decompressor) = (Archive::parse(file, ARCHIVE_VERSION, notices)?, Decompressor::new());
        let mut has_stored_entry = false;
        let (mut designs, mut total) = (Designs::new(), 0);
        for id in 0..IDS {
            let name = format!("build/multicollection/{id:06}.bin");
            if archive.contains(&name) {
                let bytes = archive.read(&name, &mut decompressor)?;
                has_stored_entry |= archive.is_stored(&name);
                spend(&mut total, &bytes)?;
                let parts = archived_parts(&bytes).ok_or_else(|| fault_in(&name, EntryFault::EndsEarly))?;
                designs.insert(MultiId::new(id), Arc::new(Design::new(parts)));
            }
        }
        notices.extend(has_stored_entry.then(|| Notice::MultisNotCompressed { path: file.path.clone() }));
        Ok(designs)
    };
    read().map_err(|problem| file.error(problem))
}

fn archived_parts(bytes: &[u8]) -> Option<Vec<Part>> {
    let (mut parts, mut rest) = (Vec::new(), bytes.get(8..)?);
    for number in 0..u32::from_le_bytes(field(bytes, 4)) {
        let fixed: [u8; 14] = bytes_at(rest, 0)?;
        if number == 0 || u16::from_le_bytes(field(&fixed, 8)) != 1 {
            parts.push(part(&fixed));
        }
        let ignored = (u32::from_le_bytes(field(&fixed, 10)) as usize).checked_mul(4)?;
        rest = rest[fixed.len()..].get(ignored..)?;
    }
    Some(parts)
}

fn part(bytes: &[u8]) -> Part {
    let [dx, dy, dz] = [2, 4, 6].map(|at| i16::from_le_bytes(field(bytes, at)));
    // The server keeps only the low byte of a part's height.
    Part { id: ItemId(u16::from_le_bytes(field(bytes, 0))), dx, dy, dz: (dz as i8).into() }
}

fn spend(total: &mut u64, bytes: &[u8]) -> Result<(), Problem> {
    *total += bytes.len() as u64;
    Problem::unless_within(MAX_BYTES, *total, || "the size in bytes of all designs".into())
}
