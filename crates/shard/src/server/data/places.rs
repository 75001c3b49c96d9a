//! `Data/Locations/MAP.json`: named places, in nested categories.

use std::sync::Arc;

use swb_files::{FileError, JsonFile, Node};
use swb_rules::MapId;

use super::{
    forms,
    reader::{DataFile, MAX_THINGS, Reader, is_file_of},
};
use crate::{server::layout::DATA, world_data::NamedPlace};

const MAX_DEPTH: usize = 32;

impl Reader<'_> {
    pub(super) fn read_places(&mut self) {
        let Some(folder) = self.find(DATA, "Locations") else { return };
        for path in self.list(&folder, 1).into_iter().filter(|path| is_file_of("json", path)) {
            let Some(map) = self.map_named(&path.file_stem().unwrap_or_default().to_string_lossy()) else { continue };
            self.read_file(path, |reader, file| {
                reader.read_category(file, map, JsonFile::read(&file.path)?.root(), None)
            });
        }
    }

    /// `outer` has the names of the categories round this one. It is `None` for the whole menu, whose name is the map's.
    fn read_category(
        &mut self,
        file: &DataFile,
        map: MapId,
        node: Node<'_>,
        outer: Option<&[Arc<str>]>,
    ) -> Result<(), FileError> {
        let expected = r#"a category, with "name", and "categories" or "locations""#;
        let [name, inner, places] = self.object(node, expected, ["name", "categories", "locations"])?;
        let (name, inner, places) = (name.or_default::<Option<String>>()?, inner.entries()?, places.entries()?);
        let own_name = outer.map(|_| name.unwrap_or_default().into());
        let categories: Arc<[Arc<str>]> = outer.unwrap_or_default().iter().cloned().chain(own_name).collect();
        if categories.len() > MAX_DEPTH {
            let fault = format!("categories are nested past the limit of {MAX_DEPTH}; flatten them");
            return Err(file.fault(node.line(), fault));
        }
        file.check_count(self.data.places.len() + places.len(), MAX_THINGS, "named places")?;
        for place in places {
            let [name, location] =
                self.object(place, r#"a place, with "name" and "location""#, ["name", "location"])?;
            let (name, position) = (name.or_default::<Option<String>>()?.unwrap_or_default(), forms::point(location)?);
            let (source, categories) = (file.at(place.line()), categories.clone());
            self.data.places.push(NamedPlace { source, name, categories, map, position });
        }
        inner.into_iter().try_for_each(|inner| self.read_category(file, map, inner, Some(&categories)))
    }
}
