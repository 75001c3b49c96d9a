//! A shard's use of the runtime, on the sample island: `cargo run -p swb-runtime --example shard`.

use std::{error::Error, fs::File, path::Path, sync::Arc};

use swb_client::{Client, ClientOptions, MapDefinition};
use swb_rules::{Abilities, Direction, MapId, MapSize, Mover, MultiId, Position, sight::eyes};
use swb_runtime::{Item, Query, Serial, World};

const SIZE: MapSize = MapSize::new(256, 224);

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    prepare(folder.path())?;

    // At boot: the map's files, its bake, and the designs of houses and boats.
    let mut notices = Vec::new();
    let client = Client::open(&[folder.path().into()], ClientOptions::default(), &mut notices)?;
    let map = client.map(&MapDefinition::new(MapId(0)).with_size(SIZE), &mut notices)?;
    let identity = map.identity().clone();
    let mut world = World::new(Arc::new(map), identity);
    if let Err(error) = world.open_bake(folder.path().join("0.swb")) {
        eprintln!("going on without a bake: {error}");
    }
    world.scene_mut().set_designs(client.multis(&mut notices)?);
    for notice in notices {
        eprintln!("{notice}");
    }

    // Each thread has a query of its own.
    let mut query = Query::new();
    let (outside, inside) = (Position::new(90, 126, 0), Position::new(90, 122, 0));
    println!("the bake holds: {:?}", query.lookup(&world, outside));
    println!("into the inn: {:?}", query.step(&world, outside, Direction::North, Mover::PLAYER));

    // The host reports changes by its own serials.
    world.scene_mut().add_item(Serial(1), Item::fixed(swb_sample::tiles::DOOR, Position::new(90, 125, 0)))?;
    let door_opener = Mover::CREATURE.with(Abilities::DOORS);
    println!("with the door shut: {:?}", query.step(&world, outside, Direction::North, Mover::PLAYER));
    println!("for one that passes doors: {:?}", query.step(&world, outside, Direction::North, door_opener));
    println!("sees inside: {}", query.has_sight(&world, eyes(outside), eyes(inside)));

    world.scene_mut().place_multi(Serial(2), MultiId::new(0), Position::new(20, 20, -5))?;
    for x in 21..24 {
        world.scene_mut().move_multi(Serial(2), Position::new(x, 20, -5))?;
        let steps = query.steps(&world, Position::new(x, 20, -2), Mover::PLAYER);
        println!("on deck at x = {x}: {} ways to go", steps.iter().count());
    }
    println!("{:?}", query.counters().steps);
    Ok(())
}

/// Stands in for a client folder, and for `swb bake`.
fn prepare(folder: &Path) -> Result<(), Box<dyn Error>> {
    swb_sample::island().write_client(folder, 0)?;
    let client = Client::open(&[folder.into()], ClientOptions::default(), &mut Vec::new())?;
    let map = client.map(&MapDefinition::new(MapId(0)).with_size(SIZE), &mut Vec::new())?;
    swb_bake::bake(
        &map,
        map.identity(),
        swb_bake::BakeOptions::default(),
        File::create(folder.join("0.swb"))?,
        &|_| (),
    )?;
    Ok(())
}
