//! Places that are closed to some movers and not to others, such as a private house or a locked door.
//!
//! Barriers are applied on each request, as mobiles are. So changing them outdates no cached answer, and a mover that is
//! in no group never looks at them.

use swb_format::ChunkPos;
use swb_rules::{Area, Cell, Directions, Groups, Position, Steps};

use super::{Change, Scene, SceneError, Serial, sectors_of};

/// A box of positions that is closed to the movers of some groups.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Barrier {
    /// The host's number for the house or the door. Boxes with one serial are parts of one place.
    pub serial: Serial,
    /// Its cells.
    pub area: Area,
    /// The lowest height of a landing that it closes.
    pub bottom: i16,
    /// The highest.
    pub top: i16,
    /// Which steps it refuses.
    pub kind: BarrierKind,
    /// It stops a mover that is in any of these groups.
    pub closed_to: Groups,
    /// It refuses only steps in these directions, which for most barriers are all. A solid one counts as a wall beside a
    /// diagonal step all the same, as does a door that the mover can open.
    pub ways: Directions,
}

/// Which steps a [`Barrier`] refuses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BarrierKind {
    /// Those that land in it. It also counts as a wall beside a diagonal step, as a locked door does.
    Solid,
    /// Those that land in it. A diagonal step may cut its corner.
    Forbidden,
    /// Those that land in it from outside. A mover that is already in the place can walk about there, and leave.
    NoEntry,
}

/// The landings round a position that lie in barriers.
pub(crate) struct Barred {
    /// Those that cannot help a diagonal step past a corner.
    pub solid: Directions,
    /// Those that the mover may not step onto.
    pub closed: Directions,
}

impl Barrier {
    fn contains(&self, at: Position) -> bool {
        self.area.contains(at.cell()) && (self.bottom..=self.top).contains(&at.z)
    }
}

impl Scene {
    /// Makes these the barriers of the sector that `cell` is in. The list speaks for this sector's cells alone, so list a
    /// barrier in every sector that it reaches into.
    pub fn set_sector_barriers(&mut self, cell: Cell, barriers: &[Barrier]) -> Result<(), SceneError> {
        let Some(sector) = self.sector_of(cell) else { return Ok(()) };
        if barriers.len() > Self::MAX_STACK {
            return Err(SceneError::TooManyBarriers(sector.origin()));
        }
        let clipped = barriers.iter().filter_map(|it| Some(Barrier { area: it.area.overlap(sector.area())?, ..*it }));
        if self.barriers_of(sector).iter().copied().eq(clipped.clone()) {
            return Ok(());
        }
        self.barriers.insert(sector, clipped.collect());
        self.note(Change::Opening, sector.area().widened(1));
        Ok(())
    }

    fn barriers_of(&self, sector: ChunkPos) -> &[Barrier] {
        self.barriers.get(&sector).map_or(&[], Vec::as_slice)
    }

    /// What the barriers of some groups do to the steps from a position.
    #[inline(never)]
    pub(crate) fn apply_barriers(&self, from: Position, landings: Steps, groups: Groups) -> Barred {
        let around = Area::around(from.cell(), 1);
        let near = || {
            let listed = sectors_of(self.fixtures.size(), around).flat_map(|sector| self.barriers_of(sector));
            listed.filter(move |it| it.closed_to.intersects(groups) && it.area.overlap(around).is_some())
        };
        let is_in =
            |serial| near().any(|it| it.serial == serial && it.kind == BarrierKind::NoEntry && it.contains(from));
        let (mut solid, mut closed) = (Directions::NONE, Directions::NONE);
        near().filter(|it| it.kind != BarrierKind::NoEntry || !is_in(it.serial)).for_each(|barrier| {
            let inside = landings.iter().filter(|&(way, z)| barrier.contains(from.cell().neighbour(way).at(z)));
            let ways: Directions = inside.map(|(way, _)| way).collect();
            closed.0 |= ways.0 & barrier.ways.0;
            if barrier.kind == BarrierKind::Solid {
                solid.0 |= ways.0;
            }
        });
        Barred { solid, closed }
    }
}
