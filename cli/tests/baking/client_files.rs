//! Each kind of client file means what it means to the server.

use swb_client::{Client, ClientOptions};
use swb_rules::{Cell, ItemId, Land, LandId, MapSize, MultiId, TileFlags, TileInfo};
use swb_sample::{Packing, TableLayout, tiles};

use crate::fixture::*;

#[test]
fn the_three_tile_tables_give_the_same_bodies() {
    let shard = Shard::new();
    for layout in [TableLayout::Oldest, TableLayout::Middle, TableLayout::Newest] {
        shard.write(TILE_TABLE, world().tile_table_file(layout));
        shard.run("bake --strict").exits(0).prints("baked");
        assert_eq!(shard.bodies(), bodies_for(&world()), "{layout:?}");
    }
}

#[test]
fn the_newest_table_takes_the_first_lands_flags_from_its_first_bytes() {
    let mut world = world();
    world.set_land(Cell::new(5, 20), Land::default());
    let (shard, mut table) = (Shard::of(&world), world.tile_table_file(TableLayout::Newest));
    table[0] = TileFlags::IMPASSABLE.bits() as u8;
    shard.write(TILE_TABLE, table);
    shard.run("bake").exits(0);
    assert_ne!(shard.bodies(), bodies_for(&world));
    world.table.set_land(LandId(0), TileInfo::new("", TileFlags::IMPASSABLE, 0));
    assert_eq!(shard.bodies(), bodies_for(&world));
}

#[test]
fn each_file_comes_from_the_first_folder_that_has_it() {
    let shard = Shard::new();
    shard.write("Custom/map0.mul", shard.read(LAND));
    shard.edit(LAND, |land| land.fill(0));
    shard.run("bake --client Custom --client Client --strict").exits(0);
    assert_eq!(shard.bodies(), bodies_for(&world()));
}

#[test]
fn the_last_entry_of_a_patch_replaces_its_block() {
    let shard = Shard::new();
    shard.add_patches();
    shard.run("bake --client-version 5.0.9.1 --strict").exits(0);
    let mut patched = world();
    MapSize::new(8, 8).cells().for_each(|cell| patched.set_land(cell, Land { id: tiles::GRASS, z: 0 }));
    let plain = Shard::of(&patched);
    let end = plain.read(STATICS).len() as i32;
    plain.edit(STATICS, |statics| statics.extend(shard.read("Client/stadif0.mul")));
    plain.edit(INDEX, |index| index[..8].copy_from_slice(&words(&[end, 7])));
    plain.run("bake").exits(0);
    assert_eq!(shard.bodies(), plain.bodies());
    assert_ne!(shard.bodies(), bodies_for(&patched));
}

#[test]
fn a_patch_applies_only_with_all_its_files() {
    let shard = Shard::baked();
    shard.add_patches();
    shard.take("Client/mapdif0.mul");
    shard.take("Client/stadifi0.mul");
    shard.run("bake --client-version 5.0.9.1").exits(0).prints("is fresh");
}

#[test]
fn the_stock_corrections_apply_unless_they_are_turned_off() {
    let (keg, mut world) = (ItemId(0x1940), world());
    world.table.set_item(keg, TileInfo::new("keg", TileFlags::SURFACE, 1));
    world.add_static(Cell::new(10, 20), keg, 3);
    let shard = Shard::of(&world);
    shard.run("bake --corrections none").exits(0);
    assert_eq!(shard.bodies(), bodies_for(&world));
    world.table.set_item(keg, TileInfo::new("keg", TileFlags::SURFACE, 4));
    assert_ne!(shard.bodies(), bodies_for(&world));
    shard.run("bake").exits(0);
    assert_eq!(shard.bodies(), bodies_for(&world));
}

#[test]
fn multis_are_read_in_all_three_forms() {
    let (shard, island) = (Shard::new(), swb_sample::island());
    let multis = || {
        let client = Client::open(&[shard.path("Client")], ClientOptions::default(), &mut Vec::new()).unwrap();
        client.multis(&mut Vec::new()).unwrap()
    };
    for part_bytes in [12, 16] {
        let [index, data] = island.multi_files(part_bytes);
        shard.write("Client/multi.idx", index);
        shard.write("Client/multi.mul", data);
        assert_eq!(multis(), island.designs);
    }
    for packing in [Packing::Stored, Packing::Zlib] {
        shard.write("Client/MultiCollection.uop", multi_archive(packing));
        let designs = multis();
        let parts: Vec<_> = designs[&MultiId::new(5)].parts().iter().map(|part| (part.id, part.dx, part.dz)).collect();
        assert_eq!((designs.len(), parts), (1, vec![(tiles::FLOOR, 0, 7), (tiles::CRATE, 2, 0)]));
    }
}
