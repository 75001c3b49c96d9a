//! Changes that a server makes to the tile table after reading it.

use std::collections::BTreeMap;

use swb_rules::{ItemId, TileFlags, TileInfo, TileTable};

/// Changes to item entries; by default, none. The server's fingerprint does not cover them.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Corrections(BTreeMap<ItemId, Change>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
struct Change {
    removed: TileFlags,
    added: TileFlags,
    height: Option<u8>,
}

impl Corrections {
    /// Gives an item another height.
    pub fn set_height(&mut self, id: ItemId, height: u8) {
        self.0.entry(id).or_default().height = Some(height);
    }

    /// Gives an item these flags and no others.
    pub fn set_flags(&mut self, id: ItemId, flags: TileFlags) {
        self.remove_flags(id, TileFlags::all());
        self.add_flags(id, flags);
    }

    /// Adds flags to an item.
    pub fn add_flags(&mut self, id: ItemId, flags: TileFlags) {
        let change = self.0.entry(id).or_default();
        change.added |= flags;
        change.removed -= flags;
    }

    /// Takes flags from an item.
    pub fn remove_flags(&mut self, id: ItemId, flags: TileFlags) {
        let change = self.0.entry(id).or_default();
        change.removed |= flags;
        change.added -= flags;
    }

    pub(crate) fn apply(&self, table: &mut TileTable) {
        for (&id, change) in &self.0 {
            let TileInfo { flags, height, name } = *table.item(id);
            // Setting the flags also clears those that a correction cannot name.
            let sets_all = (change.removed | change.added).is_all();
            let flags = if sets_all { change.added } else { (flags - change.removed) | change.added };
            table.set_item(id, TileInfo { flags, height: change.height.unwrap_or(height), name });
        }
    }

    /// The same bytes for the same changes, however they were written. Stamps hold their hash, so the form is fixed.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (id, change) in &self.0 {
            bytes.extend(id.0.to_le_bytes());
            bytes.extend(change.removed.bits().to_le_bytes());
            bytes.extend(change.added.bits().to_le_bytes());
            bytes.extend(change.height.map_or([0, 0], |height| [1, height]));
        }
        bytes
    }
}
