//! Every answer equals the plain rule over a scene that is kept apart, as plain lists.

use std::sync::Arc;

use fastrand::Rng;
use swb_format::ChunkPos;
use swb_rules::{
    Abilities, Area, Cell, Column, Design, Direction, MapId, MapSize, Mover, MultiId, Origin, Position, ServerRules,
    Steps, Surroundings, Terrain, TerrainView, live, sight, step::resting_heights,
};
use swb_runtime::{Counters, CustomDesign, FallThrough, Item, Lookup, Mobile, Multi, Query, Serial, World};
use swb_sample::{AWKWARD_DESIGNS, awkward, awkward_item, awkward_mover};

use crate::{MAP, Sample, baked, plain_steps, unbaked};

struct Model<'a> {
    sample: &'a Sample,
    view: TerrainView<'a>,
    multis: Vec<(Serial, Arc<Design>, Position)>,
    items: Vec<(Serial, Item)>,
    mobiles: Vec<(Serial, Mobile)>,
    is_listed: bool,
}

impl Surroundings for Model<'_> {
    fn map(&self) -> MapId {
        MAP
    }

    fn size(&self) -> MapSize {
        self.sample.size()
    }

    fn column(&mut self, cell: Cell) -> Column<'_> {
        let (table, is_on_map) = (&self.sample.table, self.size().contains(cell));
        let has = |rule| table.rules().contains(rule);
        self.view.column_with(cell, |tiles| {
            let statics = tiles.len();
            for (_, design, at) in self.multis.iter().filter(|_| is_on_map) {
                let parts = design.parts_at(cell.x - at.x, cell.y - at.y);
                if parts.is_empty() && rectangle(design, *at).contains(cell) && !has(ServerRules::ALL_MULTIS) {
                    break;
                }
                tiles.extend(
                    parts.iter().map(|part| table.tile(part.id, ((at.z + part.dz) as i8).into(), Origin::Part)),
                );
            }
            tiles.rotate_left(if has(ServerRules::PARTS_FIRST) { statics } else { 0 });
            for (_, item) in self.items.iter().filter(|(_, item)| is_on_map && item.position.cell() == cell) {
                tiles.push(table.tile(
                    item.id,
                    item.position.z,
                    Origin::Item { movable: item.movable, visible: item.visible },
                ));
            }
        })
    }

    fn is_occupied(&self, at: Position) -> bool {
        self.mobiles.iter().any(|(_, it)| {
            it.position.cell() == at.cell() && it.position.z.abs_diff(at.z) < 15 && !it.dead && !(it.hidden && it.staff)
        })
    }
}

/// The cells that the server takes a multi to lie on.
fn rectangle(design: &Design, at: Position) -> Area {
    let cells = design.parts().iter().map(|part| at.cell().offset(part.dx.into(), part.dy.into()));
    cells.fold(Area::around(at.cell(), 0), |all, cell| all.joined(Area::around(cell, 0)))
}

