//! `Data/regions.json`: a list of objects with `$type`, `Name`, `Map` and `Area`, a list of boxes. Servers before November
//! 2022 wrote `type`, `name`, `map` and `rects`.

use swb_files::FileError;

use super::{
    forms::{self, Expansion, Surprise, WrittenBox},
    reader::{MAX_THINGS, Reader},
};
use crate::{
    server::layout::DATA,
    world_data::{Bounds, NamedRegion, RegionKind, ThingSource},
};

/// A class that is made from one of the server's own most often ends with its name.
fn kind_of(class: &str) -> RegionKind {
    const GUARDED: [&str; 3] = ["NewMaginciaRegion", "TokunoDocksRegion", "BlackthornCastleRegion"];
    if class.ends_with("TownRegion") || class.ends_with("GuardedRegion") || GUARDED.contains(&class) {
        RegionKind::Town
    } else if class.ends_with("DungeonRegion") {
        RegionKind::Dungeon
    } else {
        RegionKind::Other
    }
}

impl Reader<'_> {
    /// Returns whether the regions are known: if their file cannot be read, a spawner's region may well be in it.
    pub(super) fn read_regions(&mut self) -> bool {
        let expansion = self.era().expansion;
        let Some(path) = self.find(DATA, "regions.json") else { return true };
        let (mut boxes, mut are_known) = (0, false);
        self.read_file(path, |reader, file| {
            let regions = reader.entries(file, (0, "regions"), |reader, source, node| {
                let is_old = node.members().any(|(key, value)| key == "rects" && value.given().is_some());
                let (mut first, mut last) = (None, None);
                let (class, [type_name, name, map, area, go]) = if is_old {
                    reader.tally.old_regions = Some(file.name.clone());
                    ("BaseRegion", reader.object(node, "a region", ["type", "name", "map", "rects", "go"])?)
                } else {
                    let keys = ["$type", "Name", "Map", "Area", "GoLocation", "MinExpansion", "MaxExpansion"];
                    let [values @ .., min, max] =
                        reader.object(node, r#"a region, with "Name", "Map" and "Area""#, keys)?;
                    (first, last) = (Expansion::read(min)?, Expansion::read(max)?);
                    (NamedRegion::PLAIN, values)
                };
                let type_name = type_name.or_default::<Option<String>>()?.unwrap_or(class.into());
                let name = name.or_default::<Option<String>>()?.unwrap_or_default();
                let (map, area) = (reader.map(&forms::map_name(map)?), area.entries()?);
                boxes += area.len();
                file.check_count(boxes, MAX_THINGS, "boxes of regions")?;
                let bounds = area.into_iter().map(|it| Ok(reader.bounds(&WrittenBox::read(it)?, &source)));
                let bounds = bounds.collect::<Result<_, FileError>>()?;
                let exists = first.is_none_or(|it| it <= expansion) && last.is_none_or(|it| expansion <= it);
                let (kind, go_location) = (kind_of(&type_name), go.given().and_then(|go| forms::point(go).ok()));
                let has_no_spawns = false;
                Ok(exists.then_some(NamedRegion {
                    source,
                    type_name,
                    name,
                    map,
                    bounds,
                    kind,
                    go_location,
                    has_no_spawns,
                }))
            })?;
            reader.data.regions.extend(regions.into_iter().flatten());
            are_known = true;
            Ok(())
        });
        are_known
    }

    /// A box's cells and heights, with a notice if they are not what they look to be.
    pub(super) fn bounds(&mut self, written: &WrittenBox, source: &ThingSource) -> Bounds {
        match written.surprise {
            Some(Surprise::HeightsIgnored) => self.tally.heights_ignored.add(source.clone()),
            Some(Surprise::Underground) => self.tally.boxes_underground.add(source.clone()),
            None => {}
        }
        written.bounds()
    }
}
