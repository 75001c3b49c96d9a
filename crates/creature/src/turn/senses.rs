//! What a creature can tell of other mobiles, and of its surroundings.

use swb_rules::{
    Abilities, Mover, MoverKind, Position,
    sight::{self, eyes},
    step::resting_heights,
};
use swb_runtime::{Mobile, Serial};

use super::{Seen, Turn};
use crate::values::{Aggression, Condition, Distance, Spawner, mobile_on};

impl Turn<'_> {
    /// A mobile on this creature's map.
    pub fn locate(&self, serial: Serial) -> Option<Mobile> {
        mobile_on(self.host, self.me.map, serial)
    }

    /// Another mobile, if it can be a target: on this creature's map, alive and not hidden.
    pub fn quarry(&self, serial: Serial) -> Option<Seen> {
        Seen::if_exposed(serial, self.locate(serial)?).filter(|_| serial != self.me.serial)
    }

    pub fn is_deleted(&self, serial: Serial) -> bool {
        self.host.status(serial).is_none()
    }

    pub fn is_dead_or_deleted(&self, serial: Serial) -> bool {
        let Some(status) = self.host.status(serial) else { return true };
        mobile_on(self.host, status.map, serial).is_some_and(|mobile| mobile.dead)
    }

    pub fn is_in(&self, serial: Serial, condition: Condition) -> bool {
        self.host.status(serial).is_some_and(|status| status.is(condition))
    }

    pub fn target_of(&self, serial: Serial) -> Option<Serial> {
        match self.others.get(serial) {
            Some(creature) => creature.target,
            None => self.host.status(serial)?.target,
        }
    }

    pub fn aggression_of(&self, serial: Serial) -> Vec<Aggression> {
        let mut records = Vec::new();
        self.host.aggression(serial, &mut records);
        records
    }

    pub fn range_to(&self, place: Position) -> u32 {
        self.cell().range_to(place.cell())
    }

    pub fn distance_to(&self, place: Position) -> Distance {
        Distance::between(self.cell(), place.cell())
    }

    pub fn is_same_floor(&self, a: Position, b: Position) -> bool {
        a.z.abs_diff(b.z) <= self.shared.settings.same_floor
    }

    /// Whether the creature has a line of sight to a mobile.
    pub fn sees(&mut self, mobile: Seen) -> bool {
        self.sees_point(eyes(mobile.position))
    }

    pub fn sees_point(&mut self, point: Position) -> bool {
        if let Some((_, is_clear)) = self.sight.filter(|&(known, _)| known == point) {
            return is_clear;
        }
        let viewer = eyes(self.me.position);
        let is_clear = self.world_and_query().is_some_and(|(world, query)| query.has_sight(world, viewer, point));
        self.sight = Some((point, is_clear));
        is_clear
    }

    /// The best of the living, visible mobiles within perception and in sight. `rank` gives `None` for one that will
    /// not do; of the rest, the lowest rank wins. Sight is costly, so it is tested last, in order of rank.
    pub fn best_in_sight<R: Ord>(&mut self, rank: impl Fn(&Self, Seen, Mobile) -> Option<R>) -> Option<Seen> {
        let range = self.me.profile.perception.min(sight::RANGE);
        let mut ranked = Vec::new();
        self.world()?.scene().mobiles_within(self.cell(), range).for_each(|(serial, mobile)| {
            if let Some(seen) = Seen::if_exposed(serial, mobile).filter(|_| serial != self.me.serial) {
                ranked.extend(rank(self, seen, mobile).map(|rank| (rank, serial, seen.position)));
            }
        });
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, serial, position)| Seen { serial, position }).find(|&seen| self.sees(seen))
    }

    /// Whether the creature could stand there, if no other mobile did.
    pub fn fits(&mut self, spot: Position) -> bool {
        let abilities = self.mover().abilities;
        self.world_and_query().is_some_and(|(world, query)| {
            world.size().contains(spot.cell())
                && resting_heights(query.column(world, spot.cell()), abilities).any(|z| z == spot.z)
        })
    }

    /// The creature as the step rules see it.
    pub fn mover(&self) -> Mover {
        let mut mover = Mover::new(if self.me.is_wild() { MoverKind::Creature } else { MoverKind::Pet });
        mover.abilities = self.me.profile.abilities(self.shared.settings.era);
        mover.abilities.set(Abilities::FLY, self.status.is(Condition::FLYING));
        mover.dead = self.is_dead;
        mover
    }

    /// The creature's spawner, if that is on the creature's map.
    pub fn local_spawner(&self) -> Option<Spawner> {
        self.host.spawner(self.me.serial).filter(|spawner| Some(spawner.map) == self.me.map)
    }

    /// A new place for the creature within a spawner's bounds.
    pub fn fresh_spawn_position(&mut self, spawner: &Spawner) -> Position {
        let abilities = self.mover().abilities;
        spawner.place(self.host.world(spawner.map), &mut self.shared.query, &mut self.shared.dice, abilities)
    }
}
