//! What an audit finds.

use std::{cmp::Reverse, fmt, sync::Arc};

use swb_shard::{
    Area, MapId, Position,
    world_data::{Bounds, ThingSource},
};

/// Declares [`Kind`] from a row for each kind: its name, its severity and its summary.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident: $name:literal, $severity:ident, $summary:literal;)*) => {
        /// A kind of fault. They are in order, the worst first.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind { $($(#[$doc])* $kind),* }

        impl Kind {
            /// Every kind, the worst first.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            fn facts(self) -> (&'static str, Severity, &'static str) {
                match self { $(Self::$kind => ($name, Severity::$severity, $summary)),* }
            }
        }
    };
}

kinds! {
    /// A teleporter leads into a trap, from which players get neither home nor back. The place is the destination.
    BadLanding: "bad-landing", Error, "a teleporter leaves players stuck";
    /// No step fires a teleporter.
    DeadTeleporter: "dead-teleporter", Error, "a teleporter never fires";
    /// A spawner, a teleporter or a destination lies outside its map. The place is that point.
    OffMap: "off-map", Error, "a place lies outside its map";
    /// An entry names a map that the shard does not define.
    UnknownMap: "unknown-map", Error, "an entry names a map that does not exist";
    /// A spawner names a region that its map does not have.
    UnknownRegion: "unknown-region", Error, "a spawner names a region that does not exist";
    /// A spawner has no spawn position, so its creatures appear at its own position, and they cannot move from there.
    NoRoom: "no-room", Error, "a spawner's creatures cannot move";
    /// A player can step into a trap. The places are the landings of those steps. It is a warning if the pit is small, and
    /// no step or teleporter leads near it.
    Pit: "pit", Error, "players can get in and not out";
    /// A spawner that is not stopped has a count of 0, or no entry that the server knows.
    SpawnsNothing: "spawns-nothing", Error, "a spawner makes nothing";
    /// Nothing leads from home to a row of teleporters, or to the spawners of a dungeon. The places are those.
    NoWayIn: "no-way-in", Warning, "players cannot get to a place";
    /// A player can step between two teleporters of a row. The places are the landings of those steps.
    RowGap: "row-gap", Warning, "a row of teleporters has a gap";
    /// One teleporter of a line leads elsewhere than all the others.
    OddDestination: "odd-destination", Warning, "one teleporter of a line leads elsewhere";
    /// Some of a spawner's entries name no class.
    UnknownName: "unknown-name", Warning, "a spawner names a class that does not exist";
    /// A spawner has no spawn position for swimmers, and an entry that cannot walk.
    LandOnly: "land-only", Warning, "a spawner of sea creatures has only land";
    /// A spawner is on a floor, and puts creatures 16 or more below it on its own cell.
    WrongFloor: "wrong-floor", Warning, "a spawner puts creatures on a lower floor";
    /// A spawner has only water, and an entry that is not known to swim.
    WaterOnly: "water-only", Warning, "a spawner of land creatures has only water";
    /// Too many of a spawner's spawn positions are shut in.
    ShutIn: "shut-in", Warning, "a spawner puts creatures where they cannot leave";
    /// Another spawner or teleporter takes this one's place.
    Replaced: "replaced", Warning, "another spawner or teleporter takes its place";
    /// A spawner has no spawn position, so its creatures appear at its own position, but they can walk away.
    Misplaced: "misplaced", Harmless, "a spawner has no proper place, but its creatures walk away";
}

impl Kind {
    /// Its name in reports and files, such as `dead-teleporter`. It displays as this.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// What it means, in a few words.
    pub fn summary(self) -> &'static str {
        self.facts().2
    }

    /// The kind with a name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How much a finding matters. They are in order, the worst first, and display in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Something does not work, or traps players.
    Error,
    /// It is probably not what was meant.
    Warning,
    /// Players will not notice.
    Harmless,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Harmless => "harmless",
        })
    }
}

/// A position on one of the shard's maps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// The map's index.
    pub map: MapId,
    /// The position on it.
    pub position: Position,
}

/// One teleport of a way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hop {
    /// Where the teleporter is. That map may have no client files.
    pub from: Place,
    /// Where it puts the player.
    pub to: Place,
    /// The teleporter.
    pub source: ThingSource,
}

