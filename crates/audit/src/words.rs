//! Phrases that several kinds of finding use.

use swb_shard::{PlaceFault, Position, Tile, check_place, world_data::Spawner};

use crate::site::{PLAYER, Site};

/// `1 position`, `2 positions`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A name from a file, cut to a length that suits a sentence.
pub(crate) fn short(name: &str) -> String {
    name.chars().take(60).collect()
}

/// `a, b and c`, each once, and with a count in place of the rest of a long list.
pub(crate) fn listed(words: impl IntoIterator<Item = String>) -> String {
    const MOST_NAMED: usize = 4;
    let mut seen = std::collections::HashSet::new();
    let mut words: Vec<String> = words.into_iter().filter(|word| seen.insert(word.clone())).collect();
    if words.len() > MOST_NAMED {
        let rest = words.drain(MOST_NAMED - 1..).count();
        words.push(format!("{rest} more"));
    }
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// `The spawner of Cow and Bull`.
pub(crate) fn the_spawner(spawner: &Spawner) -> String {
    if spawner.entries.is_empty() {
        return "A spawner with no entries".into();
    }
    format!("The spawner of {}", listed(spawner.entries.iter().map(|entry| short(&entry.name))))
}

/// `crate 0x0007`, with its file and line if it is decoration.
pub(crate) fn tile_name(site: &Site<'_>, at: Position, tile: Tile) -> String {
    let name = site.world.tiles().item(tile.id).printable_name();
    let name = if name.trim().is_empty() { "item" } else { name.trim() };
    let decoration = site.data.decoration_of(site.world, at.cell(), tile);
    format!("{name} {}{}", tile.id, decoration.map(|it| format!(" of {}", it.source)).unwrap_or_default())
}

/// What is wrong with standing at a position, to follow "is", if anything is.
pub(crate) fn fault_of_place(site: &Site<'_>, at: Position) -> Option<String> {
    check_place(site.world, at, PLAYER).err().map(|fault| match fault {
        PlaceFault::Inside(tile) => format!("inside {}", tile_name(site, at, tile)),
        _ => format!("at height {}, where there is nothing to stand on", at.z),
    })
}

/// A remedy that gets a thing from one place to another: `Change the height of it from 0 to 5.`, or `Move it to ...`.
pub(crate) fn move_to(thing: &str, from: Position, to: Position) -> String {
    if from.cell() == to.cell() {
        format!("Change the height of {thing} from {} to {}.", from.z, to.z)
    } else {
        format!("Move {thing} to {to}, the nearest place that is free.")
    }
}
