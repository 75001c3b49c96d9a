//! One map's open files, as a terrain with an identity.

use std::{
    hash::Hasher,
    iter::{once, zip},
    panic::resume_unwind,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    thread,
};

use swb_files::{FileBytes, FileError, FileProblem};
use swb_rules::{BlockPos, Fingerprint, Identity, Input, LandBlock, MapId, MapSize, Static, Terrain, TileTable};
use twox_hash::XxHash3_64;

use crate::{corrections::Corrections, land::LandFile, statics::StaticsFiles};

const SEED: u64 = 9_609_125_370_673_258_709;

fn hash(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot_with_seed(SEED, bytes)
}

/// Does two jobs at once, or one after the other if the system gives no thread.
fn side_by_side<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| match thread::Builder::new().spawn_scoped(scope, &second) {
        Ok(other) => (first(), other.join().unwrap_or_else(|panic| resume_unwind(panic))),
        Err(_) => (first(), second()),
    })
}

/// The corrected tile table, which all maps of a client share.
pub(crate) struct Tiles {
    pub path: PathBuf,
    pub table: TileTable,
    file_hash: u64,
    corrections_hash: u64,
}

impl Tiles {
    pub fn new(file: &FileBytes, mut table: TileTable, corrections: &Corrections) -> Self {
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
    hashes: OnceLock<Hashes>,
}

struct Hashes {
    identity: Identity,
    /// Of the land and statics files alone.
    map_files: Fingerprint,
    /// These two cover all the files in equal shares, so that two threads can check them: see `ClientMap::split_land`.
    first_share: u64,
    second_share: Vec<u64>,
}

impl ClientMap {
    pub(crate) fn new(id: MapId, size: MapSize, tiles: Arc<Tiles>, land: LandFile, statics: StaticsFiles) -> Self {
        Self { id, size, tiles, land, statics, hashes: OnceLock::new() }
    }

    /// The fingerprint, and a hash of each input. The first call reads every file.
    pub fn identity(&self) -> &Identity {
        &self.hashes.get_or_init(|| self.hash_inputs()).identity
    }

    /// The hash of the land and statics files alone, which a running server has as `TileMatrix.MapFilesFingerprint`.
    pub fn map_files_fingerprint(&self) -> Fingerprint {
        self.hashes.get_or_init(|| self.hash_inputs()).map_files
    }

    /// The files in use, the tile table aside.
    pub fn paths(&self) -> impl Iterator<Item = (Input, &Path)> {
        self.files().map(|(input, file)| (input, file.path.as_path()))
    }

    /// Fails if a file was written since it was opened, or no longer has the content of [`ClientMap::identity`], if
    /// that has been asked for.
    /// What was read from a mapped file can be trusted only after this.
    pub fn check_unchanged(&self) -> Result<(), FileError> {
        let Some(known) = self.hashes.get() else { return self.check_sizes_and_times() };
        let (first_share, second_share) = side_by_side(|| hash(self.split_land().0), || self.hash_second_share());
        if first_share != known.first_share {
            return Err(self.land.file.error(FileProblem::Changed));
        }
        match self.files().zip(zip(&second_share, &known.second_share)).find(|(_, (now, before))| now != before) {
            Some(((_, file), _)) => Err(file.error(FileProblem::Changed)),
            None => self.check_sizes_and_times(),
        }
    }

    /// The quick part of [`ClientMap::check_unchanged`]. It misses a write through another program's mapping.
    pub fn check_sizes_and_times(&self) -> Result<(), FileError> {
        let written = self.files().find(|(_, file)| file.was_written_since());
        written.map_or(Ok(()), |(_, file)| Err(file.error(FileProblem::Changed)))
    }

    /// The land file, cut where half of the bytes of all the files lie before the cut.
    fn split_land(&self) -> (&[u8], &[u8]) {
        let all: usize = self.files().map(|(_, file)| file.len()).sum();
        self.land.file.split_at(self.land.file.len().min(all / 2))
    }

    /// One hash for each of `files`: of the land after the cut, and of each other file whole.
    fn hash_second_share(&self) -> Vec<u64> {
        once(hash(self.split_land().1)).chain(self.files().skip(1).map(|(_, file)| hash(file))).collect()
    }