impl Model<'_> {
    /// Most things happen round one spot, so that they overlap and answers are asked for again.
    fn cell(&self, rng: &mut Rng, focus: Cell) -> Cell {
        let size = self.size();
        match rng.u8(..10) {
            0 => Cell::new(rng.i32(-2..i32::from(size.width) + 2), rng.i32(-2..i32::from(size.height) + 2)),
            1..4 => focus.offset(rng.i32(-12..=12), rng.i32(-12..=12)),
            _ => focus.offset(rng.i32(-4..=4), rng.i32(-4..=4)),
        }
    }

    fn position(&mut self, rng: &mut Rng, focus: Cell) -> Position {
        let cell = self.cell(rng, focus);
        let column = self.column(cell);
        let heights: Vec<_> = resting_heights(column, Abilities::WALK | Abilities::SWIM).collect();
        let z = rng.choice(heights).unwrap_or(column.ground.mid.into());
        cell.at(z + if rng.u8(..5) == 0 { rng.i16(-20..25) } else { 0 })
    }

    fn change_multi(&mut self, world: &mut World, rng: &mut Rng, to: Position) {
        let (scene, serial, id) = (world.scene_mut(), Serial(rng.u32(..4)), MultiId::new(rng.u16(..AWKWARD_DESIGNS)));
        let design = self.sample.designs[&id].clone();
        let Some(place) = self.multis.iter().position(|multi| multi.0 == serial) else {
            scene.place_multi(serial, id, to).unwrap();
            return self.multis.push((serial, design, to));
        };
        let size = self.size();
        let sectors = |(_, design, at): &(Serial, Arc<Design>, Position)| {
            rectangle(design, *at).overlap(size.area()).map(|area| [area.first, area.last].map(ChunkPos::of))
        };
        let (multi, choice) = (&mut self.multis[place], rng.u8(..7));
        let before = sectors(multi);
        match choice {
            0 => {
                multi.1 = design;
                scene.turn_multi(serial, id)
            }
            1 => {
                multi.1 = Arc::new(Design::new(design.parts().iter().copied().filter(|_| rng.u8(..6) > 0).collect()));
                scene.redesign_multi(serial, (*multi.1).clone())
            }
            2 | 3 => {
                self.multis.remove(place);
                scene.remove_multi(serial)
            }
            way => {
                multi.2 = if way == 4 { to } else { multi.2.cell().offset(1, 0).at(multi.2.z + rng.i16(-1..=1)) };
                scene.move_multi(serial, multi.2)
            }
        }
        .unwrap();
        // The server takes a multi out of its sectors and puts it back when it turns, or moves into other sectors.
        if choice == 0 || choice > 3 && sectors(&self.multis[place]) != before {
            self.multis[place..].rotate_left(1);
        }
    }

    fn change_item(&mut self, world: &mut World, rng: &mut Rng, to: Position) {
        let (scene, serial, mut item) = (world.scene_mut(), Serial(rng.u32(..12)), Item::fixed(awkward_item(rng), to));
        (item.movable, item.visible) = (rng.u8(..3) == 0, rng.u8(..5) > 0);
        match (self.items.iter().position(|item| item.0 == serial), rng.u8(..3)) {
            (None, _) => {
                self.items.push((serial, item));
                scene.add_item(serial, item).unwrap();
            }
            (Some(place), 0) => assert_eq!(scene.remove_item(serial), Ok(self.items.remove(place).1)),
            (Some(place), 1) => {
                self.items[place].1.position = to;
                scene.move_item(serial, to).unwrap();
            }
            (Some(place), _) => {
                self.items[place].1 = item;
                scene.update_item(serial, item).unwrap();
            }
        }
    }

    fn change_mobile(&mut self, world: &mut World, rng: &mut Rng, to: Position) {
        let (scene, serial, mut mobile) = (world.scene_mut(), Serial(rng.u32(..16)), Mobile::new(to));
        (mobile.dead, mobile.hidden, mobile.staff) = (rng.u8(..6) == 0, rng.u8(..3) == 0, rng.u8(..3) == 0);
        match self.mobiles.iter().position(|mobile| mobile.0 == serial) {
            None => {
                self.mobiles.push((serial, mobile));
                scene.add_mobile(serial, mobile).unwrap();
            }
            Some(place) if rng.u8(..3) == 0 => {
                assert_eq!(scene.remove_mobile(serial), Ok(self.mobiles.remove(place).1));
            }
            Some(place) => {
                self.mobiles[place].1 = mobile;
                scene.update_mobile(serial, mobile).unwrap();
            }
        }
    }

    /// Hands the lists of some sectors to another world, as a host without events does.
    fn list_sectors(&self, world: &mut World, sectors: &[ChunkPos], customs: &mut Vec<(Arc<Design>, CustomDesign)>) {
        for sector in sectors {
            let (scene, cell, area) = (world.scene_mut(), sector.origin(), sector.area());
            let items: Vec<_> = self.items.iter().copied().filter(|it| area.contains(it.1.position.cell())).collect();
            scene.set_sector_items(cell, &items).unwrap();
            let mobiles = self.mobiles.iter().copied().filter(|it| area.contains(it.1.position.cell()));
            scene.set_sector_mobiles(cell, &mobiles.collect::<Vec<_>>()).unwrap();
            let mut multis = Vec::new();
            for (_, design, at) in &self.multis {
                if rectangle(design, *at).overlap(area).is_none() {
                    continue;
                }
                if !customs.iter().any(|it| Arc::ptr_eq(&it.0, design)) {
                    customs.push((design.clone(), CustomDesign::new(design.clone())));
                }
                let custom = &customs.iter().find(|it| Arc::ptr_eq(&it.0, design)).unwrap().1;
                let known = self.sample.designs.iter().find(|it| Arc::ptr_eq(it.1, design));
                multis.push(known.map_or_else(|| Multi::custom(custom, *at), |(&id, _)| Multi::known(id, *at)));
            }
            scene.set_sector_multis(cell, &multis).unwrap();
        }
    }

    fn check(&mut self, world: &World, query: &mut Query, rng: &mut Rng, focus: Cell) {
        let (from, mover) = (self.position(rng, focus), awkward_mover(rng));
        let expected = Steps::from_fn(|direction| live::step(self, from, direction, mover).ok());
        assert_eq!(query.steps(world, from, mover), expected, "steps from {from} for {mover:?}");
        assert_eq!(plain_steps(world, from, mover), expected, "plain steps from {from} for {mover:?}");

        let goal = from.cell().neighbour(Direction::ALL[rng.usize(..8)]);
        let expected = Steps::from_fn(|direction| live::route_step(self, from, direction, mover, goal).ok());
        assert_eq!(query.route_steps(world, from, mover, goal, None), expected, "to {goal} from {from} for {mover:?}");

        let (viewer, end) = (sight::eyes(from), sight::eyes(self.position(rng, focus)));
        assert_eq!(query.has_sight(world, viewer, end), sight::is_clear(self, viewer, end), "from {viewer} to {end}");

        let touches = |(_, design, at): &(Serial, Arc<Design>, Position)| {
            design
                .parts()
                .iter()
                .any(|part| at.cell().offset(part.dx.into(), part.dy.into()).range_to(from.cell()) <= 1)
        };
        let is_by_multi = self.size().contains(from.cell()) && self.multis.iter().any(touches);
        // A listed part that is just off the map touches nothing, and a placed one does.
        if Area::around(from.cell(), 1).cells().all(|cell| self.size().contains(cell)) || !self.is_listed {
            let lookup = query.lookup(world, from);
            assert_eq!(lookup == Lookup::FallThrough(FallThrough::Multi), is_by_multi, "at {from}");
        }
    }
}

