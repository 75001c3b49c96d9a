//! A tiny shard in a temporary folder, and the files that tests add to it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use swb_format::{Reader, Unpacker};
use swb_rules::{Cell, Land, MapSize};
use swb_sample::{Packing, Sample, archive, tiles};
use tempfile::TempDir;

use crate::support::{Run, Runnable, swb};

pub const SIZE: MapSize = MapSize::new(48, 32);
pub const BLOCK_BYTES: usize = 196;

pub const BAKE: &str = "Data/Pathfinding/0.swb";
pub const CONFIGURATION: &str = "Configuration/modernuo.json";
pub const CORRECTIONS: &str = "Configuration/swb-corrections.json";
pub const DEFINITIONS: &str = "Data/map-definitions.json";
pub const TILE_TABLE: &str = "Client/tiledata.mul";
pub const LAND: &str = "Client/map0.mul";
pub const ARCHIVE: &str = "Client/map0LegacyMUL.uop";
pub const INDEX: &str = "Client/staidx0.mul";
pub const STATICS: &str = "Client/statics0.mul";

pub type Bodies = Vec<Vec<u8>>;

/// A slope, a sea, a pier and a wall. The file in `testdata` was baked from it, so it must not change.
pub fn world() -> Sample {
    let mut world = Sample::flat(SIZE);
    for cell in SIZE.cells() {
        let slope = Land { id: tiles::GRASS, z: (cell.x / 3 + cell.y % 5) as i8 };
        world.set_land(cell, if cell.x < 20 { slope } else { Land { id: tiles::SEA, z: -5 } });
    }
    for step in 0..6 {
        world.add_static(Cell::new(3 + step, 4), tiles::WALL, 2);
        world.add_static(Cell::new(3 + step, 9), tiles::FLOOR, 30);
        world.add_static(Cell::new(22, 17 + step), tiles::WATER, -5);
        world.add_static(Cell::new(22, 17 + step), tiles::FLOOR, 5);
    }
    world
}

pub fn bodies_of(file: &[u8]) -> Bodies {
    let (reader, mut unpacker) = (Reader::new(file).unwrap(), Unpacker::default());
    reader.positions().map(|position| reader.body(position, &mut unpacker).unwrap().unwrap().to_vec()).collect()
}

/// What a world bakes to without passing through client files.
pub fn bodies_for(world: &Sample) -> Bodies {
    let mut file = std::io::Cursor::new(Vec::new());
    swb_bake::bake(world, &world.identity(swb_rules::MapId(0)), swb_bake::BakeOptions::default(), &mut file, &|_| ())
        .unwrap();
    bodies_of(file.get_ref())
}

/// Map 0's land as an archive, with so many bytes to an entry.
pub fn land_archive(land: &[u8], entry_bytes: usize, packing: Packing) -> Vec<u8> {
    let entry = |(number, bytes): (usize, &[u8])| (format!("build/map0legacymul/{number:08}.dat"), bytes.to_vec());
    archive(&land.chunks(entry_bytes).enumerate().map(entry).collect::<Vec<_>>(), packing)
}

/// `MultiCollection.uop` with design 5: a floor, a wall that does not count, and a crate that does.
pub fn multi_archive(packing: Packing) -> Vec<u8> {
    let words: [&[u16]; 4] =
        [&[5, 0, 3, 0], &[2, 0, 0, 7, 1, 1, 0, 9, 9], &[1, 1, 0, 0, 1, 0, 0], &[7, 2, 0, 0, 257, 0, 0]];
    let design = words.concat().into_iter().flat_map(u16::to_le_bytes).collect();
    let name = |stem| format!("build/multicollection/{stem}.bin");
    archive(&[(name("000005"), design), (name("housing"), vec![1; 9])], packing)
}

/// A `client.exe` with nothing but a file version.
pub fn client_exe([major, minor, revision, patch]: [u16; 4]) -> Vec<u8> {
    let words = "MZ..VS_VERSION_INFO".encode_utf16().chain([0; 6]).chain([minor, major, patch, revision, 0]);
    words.flat_map(u16::to_le_bytes).collect()
}

pub fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A definition of [`SIZE`].
pub fn definition(index: u32, id: u32, file_index: u32, name: &str) -> String {
    format!(
        r#"{{"index": {index}, "id": {id}, "fileIndex": {file_index}, "name": "{name}", "width": 48, "height": 32}}"#
    )
}

pub struct Shard(TempDir);

impl Shard {
    pub fn new() -> Self {
        Self::of(&world())
    }

    pub fn of(world: &Sample) -> Self {
        let folder = tempfile::tempdir().unwrap();
        world.write_shard(folder.path()).unwrap();
        Self(folder)
    }

    pub fn baked() -> Self {
        let shard = Self::new();
        shard.run("bake").exits(0);
        shard
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = self.read(name);
        change(&mut bytes);
        self.write(name, bytes);
    }

    /// Removes a file, and returns its content.
    pub fn take(&self, name: &str) -> Vec<u8> {
        let bytes = self.read(name);
        fs::remove_file(self.path(name)).unwrap();
        bytes
    }

    /// Makes a file so long, without taking the space.
    pub fn stretch(&self, name: &str, length: u64) {
        fs::File::options().append(true).create(true).open(self.path(name)).unwrap().set_len(length).unwrap();
    }

    /// `settings` are the members of that JSON object.
    pub fn configure(&self, settings: &str) {
        self.write(CONFIGURATION, format!(r#"{{"dataDirectories": ["Client"], "settings": {{{settings}}}}}"#));
    }

    pub fn define(&self, definitions: &[String]) {
        self.write(DEFINITIONS, format!("[{}]", definitions.join(",")));
    }

    /// Adds maps with a copy of map 0's files each.
    pub fn add_maps(&self, ids: &[u32]) {
        for &id in ids {
            world().write_client(&self.path("Client"), id).unwrap();
        }
        self.define(&[0].iter().chain(ids).map(|&id| definition(id, id, id, "Copy")).collect::<Vec<_>>());
    }

    /// Patches that make block 0 level grass, and put a crate in place of its wall. Each list names the block twice.
    pub fn add_patches(&self) {
        let grass = Sample::flat(MapSize::new(8, 8)).land_file();
        self.write("Client/mapdifl0.mul", words(&[0, 0]));
        self.write("Client/mapdif0.mul", [vec![9; BLOCK_BYTES], grass].concat());
        self.write("Client/stadifl0.mul", words(&[0, 0]));
        self.write("Client/stadifi0.mul", words(&[-1, 0, 0, 0, 7, 0]));
        self.write("Client/stadif0.mul", [tiles::CRATE.0 as u8, 0, 1, 1, 0, 0, 0]);
    }

    pub fn swb(&self, arguments: &str) -> Command {
        swb(self.root(), arguments)
    }

    /// The program under a limit of the shell's `ulimit`.
    #[cfg(unix)]
    pub fn run_limited(&self, limit: &str, arguments: &str) -> Run {
        crate::support::swb_limited(self.root(), limit, arguments).run()
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.swb(arguments).run()
    }

    /// Runs in the client folder, where no shard is found.
    pub fn run_without_shard(&self, arguments: &str) -> Run {
        swb(self.path("Client"), arguments).args(["--client", "."]).run()
    }

    pub fn bodies(&self) -> Bodies {
        bodies_of(&self.read(BAKE))
    }

    /// The names in the folder of bakes.
    pub fn outputs(&self) -> Vec<String> {
        let entries = self.path("Data/Pathfinding").read_dir().into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
