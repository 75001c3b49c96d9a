//! Small random worlds that are made to trip up anything but the plain rule.

use std::sync::Arc;

use fastrand::Rng;
use swb_rules::{
    Abilities, Cell, Design, ItemId, Land, LandId, MapSize, Mover, MultiId, Part, ServerRules, Terrain, TileFlags,
    TileInfo, sight,
};

use crate::{Sample, tiles, town};

/// An awkward world has designs under the ids from 0 up to this one.
pub const AWKWARD_DESIGNS: u16 = 8;

const RANDOM_ITEMS: std::ops::Range<u16> = 16..80;
/// The ids that the rules single out: doors without the flag, and spell fields.
const SPECIAL_ITEMS: [u16; 4] = [0x692, 0x873, 0x82, 0x3946];
const HOVER: ItemId = ItemId(15);
const MARSH: LandId = LandId(9);

/// The rules of each server, and those of ServUO before November 2018. Their number is prime to the other choices that
/// tests make by the seed.
const RULES: [ServerRules; 5] = [
    ServerRules::MODERN_UO,
    ServerRules::SERV_UO,
    ServerRules::RUN_UO,
    ServerRules::MODERN_UO,
    ServerRules::SERV_UO.symmetric_difference(
        ServerRules::NO_MOBILES.union(ServerRules::MOVABLE_SURFACES).union(ServerRules::MOBILES_ALWAYS),
    ),
];

/// A world of odd flags, extreme heights, deep stacks and a ragged edge, with calm stretches between. Successive seeds go
/// through the servers' rules.
pub fn awkward(seed: u64) -> Sample {
    let mut rng = Rng::with_seed(seed);
    let mut world = Sample::flat(MapSize::new(rng.u16(24..110), rng.u16(24..110)));
    world.table.set_rules(RULES[(seed % RULES.len() as u64) as usize]);
    world.table.set_land(MARSH, TileInfo::new("marsh", TileFlags::WET, 0));
    for id in RANDOM_ITEMS.chain(SPECIAL_ITEMS).chain([HOVER.0]) {
        let mut flags: TileFlags = TileFlags::all().iter().filter(|_| rng.u8(..5) < 2).collect();
        flags.set(TileFlags::CONTAINER, id.is_multiple_of(2));
        flags.set(TileFlags::HOVER_OVER, id.is_multiple_of(13));
        let height = if rng.u8(..12) == 0 { rng.u8(..) } else { pick(&mut rng, &[0, 0, 1, 2, 3, 5, 10, 16, 20]) };
        world
            .table
            .set_item(ItemId(id), TileInfo::new(if id == HOVER.0 { "Hover Over" } else { "odd" }, flags, height));
    }
    for _ in 0..rng.u8(3..12) {
        paint(&mut world, &mut rng);
    }
    if seed % 16 == 7 {
        // More strata than a chunk has room for.
        for cell in MapSize::new(17, 17).cells() {
            (0..16).for_each(|storey| world.add_static(cell, tiles::FLOOR, (storey * 16 - 120) as i8));
        }
    }
    let ordinary = town::designs().into_values();
    let random: Vec<_> = (0..AWKWARD_DESIGNS).map(|_| Arc::new(design(&mut rng))).collect();
    world.designs = (0..AWKWARD_DESIGNS).map(MultiId::new).zip(ordinary.chain(random)).collect();
    world
}

/// A kind of item from an awkward world's table.
pub fn awkward_item(rng: &mut Rng) -> ItemId {
    match rng.u8(..20) {
        0 => HOVER,
        1 => ItemId(pick(rng, &SPECIAL_ITEMS)),
        2..6 => tiles::FLOOR,
        6..11 => pick(rng, &[tiles::WALL, tiles::STAIR, tiles::WATER, tiles::DOOR, tiles::CRATE, tiles::DECK]),
        _ => ItemId(rng.u16(RANDOM_ITEMS)),
    }
}

/// Any sort of mover, plain ones most often.
pub fn awkward_mover(rng: &mut Rng) -> Mover {
    let mut mover = pick(rng, &[Mover::CREATURE, Mover::PET, Mover::PLAYER]);
    if rng.bool() {
        for ability in [Abilities::WALK, Abilities::SWIM, Abilities::FLY, Abilities::DOORS, Abilities::OBSTACLES] {
            if rng.u8(..3) == 0 {
                mover.abilities.toggle(ability);
            }
        }
        (mover.dead, mover.staff) = (rng.u8(..6) == 0, rng.u8(..6) == 0);
    }
    mover
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

/// Gives a rectangle one sort of land, one roughness and one density of statics.
fn paint(world: &mut Sample, rng: &mut Rng) {
    let absent = [LandId(2), LandId(0x1B0), LandId(0x4002)];
    let kinds =
        [[tiles::GRASS, tiles::GRASS, tiles::SEA, tiles::SEA], [tiles::ROCK, MARSH, sight::VOID, pick(rng, &absent)]];
    let (kinds, size) = (kinds.as_flattened(), world.size());
    let corner = Cell::new(rng.i32(-20..size.width.into()), rng.i32(-20..size.height.into()));
    let (kind, is_mixed) = (pick(rng, kinds), rng.u8(..3) == 0);
    let level: i32 = pick(rng, &[0, 0, 0, 0, -5, 4, 20, -128, -120, 120, 127]);
    let roughness = pick(rng, &[0, 0, 0, 1, 3, 8, 100]);
    let (percent, depth) = pick(rng, &[(0, 1), (0, 1), (5, 2), (25, 3), (70, 4), (15, 24)]);
    for offset in MapSize::new(rng.u16(8..70), rng.u16(8..70)).cells() {
        let cell = corner.offset(offset.x, offset.y);
        let z = (level + rng.i32(-roughness..=roughness)).clamp(-128, 127);
        world.set_land(cell, Land { id: if is_mixed { pick(rng, kinds) } else { kind }, z: z as i8 });
        for _ in 0..if rng.u8(..100) < percent { rng.u8(1..=depth) } else { 0 } {
            let anywhere = rng.i32(-40..80);
            let rise = pick(rng, &[0, 0, 1, 2, 3, -3, -18, 15, 16, 17, 20, anywhere, anywhere]);
            let id = if depth > 16 && rng.u8(..4) > 0 { tiles::FLOOR } else { awkward_item(rng) };
            world.add_static(cell, id, (z + rise).clamp(-128, 127) as i8);
        }
    }
}

/// Floors with holes, eaves and clutter.
fn design(rng: &mut Rng) -> Design {
    let (reach, base) = (rng.i16(1..6), pick(rng, &[0, 2, 7, 20]));
    let mut parts = Vec::new();
    for (dx, dy) in (-reach..=reach).flat_map(|dx| (-reach..=reach).map(move |dy| (dx, dy))) {
        for dz in [base, base + 20] {
            if rng.u8(..10) > 0 {
                parts.push(Part { id: tiles::FLOOR, dx, dy, dz });
            }
            if rng.u8(..8) == 0 {
                parts.push(Part { id: awkward_item(rng), dx, dy, dz: dz + rng.i16(-3..6) });
            }
        }
    }
    Design::new(parts)
}
