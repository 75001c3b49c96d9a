//! What a creature can tell of other mobiles.

use swb_rules::{
    Cell, Position,
    sight::{self, eyes},
};
use swb_runtime::{Mobile, Serial};

use super::Turn;
use crate::{Aggression, Condition, geometry::Distance, host::mobile_on};

/// Another mobile on the creature's map.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Seen {
    pub serial: Serial,
    pub position: Position,
}

impl Seen {
    /// A mobile that is alive and visible.
    pub fn if_exposed(serial: Serial, mobile: Mobile) -> Option<Self> {
        (!mobile.dead && !mobile.hidden).then_some(Self { serial, position: mobile.position })
    }

    pub fn cell(self) -> Cell {
        self.position.cell()
    }
}

impl Turn<'_> {
    /// A mobile on this creature's map.
    pub fn locate(&self, serial: Serial) -> Option<Mobile> {
        mobile_on(self.host, self.me.map, serial)
    }

    /// Another mobile that is on this creature's map, alive and visible.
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

    /// Of the living, visible mobiles in perception and in sight that `rank` accepts, the one that it ranks least.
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
}
