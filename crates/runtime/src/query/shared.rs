//! Answers that all placements of a design share, so that the steps on a deck need not be worked out again each time
//! the boat moves.
//!
//! Such an answer is worked out from the design's parts alone, as if there were no terrain, and is filed under the
//! mover's position relative to the multi. It is used only where nothing else can change it. So there must be no other
//! multi, no item, no edited block and no edge of the map within one cell. The mover must not be flying, no part's height
//! may wrap round, and all of these must hold:
//!
//! - On the mover's cell and the eight round it, the terrain is lower than the standing height of every solid or wet
//!   part. So it neither blocks a part nor buries one.
//! - The mover stands on a part.
//! - Each neighbouring cell has a solid part that starts below the mover's head, which keeps the mover from dropping to
//!   the terrain. This fails under eaves, beneath a raised house, and at a hole in a floor.
//!
//! The last two depend on the design alone, and are checked once. The first is checked on each use, against the
//! answer's `floor`.

use swb_format::CellIndex;
use swb_rules::{
    Abilities, Area, BODY_HEIGHT, Cell, Column, Position, Steps, Tile, Traits,
    step::{Footing, Rule},
};

use super::{NO_GROUND, as_ground};
use crate::{
    Query, World,
    cache::Key,
    pages::{Answer, Answers, Page},
    scene::{Placement, Version},
};

/// Offsets and heights beyond this are not shared: a sum of two could overflow, or two offsets get the same key.
const REACH: u32 = 16_000;

/// The `floor` of an answer that must never be used, because the terrain matters however low it is. Such an answer is
/// still cached, so that this need not be found out again.
const NEVER: i16 = i16::MIN;

impl Query {
    /// The landings from a position on a multi, if its design alone decides them.
    pub(super) fn shared_landings(&mut self, world: &World, from: Position, abilities: Abilities) -> Option<Steps> {
        let (cell, around) = (from.cell(), Area::around(from.cell(), 1));
        let multi = world.scene().fixtures(cell).lone_multi(cell)?;
        // The mover's position relative to the multi.
        let within =
            Cell::new(cell.x - multi.position.x, cell.y - multi.position.y).at(from.z.checked_sub(multi.position.z)?);
        let is_near = [within.x, within.y, within.z.into()].iter().all(|number| number.unsigned_abs() < REACH);
        let is_plain = is_near && multi.keeps_its_shape() && !abilities.contains(Abilities::FLY);
        if !(is_plain && world.size().contains(around.first) && world.size().contains(around.last)) {
            return None;
        }

        let abilities = abilities & (Abilities::WALK | Abilities::SWIM);
        let key = Key::new(multi.shape.id, abilities.bits(), within.cell());
        let handle = self.cache.find(key);
        let handle = handle.unwrap_or_else(|| self.cache.insert(key, Page::Answers(Answers::new(Version::default()))));
        let Page::Answers(page) = self.cache.page(handle) else { return None };
        let known = page.get(CellIndex::of(within.cell()), within.z).copied();
        let answer = known.or_else(|| {
            let answer = self.answer_of_parts(world, multi, cell.at(within.z), abilities)?;
            self.remember(key, within.cell(), answer);
            Some(answer)
        })?;

        let floor = i32::from(answer.floor) + i32::from(multi.position.z);
        if answer.floor == NEVER || !around.cells().all(|cell| self.terrain_top(world, cell) < floor) {
            return None;
        }
        *if known.is_some() { &mut self.steps.shared } else { &mut self.steps.fell_through_in_scene } += 1;
        Some(answer.steps(from.z))
    }

    /// Applies the live rule to a multi's parts alone, and works out the answer's `floor`. `from` has a cell of the
    /// map, but its height, like all heights here, is counted from the multi's own.
    fn answer_of_parts(
        &mut self,
        world: &World,
        multi: &Placement,
        from: Position,
        abilities: Abilities,
    ) -> Option<Answer> {
        let mut floor = i32::from(i16::MAX);
        let mut load = |cell: Cell, tiles: &mut Vec<Tile>| {
            tiles.clear();
            tiles.extend(multi.relative_tiles(cell, world.tiles()));
            for tile in tiles.iter().filter(|tile| tile.is_solid() || tile.is(Traits::WET)) {
                floor = floor.min(tile.stand());
            }
        };
        load(from.cell(), &mut self.tiles);
        let footing = Footing::new(Rule::Live, Column { ground: NO_GROUND, tiles: &self.tiles }, abilities, from.z);
        // Whether the second and third conditions at the top of this file hold.
        let mut holds = footing.is_borne;
        let steps = Steps::from_fn(|direction| {
            load(from.cell().neighbour(direction), &mut self.tiles);
            holds &= self.tiles.iter().any(|tile| tile.is_solid() && i32::from(tile.z) < footing.base + BODY_HEIGHT);
            footing.landing(Column { ground: NO_GROUND, tiles: &self.tiles }).map(|landing| landing.z)
        });
        let mut answer = Answer::by_rule(from.z, steps)?;
        answer.floor = if holds { floor as i16 } else { NEVER };
        Some(answer)
    }

    /// The highest point of a cell's land and statics.
    fn terrain_top(&mut self, world: &World, cell: Cell) -> i32 {
        let handle = self.ground_page(world, cell);
        let column = as_ground(&self.cache, handle).column(CellIndex::of(cell));
        column.tiles.iter().fold(column.ground.high.into(), |top, tile| tile.top().max(top))
    }
}
