//! Worlds that use a host's own tile table.
//!
//! A server's scripts can change its tile table in memory, where no file shows it. Steps must follow the server's table,
//! and a bake made with another one may be wrong for it. So such a world goes without its bake until the difference has
//! been written to a corrections file and the map baked again.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_client::{Client, ClientOptions};
use swb_rules::{
    BlockPos, ItemId, LandBlock, LandId, MapSize, Origin, Static, Terrain, Tile, TileInfo, TileTable, Traits,
};

use crate::{
    CorrectionsChoice, Shard, ShardError, corrections,
    server::{layout, stock},
    world_data::WorldData,
};

/// A host's tile table, compared with a shard's. The default stands for a table that does not differ.
#[derive(Debug, Clone, Default)]
pub struct HostTiles {
    /// `None` if there are no differences.
    table: Option<Arc<TileTable>>,
    differences: Vec<TileDifference>,
}

/// An entry of the tile table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TileId {
    /// A kind of land.
    Land(LandId),
    /// A kind of item.
    Item(ItemId),
}

/// An entry for which a host's table can give other steps or sight than the table that bakes are made with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TileDifference {
    /// Which entry.
    pub id: TileId,
    /// Whether a corrections file can remove the difference. It cannot change land, or a name.
    pub can_be_corrected: bool,
}

impl HostTiles {
    /// Where it differs: land first, then items, each in order of id.
    pub fn differences(&self) -> &[TileDifference] {
        &self.differences
    }

    /// A terrain with the host's table, unless that is the same as the shard's.
    pub(crate) fn apply_to(&self, terrain: Arc<dyn Terrain>) -> Option<Arc<dyn Terrain>> {
        Some(Arc::new(Retiled { terrain, table: self.table.clone()? }))
    }
}

/// The items that the rules see differently in two tables, as the first has them and as the second does.
fn differing_items<'a>(first: &'a TileTable, second: &'a TileTable) -> impl Iterator<Item = [Tile; 2]> + 'a {
    let pairs = (0..=u16::MAX).map(move |id| [first, second].map(|table| table.tile(ItemId(id), 0, Origin::Static)));
    pairs.filter(|[a, b]| (a.traits, a.height) != (b.traits, b.height))
}

impl Shard {
    /// Compares a host's table with the shard's own, which has its corrections applied. Only what a rule looks at counts.
    pub fn host_tiles(&self, mut table: TileTable) -> HostTiles {
        let own = self.tiles();
        table.set_rules(own.rules());
        let land = (0..0x4000)
            .map(LandId)
            .filter(|&id| (own.land_traits(id) ^ table.land_traits(id)).intersects(Traits::IMPASSABLE | Traits::WET));
        let land = land.map(|id| TileDifference { id: TileId::Land(id), can_be_corrected: false });
        let items = differing_items(own, &table).map(|[a, b]| TileDifference {
            id: TileId::Item(a.id),
            can_be_corrected: !(a.traits ^ b.traits).contains(Traits::HOVER),
        });
        let differences: Vec<_> = land.chain(items).collect();
        HostTiles { table: (!differences.is_empty()).then(|| Arc::new(table)), differences }
    }

    /// The same for the table of the server that took a snapshot. It does not differ if the data does not tell it, or if
    /// the options chose the corrections.
    pub fn tiles_of(&self, data: &WorldData) -> Result<HostTiles, ShardError> {
        let Some(changes) = data.tiles.as_ref().filter(|_| !self.has_given_corrections) else {
            return Ok(HostTiles::default());
        };
        let client = Client::open(&self.choices().client_paths(), ClientOptions::default(), &mut Vec::new())?;
        let mut table = client.tiles().clone();
        for &(id, flags) in &changes.land {
            table.set_land(id, TileInfo { flags, ..*table.land(id) });
        }
        for &(id, ref new) in &changes.items {
            // A snapshot has no other name than the one that the rules look at.
            let (name, hovers) = (table.item(id).name, table.tile(id, 0, Origin::Static).is(Traits::HOVER));
            let keeps_name = !hovers && new.printable_name().is_empty();
            table.set_item(id, TileInfo { name: if keeps_name { name } else { new.name }, ..*new });
        }
        Ok(self.host_tiles(table))
    }
}

/// A map's land and statics with another tile table.
struct Retiled {
    terrain: Arc<dyn Terrain>,
    table: Arc<TileTable>,
}

impl Terrain for Retiled {
    fn size(&self) -> MapSize {
        self.terrain.size()
    }

    fn tiles(&self) -> &TileTable {
        &self.table
    }

    fn land(&self, block: BlockPos) -> LandBlock {
        self.terrain.land(block)
    }

    fn statics(&self, block: BlockPos, out: &mut Vec<Static>) {
        self.terrain.statics(block, out);
    }
}

impl Shard {
    /// The corrections file in use, or else the one that the ModernUO folder would use.
    pub fn corrections_path(&self) -> Option<PathBuf> {
        match &self.choices().corrections {
            CorrectionsChoice::File(path) => Some(path.clone()),
            _ => self.choices().folder.as_deref().map(layout::corrections_file),
        }
    }

    /// Writes the corrections that turn the client's tile table into the host's. A shard that is opened with them
    /// has none of the differences that can be corrected.
    ///
    /// A file that is replaced is kept, with `.bak` added to its name.
    pub fn write_corrections(&self, tiles: &HostTiles, path: &Path) -> Result<(), ShardError> {
        let (corrections, rules) = (stock::corrections(self.choices().server), self.tiles().rules());
        let options = ClientOptions { corrections, rules, ..stock::client_options() };
        let stock = Client::open(&self.choices().client_paths(), options, &mut Vec::new())?;
        let table = tiles.table.as_deref().unwrap_or(self.tiles());
        Ok(corrections::write(path, differing_items(stock.tiles(), table).map(|[_, it]| (it.id, table.item(it.id))))?)
    }
}
