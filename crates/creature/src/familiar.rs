//! What a necromancer's familiar decides: whom to fight, how to keep up with its caster, and when to hide.

use swb_rules::{Mover, Position};
use swb_runtime::Serial;

use crate::{
    Approach, EventKind, Familiar, Host, Mode,
    approach::{approach, fails_to_pursue, go_where_herded},
    creature::{Bond, Role, Seen},
    host::mobile_on,
    pursuit::Destination,
    turn::Turn,
};

/// Turns any creature into a familiar.
pub(crate) fn become_familiar(turn: &mut Turn, bond: Bond) {
    turn.start_wandering();
    let me = &mut *turn.me;
    (me.role, me.speeds, me.mode, me.home) = (Role::Familiar(bond), Familiar::SPEEDS, Mode::Active, None);
    mirror_caster(turn);
}

/// One think of a familiar. It does the first that applies: despawn, wait, be herded, fight, follow.
pub(crate) fn think(turn: &mut Turn, bond: Bond) {
    if turn.is_deleted(bond.caster) {
        turn.emit(EventKind::DroppedPack);
        return turn.despawn();
    }
    let Some(caster) = turn.locate(bond.caster) else {
        turn.me.pursuit.clear();
        return turn.make_peace();
    };
    if turn.me.ties().herding_point.is_some() {
        turn.make_peace();
        if go_where_herded(turn) {
            return;
        }
    }
    let may_fight = bond.kind.fights() && !caster.hidden && !turn.is_dead;
    if let Some(enemy) = may_fight.then(|| enemy_of_party(turn, bond.caster, caster.position)).flatten() {
        turn.take_target(enemy.serial);
        fails_to_pursue(turn, enemy);
    } else {
        turn.make_peace();
        keep_up(turn, bond.caster, caster.position);
    }
}

/// The mobile that a familiar should fight, if any: its caster's target, or else someone who is fighting the party (the
/// caster, the familiar and the caster's pets). `place` is where the caster stands.
fn enemy_of_party(turn: &Turn, caster: Serial, place: Position) -> Option<Seen> {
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

/// On open ground, a familiar that is further behind than this teleports.
const WALKING_RANGE: u32 = 10;

/// Follows the caster, who is at `place`. A familiar teleports if it has fallen behind on open ground or has given up,
/// but never while it walks a route.
fn keep_up(turn: &mut Turn, caster: Serial, place: Position) {
    approach(turn, Destination::Mobile(caster), 1);
    let is_left_behind = match turn.me.pursuit.verdict {
        Some(Approach::Direct) => turn.range_to(place) > WALKING_RANGE,
        verdict => verdict == Some(Approach::GaveUp),
    };
    if is_left_behind && let Some(landing) = landing_beside(turn, place) {
        turn.teleport(landing);
    }
}

/// Where to teleport to: of the cells that the caster could step to, the one nearest the familiar. Asking for the
/// caster's steps keeps the landing on the caster's side of any wall.
fn landing_beside(turn: &mut Turn, caster: Position) -> Option<Position> {
    let (world, query) = turn.world_and_query()?;
    let steps = query.steps(world, caster, Mover::PLAYER);
    let mut spots: Vec<_> = steps.iter().map(|(direction, z)| caster.cell().neighbour(direction).at(z)).collect();
    spots.sort_by_key(|&spot| turn.distance_to(spot));
    spots.into_iter().find(|&spot| turn.is_same_floor(spot, caster) && turn.fits(spot))
}

/// Whether a mobile on any map is hidden; `None` if it is in no scene.
pub(crate) fn is_hidden(host: &dyn Host, mobile: Serial) -> Option<bool> {
    Some(mobile_on(host, host.status(mobile)?.map, mobile)?.hidden)
}

/// Hides or reveals a familiar to match its caster. Does nothing for other creatures.
#[inline]
pub(crate) fn mirror_caster(turn: &mut Turn) {
    if let Role::Familiar(bond) = turn.me.role
        && let Some(hidden) = is_hidden(turn.host, bond.caster)
        && !turn.has_despawned
    {
        set_hidden(turn, hidden);
    }
}

fn set_hidden(turn: &mut Turn, hidden: bool) {
    let serial = turn.me.serial;
    let Some(mut mobile) = turn.locate(serial).filter(|mobile| mobile.hidden != hidden) else { return };
    mobile.hidden = hidden;
    let world = turn.me.map.and_then(|map| turn.host.world_mut(map));
    if world.is_some_and(|world| world.scene_mut().update_mobile(serial, mobile).is_ok()) {
        if hidden {
            turn.make_peace();
        }
        turn.emit(if hidden { EventKind::Hid } else { EventKind::Revealed });
    }
}
