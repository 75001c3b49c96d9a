//! Which maps there are, and how large.

use std::fmt;

use swb_rules::{MapId, MapSize};

const STOCK: [(&str, MapSize); 6] = [
    ("Felucca", MapSize::new(7168, 4096)),
    ("Trammel", MapSize::new(7168, 4096)),
    ("Ilshenar", MapSize::new(2304, 1600)),
    ("Malas", MapSize::new(2560, 2048)),
    ("Tokuno", MapSize::new(1448, 1448)),
    ("TerMur", MapSize::new(1280, 4096)),
];

/// Britannia as older clients ship it. A stock server reads it under the wider definition.
const OLD_BRITANNIA: MapSize = MapSize::new(6144, 4096);

/// A map as a server defines it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
    /// A map that reads the files of its own id, with the stock name if there is one.
    pub fn new(id: MapId) -> Self {
        let name = STOCK.get(id.0 as usize).map_or("custom", |&(name, _)| name);
        Self { id, index: id.0, file_index: id.0, name: name.into(), size: None }
    }

    /// One of the six stock maps.
    pub fn stock(id: MapId) -> Option<Self> {
        stock_size(id).map(|_| Self::new(id))
    }

    /// All six stock maps.
    pub fn all_stock() -> Vec<Self> {
        (0..).map_while(|id| Self::stock(MapId(id))).collect()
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

pub(crate) fn stock_size(id: MapId) -> Option<MapSize> {
    STOCK.get(id.0 as usize).map(|&(_, size)| size)
}

/// Archives often have one spare block at the end.
pub(crate) fn fits(size: MapSize, blocks: usize) -> bool {
    blocks == size.block_count() || blocks == size.block_count() + 1
}

/// The stock size of a map, if a land file of so many blocks is one that clients ship for it.
pub(crate) fn recognised_size(id: MapId, blocks: usize) -> Option<MapSize> {
    stock_size(id).filter(|&size| fits(size, blocks) || (id.0 < 2 && fits(OLD_BRITANNIA, blocks)))
}

/// Some sizes that so many blocks would fill: known ones first, then the squarest.
pub(crate) fn fitting_sizes(blocks: usize) -> Vec<MapSize> {
    let known = |size: &MapSize| *size == OLD_BRITANNIA || STOCK.iter().any(|(_, stock)| stock == size);
    let mut sizes: Vec<MapSize> = (1..=u16::MAX / 8)
        .filter_map(|rows| Some(MapSize::new(u16::try_from(blocks / usize::from(rows) * 8).ok()?, rows * 8)))
        .filter(|&size| size.width > 0 && fits(size, blocks))
        .collect();
    sizes.sort_by_key(|size| (!known(size), size.width.abs_diff(size.height), size.height));
    sizes.truncate(6);
    sizes
}
