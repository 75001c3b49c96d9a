//! The designs of houses and boats, from `multi.mul` or `MultiCollection.uop`.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use libdeflater::Decompressor;
use swb_files::{FileBytes, FileError, FileProblem, Notice};
use swb_rules::{Design, ItemId, MultiId, Part};

use crate::{
    archive::{Archive, REPACK, fault_in},
    fields::{bytes_at, field},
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
    index: &FileBytes,
    data: &FileBytes,
    long_parts: Option<bool>,
    [version_setting, parts_setting]: [&str; 2],
    notices: &mut Vec<Notice>,
) -> Result<Designs, FileError> {
    let ranges = (0..index.len() / index::ENTRY_BYTES).filter_map(|id| Some((id, index::entry(index, id)?)));
    // Many a single length fits both sizes of part, so the data can only rule a size out.
    let fits = |part_bytes: usize| ranges.clone().all(|(_, range)| range.len() % part_bytes == 0);
    let is_long = long_parts.unwrap_or_else(|| fits(LONG_PART_BYTES));
    let part_bytes = if is_long { LONG_PART_BYTES } else { SHORT_PART_BYTES };
    if long_parts.is_none() && !is_long {
        let remark = Notice::remark(format_args!(
            "its parts are read as 12 bytes each; a server that does not know its client version reads 16, and \
             garbles houses and boats, so set {version_setting}"
        ));
        notices.push(remark.about(&data.path));
    } else if !fits(part_bytes) {
        notices.push(data.warning(format_args!(
            "by the client version or its settings, the server reads parts of {part_bytes} bytes, which do not fit \
             this file, so houses and boats are garbled, here as there; correct {version_setting}, or set \
             {parts_setting} to \"{}\"",
            if is_long { "False" } else { "True" }
        )));
    }
    let (mut designs, mut total) = (Designs::new(), 0);
    for (id, range) in ranges.take_while(|&(id, _)| id < IDS.into()) {
        let Some(bytes) = data.get(range) else {
            let remedy = "copy multi.idx and multi.mul from the client again";
            return Err(data.error(FileProblem::Content(format!("multi {id} runs past the end of the file; {remedy}"))));
        };
        spend(&mut total, bytes).map_err(|problem| data.error(problem))?;
        let parts = bytes.chunks_exact(part_bytes).enumerate();
        // A part whose flags are all zero is left out, unless it is the first.
        let counted = parts.filter(|(number, part)| *number == 0 || part[8..].iter().any(|&flags| flags != 0));
        designs.insert(MultiId::new(id as u16), Arc::new(Design::new(counted.map(|(_, bytes)| part(bytes)).collect())));
    }
    Ok(designs)
}

pub(crate) fn from_archive(file: &FileBytes, notices: &mut Vec<Notice>) -> Result<Designs, FileError> {
    let mut read = || {
        let (archive, mut decompressor) = (Archive::parse(file, ARCHIVE_VERSION, notices)?, Decompressor::new());
        let mut has_stored_entry = false;
        let (mut designs, mut total) = (Designs::new(), 0);
        for id in 0..IDS {
            let name = format!("build/multicollection/{id:06}.bin");
            if archive.contains(&name) {
                let bytes = archive.read(&name, &mut decompressor)?;
                has_stored_entry |= matches!(bytes, Cow::Borrowed(_));
                spend(&mut total, &bytes)?;
                let parts = archived_parts(&bytes).ok_or_else(|| fault_in(&name, "ends before its last part"))?;
                designs.insert(MultiId::new(id), Arc::new(Design::new(parts)));
            }
        }
        let text = format!("has designs that are not compressed, which the server misreads; {REPACK}");
        notices.extend(has_stored_entry.then(|| file.warning(text)));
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

fn spend(total: &mut u64, bytes: &[u8]) -> Result<(), FileProblem> {
    *total += bytes.len() as u64;
    FileProblem::unless_within(MAX_BYTES, *total, || "the size in bytes of all designs".into())
}
