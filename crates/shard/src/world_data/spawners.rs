//! `Data/Spawns/**/*.json`.

use std::{collections::HashMap, path::Path, sync::Arc};

use swb_client::config::{JsonFile, Whole};
use swb_rules::Area;

use super::{
    Bounds, DataError, FileLine, MapRef, SpawnArea, Spawner,
    forms::{List, MapName, Point, WrittenBox, members},
    reader::{Reader, is_file_of},
    regions::Expansion,
};

members!(Entry, r#"a spawner, with "location", "map" and "entries""#, {
    "$type" => type_name: Option<String>,
    "guid" => guid: Option<String>,
    "name" => name: Option<String>,
    "location" => location: Point,
    "map" => map: MapName,
    "entries" => entries: List,
    "region" => region: Option<String>,
    "spawnBounds" => spawn_bounds: Option<WrittenBox>,
    "homeRange" => home_range: Whole<i32>,
});

members!(Spawned, r#"an entry, with "name""#, {
    "name" => name: Option<String>,
});

/// The boxes of each region, by its map and name.
type Regions = HashMap<(MapRef, String), Arc<[Bounds]>>;

impl Reader<'_> {
    /// Unless `regions_are_known`, spawners that need a region are left out.
    pub(super) fn read_spawners(&mut self, expansion: Expansion, regions_are_known: bool) {
        let Some(folder) = self.find("Data", "Spawns") else { return };
        let is_late = expansion >= Expansion::STYGIAN_ABYSS;
        let (own_era, other_era) = if is_late { ("post-uoml", "uoml") } else { ("uoml", "post-uoml") };
        let is_under = |path: &Path, name: &str| {
            path.strip_prefix(&folder)
                .is_ok_and(|rest| rest.iter().next().is_some_and(|it| it.eq_ignore_ascii_case(name)))
        };
        let mut paths = self.list(&folder, usize::MAX);
        paths.retain(|path| !is_under(path, other_era));
        paths.sort_by_key(|path| !is_under(path, own_era));
        self.tally.other_spawn_files = paths.iter().filter(|it| is_file_of("xml", it) || is_file_of("map", it)).count();

        // Of several regions with one name, the server finds the first.
        let regions = self.data.regions.iter().rev().filter(|region| !region.name.is_empty());
        let regions: Regions = regions.map(|it| ((it.map.clone(), it.name.clone()), it.bounds.clone())).collect();
        for path in paths.into_iter().filter(|path| is_file_of("json", path)) {
            self.read_file(path, |reader, file| {
                let present = (reader.data.spawners.len(), "spawners");
                let spawner =
                    |reader: &mut Self, json: &_, source, entry| reader.spawner(json, source, entry, &regions);
                let mut spawners = reader.entries(file, present, spawner)?;
                spawners.retain(|it| regions_are_known || !matches!(it.area, SpawnArea::UnknownRegion(_)));
                reader.data.spawners.extend(spawners);
                Ok(())
            });
        }
        mark_replaced(&mut self.data.spawners);
    }

    fn spawner(
        &mut self,
        json: &JsonFile,
        source: FileLine,
        entry: Entry,
        regions: &Regions,
    ) -> Result<Spawner, DataError> {
        let mut entries = Vec::new();
        for &span in &entry.entries.0 {
            entries.extend(self.object::<Spawned>(json, span)?.name);
        }
        // Each of the server's own classes reads only its own keys.
        let region = match entry.type_name.as_deref() {
            Some("RegionSpawner") => Some(entry.region.unwrap_or_default()),
            Some("Spawner" | "ProximitySpawner") => None,
            _ => entry.region,
        };
        let (map, Point(position)) = (self.map(&entry.map), entry.location);
        let square = |range, heights| Arc::from([Bounds { area: Area::around(position.cell(), range), heights }]);
        let itself = || square(0, position.z..position.z);
        let (area, bounds) = match (region, entry.spawn_bounds.filter(WrittenBox::is_given), entry.home_range) {
            (Some(name), ..) => match regions.get(&(map.clone(), name.clone())) {
                Some(bounds) => (SpawnArea::Region(name), bounds.clone()),
                None => (SpawnArea::UnknownRegion(name), itself()),
            },
            (_, Some(written), _) => (SpawnArea::SpawnBounds, Arc::from([self.bounds(&written, &source)])),
            (.., Whole(range @ 1..)) => (SpawnArea::HomeRange(range as u32), square(range as u32, -128..128)),
            _ => (SpawnArea::Location, itself()),
        };
        let (guid, name) = (entry.guid.unwrap_or_default(), entry.name.unwrap_or_default());
        let type_name = entry.type_name.unwrap_or("Spawner".into());
        Ok(Spawner { source, type_name, guid, name, map, position, entries, area, bounds, replaced_by: None })
    }
}

/// As it makes a spawner, the server deletes any of the same class on that cell, and any with the same guid.
fn mark_replaced(spawners: &mut [Spawner]) {
    let (mut by_cell, mut by_guid) = (HashMap::new(), HashMap::new());
    for number in 0..spawners.len() {
        let Spawner { map: MapRef::Known(map), position, ref type_name, ref guid, .. } = spawners[number] else {
            continue;
        };
        let digits = guid.to_ascii_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "");
        let on_cell = by_cell.insert((map, position.cell(), type_name.clone()), number);
        // A spawner whose guid is all zeros is given a new one.
        let with_guid = if digits.trim_matches('0').is_empty() { None } else { by_guid.insert(digits, number) };
        for earlier in on_cell.into_iter().chain(with_guid) {
            spawners[earlier].replaced_by.get_or_insert(number);
        }
    }
}
