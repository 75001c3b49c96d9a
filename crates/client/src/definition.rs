//! A map, and the files that it is read from.

use std::fmt;

use swb_rules::{MapId, MapSize};

/// A map as a server defines it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MapDefinition {
    /// The id, which names its bake.
    pub id: MapId,
    /// Its place in the server's list of maps, by which a shard's data files can name it. Most often it equals the id.
    pub index: u32,
    /// The number in the names of its files.
    pub file_index: u32,
    /// Its name.
    pub name: String,
    /// Its size. With `None` the land file must fit the stock size for this id.
    pub size: Option<MapSize>,
}

impl MapDefinition {
    /// A map that reads the files of its own id.
    pub fn new(id: MapId) -> Self {
        Self { id, index: id.0, file_index: id.0, name: "custom".into(), size: None }
    }

    /// Whether it can have a bake of its own. The server checks `{id}.swb` against the map whose index equals that id.
    pub fn can_be_baked(&self) -> bool {
        self.index == self.id.0
    }

    /// The name of the file in which the server looks for its bake.
    pub fn bake_name(&self) -> String {
        format!("{}.swb", self.id)
    }

    /// The same map with a stated size.
    pub fn with_size(self, size: MapSize) -> Self {
        Self { size: Some(size), ..self }
    }
}

/// A map as messages name it, such as `map 1 (Trammel)`.
impl fmt::Display for MapDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "map {} ({})", self.index, self.name)
    }
}
