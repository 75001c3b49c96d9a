//! The page that plays a run back, over the patches of the map round wherever anyone went.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use serde_json::json;
use swb_creature::{Approach, EventKind, Hindrance};
use swb_rules::{Traits, step::resting_heights};
use swb_shard::{Abilities, Area, Cell, Column, Query, Serial, World};

use crate::simulation::{BEAT_MS, Happening, Report, Simulation};

/// The most frames and notes, together, that a page holds.
const MAX_RECORDS: usize = 500_000;

/// A stuck creature says so at every think. The page repeats it only after a break this long, or for a new reason.
const STUCK_BREAK_MS: i64 = 5000;

/// One change in a mobile: the time; then its x, y and z, what it is doing (an index into the labels), its target, and
/// whether it is hidden or dead. A mobile that is gone has a time alone.
type Frame = (i64, Option<(i32, i32, i16, usize, Option<u32>, bool)>);

#[derive(Default)]
pub struct Page {
    /// Each mobile's frames, indexed by serial.
    tracks: Vec<Vec<Frame>>,
    /// Each distinct text of what a mobile is doing, with its index.
    labels: HashMap<String, usize>,
    /// The events that the page lists, with their times.
    notes: Vec<(i64, String)>,
    /// Each creature's latest stuck event: its time, its target and its reason.
    last_stuck: HashMap<Serial, (i64, (Serial, Hindrance))>,
    /// The times at which each item goes or comes back.
    item_changes: HashMap<Serial, Vec<i64>>,
    records: usize,
    /// The time of the last moment that was recorded.
    end: i64,
}

impl Page {
    /// How every page begins, by which an earlier one is known.
    pub const START: &str = "<!DOCTYPE html><!-- swb sim -->";

    pub fn record(&mut self, simulation: &Simulation, reports: &[Report]) {
        let now = simulation.host.now;
        if self.records >= MAX_RECORDS {
            return;
        }
        self.end = now;
        self.tracks.resize_with(simulation.play.cast.len(), Vec::new);
        for &report in reports {
            self.add_note(simulation, report);
        }
        // Some changes of activity have no event, so every mobile is looked at on each beat.
        let everyone = simulation.serials().take_while(|_| now % BEAT_MS == 0);
        for mobile in reports.iter().filter_map(|report| report.who).chain(everyone) {
            self.add_frame(simulation, mobile);
        }
    }

    fn add_frame(&mut self, simulation: &Simulation, mobile: Serial) {
        let pose = simulation.host.body(mobile).map(|body| {
            let hindrance = match simulation.creatures.state(mobile).map(|state| (state.approach, state.has_intent)) {
                Some((Some(Approach::Routing), true)) => " (routing)",
                Some((Some(Approach::Blocked), _)) => " (blocked)",
                Some((Some(Approach::GaveUp), _)) => " (gave up)",
                _ => "",
            };
            let unused = self.labels.len();
            let label = *self.labels.entry(simulation.doing(mobile) + hindrance).or_insert(unused);
            let (at, target) = (body.position, simulation.target_of(mobile).map(|target| target.0));
            (at.x, at.y, at.z, label, target, body.hidden || body.dead)
        });
        let track = &mut self.tracks[mobile.0 as usize];
        if track.last().is_none_or(|last| last.1 != pose) {
            track.push((simulation.host.now, pose));
            self.records += 1;
        }
    }

    fn add_note(&mut self, simulation: &Simulation, report: Report) {
        match report.what {
            Happening::Event(EventKind::Stepped { .. } | EventKind::Turned(_) | EventKind::WarMode(_)) => return,
            Happening::Event(EventKind::Stuck(target, impasse)) => {
                let (Some(who), now, cause) = (report.who, simulation.host.now, (target, impasse.hindrance)) else {
                    return;
                };
                let before = self.last_stuck.insert(who, (now, cause));
                if before.is_none_or(|(then, old_cause)| old_cause != cause || now - then >= STUCK_BREAK_MS) {
                    self.push_note(now, format!("{} is {}", simulation.name(who), simulation.explain(target, impasse)));
                }
                return;
            }
            Happening::Event(EventKind::OpenedDoor(item) | EventKind::DestroyedObstacle(item))
            | Happening::DoorClosed(item) => self.item_changes.entry(item).or_default().push(simulation.host.now),
            _ => {}
        }
        let entry = simulation.entry(report);
        let event = entry.event.replace('_', " ");
        let words: Vec<_> = [entry.who, Some(&event), entry.order, entry.target].into_iter().flatten().collect();
        self.push_note(entry.time, words.join(" "));
    }

    fn push_note(&mut self, time: i64, text: String) {
        self.notes.push((time, text));
        self.records += 1;
    }

