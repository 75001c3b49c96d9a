//! How the program and the viewer report a position, a route and a finding, and what they say when nobody can stand
//! somewhere or get there.

use serde::Serialize;
use swb_audit::{Finding, Hop, Place};
use swb_shard::{
    Abilities, Enclosure, Goal, Mover, MoverKind, Outcome, PlaceFault, Position, Query, Request, Route, RouteEnd, Step,
    World, check_place, world_data::ThingSource,
};

use crate::inspection::describe_tile;

/// The mover where none is named: a stock monster, which opens doors.
pub const USUAL_MOVER: Mover = Mover::CREATURE.with(Abilities::DOORS);

/// How far from a cell a place to stand is looked for.
pub const NEARBY: u8 = 8;

/// A search of the viewer's may expand so many positions, which bounds its time and memory. If a cheapest route takes more,
/// the graph gives one that is nearly so.
pub(crate) const SEARCH_BUDGET: u32 = 300_000;
/// The size of such a search's cache.
pub(crate) const CACHE_BYTES: usize = 16_000_000;

/// A mover as a user writes it, such as `creature,doors`.
pub(crate) fn mover_words(mover: Mover) -> String {
    let has = |ability| mover.abilities.contains(ability);
    let words = [
        (mover.kind == MoverKind::Creature, "creature"),
        (mover.kind == MoverKind::Pet, "pet"),
        (mover.kind == MoverKind::Player, "player"),
        (mover.staff, "staff"),
        (has(Abilities::SWIM), "swim"),
        (!has(Abilities::WALK), "no-walk"),
        (has(Abilities::DOORS), "doors"),
        (has(Abilities::OBSTACLES), "obstacles"),
        (has(Abilities::FLY), "flying"),
        (mover.dead, "dead"),
    ];
    words.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect::<Vec<_>>().join(",")
}

/// A position as JSON reports give it.
pub fn coordinates(Position { x, y, z }: Position) -> [i32; 3] {
    [x, y, z.into()]
}

/// [`coordinates`], for each of several.
pub fn positions(positions: impl IntoIterator<Item = Position>) -> Vec<[i32; 3]> {
    positions.into_iter().map(coordinates).collect()
}

/// What is wrong with a start, if anything is.
pub fn start_fault(world: &World, query: &mut Query, start: Position, mover: Mover) -> Option<String> {
    describe_fault(world, query, "start", start, mover)
}

/// What is wrong with a goal's own cell, if no route could end on it.
pub fn goal_fault(world: &World, query: &mut Query, goal: Goal, mover: Mover) -> Option<String> {
    let at = goal.position();
    let can_end = query.standing_heights(world, at.cell(), mover).into_iter().any(|z| goal.is_met(at.cell().at(z)));
    if can_end { None } else { describe_fault(world, query, "goal", at, mover) }
}

pub fn off_map(world: &World, role: &str, at: Position) -> String {
    format!("the {role} {at} is off the map, which is {}", world.size())
}

/// Which end is shut in, and with how much room.
pub fn describe_enclosure(Enclosure { end, size, .. }: Enclosure) -> String {
    match end {
        RouteEnd::Start => format!("the start is enclosed: only {size} position(s) can be reached from it"),
        RouteEnd::Goal => format!("the goal is enclosed: it can be reached from only {size} position(s)"),
    }
}

fn describe_fault(world: &World, query: &mut Query, role: &str, at: Position, mover: Mover) -> Option<String> {
    let what = match check_place(world, at, mover).err()? {
        PlaceFault::OffMap => return Some(off_map(world, role, at)),
        PlaceFault::Inside(tile) => format!("is inside {}", describe_tile(tile, world.tiles())),
        PlaceFault::NoFloor => "has no floor at that height".into(),
    };
    let heights: Vec<_> = query.standing_heights(world, at.cell(), mover).iter().map(i16::to_string).collect();
    let instead = if heights.is_empty() {
        let nearest = query.nearest_place(world, at, mover, NEARBY).map(|near| format!(", and the nearest is {near}"));
        format!("the cell has no place to stand{}", nearest.unwrap_or_default())
    } else {
        format!("the cell can be stood on at z {}", heights.join(", "))
    };
    Some(format!("the {role} {at} {what}; {instead}"))
}

/// How a search ended, as reports name it.
#[derive(Serialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Found,
    Unreachable,
    GaveUp,
}

