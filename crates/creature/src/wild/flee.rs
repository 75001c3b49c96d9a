//! Running from a fight.

use std::ops::RangeInclusive;

use crate::{
    motion,
    records::Mood,
    turn::Turn,
    values::{Millis, Moment, Style},
};

const FLIGHT_SECONDS: RangeInclusive<u32> = 10..=39;
/// The chance, on each think of a fight, that a badly hurt creature starts to flee.
const FLIGHT_PERCENT: u32 = 10;

/// Rolls whether a creature starts to flee on this think.
pub(super) fn loses_nerve(turn: &mut Turn) -> bool {
    is_badly_hurt(turn) && turn.shared.dice.percent(FLIGHT_PERCENT)
}

fn is_badly_hurt(turn: &Turn) -> bool {
    let threshold = match turn.me.profile.style {
        Style::Melee | Style::Archer { .. } | Style::Caster => 20,
        Style::Animal => 10,
        Style::Predator | Style::Berserker => return false,
    };
    !turn.me.is_paragon && !turn.status.health.is_above(threshold)
}

/// Makes a creature flee for a given time, or else for a random one.
pub(crate) fn start_fleeing(turn: &mut Turn, length: Option<Millis>) {
    let until = turn.now + length.unwrap_or_else(|| turn.shared.dice.whole_seconds(FLIGHT_SECONDS));
    turn.me.pursuit.clear();
    turn.set_mood(Mood::Fleeing { until });
}

/// One think of fleeing. The creature fights again once the time is up and it has recovered.
pub(super) fn flee(turn: &mut Turn, until: Moment) {
    let target = turn.me.target.and_then(|target| turn.quarry(target));
    match target.filter(|target| turn.range_to(target.position) <= turn.me.profile.leash()) {
        None => turn.start_wandering(),
        Some(_) if turn.now >= until && !is_badly_hurt(turn) => {
            // The time spent fleeing must not count toward ending the chase for want of blows.
            turn.me.last_hostility = turn.now;
            turn.set_mood(Mood::Fighting);
        }
        Some(target) => _ = motion::step_away_from(turn, target.position),
    }
}
