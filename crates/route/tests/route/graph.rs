//! On awkward worlds that keep changing, the graph says what a plain flood finds.

use std::{
    collections::{HashMap, HashSet},
    io::Cursor,
};

use pathfinding::prelude::{bfs_reach, strongly_connected_components};
use swb_format::{BakeTime, Chunk, ChunkPos, CompressionLevel, Packer, Reader, Writer};
use swb_route::{Goal, Graph, GraphError, GraphOptions, Outcome, RegionChangeKind, Request, RouteEnd, Search};
use swb_rules::{Abilities, Area, Cell, Direction, MapId, MapSize, Mover, MoverKind, Position, Terrain, live};
use swb_runtime::{Item, Mobile, Query, Serial, World};
use swb_sample::{awkward_mover, tiles};

use crate::{
    Sample, bake,
    cheapest::{request, scatter, setting},
    meadow, ring, unbaked,
};

/// Where the plain rule lets a mover go, through any mobile.
fn onward(world: &World, from: Position, mut mover: Mover) -> Vec<Position> {
    mover.kind = if mover.kind == MoverKind::Creature { MoverKind::Pet } else { mover.kind };
    let mut plain = world.plain();
    let step = |way| Some(from.cell().neighbour(way).at(live::step(&mut plain, from, way, mover).ok()?));
    Direction::ALL.into_iter().filter_map(step).collect()
}

/// Every place to stand, with where its steps land.
fn all_steps(world: &World, mover: Mover) -> HashMap<Position, Vec<Position>> {
    let mut query = Query::new();
    let on = |cell: Cell| query.standing_heights(world, cell, mover).into_iter().map(move |z| cell.at(z));
    world.size().cells().flat_map(on).map(|at| (at, onward(world, at, mover))).collect()
}

#[track_caller]
fn assert_regions(graph: &Graph, world: &World, steps: &HashMap<Position, Vec<Position>>) {
    let positions: Vec<_> = steps.keys().copied().collect();
    let listed: HashMap<_, _> = graph.positions_in(world.size().area()).collect();
    assert_eq!(listed.len(), positions.len());
    // The search recurses once for each position.
    let components = std::thread::scope(|scope| {
        let find = || strongly_connected_components(&positions, |at| steps[at].clone());
        std::thread::Builder::new().stack_size(1 << 27).spawn_scoped(scope, find).unwrap().join().unwrap()
    });
    assert_eq!(graph.regions_in(world.size().area()).len(), components.len());
    for component in components {
        let region = graph.region_at(component[0]).unwrap();
        assert!(region.size == component.len() as u64 && component.contains(&region.place));
        assert!(component.iter().all(|at| listed[at] == region));
    }
}

#[test]
fn reach_regions_and_enclosures_equal_a_plain_flood_under_random_changes() {
    let (mut query, mut answers) = (Query::new(), [0; 3]);
    for seed in 0..16 {
        let (mut world, mut rng) = setting(seed);
        let mover = awkward_mover(&mut rng);
        let mut graph = Graph::new(&world, mover).unwrap();
        for _ in 0..3 {
            for _ in 0..12 {
                scatter(&mut world, &mut rng);
                if rng.bool() {
                    graph.update(&world).unwrap();
                }
            }
            graph.update(&world).unwrap();
            let (steps, mut back) = (all_steps(&world, mover), HashMap::<_, Vec<_>>::new());
            for (from, to) in steps.iter().flat_map(|(&from, all)| all.iter().map(move |&to| (from, to))) {
                back.entry(to).or_default().push(from);
            }
            assert_regions(&graph, &world, &steps);
            let whole = world.size().area();
            assert_eq!(graph.regions_in(whole), Graph::new(&world, mover).unwrap().regions_in(whole));
            for _ in 0..12 {
                let Request { start, goal, .. } = request(&world, &mut rng);
                let next = |at: &Position| steps.get(at).cloned().unwrap_or_else(|| onward(&world, *at, mover));
                let ahead: Vec<_> = bfs_reach(start, next).collect();
                let goals: Vec<_> = steps.keys().copied().filter(|&at| goal.is_met(at)).collect();
                let previous = |at: &Option<Position>| {
                    at.map_or(goals.clone(), |at| back.get(&at).cloned().unwrap_or_default()).into_iter().map(Some)
                };
                let sizes =
                    (ahead.iter().filter(|at| steps.contains_key(at)).count(), bfs_reach(None, previous).count() - 1);
                let expected = match sizes {
                    _ if ahead.iter().any(|&at| goal.is_met(at)) => None,
                    (ahead, behind) if ahead <= behind => Some((RouteEnd::Start, ahead as u64)),
                    (_, behind) => Some((RouteEnd::Goal, behind as u64)),
                };
                let found = graph.enclosure(&world, &mut query, start, goal).unwrap();
                assert_eq!(found.map(|it| (it.end, it.size)), expected, "seed {seed}: {start} to {goal:?}");
                answers[expected.map_or(2, |(end, _)| end as usize)] += 1;
            }
        }
    }
    assert!(answers.iter().all(|&count| count > 30), "{answers:?}");
}