impl Ending {
    pub fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Found(_) => Self::Found,
            Outcome::Unreachable => Self::Unreachable,
            Outcome::GaveUp(_) => Self::GaveUp,
        }
    }
}

#[derive(Serialize)]
pub struct RouteReport {
    pub(crate) outcome: Ending,
    pub(crate) start: [i32; 3],
    pub(crate) goal: [i32; 3],
    /// Of the route, or after giving up of the way to the nearest position that was reached.
    cost: Option<u32>,
    directions: Option<String>,
    pub(crate) positions: Option<Vec<[i32; 3]>>,
    expanded: u32,
    /// What is wrong with the start or the goal.
    pub(crate) faults: Vec<String>,
}

impl RouteReport {
    pub fn new(request: &Request, outcome: &Outcome, expanded: u32, faults: Vec<String>) -> Self {
        let route = match outcome {
            Outcome::Found(route) | Outcome::GaveUp(route) => Some(route),
            Outcome::Unreachable => None,
        };
        let digit = |step: &Step| char::from(b'0' + step.direction.index() as u8);
        Self {
            outcome: Ending::of(outcome),
            start: coordinates(request.start),
            goal: coordinates(request.goal.position()),
            cost: route.map(Route::cost),
            directions: route.map(|route| route.steps().iter().map(digit).collect()),
            positions: route.map(|route| positions(route.steps().iter().map(|step| step.to))),
            expanded,
            faults,
        }
    }

    /// The cost and the directions, or the word for there being none.
    pub fn line(&self) -> String {
        match (self.outcome, self.cost.zip(self.directions.as_ref())) {
            (Ending::Found, Some((cost, directions))) => format!("{cost} {directions}").trim_end().into(),
            (Ending::GaveUp, _) => "gave-up".into(),
            _ => "unreachable".into(),
        }
    }
}

#[derive(Serialize)]
pub struct FindingReport<'a> {
    pub(crate) kind: &'static str,
    pub(crate) severity: String,
    map: Option<u32>,
    map_name: Option<&'a str>,
    places: Vec<[i32; 3]>,
    /// Those of the first of `sources`.
    file: Option<&'a str>,
    line: Option<u32>,
    sources: Vec<SourceReport>,
    pub(crate) text: &'a str,
    pub(crate) remedy: Option<&'a str>,
    commands: &'a [String],
    go: Option<String>,
    way_in: Vec<HopReport>,
    size: u64,
    times_stuck: u64,
    accepted: bool,
    pub(crate) reason: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum SourceReport {
    File { file: String, line: u32 },
    Live { class: String, serial: u32 },
}

impl SourceReport {
    pub(crate) fn new(source: &ThingSource) -> Self {
        match source {
            ThingSource::File(at) => Self::File { file: at.file.to_string(), line: at.line },
            ThingSource::Live { serial, class } => Self::Live { class: class.to_string(), serial: serial.0 },
        }
    }
}

impl<'a> FindingReport<'a> {
    pub fn new(finding: &'a Finding, map_name: Option<&'a str>) -> Self {
        Self {
            kind: finding.kind.name(),
            severity: finding.severity.to_string(),
            map: finding.map.map(|map| map.0),
            map_name,
            places: positions(finding.places.iter().copied()),
            file: finding.sources.first().and_then(ThingSource::file),
            line: finding.sources.first().and_then(ThingSource::file_line).map(|at| at.line),
            sources: finding.sources.iter().map(SourceReport::new).collect(),
            text: &finding.text,
            remedy: finding.remedy.as_deref(),
            commands: &finding.commands,
            go: finding.go_command(),
            way_in: finding.way_in.iter().map(HopReport::new).collect(),
            size: finding.size,
            times_stuck: finding.times_stuck,
            accepted: finding.accepted.is_some(),
            reason: finding.accepted.as_deref(),
        }
    }
}

/// Both are a map's index, x, y and z.
#[derive(Serialize)]
struct HopReport {
    from: [i64; 4],
    to: [i64; 4],
}

impl HopReport {
    fn new(hop: &Hop) -> Self {
        let [from, to] =
            [hop.from, hop.to].map(|Place { map, position: at }| [map.0.into(), at.x.into(), at.y.into(), at.z.into()]);
        Self { from, to }
    }
}
