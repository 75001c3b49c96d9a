//! One map's open files, as a terrain with an identity.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use swb_rules::{BlockPos, Fingerprint, Identity, Input, LandBlock, MapId, MapSize, Static, Terrain, TileTable};
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use crate::{Corrections, Error, Problem, file::File, land::LandFile, statics::StaticsFiles};

const SEED: u64 = 9_609_125_370_673_258_709;

fn hash(bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, SEED)
}

/// The corrected tile table, which all maps of a client share.
pub(crate) struct Tiles {
    pub path: PathBuf,
    table: TileTable,
    file_hash: u64,
    corrections_hash: u64,
}

impl Tiles {
    pub fn new(file: &File, mut table: TileTable, corrections: &Corrections) -> Self {
        corrections.apply(&mut table);
        Self { path: file.path.clone(), table, file_hash: hash(file), corrections_hash: hash(&corrections.to_bytes()) }
    }
}

/// A map's land and statics, as the server sees them.
pub struct ClientMap {
    id: MapId,
    size: MapSize,
    tiles: Arc<Tiles>,
    land: LandFile,
    statics: StaticsFiles,
    identity: OnceLock<Identity>,
}

impl ClientMap {
    pub(crate) fn new(id: MapId, size: MapSize, tiles: Arc<Tiles>, land: LandFile, statics: StaticsFiles) -> Self {
        Self { id, size, tiles, land, statics, identity: OnceLock::new() }
    }

    /// The map's id.
    pub fn id(&self) -> MapId {
        self.id
    }

    /// The fingerprint, and a hash of each input. The first call reads every file.
    pub fn identity(&self) -> &Identity {
        self.identity.get_or_init(|| self.hash_inputs())
    }

    /// The files in use, the tile table aside.
    pub fn paths(&self) -> impl Iterator<Item = (Input, &Path)> {
        self.files().map(|(input, file)| (input, file.path.as_path()))
    }

    /// Fails if a file was written since it was opened, or no longer has the content of [`ClientMap::identity`].
    /// What was read from a mapped file can be trusted only after this.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        let known = &self.identity().inputs;
        match self.files().find(|(input, file)| file.was_written_since() || known.get(input) != Some(&hash(file))) {
            Some((_, file)) => Err(file.error(Problem::Changed)),
            None => Ok(()),
        }
    }

    fn statics_files(&self) -> impl Iterator<Item = (Input, &File)> {
        let files = [(Input::StaticsIndex, &self.statics.index), (Input::Statics, &self.statics.data)];
        files.into_iter().filter_map(|(input, file)| Some((input, file.as_ref()?)))
    }

    fn files(&self) -> impl Iterator<Item = (Input, &File)> {
        let patches = self.land.patch_files().chain(self.statics.patch_files());
        std::iter::once((Input::Land, &self.land.file)).chain(self.statics_files()).chain(patches)
    }

    /// The fingerprint hashes files and not tables, because the server changes its tables in memory at times that
    /// vary from boot to boot.
    fn hash_inputs(&self) -> Identity {
        let mut joined = Xxh3::with_seed(SEED);
        joined.update(&self.land.file);
        let land_hash = joined.digest();
        self.statics_files().for_each(|(_, file)| joined.update(file));
        let halves = [self.tiles.file_hash, joined.digest()].map(u64::to_le_bytes);

        let mut identity = Identity::new(self.id, self.size, Fingerprint(hash(halves.as_flattened())));
        identity.inputs.extend([
            (Input::TileTable, self.tiles.file_hash),
            (Input::Corrections, self.tiles.corrections_hash),
            (Input::Land, land_hash),
        ]);
        identity.inputs.extend(self.files().skip(1).map(|(input, file)| (input, hash(file))));
        identity
    }

    fn number_of(&self, block: BlockPos) -> usize {
        usize::from(block.x) * usize::from(self.size.height / 8) + usize::from(block.y)
    }
}

impl Terrain for ClientMap {
    fn size(&self) -> MapSize {
        self.size
    }

    fn tiles(&self) -> &TileTable {
        &self.tiles.table
    }

    fn land(&self, block: BlockPos) -> LandBlock {
        self.land.block(self.number_of(block))
    }

    fn statics(&self, block: BlockPos, out: &mut Vec<Static>) {
        self.statics.block(self.number_of(block), out);
    }
}
