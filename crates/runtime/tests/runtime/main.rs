//! The runtime as a shard uses it.

mod bakes;
mod cache;
mod edits;
mod equality;
mod extremes;
mod limits;
mod listed;
mod partings;
mod replacing;
mod scene;
mod sight;
mod standing;

use std::{io::Cursor, sync::Arc};

use swb_rules::{Direction, Identity, MapId, MapSize, Mover, Position, Steps, live};
use swb_runtime::{Bake, World};

use swb_sample::Sample;

const MAP: MapId = MapId(1);

fn bake_as(sample: &Sample, identity: &Identity) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    swb_bake::bake(sample, identity, swb_bake::BakeOptions::default(), &mut file, &|_| ()).unwrap();
    file.into_inner()
}

fn bake(sample: &Sample) -> Vec<u8> {
    bake_as(sample, &sample.identity(MAP))
}

fn unbaked(sample: &Sample) -> World {
    let mut world = World::new(Arc::new(sample.clone()), sample.identity(MAP));
    world.scene_mut().set_designs(sample.designs.clone());
    world
}

fn baked(sample: &Sample) -> World {
    let mut world = unbaked(sample);
    world.set_bake(Bake::from_bytes(bake(sample)).unwrap()).unwrap();
    world
}

/// Level grass, with the island's boats (0 and 1) and houses (100 and 101) to place.
fn meadow(side: u16) -> Sample {
    let mut sample = Sample::flat(MapSize::new(side, side));
    sample.designs = swb_sample::island().designs;
    sample
}

fn plain_steps(world: &World, from: Position, mover: Mover) -> Steps {
    let mut plain = world.plain();
    Steps::from_fn(|direction: Direction| live::step(&mut plain, from, direction, mover).ok())
}