fn play(seed: u64, limit: usize) -> Counters {
    let (sample, mut rng) = (awkward(seed), Rng::with_seed(seed));
    let mut world = if seed.is_multiple_of(4) { unbaked(&sample) } else { baked(&sample) };
    let (multis, items, mobiles) = Default::default();
    let mut model =
        Model { sample: &sample, view: TerrainView::new(&sample), multis, items, mobiles, is_listed: false };
    let mut query = Query::with_cache_limit(limit);
    let focus = Cell::new(rng.i32(0..sample.size().width.into()), rng.i32(0..sample.size().height.into()));
    for _ in 0..70 {
        let to = model.position(&mut rng, focus);
        match rng.u8(..5) {
            0 | 1 => model.change_multi(&mut world, &mut rng, to),
            2 => model.change_item(&mut world, &mut rng, to),
            _ => model.change_mobile(&mut world, &mut rng, to),
        }
        for _ in 0..30 {
            model.check(&world, &mut query, &mut rng, focus);
            assert!(query.cache_bytes() <= limit);
        }
    }
    query.counters()
}

#[test]
fn a_scene_given_sector_by_sector_in_any_order_equals_the_plain_rule() {
    for seed in 300..330 {
        let (sample, mut rng) = (awkward(seed), Rng::with_seed(seed));
        let (mut by_serial, mut world, mut query) = (unbaked(&sample), baked(&sample), Query::new());
        let (multis, items, mobiles, mut customs) = Default::default();
        let mut model =
            Model { sample: &sample, view: TerrainView::new(&sample), multis, items, mobiles, is_listed: true };
        let (focus, mut sectors) = (Cell::new(16, 16), ChunkPos::all(sample.size()).collect::<Vec<_>>());
        for _ in 0..70 {
            let to = model.position(&mut rng, focus);
            match rng.u8(..6) {
                0 | 1 => model.change_multi(&mut by_serial, &mut rng, to),
                2 => model.change_item(&mut by_serial, &mut rng, to),
                3 => model.change_mobile(&mut by_serial, &mut rng, to),
                4 => (rng.shuffle(&mut model.items), rng.shuffle(&mut model.multis)).0,
                // The next list must undo a change that was made by serial.
                _ => {
                    _ = world.scene_mut().move_item(Serial(rng.u32(..12)), focus.at(0));
                    _ = world.scene_mut().remove_mobile(Serial(rng.u32(..16)));
                }
            }
            rng.shuffle(&mut sectors);
            model.list_sectors(&mut world, &sectors, &mut customs);
            let revision = world.scene().revision();
            model.list_sectors(&mut world, &sectors, &mut customs);
            assert_eq!(world.scene().revision(), revision);
            for _ in 0..30 {
                model.check(&world, &mut query, &mut rng, focus);
            }
        }
    }
}

