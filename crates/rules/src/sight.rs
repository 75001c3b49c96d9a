//! Line of sight, quirks included: it must agree with the shard's own targeting.
//!
//! The server walks along the line in strides of length 1, and rounds each point to a position: a *sample*. Sight is
//! blocked if, at any sample, the land or a tile flagged Window or NoShoot is at the sample's height.

use crate::{Column, LandId, Origin, Position, ServerRules, Surroundings, Traits};

/// Nothing further away than this, along x or y, can be seen.
pub const RANGE: u32 = 25;

/// How far above its position a mobile sees from, and is seen at.
pub const EYE_HEIGHT: i16 = 14;

/// The land that blocks sight wherever nothing stands on it.
pub const VOID: LandId = LandId(0x244);

/// Whether `end` can be seen from `viewer`. Neither point is raised; for a mobile, pass its [`eyes`].
pub fn is_clear(world: &mut impl Surroundings, viewer: Position, end: Position) -> bool {
    Line::new(viewer, end).is_some_and(|line| line.all(|sample| !line.is_blocked(sample, world.column(sample.cell()))))
}

/// The point from which a mobile at this position sees, and at which it is seen.
pub fn eyes(mobile: Position) -> Position {
    Position { z: mobile.z.saturating_add(EYE_HEIGHT), ..mobile }
}

/// The line between a viewer and an end point.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    /// The two ends, sorted by x, then y, then z. The line is always walked from `low`, whoever looks.
    low: Position,
    high: Position,
    /// The end that is looked at.
    end: Position,
}

impl Line {
    /// The line from a viewer to an end point; `None` if that is out of range.
    #[inline]
    pub fn new(viewer: Position, end: Position) -> Option<Self> {
        (viewer.cell().range_to(end.cell()) <= RANGE).then(|| Self { low: viewer.min(end), high: viewer.max(end), end })
    }

    /// Whether `passes` holds at every sample. A line between identical points has none.
    #[inline]
    pub fn all(&self, mut passes: impl FnMut(Position) -> bool) -> bool {
        let mut last = None;
        self.all_with_repeats(|sample| last.replace(sample) == Some(sample) || passes(sample))
    }

    /// Like [`Line::all`], but the same sample may come several times in a row. Use it when `passes` costs less than
    /// looking for repeats would.
    #[inline]
    pub fn all_with_repeats(&self, mut passes: impl FnMut(Position) -> bool) -> bool {
        if self.low == self.high {
            return true;
        }
        let [from, to] = [self.low, self.high].map(|p| [f64::from(p.x), f64::from(p.y), f64::from(p.z)]);
        let [dx, dy, dz] = [0, 1, 2].map(|axis| to[axis] - from[axis]);
        let flat = (dx * dx + dy * dy).sqrt();
        let length = if self.low.z == self.high.z { flat } else { (flat * flat + dz * dz).sqrt() };
        let stride = [dx / length, dy / length, dz / length];
        let lower = [0, 1, 2].map(|axis| from[axis].min(to[axis]) - 0.5);
        let upper = [0, 1, 2].map(|axis| from[axis].max(to[axis]) + 0.5);

        let mut point = from;
        while (0..3).all(|axis| lower[axis] < point[axis] && point[axis] < upper[axis]) {
            let sample = Position::new(nearest(point[0]), nearest(point[1]), nearest(point[2]) as i16);
            if !passes(sample) {
                return false;
            }
            point = [0, 1, 2].map(|axis| point[axis] + stride[axis]);
        }
        passes(self.high)
    }

    /// Whether what is on a sample's cell blocks the line there.
    #[inline]
    pub fn is_blocked(&self, sample: Position, column: Column<'_>) -> bool {
        // Something at the end point itself does not block, or a wall could never be targeted.
        let cuts = |bottom: i32, top: i32| {
            let touches = |point: Position| bottom <= i32::from(point.z) + 1 && top >= point.z.into();
            touches(sample) && !(sample.cell() == self.end.cell() && touches(self.end))
        };
        let ground = column.ground;
        let mut seen = column.tiles.iter().filter(|tile| !matches!(tile.origin, Origin::Item { visible: false, .. }));
        if ground.is_present() && cuts(ground.low.into(), ground.high.into()) {
            return true;
        }
        if ground.id == VOID && seen.clone().next().is_none() {
            return true;
        }
        seen.any(|tile| {
            let is_at =
                |end: Position, counts_there| sample.cell() == end.cell() && !ground.rules.contains(counts_there);
            let ignored = tile.is_item()
                && (is_at(self.high, ServerRules::END_ITEMS)
                    || (is_at(self.low, ServerRules::LOW_DOORS) && tile.is(Traits::DOOR)));
            tile.is(Traits::OPAQUE) && !ignored && cuts(tile.z.into(), tile.stand())
        })
    }
}

/// Rounds to the nearest integer, halves to even, as `f64::round_ties_even` does. That is a slow library call on plain
/// x86-64. Adding a number so large that the sum has no bits left for a fraction makes the processor round in the same
/// way, and leaves the integer in the low bits.
#[inline]
fn nearest(value: f64) -> i32 {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (value + SHIFT).to_bits() as i32
}
