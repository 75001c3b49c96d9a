//! Opening a shard or client folders, and refreshing bakes.

use std::{
    collections::VecDeque,
    ffi::{CString, c_char, c_void},
    path::PathBuf,
    ptr::null,
    sync::mpsc,
};

use swb_shard::{
    BakeProgress, BakeState, CorrectionsChoice, DataChoice, HostTiles, MapDefinition, MapSize, Notice, Refreshed,
    Shard, ShardError, ShardOptions,
};

use crate::{
    call::{
        Failure, Guarded, Result, SwbStatus, array, call, create, exclusive, fill, free, handle, input, invalid,
        optional_text, output, to_c_text,
    },
    server::{SWB_USUAL_SERVER, SwbServer, chosen_server},
};

impl From<ShardError> for Failure {
    fn from(error: ShardError) -> Self {
        SwbStatus::SwbFileError.because(error)
    }
}

/// What to open. Give `folder`, `client_folders`, or both; all else may be left null or zero.
#[repr(C)]
pub struct SwbShardOptions {
    /// A server's folder, or one whose `Distribution` is one. Without it, the maps are the stock ones.
    pub folder: *const c_char,
    /// Client folders in search order, in place of the shard's own.
    pub client_folders: *const *const c_char,
    /// The number of client folders.
    pub client_folder_count: usize,
    /// The client's version, such as "7.0.102.3", in place of the one that would be detected.
    pub client_version: *const c_char,
    /// A corrections file, or "none", in place of the shard's own corrections or the stock server's.
    pub corrections: *const c_char,
    /// Where the bakes are, in place of the shard's `Data/Pathfinding`, or with no shard the current folder.
    pub bake_folder: *const c_char,
    /// The name or the number of the only map to use.
    pub map: *const c_char,
    /// The width of the only map, in cells, up to 65535.
    pub width: u32,
    /// Its height.
    pub height: u32,
}

impl SwbShardOptions {
    unsafe fn checked(&self, data: SwbDataChoice, snapshot: *const c_char) -> Result<ShardOptions> {
        let path = |text, name| Ok::<_, Failure>(optional_text(text, name)?.map(PathBuf::from));
        let mut options = ShardOptions::default();
        options.folder = path(self.folder, "folder")?;
        for &folder in array(self.client_folders, self.client_folder_count, "client_folders")? {
            let folder = path(folder, "a client folder")?;
            options.client_folders.push(folder.ok_or_else(|| invalid("a client folder is null"))?);
        }
        let version = optional_text(self.client_version, "client_version")?;
        options.client_version = version.map(str::parse).transpose().map_err(invalid)?;
        options.corrections = path(self.corrections, "corrections")?.map(CorrectionsChoice::named);
        options.bake_folder = path(self.bake_folder, "bake_folder")?;
        options.maps.extend(optional_text(self.map, "map")?.map(String::from));
        options.size = match (self.width, self.height) {
            (0, 0) => None,
            (width @ 1..=0xFFFF, height @ 1..=0xFFFF) => Some(MapSize::new(width as u16, height as u16)),
            (width, height) => {
                return Err(invalid(format_args!("the size {width}x{height} is outside the limits of 1 and 65535")));
            }
        };
        options.data = match (data, optional_text(snapshot, "snapshot")?) {
            (SWB_USUAL_DATA, None) => DataChoice::Usual,
            (SWB_DATA_FILES, None) => DataChoice::Files,
            (SWB_SNAPSHOT, Some(path)) => DataChoice::Snapshot(path.into()),
            _ => return Err(invalid("data is from 0 to 2, and snapshot is null unless that is SWB_SNAPSHOT")),
        };
        Ok(options)
    }
}

/// A server's folder or client folders, with the configuration and the tile table read. It holds no file open.
pub struct SwbShard(Guarded<OpenShard>);

pub(crate) struct OpenShard {
    pub shard: Shard,
    pub tiles: HostTiles,
    notices: VecDeque<Notice>,
    /// The text that the host was last given a pointer to.
    lent_text: CString,
}

handle!(SwbShard, OpenShard, "shard");

impl OpenShard {
    pub fn map(&self, number: u32) -> Result<MapDefinition> {
        Ok(self.shard.map(&number.to_string())?)
    }

    pub fn lend(&mut self, text: &str) -> *const c_char {
        self.lent_text = to_c_text(text);
        self.lent_text.as_ptr()
    }
}

/// Opens a shard as its server would, or client folders. No map's files are read yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_open(options: *const SwbShardOptions, shard: *mut *mut SwbShard) -> SwbStatus {
    swb_shard_open_with(options, SWB_USUAL_DATA, null(), SWB_USUAL_SERVER, shard)
}

/// Where `swb_world_open_decorated` reads the things on a map from.
pub type SwbDataChoice = u32;
/// The shard's own snapshot of its live world if it has one, and otherwise its data files.
pub const SWB_USUAL_DATA: SwbDataChoice = 0;
/// The shard's data files, though it has a snapshot.
pub const SWB_DATA_FILES: SwbDataChoice = 1;
/// The snapshot that is named. With no `folder`, it also tells the maps, the client folders and the settings.
pub const SWB_SNAPSHOT: SwbDataChoice = 2;