/// Terraces that can only be gone down, with gaps in the walls between them, on a map of four levels of squares.
#[test]
fn one_way_steps_are_followed_through_every_level() {
    let (mut rng, mut query, mut answers) = (fastrand::Rng::with_seed(1), Query::new(), [0; 2]);
    for size in [MapSize::new(1100, 24), MapSize::new(24, 1100), MapSize::new(270, 100)] {
        let mut sample = Sample::flat(size);
        let levels: Vec<i8> = (0..10_000).map(|_| rng.choice([0, 0, 0, 2, 2, 4, 4, 6]).unwrap()).collect();
        for cell in size.cells() {
            sample.add_static(cell, tiles::FLOOR, levels[(cell.y / 5 * 221 + cell.x / 5) as usize % levels.len()]);
        }
        let mut world = unbaked(&sample);
        let mut graph = Graph::new(&world, Mover::PLAYER).unwrap();
        for (serial, cell) in (0..).map(Serial).zip(size.cells().filter(|cell| cell.x == 256 || cell.y == 256)) {
            world.scene_mut().add_item(serial, Item::fixed(tiles::FLOOR, cell.at(7))).unwrap();
            graph.update(&world).unwrap();
        }
        let steps = all_steps(&world, Mover::PLAYER);
        assert_regions(&graph, &world, &steps);
        let positions: Vec<_> = graph.positions_in(size.area()).map(|(at, _)| at).collect();
        for _ in 0..12 {
            let start = positions[rng.usize(..positions.len())];
            let ahead: HashSet<_> = bfs_reach(start, |at| steps[at].clone()).collect();
            for &goal in positions.iter().step_by(97) {
                assert_eq!(graph.reach(&world, &mut query, start, Goal::at(goal)).unwrap(), ahead.contains(&goal));
                answers[usize::from(ahead.contains(&goal))] +=
                    usize::from(graph.region_at(start) != graph.region_at(goal));
            }
        }
    }
    assert!(answers.iter().all(|&count| count > 100), "{answers:?}");
}

const YARD: Cell = Cell::new(40, 40);
const GATE: Position = Position::new(43, 40, 0);
const OUTSIDE: Position = Position::new(5, 5, 0);

/// A meadow with a yard of 5 x 5 cells, walled but for its gate.
fn yard() -> Sample {
    let mut sample = meadow(96);
    ring(YARD, 3).filter(|&cell| cell != GATE.cell()).for_each(|cell| sample.add_static(cell, tiles::WALL, 0));
    sample
}

#[test]
fn a_graph_refuses_what_it_might_answer_wrongly() {
    let (mut world, mut query, mut search) = (unbaked(&yard()), Query::new(), Search::new());
    let (mut graph, goal) = (Graph::new(&world, Mover::CREATURE).unwrap(), Goal::at(YARD.at(0)));
    let mut run = |graph: &Graph, world: &World, mover| {
        search.run_with(graph, world, &mut query, Request::new(OUTSIDE, goal, mover).with_budget(1))
    };
    assert!(matches!(run(&graph, &world, Mover::PLAYER), Err(GraphError::OtherMover)));
    world.scene_mut().add_mobile(Serial(1), Mobile::new(GATE)).unwrap();
    assert!(matches!(run(&graph, &world, Mover::PET), Ok(Outcome::GaveUp(_))));
    world.scene_mut().add_item(Serial(1), Item::fixed(tiles::DOOR, GATE)).unwrap();
    assert!(matches!(run(&graph, &world, Mover::PET), Err(GraphError::Outdated)));
    graph.update(&world).unwrap();
    assert!(matches!(run(&graph, &world, Mover::PET), Ok(Outcome::Unreachable)));

    let other = unbaked(&meadow(20));
    world.copy_scene_from(&other);
    assert!(!graph.is_current(&world) && !graph.is_current(&other));
    graph.update(&other).unwrap();
    assert_eq!(graph.region_at(OUTSIDE).unwrap().size, 400);
}

#[test]
fn closing_a_gate_cuts_the_yard_off_and_opening_it_joins_it() {
    let mut world = unbaked(&yard());
    let open = Graph::new(&world, Mover::CREATURE).unwrap();
    world.scene_mut().add_item(Serial(1), Item::fixed(tiles::DOOR, GATE)).unwrap();
    let mut closed = open.clone();
    closed.update(&world).unwrap();
    assert_eq!(open.changes_since(&open), []);
    for (changes, kind) in [
        (closed.changes_since(&open), RegionChangeKind::CutOff),
        (open.changes_since(&closed), RegionChangeKind::Joined),
    ] {
        assert_eq!(changes.iter().map(|change| (change.kind, change.size)).collect::<Vec<_>>(), [(kind, 25)]);
        assert!(changes[0].place.cell().range_to(YARD) <= 2);
    }
    assert_eq!(closed.regions_in(Area::around(YARD, 2)).len(), 1);
    assert_eq!(closed.regions_in(Area::around(YARD, 4)).len(), 2);
}