#[test]
fn a_changing_scene_with_a_tiny_cache_equals_the_plain_rule() {
    let runs: Vec<_> = (0..48).map(|seed| play(seed, [20_000, 60_000, 150_000][seed as usize % 3])).collect();
    let sum = |counter: fn(&Counters) -> u64| runs.iter().map(counter).sum::<u64>();
    assert!(sum(|it| it.steps.baked) > 1000 && sum(|it| it.steps.cached) > 1000);
    assert!(sum(|it| it.steps.cached_in_scene) > 1000 && sum(|it| it.steps.shared) > 20);
    assert!(sum(|it| it.cache.evictions) > 1000 && sum(|it| it.cache.invalidations) > 1000);
}

#[test]
fn so_it_does_with_a_large_cache() {
    let shared: u64 = (100..130).map(|seed| play(seed, Query::DEFAULT_CACHE_LIMIT).steps.shared).sum();
    assert!(shared > 100, "{shared}");
}

#[test]
fn so_it_does_with_none_or_less_than_a_page() {
    for seed in 200..204 {
        let steps = play(seed, 0).steps;
        assert_eq!(steps.total(), steps.fell_through + steps.fell_through_in_scene);
        assert!(play(seed, 4000).steps.total() > 0);
    }
}

#[test]
fn whatever_the_bake_serves_is_the_live_rule() {
    let swimmer = Mover::PET.with(Abilities::SWIM).without(Abilities::WALK);
    let mut query = Query::new();
    for seed in 0..24 {
        let world = baked(&awkward(seed));
        let mut plain = world.plain();
        for cell in world.size().cells() {
            let column = plain.column(cell);
            let stands = column.tiles.iter().map(|tile| tile.stand().clamp(-127, 127) as i16);
            for from in stands.chain([column.ground.mid.into(), -127]).map(|z| cell.at(z)).collect::<Vec<_>>() {
                for mover in [Mover::PET, swimmer, Mover::PET.with(Abilities::FLY)] {
                    let before = query.counters().steps.baked;
                    let steps = query.steps(&world, from, mover);
                    if query.counters().steps.baked > before {
                        let expected = Steps::from_fn(|direction| live::step(&mut plain, from, direction, mover).ok());
                        assert_eq!(steps, expected, "seed {seed}: from {from} for {mover:?}");
                    }
                }
            }
        }
    }
    assert!(query.counters().steps.baked > 100_000);
}