/// One fault, or several with one cause.
///
/// Its texts quote names from the shard's files as they are, so escape them for a page or a terminal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// What kind of fault it is.
    pub kind: Kind,
    /// How much it matters.
    pub severity: Severity,
    /// The index of the map that its places are on, or `None` if the shard has no such map.
    pub map: Option<MapId>,
    /// Its places, in order and each once. There is at least one.
    pub places: Vec<Position>,
    /// Where to go in the game to see it. `None` if there is no such place on the map.
    pub look_at: Option<Position>,
    /// The entries at fault. For a pit, the decoration in and round it, if there is any.
    pub sources: Vec<ThingSource>,
    /// What is wrong, in whole sentences.
    pub text: String,
    /// What to do about it, where that is plain.
    pub remedy: Option<String>,
    /// For a snapshot, the commands in the game that mend it or open the thing at fault. The remedy ends with them.
    pub commands: Vec<String>,
    /// For a spawner that is shut in, the positions that can be reached from `look_at`.
    pub pocket: Vec<Position>,
    /// For a trap, the teleports by which players get to it, from `start` on; of more than 16, the last. A bad landing's
    /// own comes after those.
    pub way_in: Vec<Hop>,
    /// The home from which that way is counted. `None` if there is no such way, or it begins on a map with no client files.
    pub start: Option<Place>,
    /// The cells of a trap, or of what has no way in, map by map. A very ragged one is given by whole sectors.
    pub extent: Vec<(MapId, Area)>,
    /// How many positions a trap has.
    pub size: u64,
    /// How often players have really been stuck in a trap, by a snapshot's count.
    pub times_stuck: u64,
    /// The bounds of its spawner, if it is about where one spawns.
    pub bounds: Arc<[Bounds]>,
    /// The shard's reason, which may be empty, once [`AuditFile::mark_accepted`](crate::AuditFile::mark_accepted) has
    /// found it accepted.
    pub accepted: Option<Arc<str>>,
    /// Whether it is a trap to which steps and teleporters lead from home.
    pub(crate) traps_from_home: bool,
    /// Among findings of one kind, the heaviest comes first.
    pub(crate) weight: u64,
    /// What commands begin with, unless it is `[`.
    pub(crate) command_prefix: Option<Arc<str>>,
}

impl Finding {
    /// A finding about one or more entries, each with its place.
    pub(crate) fn about<'a>(
        kind: Kind,
        map: Option<MapId>,
        entries: impl IntoIterator<Item = (Position, &'a ThingSource)>,
        text: String,
    ) -> Self {
        let (places, mut sources): (_, Vec<_>) = entries.into_iter().map(|(at, source)| (at, source.clone())).unzip();
        sources.sort();
        sources.dedup();
        Self { sources, ..Self::at(kind, map, places, text) }
    }

    pub(crate) fn at(kind: Kind, map: Option<MapId>, mut places: Vec<Position>, text: String) -> Self {
        places.sort_unstable();
        places.dedup();
        let (look_at, weight) = (map.and(places.first().copied()), places.len() as u64);
        let (sources, remedy, commands, pocket, bounds, accepted, command_prefix) = Default::default();
        let (way_in, start, extent, size, times_stuck, traps_from_home) = Default::default();
        let severity = kind.facts().1;
        Self {
            kind,
            severity,
            map,
            places,
            look_at,
            sources,
            text,
            remedy,
            commands,
            pocket,
            way_in,
            start,
            extent,
            size,
            times_stuck,
            bounds,
            accepted,
            traps_from_home,
            weight,
            command_prefix,
        }
    }

    pub(crate) fn with_remedy(self, remedy: impl Into<Option<String>>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    /// The commands have no prefix yet.
    pub(crate) fn with_commands(self, commands: impl IntoIterator<Item = String>) -> Self {
        Self { commands: commands.into_iter().collect(), ..self }
    }

    /// The command that takes a member of staff to it.
    pub fn go_command(&self) -> Option<String> {
        self.look_at.map(|at| format!("{}go {} {} {}", self.command_prefix.as_deref().unwrap_or("["), at.x, at.y, at.z))
    }

    /// Whether it fails the audit: it is neither harmless nor accepted.
    pub fn fails(&self) -> bool {
        self.severity != Severity::Harmless && self.accepted.is_none()
    }
}

/// Puts findings, such as those of several maps, in the order of a report: by severity, then the traps in which
/// players have been stuck, then those that they can get to from home, then by kind.
///
/// The same findings always get the same order.
pub fn sort_worst_first(findings: &mut [Finding]) {
    let rank = |it: &Finding| {
        (it.severity, Reverse((it.times_stuck, it.traps_from_home)), it.kind, Reverse(it.weight), it.map)
    };
    findings.sort_by(|a, b| (rank(a), &a.places, &a.sources).cmp(&(rank(b), &b.places, &b.sources)));
}
