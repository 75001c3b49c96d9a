//! Scene files; `formats/scene.md` in the repository describes them.

use std::path::Path;

use serde::Deserialize;
use swb_files::{Notice, NoticeKind};
use swb_rules::{Abilities, Design, ItemId, Mover, MultiId, Part, Position};
use swb_runtime::{Item, Mobile, Query, Scene, SceneError, Serial, World};

use crate::{
    Shard, ShardError,
    json::{self, Id, Place, Whole},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"multis\", \"items\" and \"mobiles\"")]
struct SceneFile {
    multis: Option<Vec<Checked<MultiEntry>>>,
    items: Option<Vec<Checked<ItemEntry>>>,
    mobiles: Option<Vec<Checked<MobileEntry>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a multi with a place, and \"id\" or \"parts\"")]
struct MultiEntry {
    id: Option<Id>,
    parts: Option<Vec<PartEntry>>,
    x: Option<Whole<i32>>,
    y: Option<Whole<i32>>,
    z: Option<Whole<i16>>,
    #[serde(default)]
    at: Option<Place>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a part with \"id\", \"dx\", \"dy\" and \"dz\"")]
struct PartEntry {
    id: Id,
    dx: Whole<i16>,
    dy: Whole<i16>,
    dz: Whole<i16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an item with \"id\" and a place")]
struct ItemEntry {
    id: Id,
    x: Option<Whole<i32>>,
    y: Option<Whole<i32>>,
    z: Option<Whole<i16>>,
    #[serde(default)]
    movable: bool,
    visible: Option<bool>,
    #[serde(default)]
    at: Option<Place>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mobile with a place")]
struct MobileEntry {
    x: Option<Whole<i32>>,
    y: Option<Whole<i32>>,
    z: Option<Whole<i16>>,
    #[serde(default)]
    dead: bool,
    #[serde(default)]
    hidden: bool,
    #[serde(default)]
    staff: bool,
    #[serde(default)]
    at: Option<Place>,
}

/// An entry of one of the three lists.
trait Entry {
    const LIST: &'static str;

    /// Its place, or what is wrong with it.
    fn check(&self) -> Result<Place, &'static str>;

    fn add(self, scene: &mut Scene, serial: Serial, position: Position) -> Result<(), SceneError>;
}

impl Entry for MultiEntry {
    const LIST: &'static str = "multis";

    fn check(&self) -> Result<Place, &'static str> {
        if self.id.is_none() && self.parts.is_none() {
            return Err("it has neither \"id\" nor \"parts\"; give one of them");
        }
        Place::of_entry(self.at, self.x, self.y, self.z)
    }

    fn add(self, scene: &mut Scene, serial: Serial, position: Position) -> Result<(), SceneError> {
        if let (Some(Id(id)), None) = (self.id, &self.parts) {
            return scene.place_multi(serial, MultiId::new(id), position);
        }
        let part = |PartEntry { id, dx, dy, dz }| Part { id: ItemId(id.0), dx: dx.0, dy: dy.0, dz: dz.0 };
        scene.place_multi(serial, Design::new(self.parts.into_iter().flatten().map(part).collect()), position)
    }
}

impl Entry for ItemEntry {
    const LIST: &'static str = "items";

    fn check(&self) -> Result<Place, &'static str> {
        Place::of_entry(self.at, self.x, self.y, self.z)
    }

    fn add(self, scene: &mut Scene, serial: Serial, position: Position) -> Result<(), SceneError> {
        let mut item = Item::fixed(ItemId(self.id.0), position);
        (item.movable, item.visible) = (self.movable, self.visible.unwrap_or(true));
        scene.add_item(serial, item)
    }
}

impl Entry for MobileEntry {
    const LIST: &'static str = "mobiles";

    fn check(&self) -> Result<Place, &'static str> {
        Place::of_entry(self.at, self.x, self.y, self.z)
    }

    fn add(self, scene: &mut Scene, serial: Serial, position: Position) -> Result<(), SceneError> {
        let mut mobile = Mobile::new(position);
        (mobile.dead, mobile.hidden, mobile.staff) = (self.dead, self.hidden, self.staff);
        scene.add_mobile(serial, mobile)
    }
}

/// An entry with its place. It is checked as it is parsed, so that an error has its line.
struct Checked<T>(T, Place);

impl<'de, T: Entry + Deserialize<'de>> Deserialize<'de> for Checked<T> {
    fn deserialize<D: serde::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let entry = T::deserialize(json)?;
        let place = entry.check().map_err(serde::de::Error::custom)?;
        Ok(Self(entry, place))
    }
}

impl Shard {
    /// Adds the multis, items and mobiles of a scene file to a world, with the client's designs if it needs them.
    ///
    /// Each kind's serials count down from the greatest, out of the way of the caller's own, so a world takes one file.
    /// After an error, the entries before the faulty one are in the scene.
    pub fn load_scene(&self, world: &mut World, path: impl AsRef<Path>) -> Result<(), ShardError> {
        let path = path.as_ref();
        let file: SceneFile = json::read(path)?;
        if file.multis.iter().flatten().any(|Checked(multi, _)| multi.parts.is_none()) {
            let without_designs = |cause| ShardError::SceneWithoutDesigns { path: path.into(), cause: Box::new(cause) };
            world.scene_mut().set_designs(self.designs().map_err(without_designs)?);
        }
        let mut loader = Loader { world, query: Query::new(), path, off_map: None };
        loader.add_all(file.multis)?;
        loader.add_all(file.items)?;
        loader.add_all(file.mobiles)?;
        if let Some((first, count)) = loader.off_map {
            let size = loader.world.size();
            let text =
                format!("{count} thing(s) lie off the {size} map, first {first}; check that it is the right map");
            self.note([Notice::warning(text).about(path).of_kind(NoticeKind::OffMap)]);
        }
        Ok(())
    }
}

struct Loader<'a> {
    world: &'a mut World,
    query: Query,
    path: &'a Path,
    /// The first entry that is off the map, and how many are.
    off_map: Option<(String, usize)>,
}

impl Loader<'_> {
    fn add_all<T: Entry>(&mut self, entries: Option<Vec<Checked<T>>>) -> Result<(), ShardError> {
        let (path, size) = (self.path, self.world.size());
        for (Checked(entry, place), number) in entries.into_iter().flatten().zip(0..) {
            let name = || format!("{}[{number}]", T::LIST);
            let no_floor = || ShardError::NoPlaceToStand { path: path.into(), entry: name(), cell: place.cell };
            // A doorway is a place to stand, though the shard's decoration has a door in it.
            let mover = Mover::CREATURE.with(Abilities::DOORS);
            let position = place.position(self.world, &mut self.query, mover).ok_or_else(no_floor)?;
            let added = entry.add(self.world.scene_mut(), Serial(u32::MAX - number), position);
            added.map_err(|cause| ShardError::SceneEntry { path: path.into(), entry: name(), cause })?;
            if !size.contains(position.cell()) {
                self.off_map.get_or_insert_with(|| (format!("{} at {position}", name()), 0)).1 += 1;
            }
        }
        Ok(())
    }
}
