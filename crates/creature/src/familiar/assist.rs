//! Whom a familiar fights.

use swb_rules::Position;
use swb_runtime::Serial;

use crate::turn::{Seen, Turn};

impl Turn<'_> {
    pub(super) fn enemy_of_party(&self, caster: Serial, place: Position) -> Option<Seen> {
        let me = self.me.serial;
        let is_in_party = |mobile: Serial| {
            mobile == caster || mobile == me || self.others.get(mobile).is_some_and(|pet| pet.master() == Some(caster))
        };
        let in_reach = |enemy: Serial| {
            let is_near = |seen: &Seen| seen.cell().range_to(place.cell()) <= self.me.profile.perception;
            self.quarry(enemy).filter(|seen| is_near(seen) && !is_in_party(enemy))
        };
        self.target_of(caster).and_then(in_reach).or_else(|| {
            self.opponents_of_party(caster)
                .filter(|&opponent| self.target_of(opponent).is_some_and(is_in_party))
                .filter_map(in_reach)
                .min_by_key(|seen| (self.me.target != Some(seen.serial), self.distance_to(seen.position), seen.serial))
        })
    }

    /// Those who attacked the caster or the familiar, and those whom the caster or its pets attacked.
    fn opponents_of_party(&self, caster: Serial) -> impl Iterator<Item = Serial> {
        let me = self.me.serial;
        let pets = self.others.followers_of(caster).filter(move |&pet| pet != me);
        let of_caster = self.aggression_of(caster).into_iter().filter_map(move |record| record.opponent_of(caster));
        let of_pets = pets.flat_map(|pet| {
            self.aggression_of(pet).into_iter().filter(move |record| record.attacker == pet).map(|record| record.victim)
        });
        let against_me = self.aggression_of(me).into_iter().filter(move |record| record.victim == me);
        of_caster.chain(of_pets).chain(against_me.map(|record| record.attacker))
    }
}
