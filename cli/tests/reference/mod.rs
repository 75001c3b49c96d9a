//! The reference worlds and cases, as the libraries take them.
#![allow(dead_code, reason = "the tests and the benchmark each use a part")]

use std::{fs, io::Cursor, process::Command, sync::Arc};

use serde_json::Value;
use swb_client::{Client, ClientMap, MapDefinition};
use swb_route::{Goal, Graph, Request};
use swb_rules::{Cell, Identity, ItemId, MapId, MapSize, Mover, MultiId, Position, Terrain};
use swb_runtime::{Bake, Item, Mobile, Serial, World};
use swb_shard::server::stock::client_options;
use tempfile::TempDir;

use crate::support::shared;

/// Each world's name, map and size.
pub const WORLDS: [(&str, u32, &str); 3] =
    [("ocllo", 0, "512x768"), ("tokuno", 4, "1448x1448"), ("rough", 0, "200x136")];

/// The world of a set of cases such as `tokuno-town`.
pub fn world_of(set: &str) -> (&'static str, u32, &'static str) {
    WORLDS.into_iter().find(|(name, ..)| set.starts_with(name)).unwrap()
}

/// The sets that have ModernUO's answers for a command.
pub fn sets(command: &str) -> Vec<String> {
    sets_in("cases", command)
}

pub fn sets_in(folder: &str, command: &str) -> Vec<String> {
    let names = fs::read_dir(shared(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut sets: Vec<_> =
        names.filter_map(|name| Some(name.strip_suffix(&format!(".{command}.txt"))?.to_owned())).collect();
    sets.sort();
    assert!(!sets.is_empty(), "there are no {command} cases");
    sets
}

pub struct Case {
    pub query: String,
    pub answer: String,
    pub comment: String,
}

pub fn cases(set: &str, command: &str) -> Vec<Case> {
    let parse = |line: &str| {
        let (case, comment) = line.split_once('#').unwrap_or((line, ""));
        let (query, answer) = case.split_once("=>")?;
        Some(Case { query: query.trim().into(), answer: answer.trim().into(), comment: comment.trim().into() })
    };
    fs::read_to_string(shared(&format!("cases/{set}.{command}.txt"))).unwrap().lines().filter_map(parse).collect()
}

impl Case {
    pub fn word<T: std::str::FromStr<Err: std::fmt::Debug>>(&self, number: usize) -> T {
        self.query.split(' ').nth(number).unwrap().parse().unwrap()
    }

    pub fn position(&self, first_word: usize) -> Position {
        Position::new(self.word(first_word), self.word(first_word + 1), self.word(first_word + 2))
    }

    pub fn request(&self) -> Request {
        Request::new(self.position(0), Goal::at(self.position(3)), self.word(6))
    }

    pub fn is_solved_by_server(&self) -> bool {
        self.comment.strip_prefix("server: ").is_some_and(|cost| cost.parse::<u32>().is_ok())
    }
}

pub fn bake_bytes(terrain: &dyn Terrain, identity: &Identity) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    swb_bake::bake(terrain, identity, swb_bake::BakeOptions::default(), &mut file, &|_| ()).unwrap();
    file.into_inner()
}

pub fn open(set: &str) -> (Client, ClientMap) {
    let (name, id, size) = world_of(set);
    let client = Client::open(&[shared(&format!("worlds/{name}"))], client_options(), &mut Vec::new()).unwrap();
    let map = client.map(&MapDefinition::new(MapId(id)).with_size(size.parse().unwrap()), &mut Vec::new()).unwrap();
    (client, map)
}

/// `mosaic`, and the folder that it is unpacked into, which must outlive it.
pub fn open_mosaic() -> (TempDir, ClientMap) {
    let folder = tempfile::tempdir().unwrap();
    let unpacked = Command::new("tar").arg("-xf").arg(shared("worlds/mosaic.tar.xz")).current_dir(&folder).status();
    assert!(unpacked.unwrap().success());
    let client = Client::open(&[folder.path().join("mosaic")], client_options(), &mut Vec::new()).unwrap();
    let definition = MapDefinition::new(MapId(1)).with_size(MapSize::new(7168, 4096));
    (folder, client.map(&definition, &mut Vec::new()).unwrap())
}

/// A set's world, with a fresh bake and its scene if it has one.
pub fn world(set: &str) -> World {
    let (client, map) = open(set);
    let (bake, identity) = (Bake::from_bytes(bake_bytes(&map, map.identity())).unwrap(), map.identity().clone());
    let mut world = World::new(Arc::new(map), identity);
    world.set_bake(bake).unwrap();
    let Ok(text) = fs::read_to_string(shared("cases").join(format!("{set}.json"))) else { return world };
    let (file, scene): (Value, _) = (serde_json::from_str(&text).unwrap(), world.scene_mut());
    let list = |name: &str| {
        file[name].as_array().into_iter().flatten().zip(0..).map(|(thing, serial)| {
            let number = |key: &str| thing[key].as_i64().unwrap_or_default();
            let position = Position::new(number("x") as i32, number("y") as i32, number("z") as i16);
            (Serial(serial), number("id") as u16, position, thing["movable"] == true)
        })
    };
    if list("multis").next().is_some() {
        scene.set_designs(client.multis(&mut Vec::new()).unwrap());
    }
    for (serial, id, position, _) in list("multis") {
        scene.place_multi(serial, MultiId::new(id), position).unwrap();
    }
    for (serial, id, position, movable) in list("items") {
        scene.add_item(serial, if movable { Item::movable } else { Item::fixed }(ItemId(id), position)).unwrap();
    }
    for (serial, _, position, _) in list("mobiles") {
        scene.add_mobile(serial, Mobile::new(position)).unwrap();
    }
    world
}

/// A mover's graph, which is added to the list if it is not there.
pub fn graph_for<'a>(graphs: &'a mut Vec<Graph>, world: &World, mover: Mover) -> &'a Graph {
    match graphs.iter().position(|graph| graph.serves(mover)) {
        Some(place) => &graphs[place],
        None => graphs.push_mut(Graph::new(world, mover).unwrap()),
    }
}

