//! Line of sight, quirks included: it must agree with the shard's own targeting.

use crate::{Column, LandId, Origin, Position, Surroundings, Traits};

/// Nothing further away than this, along x or y, can be seen.
pub const RANGE: u32 = 25;

/// How far above its position a mobile sees from, and is seen at.
pub const EYE_HEIGHT: i16 = 14;

/// The land that blocks sight wherever nothing stands on it.
pub const VOID: LandId = LandId(0x244);

/// Whether `end` can be seen from `viewer`. Both are taken as given: see [`eyes`].
pub fn is_clear(world: &mut impl Surroundings, viewer: Position, end: Position) -> bool {
    Line::new(viewer, end).is_some_and(|line| line.all(|sample| !line.is_blocked(sample, world.column(sample.cell()))))
}

/// The point that stands for a mobile at this position.
pub fn eyes(mobile: Position) -> Position {
    Position { z: mobile.z.saturating_add(EYE_HEIGHT), ..mobile }
}

/// The line between a viewer and an end point.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    low: Position,
    high: Position,
    end: Position,
}

impl Line {
    /// `None` when the end point is out of range.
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

    /// The same, but a sample may come several times running. A test that is cheap costs less than finding the repeats.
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
            let ignored = tile.is_item()
                && (sample.cell() == self.high.cell() || (sample.cell() == self.low.cell() && tile.is(Traits::DOOR)));
            tile.is(Traits::OPAQUE) && !ignored && cuts(tile.z.into(), tile.stand())
        })
    }
}

/// Rounds to the nearest integer, halves to even. The sum has no bits left for a fraction, so the addition itself
/// rounds; `f64::round_ties_even` is a library call on the x86-64 baseline.
#[inline]
fn nearest(value: f64) -> i32 {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (value + SHIFT).to_bits() as i32
}
