//! Worlds that use a host's own tile table.
//!
//! A server's scripts can change its tile table in memory, where no file shows it. Steps must follow the server's table,
//! and a bake made with another one may be wrong for it. So such a world goes without its bake until the difference has
//! been written to a corrections file and the map baked again.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_client::{Client, Options};
use swb_files::Target;
use swb_rules::{
    BlockPos, Input, ItemId, LandBlock, LandId, MapSize, Origin, Static, Terrain, Tile, TileFlags, TileInfo, TileTable,
    Traits,
};
use swb_runtime::World;

use crate::{CorrectionsChoice, MapFiles, Shard, ShardError, server::layout};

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
#[non_exhaustive]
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

    /// An empty world with the host's table, unless that is the same as the shard's.
    pub(crate) fn world_if_different(&self, files: &MapFiles) -> Option<World> {
        let table = self.table.clone()?;
        let mut identity = files.identity().clone();
        identity.map.0 = files.map.index;
        // Leaving the corrections out makes every stamped bake stale for this world, since every stamp lists them. So
        // no bake that is set later can serve its steps.
        identity.inputs.remove(&Input::Corrections);
        Some(World::new(Arc::new(Retiled { terrain: files.terrain(), table }), identity))
    }
}

/// The items that the rules see differently in two tables, as the first has them and as the second does.
fn differing_items<'a>(first: &'a TileTable, second: &'a TileTable) -> impl Iterator<Item = [Tile; 2]> + 'a {
    let pairs = (0..=u16::MAX).map(move |id| [first, second].map(|table| table.tile(ItemId(id), 0, Origin::Static)));
    pairs.filter(|[a, b]| (a.traits, a.height) != (b.traits, b.height))
}

impl Shard {
    /// Compares a host's table with the shard's own, which has its corrections applied. Only what a rule looks at counts.
    pub fn host_tiles(&self, table: TileTable) -> HostTiles {
        let own = self.tiles();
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

const FLAG_NAMES: [(TileFlags, &str); 8] = [
    (TileFlags::WALL, "Wall"),
    (TileFlags::IMPASSABLE, "Impassable"),
    (TileFlags::WET, "Wet"),
    (TileFlags::SURFACE, "Surface"),
    (TileFlags::BRIDGE, "Bridge"),
    (TileFlags::WINDOW, "Window"),
    (TileFlags::NO_SHOOT, "NoShoot"),
    (TileFlags::DOOR, "Door"),
];

impl Shard {
    /// The corrections file in use, or else the one that the ModernUO folder would use.
    pub fn corrections_path(&self) -> Option<PathBuf> {
        match &self.choices().corrections {
            CorrectionsChoice::File(path) => Some(path.clone()),
            _ => Some(self.choices().folder.as_ref()?.join(layout::CONFIGURATION).join(layout::CORRECTIONS_NAME)),
        }
    }

    /// Writes the corrections that turn the client's tile table into the host's. A shard that is opened with them
    /// has none of the differences that can be corrected.
    ///
    /// A file that is replaced is kept, with `.bak` added to its name.
    pub fn write_corrections(&self, tiles: &HostTiles, path: &Path) -> Result<(), ShardError> {
        let folders: Vec<_> = self.choices().client_folders.iter().map(|(folder, _)| folder.clone()).collect();
        let stock = Client::open(&folders, Options::default(), &mut Vec::new())?;
        let table = tiles.table.as_deref().unwrap_or(self.tiles());
        let lines = differing_items(stock.tiles(), table).map(|[_, tile]| {
            let TileInfo { flags, height, .. } = *table.item(tile.id);
            let names: Vec<_> = FLAG_NAMES.iter().filter(|name| flags.contains(name.0)).map(|name| name.1).collect();
            format!("\n    {{ \"id\": \"{}\", \"height\": {height}, \"flags\": {names:?} }}", tile.id)
        });
        let text = format!("{{\n  \"stock\": true,\n  \"items\": [{}\n  ]\n}}\n", lines.collect::<Vec<_>>().join(","));

        let mut draft = Target::new(path).begin(|| ())?;
        draft.write(|mut file| {
            keep_copy(path, &text)?;
            file.write_all(text.as_bytes())
        })?;
        Ok(draft.commit()?)
    }
}

/// A file that already has the new text is not copied, so writing twice does not lose the first copy.
fn keep_copy(path: &Path, new_text: &str) -> io::Result<()> {
    if path.is_file() && fs::read(path)? != new_text.as_bytes() {
        fs::copy(path, path.with_added_extension("bak"))?;
    }
    Ok(())
}
