//! Another mobile, as a creature finds it.

use swb_rules::{Cell, Position};
use swb_runtime::{Mobile, Serial};

/// Another mobile on the creature's map.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Seen {
    pub serial: Serial,
    pub position: Position,
}

impl Seen {
    /// `None` unless the mobile is alive and not hidden.
    pub fn if_exposed(serial: Serial, mobile: Mobile) -> Option<Self> {
        (!mobile.dead && !mobile.hidden).then_some(Self { serial, position: mobile.position })
    }

    pub fn cell(self) -> Cell {
        self.position.cell()
    }
}
