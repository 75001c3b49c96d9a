//! `Data/Locations/MAP.json`: named places, in nested categories.

use std::sync::Arc;

use swb_client::config::{JsonFile, Span};
use swb_rules::MapId;

use super::{
    DataError, NamedPlace,
    forms::{List, Point, members},
    reader::{DataFile, MAX_THINGS, Reader, is_file_of},
};

const MAX_DEPTH: usize = 32;

members!(Category, r#"a category, with "name", and "categories" or "locations""#, {
    "name" => name: Option<String>,
    "categories" => categories: List,
    "locations" => locations: List,
});

members!(Entry, r#"a place, with "name" and "location""#, {
    "name" => name: Option<String>,
    "location" => location: Point,
});

/// One map's file.
struct Menu<'a> {
    file: &'a DataFile,
    json: JsonFile,
    map: MapId,
}

impl Reader<'_> {
    pub(super) fn read_places(&mut self) {
        let Some(folder) = self.find("Data", "Locations") else { return };
        for path in self.list(&folder, 1).into_iter().filter(|path| is_file_of("json", path)) {
            let Some(map) = self.map_named(&path.file_stem().unwrap_or_default().to_string_lossy()) else { continue };
            self.read_file(path, |reader, file| {
                let menu = Menu { file, json: JsonFile::read(&file.path)?, map };
                reader.read_category(&menu, menu.json.root(), None)
            });
        }
    }

    /// `outer` has the names of the categories round this one. It is `None` for the whole menu, whose name is the map's.
    fn read_category(&mut self, menu: &Menu<'_>, span: Span, outer: Option<&[Arc<str>]>) -> Result<(), DataError> {
        let Menu { file, json, map } = menu;
        let category: Category = self.object(json, span)?;
        let own_name = outer.map(|_| category.name.unwrap_or_default().into());
        let categories: Arc<[Arc<str>]> = outer.unwrap_or_default().iter().cloned().chain(own_name).collect();
        if categories.len() > MAX_DEPTH {
            let fault = format!("categories are nested past the limit of {MAX_DEPTH}; flatten them");
            return Err(file.fault(json.line(span), fault));
        }
        file.check_count(self.data.places.len() + category.locations.0.len(), MAX_THINGS, "named places")?;
        for span in category.locations.0 {
            let Entry { name, location: Point(position) } = self.object(json, span)?;
            let (source, name) = (file.at(json.line(span)), name.unwrap_or_default());
            self.data.places.push(NamedPlace { source, name, categories: categories.clone(), map: *map, position });
        }
        category.categories.0.into_iter().try_for_each(|inner| self.read_category(menu, inner, Some(&categories)))
    }
}
