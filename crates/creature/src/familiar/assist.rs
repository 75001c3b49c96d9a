//! Whom a familiar fights.

use swb_rules::Position;
use swb_runtime::Serial;

use crate::turn::{Seen, Turn};

/// The mobile that a familiar should fight, if any: its caster's target, or else someone who is fighting the party (the
/// caster, the familiar and the caster's pets). `place` is where the caster stands.
pub(super) fn enemy_of_party(turn: &Turn, caster: Serial, place: Position) -> Option<Seen> {
    let me = turn.me.serial;
    let is_in_party = |mobile: Serial| {
        mobile == caster || mobile == me || turn.others.get(mobile).is_some_and(|pet| pet.master() == Some(caster))
    };
    let in_reach = |enemy: Serial| {
        let is_near = |seen: &Seen| seen.cell().range_to(place.cell()) <= turn.me.profile.perception;
        turn.quarry(enemy).filter(|seen| is_near(seen) && !is_in_party(enemy))
    };
    turn.target_of(caster).and_then(in_reach).or_else(|| {
        opponents_of_party(turn, caster)
            .filter(|&opponent| turn.target_of(opponent).is_some_and(is_in_party))
            .filter_map(in_reach)
            .min_by_key(|seen| (turn.me.target != Some(seen.serial), turn.distance_to(seen.position), seen.serial))
    })
}

/// Everyone who has lately attacked the caster or the familiar, or been attacked by the caster or its pets.
fn opponents_of_party(turn: &Turn, caster: Serial) -> impl Iterator<Item = Serial> {
    let me = turn.me.serial;
    let pets = turn.others.followers_of(caster).filter(move |&pet| pet != me);
    let of_caster = turn.aggression_of(caster).into_iter().filter_map(move |record| record.opponent_of(caster));
    let of_pets = pets.flat_map(|pet| {
        turn.aggression_of(pet).into_iter().filter(move |record| record.attacker == pet).map(|record| record.victim)
    });
    let against_me = turn.aggression_of(me).into_iter().filter(move |record| record.victim == me);
    of_caster.chain(of_pets).chain(against_me.map(|record| record.attacker))
}
