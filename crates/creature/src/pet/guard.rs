//! Guarding a master.

use swb_runtime::Serial;

use crate::{
    geometry::Distance,
    motion::Goal,
    turn::{Seen, Turn},
};

/// A guard that mills about picks a new direction for one step in so many.
const GUARD_TURNS: u32 = 2;

impl Turn<'_> {
    pub(super) fn guard(&mut self, master: Serial) {
        if let Some(threat) = self.nearest_threat(master) {
            self.take_target(threat.serial);
            self.fails_to_pursue(threat);
            return;
        }
        self.make_peace();
        let Some(ward) = self.locate(master) else { return };
        let range = self.shared.settings.guard_range;
        if self.distance_to(ward.position).whole() > range {
            self.approach(Goal::Mobile(master), range);
        } else {
            self.me.pursuit.clear();
            self.move_at_random(GUARD_TURNS, None);
        }
    }

    /// The threat nearest the master, or the pet if the master is elsewhere. Its present target wins a tie.
    pub(super) fn nearest_threat(&mut self, master: Serial) -> Option<Seen> {
        let centre = self.locate(master).map_or(self.cell(), |mobile| mobile.position.cell());
        let records = self.aggression_of(master);
        self.best_in_sight(|turn, seen, _| {
            let is_threat =
                turn.target_of(seen.serial).is_some_and(|target| target == master || target == turn.me.serial)
                    || records.iter().any(|record| (record.attacker, record.victim) == (seen.serial, master));
            let rank = (Distance::between(centre, seen.cell()), turn.me.target != Some(seen.serial));
            (is_threat && seen.serial != master).then_some(rank)
        })
    }
}
