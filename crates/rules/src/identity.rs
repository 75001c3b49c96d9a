//! What a map was made from, so that a bake can be matched to it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use crate::{MapId, MapSize};

/// The server's hash of a map's tile table, land and statics files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub u64);

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// The part that an input plays in a map. The numbers are those that a bake's stamp stores.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Input {
    /// `tiledata.mul`.
    TileTable = 0,
    /// `map{N}.mul` or its archive.
    Land = 1,
    /// `staidx{N}.mul`.
    StaticsIndex = 2,
    /// `statics{N}.mul`.
    Statics = 3,
    /// `mapdifl{N}.mul`.
    LandPatchList = 4,
    /// `mapdif{N}.mul`.
    LandPatch = 5,
    /// `stadifl{N}.mul`.
    StaticsPatchList = 6,
    /// `stadifi{N}.mul`.
    StaticsPatchIndex = 7,
    /// `stadif{N}.mul`.
    StaticsPatch = 8,
    /// The changes made to the tile table after it is read.
    Corrections = 9,
}

impl Input {
    /// The input with that number.
    pub fn from_number(number: u8) -> Option<Self> {
        let all = [
            Self::TileTable,
            Self::Land,
            Self::StaticsIndex,
            Self::Statics,
            Self::LandPatchList,
            Self::LandPatch,
            Self::StaticsPatchList,
            Self::StaticsPatchIndex,
            Self::StaticsPatch,
            Self::Corrections,
        ];
        all.into_iter().find(|&input| input as u8 == number)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::TileTable => "the tile table (tiledata)",
            Self::Land => "the land file (map)",
            Self::StaticsIndex => "the statics index (staidx)",
            Self::Statics => "the statics file (statics)",
            Self::LandPatchList => "the land patch list (mapdifl)",
            Self::LandPatch => "the land patch (mapdif)",
            Self::StaticsPatchList => "the statics patch list (stadifl)",
            Self::StaticsPatchIndex => "the statics patch index (stadifi)",
            Self::StaticsPatch => "the statics patch (stadif)",
            Self::Corrections => "the list of tile corrections",
        })
    }
}

/// Everything that decides the content of a map's bake. Equal identities give equal chunks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    /// The map.
    pub map: MapId,
    /// Its size.
    pub size: MapSize,
    /// The hash by which the server tells a stale bake. It does not cover the size, the patches or the corrections.
    pub fingerprint: Fingerprint,
    /// A hash of each input that is in use.
    pub inputs: BTreeMap<Input, u64>,
}

impl Identity {
    /// An identity with no inputs listed yet.
    pub fn new(map: MapId, size: MapSize, fingerprint: Fingerprint) -> Self {
        Self { map, size, fingerprint, inputs: BTreeMap::new() }
    }

    /// How the content differs between this identity and a later one.
    pub fn differences(&self, now: &Self) -> Vec<Difference> {
        let inputs: BTreeSet<Input> = self.inputs.keys().chain(now.inputs.keys()).copied().collect();
        let mut found: Vec<Difference> = inputs
            .into_iter()
            .filter_map(|input| match (self.inputs.get(&input), now.inputs.get(&input)) {
                (None, _) => Some(Difference::Added(input)),
                (_, None) => Some(Difference::Removed(input)),
                (was, now) => (was != now).then_some(Difference::Changed(input)),
            })
            .collect();
        if found.is_empty() && self.fingerprint != now.fingerprint {
            found.push(Difference::Fingerprint { was: self.fingerprint, now: now.fingerprint });
        }
        if self.size != now.size {
            found.push(Difference::Size { was: self.size, now: now.size });
        }
        found
    }
}

/// One reason why a bake no longer fits its map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Difference {
    /// An input has other content.
    Changed(Input),
    /// An input is in use that was not.
    Added(Input),
    /// An input is no longer in use.
    Removed(Input),
    /// The map has another size.
    Size { was: MapSize, now: MapSize },
    /// Some client file has changed, and nothing tells which.
    Fingerprint { was: Fingerprint, now: Fingerprint },
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed(input) => write!(f, "{input} changed"),
            Self::Added(input) => write!(f, "{input} is now in use"),
            Self::Removed(input) => write!(f, "{input} is no longer in use"),
            Self::Size { was, now } => write!(f, "the map's size changed from {was} to {now}"),
            Self::Fingerprint { was, now } => write!(f, "the client files' fingerprint changed from {was} to {now}"),
        }
    }
}
