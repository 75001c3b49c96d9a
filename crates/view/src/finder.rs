//! Finds the spawners, teleporters, houses and doors that some words mean, on all the maps.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use swb_shard::{
    MapDefinition, MapId, Position, Serial, TileTable,
    world_data::{ThingSource, WorldData},
};

use crate::report::coordinates;

/// The page marks no more than this many.
const MAX_FOUND: usize = 2000;

/// Something that can be found.
struct Candidate<'a> {
    kind: &'static str,
    map: MapId,
    position: Position,
    source: &'a ThingSource,
    class: &'a str,
    /// What it spawns.
    entries: Vec<&'a str>,
}

/// How well a word fits a name, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// As "orc" fits `OrcCaptain` and `SpawnedOrcishLord`.
    AtWord,
    /// As it fits `Sorceress`, and names in lower case alone.
    Inside,
}

/// Every word must fit. Those that fit only inside a name count if nothing fits better.
pub fn find(data: &WorldData, tiles: &TileTable, maps: &[MapDefinition], text: &str) -> Value {
    let words: Vec<_> = text.split_whitespace().map(|word| (word.to_ascii_lowercase(), serial_in(word))).collect();
    let fit = |thing: &Candidate<'_>| {
        let of_word = |(word, serial): &(String, Option<Serial>)| {
            if serial.is_some() && *serial == thing.source.serial() {
                return Some(Fit::AtWord);
            }
            let names = [thing.kind, thing.class].into_iter().chain(thing.entries.iter().copied());
            names.filter_map(|name| fit_of(word, name)).min()
        };
        words.iter().try_fold(None, |worst, word| Some(worst.max(Some(of_word(word)?))))?
    };
    let mut found: Vec<_> = candidates(data, tiles).filter_map(|thing| Some((fit(&thing)?, thing))).collect();
    let best = found.iter().map(|&(fit, _)| fit).min();
    found.retain(|&(fit, _)| Some(fit) == best);
    let all = found.len();
    found.retain(|(_, thing)| maps.iter().any(|map| map.index == thing.map.0));
    found.sort_by_key(|(_, thing)| (thing.map, thing.position));

    let mut counts = BTreeMap::<_, usize>::new();
    for (_, thing) in &found {
        *counts.entry(thing.kind).or_default() += 1;
    }
    let things = found.iter().take(MAX_FOUND).map(|(_, thing)| {
        let spawns = if thing.entries.is_empty() { String::new() } else { format!(" of {}", thing.entries.join(", ")) };
        let what = format!("{}{spawns}", thing.class);
        // A house's own height is that of the ground under it, which is none of its floors.
        let at = &coordinates(thing.position)[..if matches!(thing.kind, "house" | "boat") { 2 } else { 3 }];
        json!({ "map": thing.map.0, "at": at, "what": what, "label": label(thing.source) })
    });
    json!({ "counts": counts, "elsewhere": all - found.len(), "things": things.collect::<Value>() })
}

/// A thing's file and line, or its serial.
pub fn label(source: &ThingSource) -> String {
    source.serial().map_or_else(|| source.to_string(), |serial| format!("0x{:08X}", serial.0))
}

fn candidates<'a>(data: &'a WorldData, tiles: &'a TileTable) -> impl Iterator<Item = Candidate<'a>> {
    let new =
        |kind, map, position, source, class| Candidate { kind, map, position, source, class, entries: Vec::new() };
    let spawners = data.spawners.iter().filter(|it| it.replaced_by.is_none()).filter_map(move |it| {
        let entries = it.entries.iter().map(|entry| &*entry.name).collect();
        Some(Candidate { entries, ..new("spawner", it.map.known()?, it.position, &it.source, &it.type_name) })
    });
    let teleporters = data.teleporters.iter().filter(|it| it.replaced_by.is_none());
    let teleporters = teleporters
        .filter_map(move |it| Some(new("teleporter", it.map.known()?, it.position, &it.source, &it.type_name)));
    let multis = data.multis.iter().map(move |it| {
        let is_boat = ["boat", "ship", "galleon"].iter().any(|word| fit_of(word, &it.type_name) == Some(Fit::AtWord));
        new(if is_boat { "boat" } else { "house" }, it.map, it.position, &it.source, &it.type_name)
    });
    let doors = data.decoration.iter().filter(|it| it.item.tile(tiles).is_door()).map(move |it| {
        new(if it.is_locked { "locked door" } else { "door" }, it.map, it.item.position, &it.source, &it.type_name)
    });
    spawners.chain(teleporters).chain(multis).chain(doors)
}

/// `word` is in lower case.
fn fit_of(word: &str, name: &str) -> Option<Fit> {
    let name = name.as_bytes();
    let places = name.windows(word.len()).enumerate().filter(|(_, part)| part.eq_ignore_ascii_case(word.as_bytes()));
    let begins_word = |at: usize| at == 0 || name[at].is_ascii_uppercase() || !name[at - 1].is_ascii_alphabetic();
    places.map(|(at, _)| if begins_word(at) { Fit::AtWord } else { Fit::Inside }).min()
}

/// As the server shows one, `0x40001234`, or in decimal.
fn serial_in(word: &str) -> Option<Serial> {
    let word = word.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
    let hexadecimal = word.strip_prefix("0x").or(word.strip_prefix("0X"));
    hexadecimal.map_or(word.parse(), |digits| u32::from_str_radix(digits, 16)).ok().map(Serial)
}
