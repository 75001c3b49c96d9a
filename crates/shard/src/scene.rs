//! Scene files; `formats/scene.md` in the repository describes them.

use std::{marker::PhantomData, path::Path};

use serde::Deserialize;
use swb_files::{FileProblem, Notice, NoticeKind};
use swb_rules::{Abilities, Design, ItemId, Mover, MultiId, Part, Position};
use swb_runtime::{Item, Mobile, MultiDesign, Query, Serial, World};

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
    at: Option<Place>,
}

/// What an entry adds to the scene. Its position is filled in when it is added.
enum Thing {
    Multi(MultiDesign),
    Item(Item),
    Mobile(Mobile),
}

trait Entry {
    /// The error is what is wrong with it.
    fn check(self) -> Result<(Place, Thing), &'static str>;
}

impl Entry for MultiEntry {
    fn check(self) -> Result<(Place, Thing), &'static str> {
        let part = |PartEntry { id, dx, dy, dz }| Part { id: ItemId(id.0), dx: dx.0, dy: dy.0, dz: dz.0 };
        let design = match (self.parts, self.id) {
            (Some(parts), _) => Design::new(parts.into_iter().map(part).collect()).into(),
            (None, Some(Id(id))) => MultiId::new(id).into(),
            (None, None) => return Err("it has neither \"id\" nor \"parts\"; give one of them"),
        };
        Ok((Place::of_entry(self.at, self.x, self.y, self.z)?, Thing::Multi(design)))
    }
}

impl Entry for ItemEntry {
    fn check(self) -> Result<(Place, Thing), &'static str> {
        let mut item = Item::fixed(ItemId(self.id.0), Position::default());
        (item.movable, item.visible) = (self.movable, self.visible.unwrap_or(true));
        Ok((Place::of_entry(self.at, self.x, self.y, self.z)?, Thing::Item(item)))
    }
}

impl Entry for MobileEntry {
    fn check(self) -> Result<(Place, Thing), &'static str> {
        let mut mobile = Mobile::new(Position::default());
        (mobile.dead, mobile.hidden, mobile.staff) = (self.dead, self.hidden, self.staff);
        Ok((Place::of_entry(self.at, self.x, self.y, self.z)?, Thing::Mobile(mobile)))
    }
}

/// An entry that is checked as it is parsed, so that an error has its line.
struct Checked<T>((Place, Thing), PhantomData<T>);

impl<'de, T: Entry + Deserialize<'de>> Deserialize<'de> for Checked<T> {
    fn deserialize<D: serde::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Ok(Self(T::deserialize(json)?.check().map_err(serde::de::Error::custom)?, PhantomData))
    }
}

/// Each entry with the name of its list, and its number in that.
fn numbered<T>(list: &str, entries: Option<Vec<Checked<T>>>) -> impl Iterator<Item = (&str, u32, (Place, Thing))> {
    entries.into_iter().flatten().zip(0..).map(move |(entry, number)| (list, number, entry.0))
}

impl Shard {
    /// Adds the multis, items and mobiles of a scene file to a world, with the client's designs if it needs them.
    ///
    /// Each kind's serials count down from the greatest, out of the way of the caller's own, so a world takes one file.
    /// After an error, the entries before the faulty one are in the scene.
    pub fn load_scene(&self, world: &mut World, path: impl AsRef<Path>) -> Result<(), ShardError> {
        let path = path.as_ref();
        let SceneFile { multis, items, mobiles } = json::read(path)?;
        if multis.iter().flatten().any(|multi| matches!(multi.0.1, Thing::Multi(MultiDesign::Known(_)))) {
            let without_designs = |cause| ShardError::SceneWithoutDesigns { path: path.into(), cause: Box::new(cause) };
            world.scene_mut().set_designs(self.designs().map_err(without_designs)?);
        }
        let (mut query, size, mut off_map) = (Query::new(), world.size(), None);
        let entries = numbered("multis", multis).chain(numbered("items", items)).chain(numbered("mobiles", mobiles));
        for (list, number, (place, thing)) in entries {
            let fault = |fault: String| FileProblem::Content(format!("{list}[{number}]: {fault}")).in_file(path);
            let no_floor = || fault(format!("there is no place to stand on {}; give its height", place.cell));
            // A doorway is a place to stand, though the shard's decoration has a door in it.
            let mover = Mover::CREATURE.with(Abilities::DOORS);
            let position = place.position(world, &mut query, mover).ok_or_else(no_floor)?;
            let (scene, serial) = (world.scene_mut(), Serial(u32::MAX - number));
            let added = match thing {
                Thing::Multi(design) => scene.place_multi(serial, design, position),
                Thing::Item(item) => scene.add_item(serial, Item { position, ..item }),
                Thing::Mobile(mobile) => scene.add_mobile(serial, Mobile { position, ..mobile }),
            };
            added.map_err(|cause| fault(cause.to_string()))?;
            if !size.contains(position.cell()) {
                off_map.get_or_insert_with(|| (format!("{list}[{number}] at {position}"), 0)).1 += 1;
            }
        }
        if let Some((first, count)) = off_map {
            let text =
                format!("{count} thing(s) lie off the {size} map, first {first}; check that it is the right map");
            self.note([Notice::warning(text).about(path).of_kind(NoticeKind::OffMap)]);
        }
        Ok(())
    }
}