/// `swb_shard_open`, with a choice of what is on the maps and of whose rules apply. `snapshot` is a file for
/// `SWB_SNAPSHOT`, and otherwise null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_open_with(
    options: *const SwbShardOptions,
    data: SwbDataChoice,
    snapshot: *const c_char,
    server: SwbServer,
    shard: *mut *mut SwbShard,
) -> SwbStatus {
    create(shard, || {
        let mut options = input(options, "options")?.checked(data, snapshot)?;
        options.rules = chosen_server(server)?;
        let shard = options.open().map_err(ShardError::from)?;
        let (tiles, notices, lent_text) = Default::default();
        Ok(SwbShard(Guarded::new(OpenShard { shard, tiles, notices, lent_text })))
    })
}

/// Frees a shard, or does nothing with null. Its worlds stay open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_free(shard: *mut SwbShard) -> SwbStatus {
    free(shard)
}

/// Something that a user should know, though it did not stop the work.
#[repr(C)]
pub struct SwbNotice {
    /// A sentence that names the file and the remedy, valid until the shard's next call. Null if there are no more.
    pub text: *const c_char,
    /// The result may not be what the user wants. Other notices only explain a choice.
    pub is_warning: bool,
}

/// Takes the oldest notice that opening the shard, or any call on it since, has left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_next_notice(shard: *mut SwbShard, notice: *mut SwbNotice) -> SwbStatus {
    call(|| {
        let (notice, open) = (output(notice, "notice")?, &mut *exclusive(shard)?);
        open.notices.extend(open.shard.take_notices());
        notice.write(match open.notices.pop_front() {
            Some(next) => SwbNotice { text: open.lend(&next.to_string()), is_warning: next.is_warning() },
            None => SwbNotice { text: null(), is_warning: false },
        });
        Ok(())
    })
}

/// A map that has files.
#[repr(C)]
pub struct SwbMap {
    /// Its number, by which other calls name it. In a server's folder this is its index.
    pub number: u32,
    /// False if its index is not its id, for then the server would not open its bake.
    pub can_be_baked: bool,
}

/// Lists the maps that have files. It writes at most `capacity`, and sets `count` to the number of them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_maps(
    shard: *mut SwbShard,
    maps: *mut SwbMap,
    capacity: usize,
    count: *mut usize,
) -> SwbStatus {
    call(|| {
        let describe = |map: &MapDefinition| SwbMap { number: map.index, can_be_baked: map.can_be_baked() };
        fill(exclusive(shard)?.shard.maps().iter().map(describe), (maps, capacity), count)
    })
}

/// Whether a map's bake is whole, and was made from the map's present files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_is_bake_fresh(shard: *mut SwbShard, map: u32, is_fresh: *mut bool) -> SwbStatus {
    call(|| {
        let (is_fresh, open) = (output(is_fresh, "is_fresh")?, exclusive(shard)?);
        is_fresh.write(open.shard.map_files(&open.map(map)?)?.bake_state() == BakeState::Fresh);
        Ok(())
    })
}

/// Is told that `done` of a map's `total` chunks are baked. Both are 0 while another process bakes the same file.
pub type SwbBakeProgress = Option<unsafe extern "C" fn(context: *mut c_void, done: u64, total: u64)>;

/// Bakes a map on every core, unless its bake is fresh. The old file stays whole until the new one is.
///
/// `progress` and its `context` may be null. A world that is already open takes the new bake at `swb_world_reload`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swb_shard_refresh_bake(
    shard: *mut SwbShard,
    map: u32,
    progress: SwbBakeProgress,
    context: *mut c_void,
    was_baked: *mut bool,
) -> SwbStatus {
    call(|| {
        let (was_baked, open) = (output(was_baked, "was_baked")?, exclusive(shard)?);
        let (shard, map, mut most) = (&open.shard, open.map(map)?, 0);
        let report = |step| {
            let (done, total) = if let BakeProgress::Baking { done, total } = step { (done, total) } else { (0, 0) };
            most = done.max(most);
            progress.inspect(|progress| progress(context, most, total));
        };
        let refreshed = on_own_threads(|send| shard.refresh_bake(&map, send), report)??;
        was_baked.write(matches!(refreshed, Refreshed::Baked { .. }));
        Ok(())
    })
}

/// Runs parallel work on threads that end with it, and hands its reports to the calling thread.
fn on_own_threads<T: Send, R: Send>(
    work: impl FnOnce(&(dyn Fn(R) + Sync)) -> T + Send,
    report: impl FnMut(R),
) -> Result<T> {
    let ((sender, reports), mut result) = (mpsc::channel(), None);
    let started = rayon::ThreadPoolBuilder::new().build_scoped(rayon::ThreadBuilder::run, |pool| {
        pool.in_place_scope(|scope| {
            let result = &mut result;
            scope.spawn(move |_| *result = Some(work(&|step| _ = sender.send(step))));
            reports.into_iter().for_each(report);
        });
    });
    started.ok().and(result).ok_or_else(|| SwbStatus::SwbBusy.because("the system refused to start a thread"))
}
