//! The cache's limit, and what it keeps.

use swb_format::ChunkPos;
use swb_rules::{Mover, Position};
use swb_runtime::{Query, World};

use crate::{baked, meadow, unbaked};

const LIMIT: usize = 1_000_000;

/// Asks about a few cells of each sector, and gives the number of pages that had to be made.
fn visit(world: &World, query: &mut Query, sectors: &[ChunkPos]) -> u64 {
    let before = query.counters().cache.misses;
    for sector in sectors {
        for x in 4..10 {
            query.steps(world, sector.origin().offset(x, 8).at(0), Mover::PET);
        }
        assert!(query.cache_bytes() <= LIMIT);
    }
    query.counters().cache.misses - before
}

#[test]
fn a_sweep_of_the_map_leaves_the_working_set() {
    let (world, mut query) = (unbaked(&meadow(800)), Query::with_cache_limit(LIMIT));
    let sectors: Vec<_> = ChunkPos::all(world.size()).collect();
    let (town, wilds) = sectors.split_at(60);
    assert!(visit(&world, &mut query, town) > 0);
    assert_eq!(visit(&world, &mut query, town), 0);
    visit(&world, &mut query, wilds);
    assert!(query.counters().cache.evictions > 2000);
    assert_eq!(visit(&world, &mut query, town), 0);
}

#[test]
fn a_new_working_set_displaces_the_old_and_outlasts_a_sweep() {
    let (world, mut query) = (unbaked(&meadow(800)), Query::with_cache_limit(LIMIT));
    let sectors: Vec<_> = ChunkPos::all(world.size()).collect();
    visit(&world, &mut query, &sectors[..1000]);
    let town = &sectors[1000..1060];
    let misses: Vec<_> = (0..8).map(|_| visit(&world, &mut query, town)).collect();
    assert_eq!(misses.last(), Some(&0), "{misses:?}");
    visit(&world, &mut query, &sectors[1100..]);
    assert!(visit(&world, &mut query, town) < misses[0] / 2);
}

#[test]
fn clearing_empties_it_and_keeps_the_counters() {
    let (world, mut query, here) = (unbaked(&meadow(32)), Query::new(), Position::new(8, 8, 0));
    query.steps(&world, here, Mover::PET);
    query.steps(&world, here, Mover::PET);
    assert!(query.cache_bytes() > 0);
    query.clear_cache();
    assert_eq!(query.cache_bytes(), 0);
    query.steps(&world, here, Mover::PET);
    assert_eq!((query.counters().steps.cached, query.counters().steps.fell_through), (1, 2));
}

#[test]
fn asking_at_every_height_does_not_grow_a_page_without_end() {
    let (world, mut query) = (unbaked(&meadow(32)), Query::new());
    for z in -3000..3000 {
        query.steps(&world, Position::new(8, 8, z), Mover::PET);
    }
    assert!(query.cache_bytes() < 20_000);
}

#[test]
fn scattered_steps_stop_decoding_the_bake_and_dense_ones_take_it_up_again() {
    let (world, mut query) = (baked(&meadow(1024)), Query::new());
    let sectors: Vec<_> = ChunkPos::all(world.size()).collect();
    let (scattered, dense) = sectors.split_at(3500);
    for sector in scattered {
        query.steps(&world, sector.origin().at(0), Mover::PET);
    }
    assert!(query.counters().cache.chunks_decoded < 400);
    query.reset_counters();
    dense
        .iter()
        .flat_map(|sector| sector.area().cells())
        .for_each(|cell| _ = query.steps(&world, cell.at(0), Mover::PET));
    assert!(query.counters().cache.chunks_decoded > 540);
}
