//! Writes UOP archives.

use libdeflater::Compressor;
use swb_client::archive_name_hash;

/// How an archive holds its entries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// As they are.
    Stored = 0,
    /// Compressed.
    Zlib = 1,
}

/// An archive of named entries. Its one table starts at byte 20, and lists them last first.
pub fn archive(entries: &[(String, Vec<u8>)], packing: Packing) -> Vec<u8> {
    let version = if entries.iter().any(|(name, _)| name.starts_with("build/multicollection/")) { 4 } else { 5 };
    let mut table =
        [0x0050_594D, version, 0xFD23_EC43, 20, 0, entries.len() as u32, 0, 0].map(u32::to_le_bytes).concat();
    let (data_start, mut data) = (table.len() + 34 * entries.len(), Vec::new());
    for (name, content) in entries.iter().rev() {
        let stored = match packing {
            Packing::Stored => content.clone(),
            Packing::Zlib => compress(content),
        };
        table.extend(((data_start + data.len()) as u64).to_le_bytes());
        table.extend([0, stored.len() as u32, content.len() as u32].map(u32::to_le_bytes).as_flattened());
        table.extend(archive_name_hash(name).to_le_bytes());
        table.extend([0, 0, 0, 0, packing as u8, 0]);
        data.extend(stored);
    }
    [table, data].concat()
}

fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut compressor = Compressor::default();
    let mut stream = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length = compressor.zlib_compress(bytes, &mut stream).expect("the bound is enough");
    stream.truncate(length);
    stream
}