/// The Moving AI maps.
pub const GRIDS: [&str; 4] = ["arena2", "brc202d", "den520d", "lak303d"];

/// One of those, and its searches with their published lengths. They count a diagonal as the root of 2, and cut no
/// corners, like a player.
pub fn grid(name: &str) -> (World, Vec<(Request, f64)>) {
    let read = |ending: &str| fs::read_to_string(shared(&format!("field/grids/{name}.{ending}"))).unwrap();
    let scenario = |line: &str| {
        let fields: Vec<f64> = line.split_whitespace().skip(4).map(|field| field.parse().unwrap()).collect();
        let length = *fields.get(4)?;
        let [start, goal] = [0, 2].map(|first| Position::new(fields[first] as i32, fields[first + 1] as i32, 0));
        Some((Request::new(start, Goal::at(goal), Mover::PLAYER).with_budget(u32::MAX), length))
    };
    (grid_world(&read("map")), read("map.scen").lines().filter_map(scenario).collect())
}

fn grid_world(text: &str) -> World {
    let rows: Vec<_> = text.lines().skip(4).collect();
    let padded = |cells: usize| cells.next_multiple_of(8) as u16;
    let size = MapSize::new(padded(rows[0].len()), padded(rows.len()));
    let mut terrain = swb_sample::Sample::flat(size);
    let is_open =
        |cell: &Cell| rows.get(cell.y as usize).and_then(|row| row.as_bytes().get(cell.x as usize)) == Some(&b'.');
    size.cells().filter(|cell| !is_open(cell)).for_each(|cell| terrain.add_static(cell, swb_sample::tiles::WALL, 0));
    let identity = terrain.identity(MapId(0));
    World::new(Arc::new(terrain), identity)
}
