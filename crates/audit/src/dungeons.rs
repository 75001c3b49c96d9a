//! Which dungeon a place is in.

use rustc_hash::FxHashMap;
use swb_shard::{
    Position,
    world_data::{Bounds, MapRef, RegionKind, WorldData},
};

/// Each map's boxes of dungeons, with their regions' places in `WorldData::regions`.
pub(crate) struct Dungeons<'a>(FxHashMap<&'a MapRef, Vec<(&'a Bounds, usize)>>);

impl<'a> Dungeons<'a> {
    pub fn new(data: &'a WorldData) -> Self {
        let mut boxes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (number, region) in data.regions.iter().enumerate().filter(|(_, it)| it.kind == RegionKind::Dungeon) {
            boxes.entry(&region.map).or_default().extend(region.bounds.iter().map(|bounds| (bounds, number)));
        }
        Self(boxes)
    }

    /// The first region that holds a place.
    pub fn at(&self, map: &MapRef, at: Position) -> Option<usize> {
        let holds = |bounds: &Bounds| bounds.area.contains(at.cell()) && bounds.all_heights().contains(&at.z);
        self.0.get(map)?.iter().find(|(bounds, _)| holds(bounds)).map(|&(_, number)| number)
    }
}
