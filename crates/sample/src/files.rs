//! A world as the files of a client, or of a whole shard.

use std::{fs, io, path::Path};

use swb_rules::{ItemId, LandId, MultiId, Terrain};

use crate::{Sample, tiles};

/// The three layouts of `tiledata.mul`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableLayout {
    /// 32-bit flags, 0x4000 items.
    Oldest,
    /// 32-bit flags, 0x8000 items.
    Middle,
    /// 64-bit flags, 0x10000 items.
    Newest,
}

impl Sample {
    /// Writes a client folder with this world as the map of one file index.
    pub fn write_client(&self, folder: &Path, file_index: u32) -> io::Result<()> {
        let ([statics_index, statics], [multi_index, multis]) = (self.statics_files(), self.multi_files(16));
        fs::create_dir_all(folder)?;
        [
            ("tiledata.mul".into(), self.tile_table_file(TableLayout::Oldest)),
            (format!("map{file_index}.mul"), self.land_file()),
            (format!("staidx{file_index}.mul"), statics_index),
            (format!("statics{file_index}.mul"), statics),
            ("multi.idx".into(), multi_index),
            ("multi.mul".into(), multis),
            ("radarcol.mul".into(), tiles::colour_file()),
        ]
        .into_iter()
        .try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))
    }

    /// Writes a ModernUO folder with this world as map 0, and its client files under `Client`.
    pub fn write_shard(&self, folder: &Path) -> io::Result<()> {
        let (width, height) = (self.size().width, self.size().height);
        let map =
            format!(r#""index": 0, "id": 0, "fileIndex": 0, "name": "Sample", "width": {width}, "height": {height}"#);
        let settings = r#""settings": { "clientData.clientVersion": "7.0.102.3" }"#;
        for (subfolder, name, text) in [
            ("Data", "map-definitions.json", format!("[\n  {{ {map} }}\n]\n")),
            ("Configuration", "modernuo.json", format!("{{\n  \"dataDirectories\": [\"Client\"],\n  {settings}\n}}\n")),
        ] {
            fs::create_dir_all(folder.join(subfolder))?;
            fs::write(folder.join(subfolder).join(name), text)?;
        }
        self.write_client(&folder.join("Client"), 0)
    }

    /// `tiledata.mul`.
    pub fn tile_table_file(&self, layout: TableLayout) -> Vec<u8> {
        let (flag_bytes, last_item) = match layout {
            TableLayout::Oldest => (4, 0x3FFF),
            TableLayout::Middle => (4, 0x7FFF),
            TableLayout::Newest => (8, 0xFFFF),
        };
        let land = (0..0x4000).map(|id| (id, self.table.land(LandId(id)), 1));
        let items = (0..=last_item).map(|id| (id, self.table.item(ItemId(id)), 12));
        let mut bytes = Vec::new();
        for (id, info, unused) in land.chain(items) {
            bytes.resize(bytes.len() + if id % 32 == 0 { 4 } else { 0 }, 0);
            bytes.extend(&info.flags.bits().to_le_bytes()[..flag_bytes]);
            bytes.resize(bytes.len() + unused, 0);
            bytes.push(info.height);
            bytes.extend(info.name);
        }
        bytes
    }

    /// `map{N}.mul`. Each block's header is its number.
    pub fn land_file(&self) -> Vec<u8> {
        self.blocks.iter().zip(0_u32..).flat_map(|((land, _), n)| n.to_le_bytes().into_iter().chain(land.0)).collect()
    }

    /// `staidx{N}.mul` and `statics{N}.mul`.
    pub fn statics_files(&self) -> [Vec<u8>; 2] {
        indexed(self.blocks.iter().map(|(_, statics)| {
            let bytes = |item: &swb_rules::Static| {
                [item.id.0 as u8, (item.id.0 >> 8) as u8, item.x, item.y, item.z as u8, 0, 0]
            };
            statics.iter().flat_map(bytes).collect()
        }))
    }

    /// `multi.idx` and `multi.mul`, with parts of 12 or 16 bytes.
    pub fn multi_files(&self, part_bytes: usize) -> [Vec<u8>; 2] {
        let count = self.designs.keys().next_back().map_or(0, |id| id.number() + 1);
        indexed((0..count).map(|id| {
            let parts = self.designs.get(&MultiId::new(id)).map(|design| design.parts()).unwrap_or_default();
            let words = parts.iter().flat_map(|part| {
                [part.id.0 as i16, part.dx, part.dy, part.dz, 1, 0, 0, 0].into_iter().take(part_bytes / 2)
            });
            words.flat_map(i16::to_le_bytes).collect()
        }))
    }
}

fn indexed(entries: impl Iterator<Item = Vec<u8>>) -> [Vec<u8>; 2] {
    let (mut index, mut data) = (Vec::new(), Vec::new());
    for entry in entries {
        let offset = if entry.is_empty() { -1 } else { data.len() as i32 };
        index.extend([offset, entry.len() as i32, 0].map(i32::to_le_bytes).as_flattened());
        data.extend(entry);
    }
    [index, data]
}