#[test]
fn a_bake_alone_gives_the_regions_of_its_world() {
    for sample in [yard(), swb_sample::island()] {
        let baked = Graph::of_bake(&Reader::new(bake(&sample)).unwrap(), GraphOptions::default()).unwrap();
        let (world, whole) = (unbaked(&sample), sample.size().area());
        let sizes =
            |graph: &Graph| graph.regions_in(whole).iter().map(|it| it.size).filter(|&it| it > 9).collect::<Vec<_>>();
        assert_eq!(sizes(&baked), sizes(&Graph::new(&world, Mover::CREATURE).unwrap()));
        assert!(!baked.is_current(&world));
    }
}

#[test]
fn two_chunks_far_apart_make_a_small_graph() {
    let (mut identity, mut file) = (meadow(16).identity(MapId(1)), Cursor::new(Vec::new()));
    identity.size = MapSize::new(u16::MAX, u16::MAX);
    let (mut writer, mut chunk) = (Writer::new(&mut file, identity, BakeTime::default()).unwrap(), Chunk::default());
    chunk.walk.masks.fill(u8::MAX);
    for position in [ChunkPos::new(0, 0), ChunkPos::new(723, 723)] {
        let (mut body, mut record) = (Vec::new(), Vec::new());
        chunk.position = position;
        chunk.encode(&mut body);
        Packer::new(CompressionLevel::DEFAULT).pack(&body, &mut record);
        writer.push(position, &record).unwrap();
    }
    writer.finish().unwrap();
    let reader = Reader::new(file.into_inner()).unwrap();
    let memory = allocation_counter::measure(|| {
        let regions = Graph::of_bake(&reader, GraphOptions::default()).unwrap().regions_in(reader.extent().area());
        assert_eq!(regions.iter().map(|region| region.size).collect::<Vec<_>>(), [256, 256]);
    });
    assert!(memory.bytes_max < 10_000_000, "{memory:?}");
}

#[test]
fn a_map_past_a_limit_is_an_error_and_leaves_no_wrong_graph() {
    let (mut world, mut options) = (unbaked(&meadow(64)), GraphOptions::default());
    options.memory_limit = 25_000;
    let mut graph = Graph::with_options(&world, Mover::PET, options).unwrap();
    for (serial, cell) in (0..).map(Serial).zip(world.size().cells().step_by(3)) {
        world.scene_mut().add_item(serial, Item::fixed(tiles::FLOOR, cell.at(20 + (cell.y % 2 * 9) as i16))).unwrap();
    }
    assert!(matches!(graph.update(&world), Err(GraphError::TooLarge(25_000))));
    assert!(!graph.is_current(&world) && graph.region_at(OUTSIDE).is_none());

    let mut sample = meadow(16);
    let mut water = sample.table.item(tiles::WATER).clone();
    water.flags = swb_rules::TileFlags::WET;
    sample.table.set_item(tiles::WATER, water);
    sample.size().cells().for_each(|cell| (0..65).for_each(|z| sample.add_static(cell, tiles::WATER, z)));
    let error = Graph::new(&unbaked(&sample), Mover::PET.with(Abilities::SWIM)).unwrap_err();
    assert!(matches!(error, GraphError::TooManyFloors(ChunkPos { x: 0, y: 0 })), "{error}");
}

#[test]
fn maps_with_next_to_nothing_have_graphs() {
    let mut query = Query::new();
    for (width, height) in [(0, 0), (1, 1), (65_535, 9), (9, 65_535)] {
        let world = unbaked(&Sample::flat(MapSize::new(width, height)));
        let graph = Graph::new(&world, Mover::PET).unwrap();
        let (far, last) = (Position::new(i32::MAX, i32::MIN, i16::MIN), world.size().area().last.at(0));
        assert!(!graph.reach(&world, &mut query, far, Goal::at(last)).unwrap());
        assert!(!graph.reach(&world, &mut query, last, Goal::at(far)).unwrap());
        assert_eq!(graph.reach(&world, &mut query, Position::new(-1, 0, 0), Goal::at(last)).unwrap(), width > 0);
    }
}

#[test]
fn a_huge_map_is_refused_after_reading_little_of_it() {
    use std::sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    };

    use swb_rules::{BlockPos, LandBlock, Static, TileTable};

    /// A meadow's first block, over and over, and the number of times that it was read.
    struct Endless(Sample, AtomicUsize);
    impl Terrain for Endless {
        fn size(&self) -> MapSize {
            MapSize::new(65_528, 65_528)
        }
        fn tiles(&self) -> &TileTable {
            self.0.tiles()
        }
        fn land(&self, _: BlockPos) -> LandBlock {
            assert!(self.1.fetch_add(1, Relaxed) < self.size().block_count() / 50, "too much was read");
            Terrain::land(&self.0, BlockPos { x: 0, y: 0 })
        }
        fn statics(&self, _: BlockPos, _: &mut Vec<Static>) {}
    }
    let world = World::new(Arc::new(Endless(meadow(8), AtomicUsize::new(0))), meadow(8).identity(MapId(0)));
    assert!(matches!(Graph::new(&world, Mover::PET), Err(GraphError::TooLarge(450_000_000))));
}
