//! The parts of `Configuration/` that decide which regions, spawners and decoration a shard has.

use std::collections::HashMap;

use swb_files::JsonFile;

use super::{
    forms::{Era, Expansion},
    reader::Reader,
};
use crate::server::{
    layout::{CONFIGURATION, SETTINGS_NAME},
    stock::MAP_NAMES,
};

impl Reader<'_> {
    /// The latest expansion with every map, unless `Configuration/expansion.json` says otherwise.
    pub(super) fn era(&mut self) -> Era {
        if let Some(era) = self.era {
            return era;
        }
        let mut era = Era { expansion: Expansion::LATEST, has_map: [true; _] };
        if let Some(path) = self.find(CONFIGURATION, "expansion.json") {
            self.read_file(path, |reader, file| {
                let json = JsonFile::read(&file.path)?;
                let [id, maps] = reader.object(json.root(), r#"an object with "Id""#, ["Id", "MapSelectionFlags"])?;
                let expansion = Expansion::read(id)?.unwrap_or_default();
                let maps: Option<HashMap<String, bool>> = maps.or_default()?;
                let is_chosen = |name| maps.as_ref().is_none_or(|maps| maps.get(name) == Some(&true));
                let has_map = |name| is_chosen(name) && (name != "TerMur" || expansion >= Expansion::STYGIAN_ABYSS);
                era = Era { expansion, has_map: MAP_NAMES.map(has_map) };
                Ok(())
            });
        }
        *self.era.insert(era)
    }

    /// Whether `[Decorate` puts up the bounty boards. Unless a setting says, the early expansions have them.
    pub(super) fn has_bounties(&mut self) -> bool {
        let mut setting: Option<String> = None;
        if let Some(path) = self.find(CONFIGURATION, SETTINGS_NAME) {
            self.read_file(path, |reader, file| {
                let json = JsonFile::read(&file.path)?;
                let [settings] = reader.object(json.root(), r#"an object with "settings""#, ["settings"])?;
                if let Some(settings) = settings.given() {
                    let [value] = reader.object(settings, "an object of settings", ["murderSystem.bountiesEnabled"])?;
                    setting = value.or_default()?;
                }
                Ok(())
            });
        }
        let setting = setting.and_then(|text| text.trim().to_ascii_lowercase().parse().ok());
        setting.unwrap_or_else(|| self.era().expansion < Expansion::LORD_BLACKTHORNS_REVENGE)
    }
}
