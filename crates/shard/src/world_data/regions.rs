//! `Data/regions.json`.

use serde::de::IgnoredAny;
use swb_client::config::{JsonFile, Span};

use super::{
    Bounds, DataError, FileLine, Region,
    expansion::Expansion,
    forms::{List, MapName, Surprise, WrittenBox, members},
    reader::{DataFile, MAX_THINGS, Reader},
};

members!(Entry, r#"a region, with "Name", "Map" and "Area""#, {
    "$type" => type_name: Option<String>,
    "Name" => name: Option<String>,
    "Map" => map: MapName,
    "Area" => area: List,
    "MinExpansion" => first: Option<Expansion>,
    "MaxExpansion" => last: Option<Expansion>,
});

members!(OldEntry, r#"a region, with "name", "map" and "rects""#, {
    "type" => type_name: Option<String>,
    "name" => name: Option<String>,
    "map" => map: MapName,
    "rects" => area: List,
});

members!(SignOfAge, r#"a region, with "Name", "Map" and "Area""#, {
    "rects" => rects: Option<IgnoredAny>,
});

impl Reader<'_> {
    /// Returns whether the regions are known: if their file cannot be read, a spawner's region may well be in it.
    pub(super) fn read_regions(&mut self) -> bool {
        let expansion = self.era().expansion;
        let Some(path) = self.find("Data", "regions.json") else { return true };
        let (mut boxes, mut are_known) = (0, false);
        self.read_file(path, |reader, file| {
            let regions = reader.entries(file, (0, "regions"), |reader, json, source, span| {
                let entry = reader.region_entry(file, json, span)?;
                boxes += entry.area.0.len();
                file.check_count(boxes, MAX_THINGS, "boxes of regions")?;
                let area = entry.area.0.iter().map(|&span| json.value(span));
                let bounds =
                    area.map(|written| written.map(|it| reader.bounds(&it, &source))).collect::<Result<_, _>>()?;
                let (type_name, name) =
                    (entry.type_name.unwrap_or(Region::PLAIN.into()), entry.name.unwrap_or_default());
                let exists =
                    entry.first.is_none_or(|it| it <= expansion) && entry.last.is_none_or(|it| expansion <= it);
                Ok(exists.then(|| Region { source, type_name, name, map: reader.map(&entry.map), bounds }))
            })?;
            reader.data.regions.extend(regions.into_iter().flatten());
            are_known = true;
            Ok(())
        });
        are_known
    }

    fn region_entry(&mut self, file: &DataFile, json: &JsonFile, span: Span) -> Result<Entry, DataError> {
        if json.object::<SignOfAge>(span, &mut Vec::new())?.rects.is_none() {
            return self.object(json, span);
        }
        self.tally.old_regions = Some(file.name.clone());
        let OldEntry { type_name, name, map, area } = self.object(json, span)?;
        Ok(Entry { type_name: type_name.or(Some("BaseRegion".into())), name, map, area, first: None, last: None })
    }

    /// A box's cells and heights, with a notice if they are not what they look to be.
    pub(super) fn bounds(&mut self, written: &WrittenBox, source: &FileLine) -> Bounds {
        match written.surprise {
            Some(Surprise::HeightsIgnored) => self.tally.heights_ignored.add(source.clone()),
            Some(Surprise::Underground) => self.tally.boxes_underground.add(source.clone()),
            None => {}
        }
        written.bounds()
    }
}
