//! The page that plays a run back.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde_json::json;
use swb_creature::{Approach, EventKind, Hindrance};
use swb_rules::{Cell, Traits};
use swb_runtime::Serial;

use super::{
    Simulation,
    report::{Happening, Report},
    simulation::BEAT_MS,
    terrain::Terrain,
};
use crate::{
    console::Console,
    output::{check_replaceable, replace},
};

const START: &str = "<!DOCTYPE html><!-- swb sim -->";

/// The most frames and notes, together, that a page holds.
const MAX_RECORDS: usize = 500_000;

/// A stuck creature says so at every think. The page repeats it only after a break this long, or for a new reason.
const STUCK_BREAK_MS: i64 = 5000;

/// One change in a mobile: the time; then its x, y and z, what it is doing (an index into the labels), its target, and
/// whether it is hidden or dead. A mobile that is gone has a time alone.
type Frame = (i64, Option<(i32, i32, i16, usize, Option<u32>, bool)>);

#[derive(Default)]
pub struct Page {
    path: PathBuf,
    /// Each mobile's frames, indexed by serial.
    tracks: Vec<Vec<Frame>>,
    /// Each distinct text of what a mobile is doing, with its index.
    labels: BTreeMap<String, usize>,
    /// The events that the page lists, with their times.
    notes: Vec<(i64, String)>,
    /// Each creature's latest stuck event: its time, its target and its reason.
    last_stuck: BTreeMap<Serial, (i64, (Serial, Hindrance))>,
    /// The times at which each item goes or comes back.
    item_changes: BTreeMap<Serial, Vec<i64>>,
    records: usize,
    /// The time of the last moment that was recorded.
    end: i64,
}

impl Page {
    pub fn new(path: &Path) -> Result<Self> {
        check_path(path)?;
        Ok(Self { path: path.into(), ..Self::default() })
    }

    pub fn record(&mut self, simulation: &Simulation, reports: &[Report]) {
        let now = simulation.shard.now;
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
        let pose = simulation.shard.body(mobile).map(|body| {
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
            track.push((simulation.shard.now, pose));
            self.records += 1;
        }
    }

    fn add_note(&mut self, simulation: &Simulation, report: Report) {
        match report.what {
            Happening::Event(EventKind::Stepped { .. } | EventKind::Turned(_) | EventKind::WarMode(_)) => return,
            Happening::Event(EventKind::Stuck(target, impasse)) => {
                let (Some(who), now, plight) = (report.who, simulation.shard.now, (target, impasse.hindrance)) else {
                    return;
                };
                let before = self.last_stuck.insert(who, (now, plight));
                if before.is_none_or(|(then, old_plight)| old_plight != plight || now - then >= STUCK_BREAK_MS) {
                    self.push_note(now, format!("{} is {}", simulation.name(who), simulation.explain(target, impasse)));
                }
                return;
            }
            Happening::Event(EventKind::OpenedDoor(item) | EventKind::DestroyedObstacle(item))
            | Happening::DoorClosed(item) => self.item_changes.entry(item).or_default().push(simulation.shard.now),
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

    pub fn save(self, title: &str, simulation: &mut Simulation, console: &mut Console) -> Result<()> {
        let name = self.path.display().to_string();
        if self.end < simulation.shard.now {
            let seconds = self.end / 1000;
            console.warn(format_args!("{name}: is full after {seconds} s of the run; --log has no such limit"));
        }
        let visited = self.tracks.iter().flatten().filter_map(|frame| frame.1).map(|(x, y, ..)| Cell::new(x, y));
        let (world, query) = simulation.world_and_query();
        let terrain = Terrain::round(visited, world, query);
        if !terrain.is_whole {
            console.warn(format_args!("{name}: the run covers too much of the map, and a part is left blank"));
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
            "{START}\n{head}<style>\n{style}</style>\n\
             <script type=\"application/json\" id=\"run\">{data}</script>\n<script>\n{script}</script>\n"
        );
        check_path(&self.path)?;
        replace(&self.path, page.as_bytes())
    }

    /// What the page draws over the terrain: doors, obstacles, and the mobiles of a scene file.
    fn items_json(&self, simulation: &Simulation, terrain: &Terrain) -> Vec<serde_json::Value> {
        let world = &simulation.shard.world;
        let mut items = simulation.shard.removed.clone();
        items.extend(terrain.cells().flat_map(|cell| world.scene().items_at(cell)));
        let items = items.into_iter().filter_map(|(serial, item)| {
            let tile = item.tile(world.tiles());
            let kind = if tile.is_door() { "door" } else { tile.is(Traits::IMPASSABLE).then_some("obstacle")? };
            Some((kind, item.position, self.item_changes.get(&serial).map_or(&[][..], Vec::as_slice)))
        });
        let extras = world.scene().mobiles_within(Cell::default(), u16::MAX.into());
        let extras = extras.filter(|&(serial, _)| simulation.shard.member(serial).is_none());
        let all = items.chain(extras.map(|(_, body)| ("obstacle", body.position, &[][..])));
        all.map(|(kind, at, changes)| json!({ "kind": kind, "x": at.x, "y": at.y, "z": at.z, "changes": changes }))
            .collect()
    }
}

/// Refuses to replace a file that is not an earlier page. It is called before the run, to fail early, and again before
/// the page is written.
fn check_path(path: &Path) -> Result<()> {
    check_replaceable(path, |old| old.starts_with(START.as_bytes()), "--html")
}