    fn statics_files(&self) -> impl Iterator<Item = (Input, &FileBytes)> {
        let files = [(Input::StaticsIndex, &self.statics.index), (Input::Statics, &self.statics.data)];
        files.into_iter().filter_map(|(input, file)| Some((input, file.as_ref()?)))
    }

    fn files(&self) -> impl Iterator<Item = (Input, &FileBytes)> {
        let patches = self.land.patch_files().chain(self.statics.patch_files());
        once((Input::Land, &self.land.file)).chain(self.statics_files()).chain(patches)
    }

    /// The fingerprint hashes files and not tables, because the server changes its tables in memory at times that
    /// vary from boot to boot.
    fn hash_inputs(&self) -> Hashes {
        let hash_joined = || {
            let (mut joined, (before_cut, after_cut)) = (XxHash3_64::with_seed(SEED), self.split_land());
            joined.write(before_cut);
            let first_share = joined.finish();
            joined.write(after_cut);
            let land = joined.finish();
            self.statics_files().for_each(|(_, file)| joined.write(file));
            (first_share, land, joined.finish())
        };
        let ((first_share, land_hash, joined), second_share) = side_by_side(hash_joined, || self.hash_second_share());
        let halves = [self.tiles.file_hash, joined].map(u64::to_le_bytes);

        let mut identity = Identity::new(self.id, self.size, Fingerprint(hash(halves.as_flattened())));
        identity.inputs.extend([
            (Input::TileTable, self.tiles.file_hash),
            (Input::Corrections, self.tiles.corrections_hash),
            (Input::Land, self.marked(Input::Land, land_hash)),
        ]);
        let others = self.files().zip(&second_share).skip(1);
        identity.inputs.extend(others.map(|((input, _), &hash)| (input, self.marked(input, hash))));
        Hashes { identity, map_files: Fingerprint(joined), first_share, second_share }
    }

    /// A file's hash as a stamp holds it: as it is, or inverted if the file is *irregular*.
    ///
    /// The irregular files are an archive with an entry that states two sizes, a land patch that is cut short, and a
    /// statics index that ends inside an entry. A stamp with the uninverted hash of such a file belongs to a bake that
    /// did not read it as the server does. Inverting makes that bake stale, and leaves every bake of regular files
    /// fresh.
    fn marked(&self, input: Input, hash: u64) -> u64 {
        let is_irregular = self.land.irregular.contains(&input)
            || (input == Input::StaticsIndex && self.statics.has_irregular_index());
        if is_irregular { !hash } else { hash }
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

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use memmap2::MmapMut;

    use super::*;
    use crate::{Client, ClientOptions, MapDefinition};

    /// Only the first write to a page of a mapping changes the file's times, so later ones show in its content alone.
    #[test]
    #[allow(unsafe_code)]
    fn a_change_to_any_byte_is_found_though_the_times_stay() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("tiledata.mul"), vec![0; 3_188_736]).unwrap();
        let mut files = [("map9.mul", 4 * 196), ("staidx9.mul", 4 * 12), ("statics9.mul", 14)].map(|(name, length)| {
            let file = fs::File::create_new(folder.path().join(name)).unwrap();
            file.set_len(length).unwrap();
            // SAFETY: the file is this test's own, and keeps its length.
            let mut bytes = unsafe { MmapMut::map_mut(&file) }.unwrap();
            bytes.fill(0);
            (name, bytes)
        });
        // SAFETY: the files keep their length, and finding the changes to their bytes is what is tested.
        let access = unsafe { swb_files::Access::mapped() };
        let options = ClientOptions { access, ..ClientOptions::default() };
        let client = Client::open(&[folder.path().into()], options, &mut Vec::new()).unwrap();
        let definition = MapDefinition::new(MapId(9)).with_size(MapSize { width: 16, height: 16 });
        let map = client.map(&definition, &mut Vec::new()).unwrap();
        map.identity();
        map.check_unchanged().unwrap();
        // Last file first: should the system move one file's times after all, that is not blamed for another's change.
        for (name, bytes) in files.iter_mut().rev() {
            for at in 0..bytes.len() {
                bytes[at] = 1;
                let message = map.check_unchanged().unwrap_err().to_string();
                assert!(message.contains(&format!("{name}: changed")), "byte {at} of {name}: {message}");
                bytes[at] = 0;
            }
        }
    }
}
