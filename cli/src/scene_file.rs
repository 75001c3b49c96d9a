//! The file that `--scene` names; `formats/scene.md` describes it.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use swb_client::{Client, config::read_json};
use swb_rules::{Design, ItemId, MultiId, Part, Position};
use swb_runtime::{Item, Mobile, Scene, Serial, World};

use crate::console::Console;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"multis\", \"items\" and \"mobiles\"")]
struct SceneFile {
    multis: Option<Vec<MultiEntry>>,
    items: Option<Vec<ItemEntry>>,
    mobiles: Option<Vec<MobileEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a multi with \"x\", \"y\", \"z\", and \"id\" or \"parts\"")]
struct MultiEntry {
    id: Option<u16>,
    parts: Option<Vec<PartEntry>>,
    x: i32,
    y: i32,
    z: i16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a part with \"id\", \"dx\", \"dy\" and \"dz\"")]
struct PartEntry {
    id: u16,
    dx: i16,
    dy: i16,
    dz: i16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an item with \"id\", \"x\", \"y\" and \"z\"")]
struct ItemEntry {
    id: u16,
    x: i32,
    y: i32,
    z: i16,
    #[serde(default)]
    movable: bool,
    visible: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mobile with \"x\", \"y\" and \"z\"")]
struct MobileEntry {
    x: i32,
    y: i32,
    z: i16,
    #[serde(default)]
    dead: bool,
    #[serde(default)]
    hidden: bool,
    #[serde(default)]
    staff: bool,
}

/// Each kind's serials count down from the greatest, out of the way of any that a command adds.
fn serial(number: usize) -> Serial {
    Serial(u32::MAX - number as u32)
}

pub fn load(path: &Path, client: &Client, world: &mut World, console: &mut Console) -> Result<()> {
    let file: SceneFile = read_json(path)?;
    let (size, scene, name) = (world.size(), world.scene_mut(), path.display());
    if file.multis.iter().flatten().any(|multi| multi.parts.is_none()) {
        let designs = console.noting(|notices| client.multis(notices));
        scene.set_designs(designs.with_context(|| format!("{name}: its multis need the client's designs"))?);
    }
    let mut off_map = Vec::new();
    let mut position = |list: &str, number: usize, x, y, z| {
        let position = Position::new(x, y, z);
        if !size.contains(position.cell()) {
            off_map.push(format!("{list}[{number}] at {position}"));
        }
        position
    };
    for (number, multi) in file.multis.into_iter().flatten().enumerate() {
        let position = position("multis", number, multi.x, multi.y, multi.z);
        place(scene, serial(number), multi, position).with_context(|| format!("{name}: multis[{number}]"))?;
    }
    for (number, entry) in file.items.into_iter().flatten().enumerate() {
        let mut item = Item::fixed(ItemId(entry.id), position("items", number, entry.x, entry.y, entry.z));
        (item.movable, item.visible) = (entry.movable, entry.visible.unwrap_or(true));
        scene.add_item(serial(number), item)?;
    }
    for (number, entry) in file.mobiles.into_iter().flatten().enumerate() {
        let mut mobile = Mobile::new(position("mobiles", number, entry.x, entry.y, entry.z));
        (mobile.dead, mobile.hidden, mobile.staff) = (entry.dead, entry.hidden, entry.staff);
        scene.add_mobile(serial(number), mobile)?;
    }
    if let Some(first) = off_map.first() {
        let count = off_map.len();
        console.warn(format_args!("{name}: {count} thing(s) lie off the {size} map, first {first}; check --map"));
    }
    Ok(())
}

fn place(scene: &mut Scene, serial: Serial, multi: MultiEntry, position: Position) -> Result<()> {
    match (multi.id, multi.parts) {
        (_, Some(parts)) => {
            let parts = parts.into_iter().map(|PartEntry { id, dx, dy, dz }| Part { id: ItemId(id), dx, dy, dz });
            scene.place_custom_multi(serial, Design::new(parts.collect()), position)?;
        }
        (Some(id), None) => scene.place_multi(serial, MultiId::new(id), position)?,
        (None, None) => bail!("it has neither \"id\" nor \"parts\"; give one of them"),
    }
    Ok(())
}
