//! The commands that mend a thing of the live world. Each is `None` for a thing of a data file, which has no serial.
//!
//! ModernUO, ServUO and RunUO share `Serial`, `Set`, `Props`, `Go` and `Add`. No name from a snapshot goes into one.

use swb_shard::{
    Area, Position,
    world_data::{Bounds, SpawnArea, SpawnHeight, Spawner, Teleporter, ThingSource, WorldData},
};

use crate::finding::{Finding, Kind};

fn point(Position { x, y, z }: Position) -> String {
    format!("({x}, {y}, {z})")
}

fn on(source: &ThingSource, command: &str) -> Option<String> {
    source.serial().map(|serial| format!("{command} 0x{:08X}", serial.0))
}

/// `assignments` are pairs of a property and a value.
pub(crate) fn set(source: &ThingSource, assignments: &str) -> Option<String> {
    on(source, "Serial").map(|start| format!("{start} Set {assignments}"))
}

pub(crate) fn go_to(source: &ThingSource) -> Option<String> {
    on(source, "Go")
}

pub(crate) fn move_to(source: &ThingSource, to: Position) -> Option<String> {
    set(source, &format!("Location \"{}\"", point(to)))
}

/// Gives a teleporter another destination on the same map, if the property for that is known.
pub(crate) fn lead_to(teleporter: &Teleporter, to: Position) -> Option<String> {
    let property = match &*teleporter.type_name {
        "Moongate" | "ConfirmationMoongate" => "Target",
        "Teleporter" | "SkillTeleporter" | "KeywordTeleporter" | "WaitTeleporter" | "ConditionTeleporter" => {
            "PointDest"
        }
        _ => return None,
    };
    set(&teleporter.source, &format!("{property} \"{}\"", point(to)))
}

/// Whether it is one of ModernUO's that have a box and a range to set. Those of ServUO mean other things by them.
fn has_box(spawner: &Spawner) -> bool {
    spawner.height == SpawnHeight::Lowest && matches!(&*spawner.type_name, "Spawner" | "ProximitySpawner")
}

fn box_of(spawner: &Spawner, Bounds { area, heights }: &Bounds) -> Option<String> {
    let (start, end) = (area.first.at(heights.start), area.last.offset(1, 1).at(heights.end));
    has_box(spawner).then(|| format!("SpawnBounds \"{}+{}\"", point(start), point(end)))
}

/// After 25 tries in vain, ModernUO gives up on a spawner's bounds for good. New bounds count only once that is undone.
const TRY_AGAIN: &str = "SpawnPositionMode Automatic";

pub(crate) fn set_bounds(spawner: &Spawner, bounds: &Bounds) -> Option<String> {
    set(&spawner.source, &format!("{} {TRY_AGAIN}", box_of(spawner, bounds)?))
}

/// Moves a spawner that spawns on itself. A box follows it to another cell, but not to another height.
pub(crate) fn move_spawner(spawner: &Spawner, to: Position) -> Option<String> {
    let own_box = box_of(spawner, &Bounds { area: Area::around(to.cell(), 0), heights: to.z..to.z + 1 });
    move_to(&spawner.source, to).map(|command| own_box.iter().fold(command, |start, rest| format!("{start} {rest}")))
}

/// Widens a spawner's range to take in a place.
pub(crate) fn reach_to(spawner: &Spawner, place: Position) -> Option<String> {
    let range = place.x.abs_diff(spawner.position.x).max(place.y.abs_diff(spawner.position.y));
    let has_range = has_box(spawner) && matches!(spawner.area, SpawnArea::HomeRange(_));
    set(&spawner.source, &format!("HomeRange {range} {TRY_AGAIN}")).filter(|_| has_range)
}

/// Ends the remedy of a finding of the live world with its commands. One that has none gets the best that is left.
pub(crate) fn add_to_remedy(finding: &mut Finding, data: &WorldData) {
    const MOST_SHOWN: usize = 6;
    if !data.source.is_live() {
        return;
    }
    if finding.commands.is_empty() {
        let properties = finding.sources.iter().find_map(|source| on(source, "Props"));
        finding.commands.extend(if finding.kind == Kind::Pit { Some("Add Teleporter".into()) } else { properties });
    }
    finding.command_prefix.clone_from(&data.command_prefix);
    let prefix = data.command_prefix.as_deref().unwrap_or("[");
    finding.commands.iter_mut().for_each(|command| command.insert_str(0, prefix));
    let (shown, rest) = finding.commands.split_at(finding.commands.len().min(MOST_SHOWN));
    if !shown.is_empty() {
        let advice = finding.remedy.as_ref().map(|advice| format!("{advice} ")).unwrap_or_default();
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more like it", rest.len()) };
        finding.remedy = Some(format!("{advice}In the game: {}{more}", shown.join(" and ")));
    }
}
