//! Going to a herding point.

use super::{Goal, Outcome};
use crate::{EventKind, geometry::Distance, turn::Turn};

const REACH: Distance = Distance::of(15);

impl Turn<'_> {
    /// Returns whether herding took up this wake.
    pub fn go_where_herded(&mut self) -> bool {
        self.drop_far_herding_point();
        let Some(point) = self.me.ties().herding_point else { return false };
        let has_given_up = self.cell() != point.cell() && self.approach(Goal::Point(point), 0) == Outcome::GaveUp;
        if self.cell() == point.cell() {
            self.stop_herding();
            self.emit(EventKind::HerdingFinished);
        } else if has_given_up {
            self.stop_herding();
        }
        true
    }

    pub fn drop_far_herding_point(&mut self) {
        if self.me.ties().herding_point.is_some_and(|point| self.distance_to(point) > REACH) {
            self.stop_herding();
        }
    }

    fn stop_herding(&mut self) {
        self.me.ties_mut().herding_point = None;
        self.me.pursuit.clear();
    }
}
