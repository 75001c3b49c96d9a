//! What `swb bake --watch` remembers from one save to the next.

use std::{
    collections::HashMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::Result;
use swb_shard::{MapDefinition, MapFiles, Notice};

use super::{Gaps, Saved, mark::Mark};

/// The default knows nothing, so it takes any files as they are.
#[derive(Default)]
pub struct LastGood {
    shard: Option<Gaps>,
    /// By the map's index.
    maps: HashMap<u32, MapState>,
}

struct MapState {
    gaps: Gaps,
    /// The names of its files, and of those that they are links to, in lower case.
    names: Vec<OsString>,
    /// Its bake, if that has been brought up to date since they were last saved, and how it was left.
    bake: Option<(PathBuf, Option<Mark>)>,
}

impl MapState {
    fn has_lost_bake(&self) -> bool {
        self.bake.as_ref().is_some_and(|(path, mark)| Mark::of(path) != *mark)
    }
}

impl LastGood {
    /// Fails if opening the shard has told of a half-written file.
    pub fn accept_shard(&mut self, gaps: Gaps) -> Result<()> {
        self.shard.as_ref().map_or(Ok(()), |last| gaps.check_against(last))?;
        self.shard = Some(gaps);
        Ok(())
    }

    /// The same for one map's files.
    pub fn accept_map(&mut self, map: &MapDefinition, files: &MapFiles, notices: &[Notice]) -> Result<()> {
        let gaps = Gaps::among(notices).using(files.paths().map(|(_, path)| path));
        self.maps.get(&map.index).map_or(Ok(()), |last| gaps.check_against(&last.gaps))?;
        let names = gaps
            .used()
            .iter()
            .flat_map(|path| [name_of(path), name_of(&path.canonicalize().unwrap_or(path.clone()))])
            .collect();
        self.maps.insert(map.index, MapState { gaps, names, bake: None });
        Ok(())
    }

    /// A file that belongs to no one map, such as the tile table or a setting, may concern them all.
    pub fn note_save(&mut self, saved: &Saved) {
        let names: Vec<_> = saved.iter().map(|path| name_of(path)).collect();
        let is_of_a_map = |name: &OsString| self.maps.values().any(|map| map.names.contains(name));
        let concerns_all = names.is_empty() || !names.iter().all(is_of_a_map);
        for map in self.maps.values_mut() {
            if concerns_all || names.iter().any(|name| map.names.contains(name)) || map.has_lost_bake() {
                map.bake = None;
            }
        }
    }

    /// Whether a bake has been deleted or replaced since it was brought up to date.
    pub fn has_lost_bake(&self) -> bool {
        self.maps.values().any(MapState::has_lost_bake)
    }

    /// Whether the map has had files.
    pub fn knows(&self, map: &MapDefinition) -> bool {
        self.maps.contains_key(&map.index)
    }

    pub fn is_done(&self, map: &MapDefinition) -> bool {
        self.maps.get(&map.index).is_some_and(|map| map.bake.is_some())
    }

    pub fn set_done(&mut self, map: &MapDefinition, bake: &Path) {
        self.maps.entry(map.index).and_modify(|map| map.bake = Some((bake.into(), Mark::of(bake))));
    }
}

fn name_of(path: &Path) -> OsString {
    path.file_name().unwrap_or_default().to_ascii_lowercase()
}