    /// The whole page, and a warning for each part of the run that it lacks.
    pub fn finish(self, title: &str, simulation: &mut Simulation) -> (String, Vec<String>) {
        let mut warnings = Vec::new();
        if self.end < simulation.host.now {
            let seconds = self.end / 1000;
            warnings.push(format!("is full after {seconds} s of the run; --log has no such limit"));
        }
        let visited = self.tracks.iter().flatten().filter_map(|frame| frame.1).map(|(x, y, ..)| Cell::new(x, y));
        let (world, query) = simulation.world_and_query();
        let terrain = Backdrop::round(visited, world, query);
        if !terrain.is_whole {
            warnings.push("the run covers too much of the map, and a part is left blank".into());
        }

        let mut labels: Vec<_> = self.labels.iter().collect();
        labels.sort_by_key(|&(_, place)| place);
        let labels: Vec<_> = labels.into_iter().map(|(label, _)| label.clone()).collect();
        let items = self.items_json(simulation, &terrain);
        let mobiles: Vec<_> = (simulation.serials().zip(&self.tracks))
            .map(|(serial, track)| json!({ "name": simulation.name(serial), "kind": simulation.kind_of(serial), "track": track }))
            .collect();
        let run = json!({
            "title": title, "length": self.end, "terrain": terrain, "items": items, "mobiles": mobiles, "labels": labels,
            "notes": self.notes,
        });
        // With no `<`, no text can end the script element or open a comment in it.
        let data = run.to_string().replace('<', "\\u003c");
        let (head, style, script) = (include_str!("page.html"), include_str!("page.css"), include_str!("page.js"));
        let page = format!(
            "{}\n{head}<style>\n{style}</style>\n\
             <script type=\"application/json\" id=\"run\">{data}</script>\n<script>\n{script}</script>\n",
            Self::START
        );
        (page, warnings)
    }

    /// What the page draws over the terrain: doors, obstacles, and the mobiles of a scene file.
    fn items_json(&self, simulation: &Simulation, terrain: &Backdrop) -> Vec<serde_json::Value> {
        let world = &simulation.host.world;
        let mut items = simulation.host.removed.clone();
        items.extend(terrain.cells().flat_map(|cell| world.scene().items_at(cell)));
        let items = items.into_iter().filter_map(|(serial, item)| {
            let tile = item.tile(world.tiles());
            let kind = if tile.is_door() { "door" } else { tile.is(Traits::IMPASSABLE).then_some("obstacle")? };
            Some((kind, item.position, self.item_changes.get(&serial).map_or(&[][..], Vec::as_slice)))
        });
        let extras = world.scene().mobiles_within(Cell::default(), u16::MAX.into());
        let extras = extras.filter(|&(serial, _)| simulation.host.member(serial).is_none());
        let all = items.chain(extras.map(|(_, body)| ("obstacle", body.position, &[][..])));
        all.map(|(kind, at, changes)| json!({ "kind": kind, "x": at.x, "y": at.y, "z": at.z, "changes": changes }))
            .collect()
    }
}

/// The side of a patch.
const SIDE: i32 = 16;

/// How many patches are shown on each side of a visited one, as far as there is room.
const MARGIN: u32 = 2;
const MAX_PATCHES: usize = 4096;

/// All that the page needs to colour a cell for any floor.
#[derive(Serialize, Clone, PartialEq, Eq, Hash)]
struct Floors {
    /// The heights at which one can stand, lowest first, each with whether it is a floor tile and not the ground.
    surfaces: Vec<(i16, bool)>,
    water: bool,
}

/// A square of cells as the page gets it, with the `x` and `y` of its north-west cell.
#[derive(Serialize)]
struct Patch {
    x: i32,
    y: i32,
    /// For each cell, row by row, an index into the list of looks.
    cells: Vec<usize>,
}

#[derive(Serialize)]
struct Backdrop {
    side: i32,
    looks: Vec<Floors>,
    patches: Vec<Patch>,
    #[serde(skip)]
    is_whole: bool,
}

impl Backdrop {
    /// The terrain round the visited cells. If there are too many patches, the visited ones come before their margins.
    fn round(visited: impl Iterator<Item = Cell>, world: &World, query: &mut Query) -> Self {
        let visited: BTreeSet<_> = visited.map(|cell| Cell::new(cell.x / SIDE, cell.y / SIDE)).collect();
        let origin = |patch: Cell| Cell::new(patch.x * SIDE, patch.y * SIDE);
        let mut origins = BTreeSet::new();
        for margin in 0..=MARGIN {
            for corner in visited.iter().flat_map(|&patch| Area::around(patch, margin).cells()).map(origin) {
                if origins.len() < MAX_PATCHES && world.size().contains(corner) {
                    origins.insert(corner);
                }
            }
        }
        let (mut looks, mut places) = (Vec::new(), HashMap::new());
        let mut place_of = |cell| {
            let on_map = world.size().contains(cell).then(|| Floors::of(query.column(world, cell)));
            *places.entry(on_map.unwrap_or(Floors { surfaces: Vec::new(), water: false })).or_insert_with_key(|look| {
                looks.push(look.clone());
                looks.len() - 1
            })
        };
        let patch =
            |first: Cell| Patch { x: first.x, y: first.y, cells: cells_from(first).map(&mut place_of).collect() };
        let patches = origins.into_iter().map(patch).collect();
        Self { side: SIDE, looks, patches, is_whole: visited.len() <= MAX_PATCHES }
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.patches.iter().flat_map(|patch| cells_from(Cell::new(patch.x, patch.y)))
    }
}

fn cells_from(first: Cell) -> impl Iterator<Item = Cell> {
    Area { first, last: first.offset(SIDE - 1, SIDE - 1) }.cells()
}

impl Floors {
    /// Leaves out doors and movable obstacles. They come and go, so the page draws them itself.
    fn of(column: Column<'_>) -> Self {
        let is_built = |z: i16| column.tiles.iter().any(|tile| tile.is_floor() && tile.stand() == i32::from(z));
        let walker = Abilities::WALK | Abilities::DOORS | Abilities::OBSTACLES;
        let mut heights: Vec<_> = resting_heights(column, walker).collect();
        heights.sort_unstable();
        heights.dedup();
        let water = resting_heights(column, Abilities::SWIM).next().is_some();
        Self { surfaces: heights.into_iter().map(|z| (z, is_built(z))).collect(), water }
    }
}
