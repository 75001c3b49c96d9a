//! A world whose blocks the host has changed answers as one that was read with those changes.

use std::sync::Arc;

use fastrand::Rng;
use swb_rules::{BlockPos, Cell, Direction, LandBlock, MapSize, Mover, Position, Static, Terrain, TileTable, sight};
use swb_runtime::{Query, Scene, SceneError, World};
use swb_sample::{awkward, awkward_mover, tiles};

use crate::{MAP, Sample, baked, meadow, plain_steps};

/// A sample in which each block shows the one that `source` gives for it.
struct Shuffled {
    sample: Sample,
    source: Vec<(BlockPos, BlockPos)>,
}

impl Shuffled {
    fn source(&self, block: BlockPos) -> BlockPos {
        self.source.iter().rfind(|it| it.0 == block).map_or(block, |it| it.1)
    }
}

impl Terrain for Shuffled {
    fn size(&self) -> MapSize {
        self.sample.size()
    }

    fn tiles(&self) -> &TileTable {
        self.sample.tiles()
    }

    fn land(&self, block: BlockPos) -> LandBlock {
        self.sample.land(self.source(block))
    }

    fn statics(&self, block: BlockPos, out: &mut Vec<Static>) {
        self.sample.statics(self.source(block), out);
    }
}

#[test]
fn steps_and_sight_follow_edited_blocks() {
    for seed in 0..12 {
        let (sample, mut rng, mut source) = (awkward(seed), Rng::with_seed(seed), Vec::new());
        let (mut world, mut query, mut plain_query) = (baked(&sample), Query::new(), Query::new());
        let any_cell = |rng: &mut Rng| Cell::new(rng.i32(-1..24), rng.i32(-1..24));
        for round in 0..16 {
            let [block, other] = [(); 2].map(|()| BlockPos { x: rng.u16(..3), y: rng.u16(..3) });
            let (other, mut statics) = (if rng.u8(..3) == 0 { block } else { other }, Vec::new());
            sample.statics(other, &mut statics);
            world.scene_mut().set_block(block.origin(), &sample.land(other), &statics).unwrap();
            source.push((block, other));
            if round == 10 {
                world.replace_terrain(Arc::new(sample.clone()), sample.identity(MAP));
            }
            let truth = Shuffled { sample: sample.clone(), source: source.clone() };
            let truth = World::new(Arc::new(truth), sample.identity(MAP));
            for _ in 0..300 {
                let (cell, mover) = (any_cell(&mut rng), awkward_mover(&mut rng));
                let from = plain_query.lowest_place(&truth, cell, mover).unwrap_or(cell.at(0));
                let expected = plain_steps(&truth, from, mover);
                assert_eq!(
                    [query.steps(&world, from, mover), plain_steps(&world, from, mover)],
                    [expected; 2],
                    "{from}"
                );
                let (viewer, end) = (sight::eyes(from), any_cell(&mut rng).at(from.z + 14));
                assert_eq!(query.has_sight(&world, viewer, end), sight::is_clear(&mut truth.plain(), viewer, end));
            }
        }
    }
}

#[test]
fn a_blank_world_follows_its_blocks_whether_they_are_given_before_a_query_or_after() {
    for seed in 0..8 {
        let (sample, mut rng, mut query) = (awkward(seed), Rng::with_seed(seed), Query::new());
        let truth = World::new(Arc::new(sample.clone()), sample.identity(MAP));
        let mut world = World::blank(MAP, sample.size(), sample.tiles().clone());
        let (revision, is_asked_early) = (world.scene().revision(), seed % 2 == 1);
        for cell in sample.size().area().cells().filter(|cell| (cell.x | cell.y) % 8 == 0) {
            let Some(block) = sample.size().block_of(cell) else { continue };
            let mut statics = Vec::new();
            sample.statics(block, &mut statics);
            world.scene_mut().set_block(cell, &sample.land(block), &statics).unwrap();
            if is_asked_early {
                query.steps(&world, cell.at(0), Mover::PET);
            }
        }
        assert_eq!(world.scene().revision() != revision, is_asked_early);
        for cell in sample.size().area().cells() {
            let mover = awkward_mover(&mut rng);
            let from = query.lowest_place(&truth, cell, mover).unwrap_or(cell.at(0));
            assert_eq!(query.steps(&world, from, mover), plain_steps(&truth, from, mover), "{from}");
        }
    }
}

#[test]
fn a_block_as_the_files_have_it_is_served_from_the_bake() {
    let (sample, from) = (meadow(32), Position::new(10, 10, 0));
    let (mut world, mut query) = (baked(&sample), Query::new());
    let (land, wall) = (sample.land(BlockPos { x: 1, y: 1 }), Static { id: tiles::WALL, x: 3, y: 2, z: 0 });
    let revision = world.scene().revision();
    world.scene_mut().set_block(from.cell(), &land, &[]).unwrap();
    assert_eq!(world.scene().revision(), revision);

    world.scene_mut().set_block(from.cell(), &land, &[wall]).unwrap();
    assert_eq!(query.step(&world, from, Direction::East, Mover::PET), None);
    let too_many = world.scene_mut().set_block(from.cell(), &land, &[wall; Scene::MAX_STACK + 1]);
    assert_eq!(too_many, Err(SceneError::TooManyItems(Cell::new(11, 10))));

    world.scene_mut().set_block(from.cell(), &land, &[]).unwrap();
    assert_eq!(query.step(&world, from, Direction::East, Mover::PET), Some(0));
    assert_eq!(query.counters().steps.baked, 1);
}
