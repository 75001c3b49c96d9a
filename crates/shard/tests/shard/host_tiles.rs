//! A host whose tile table is not the one that the bakes were made with.

use std::fs;

use swb_sample::tiles;
use swb_shard::*;

use crate::folder_of;

const WEST_OF_WALL: Position = Position::new(4, 5, 0);

fn walled() -> tempfile::TempDir {
    let mut terrain = swb_sample::Sample::flat(MapSize::new(32, 32));
    terrain.add_static(Cell::new(5, 5), tiles::WALL, 0);
    let folder = folder_of(&terrain);
    Shard::open(&folder).unwrap().refresh_bakes(&|_, _| ()).unwrap();
    folder
}

fn world(shard: &Shard, tiles: &HostTiles) -> World {
    let options = swb_shard::WorldOptions { host_tiles: Some(tiles), ..Default::default() };
    shard.assemble(&shard.map_files(shard.only_map().unwrap()).unwrap(), options).unwrap()
}

fn can_enter_wall(world: &World) -> bool {
    Query::new().step(world, WEST_OF_WALL, Direction::East, Mover::PLAYER).is_some()
}

fn listed(tiles: &HostTiles) -> Vec<(TileId, bool)> {
    tiles.differences().iter().map(|difference| (difference.id, difference.can_be_corrected)).collect()
}

#[test]
fn what_no_rule_looks_at_is_no_difference() {
    let folder = walled();
    let shard = Shard::open(&folder).unwrap();
    let mut table = shard.tiles().clone();
    let flags = (table.item(tiles::WALL).flags - TileFlags::WALL) | TileFlags::from_bits_retain(1 << 40);
    table.set_item(tiles::WALL, TileInfo::new("renamed", flags, 20));
    let tiles = shard.host_tiles(table);
    assert_eq!(listed(&tiles), []);
    assert!(world(&shard, &tiles).bake().is_some());
}

#[test]
fn steps_follow_the_host_and_the_bake_returns_with_the_corrections() {
    let folder = walled();
    let path = folder.path().join("Configuration").join("swb-corrections.json");
    let own_corrections = r#"{"items": [{"id": 7, "height": 1}]} // without the stock ones"#;
    fs::write(&path, own_corrections).unwrap();
    let shard = Shard::open(&folder).unwrap();
    shard.refresh_bakes(&|_, _| ()).unwrap();
    let mut table = shard.tiles().clone();
    table.set_item(tiles::WALL, TileInfo::new("", TileFlags::NO_SHOOT, 20));

    let tiles = shard.host_tiles(table.clone());
    assert_eq!(listed(&tiles), [(TileId::Item(tiles::WALL), true)]);
    let mut unbaked = world(&shard, &tiles);
    assert!(unbaked.bake().is_none() && can_enter_wall(&unbaked));
    assert!(unbaked.open_bake(shard.bake_path(shard.only_map().unwrap())).is_err());
    assert!(!can_enter_wall(&world(&shard, &HostTiles::default())));

    assert_eq!(shard.corrections_path().as_ref(), Some(&path));
    (0..2).for_each(|_| shard.write_corrections(&tiles, &path).unwrap());
    assert_eq!(fs::read_to_string(path.with_extension("json.bak")).unwrap(), own_corrections);
    let shard = Shard::open(&folder).unwrap();
    shard.refresh_bakes(&|_, _| ()).unwrap();
    let tiles = shard.host_tiles(table);
    assert_eq!(listed(&tiles), []);
    let baked = world(&shard, &tiles);
    assert!(baked.bake().is_some() && can_enter_wall(&baked));
}

#[test]
fn land_and_names_cannot_be_corrected_and_still_count() {
    let folder = walled();
    let shard = Shard::open(&folder).unwrap();
    let mut table = shard.tiles().clone();
    table.set_land(tiles::GRASS, TileInfo::new("", TileFlags::IMPASSABLE, 0));
    table.set_item(tiles::FLOOR, TileInfo::new("Hover Over", TileFlags::SURFACE, 0));
    let tiles = shard.host_tiles(table);
    assert_eq!(listed(&tiles), [(TileId::Land(tiles::GRASS), false), (TileId::Item(tiles::FLOOR), false)]);
    assert!(Query::new().steps(&world(&shard, &tiles), WEST_OF_WALL, Mover::PLAYER).open().is_empty());
}
