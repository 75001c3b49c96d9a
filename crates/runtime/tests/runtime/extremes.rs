//! Nothing that a caller passes is a panic, or a wrong answer.

use fastrand::Rng;
use swb_rules::{Area, Design, ItemId, MapSize, Part, Position, sight};
use swb_runtime::{Item, Mobile, Query, Serial};
use swb_sample::{awkward_mover, tiles};

use crate::{Sample, baked, plain_steps};

fn position(rng: &mut Rng) -> Position {
    let mut side =
        || rng.choice([i32::MIN, -65_536, -32_768, -1, 0, 0, 1, 7, 8, 16, 32_767, 65_535, 65_536, i32::MAX]).unwrap();
    Position::new(side(), side(), rng.choice([i16::MIN, -200, -1, 0, 0, 200, i16::MAX - 1, i16::MAX]).unwrap())
}

fn design(rng: &mut Rng) -> Design {
    let offsets = [i16::MIN, -1, 0, 0, 1, i16::MAX];
    let part = |_| {
        let [dx, dy, dz] = [(); 3].map(|()| rng.choice(offsets).unwrap());
        Part { id: rng.choice([tiles::DECK, tiles::WALL, ItemId(u16::MAX)]).unwrap(), dx, dy, dz }
    };
    Design::new((0..60).map(part).collect())
}

#[test]
fn extreme_positions_sizes_and_designs() {
    let mut rng = Rng::with_seed(1);
    for (width, height) in [(0, 0), (1, 1), (17, 9), (65_535, 9), (9, 65_535)] {
        let mut world = baked(&Sample::flat(MapSize::new(width, height)));
        for limit in [0, 1, 10_000, usize::MAX] {
            let mut query = Query::with_cache_limit(limit);
            for _ in 0..150 {
                let (scene, serial, at) = (world.scene_mut(), Serial(rng.u32(..3)), position(&mut rng));
                scene.place_multi(serial, design(&mut rng), at).or_else(|_| scene.move_multi(serial, at)).unwrap();
                let at = position(&mut rng);
                scene.add_item(serial, Item::fixed(tiles::DECK, at)).or_else(|_| scene.move_item(serial, at)).unwrap();
                scene.add_mobile(serial, Mobile::new(at)).or_else(|_| scene.move_mobile(serial, at)).unwrap();
                for _ in 0..10 {
                    let (from, to, mover) = (position(&mut rng), position(&mut rng), awkward_mover(&mut rng));
                    assert_eq!(query.steps(&world, from, mover), plain_steps(&world, from, mover), "{from}");
                    let to = if rng.u8(..50) == 0 { to } else { to.cell().at(from.z) };
                    assert_eq!(query.has_sight(&world, from, to), sight::is_clear(&mut world.plain(), from, to));
                    query.lookup(&world, from);
                    query.lookup_in(world.bake().unwrap(), MapSize::new(u16::MAX, u16::MAX), from);
                }
            }
            let area = Area { first: position(&mut rng).cell(), last: position(&mut rng).cell() };
            query.preload_steps(&world, awkward_mover(&mut rng), area);
            query.preload_lookups(world.bake().unwrap(), area);
        }
    }
}
