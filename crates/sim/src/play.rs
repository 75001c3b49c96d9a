//! A scenario that has been checked against its world, with names turned into serials and places into positions.

use std::collections::HashMap;

use swb_creature::{Command, Era, Familiar, Profile, Quirks, Settings, Speeds, Style, Team};
use swb_rules::{Surroundings, step::resting_heights};
use swb_shard::{
    Abilities, Cell, Item, ItemId, Position, Serial, World,
    json::{Place, Whole},
};

use crate::scenario::{ActionEntry, CreatureEntry, CueEntry, OrderEntry, Quirk, Scenario, Seconds, StyleName, Word};

const MAX_SECONDS: f64 = 3600.0;
const MAX_MOBILES: usize = 1000;
/// The most that the number of mobiles times the run's seconds may be.
const MAX_MOBILE_SECONDS: f64 = 360_000.0;
/// The most items, and the most cues.
const MAX_ENTRIES: usize = 10_000;
const MAX_NAME_LENGTH: usize = 60;
const USUAL_WEAPON_RANGE: u32 = 8;

/// What is wrong with a scenario, after the entry that is at fault, and what to write instead.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ScenarioError(String);

impl From<&str> for ScenarioError {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

type Result<T> = std::result::Result<T, ScenarioError>;

macro_rules! bail {
    ($($text:tt)*) => { return Err(ScenarioError(format!($($text)*))) };
}

macro_rules! ensure {
    ($holds:expr, $($text:tt)*) => { if $holds {} else { bail!($($text)*) } };
}

pub struct Play {
    /// How long the run lasts. Like all times here, it is in milliseconds.
    pub length: i64,
    pub seed: u64,
    pub era: Era,
    /// Each item, with whether it is locked. An item's serial is its index in this list.
    pub items: Vec<(Item, bool)>,
    /// The players, then the creatures. A mobile's serial is its index in this list.
    pub cast: Vec<Actor>,
    /// The script, in order of time.
    pub cues: Vec<Cue>,
}

pub struct Actor {
    pub name: String,
    pub start: Position,
    /// `None` for a player.
    pub creature: Option<Creature>,
}

pub struct Creature {
    pub profile: Profile,
    pub master: Option<Serial>,
    pub familiar: Option<Familiar>,
    pub is_paragon: bool,
    pub waypoints: Vec<Cell>,
}

#[derive(Clone, Copy)]
pub struct Cue {
    /// Its index in the file's script.
    pub number: usize,
    pub time: i64,
    pub who: Serial,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub enum Action {
    Go { to: Position, run: bool },
    Teleport { to: Position, with_pets: bool },
    Attack(Serial),
    Peace,
    SetHidden(bool),
    SetFrozen(bool),
    SetDead(bool),
    Health(u32),
    Delete,
    Herd(Position),
    Order(Command),
}

/// Turns a scenario's names into serials and its places into positions, or says what is wrong with them.
struct Checker<'a> {
    world: &'a World,
    serials: HashMap<String, Serial>,
    players: usize,
}

impl Play {
    pub fn new(scenario: Scenario, world: &World) -> Result<Self> {
        check_limits(&scenario)?;
        let Scenario { seconds: Seconds(seconds), seed: Whole(seed), era, items, players, creatures, script } =
            scenario;
        let era = era.map_or(Settings::default().era, Into::into);
        let mut checker = Checker { world, serials: HashMap::new(), players: players.len() };
        each("players", &players, |_, player| checker.enter(&player.name))?;
        each("creatures", &creatures, |_, creature| checker.enter(&creature.name))?;

        let items = each("items", &items, |_, entry| {
            let position = match entry.place()? {
                Place { cell, z: Some(z) } => checker.on_map(cell)?.at(z),
                place => checker.standing_place(place, Abilities::WALK)?,
            };
            let make = if entry.movable { Item::movable } else { Item::fixed };
            let item = make(ItemId(entry.id.0), position);
            ensure!(
                !entry.locked || item.tile(world.tiles()).is_door(),
                "item {} is not a door, so it cannot be \"locked\"; check its id",
                entry.id.0
            );
            Ok((item, entry.locked))
        })?;
        let mut cast = each("players", &players, |_, player| {
            Ok(Actor {
                name: player.name.clone(),
                start: checker.standing_place(player.place()?, Abilities::WALK)?,
                creature: None,
            })
        })?;
        cast.extend(each("creatures", &creatures, |_, creature| checker.creature(creature))?);
        let mut cues = each("script", &script, |number, cue| checker.cue(number, cue, seconds, &cast))?;
        cues.sort_by_key(|cue| cue.time);
        Ok(Self { length: milliseconds(seconds), seed, era, items, cast, cues })
    }
}

fn check_limits(scenario: &Scenario) -> Result<()> {
    let (seconds, mobiles) = (scenario.seconds.0, scenario.players.len() + scenario.creatures.len());
    ensure!((0.001..=MAX_SECONDS).contains(&seconds), "\"seconds\" is {seconds:?}; give from 0.001 to {MAX_SECONDS}");
    ensure!(
        (1..=MAX_MOBILES).contains(&mobiles),
        "there are {mobiles} \"players\" and \"creatures\"; give from 1 to {MAX_MOBILES}"
    );
    let longest = (MAX_MOBILE_SECONDS / mobiles as f64).floor();
    ensure!(seconds <= longest, "{mobiles} mobiles can run for {longest} s at most; lower \"seconds\", or use fewer");
    for (list, count) in [("items", scenario.items.len()), ("script", scenario.script.len())] {
        ensure!(count <= MAX_ENTRIES, "{list:?} has {count} entries; give no more than {MAX_ENTRIES}");
    }
    Ok(())
}

/// Converts a list, and names the entry that is at fault.
fn each<T, U>(list: &str, entries: &[T], mut convert: impl FnMut(usize, &T) -> Result<U>) -> Result<Vec<U>> {
    let convert =
        |(number, entry)| convert(number, entry).map_err(|fault| ScenarioError(format!("{list}[{number}]: {fault}")));
    entries.iter().enumerate().map(convert).collect()
}

fn milliseconds(seconds: f64) -> i64 {
    (seconds * 1000.0).round() as i64
}

fn gaits(profile: &Profile) -> Abilities {
    let mut gaits = Abilities::empty();
    gaits.set(Abilities::WALK, !profile.quirks.contains(Quirks::CANNOT_WALK));
    gaits.set(Abilities::SWIM, profile.quirks.contains(Quirks::SWIMS));
    gaits
}

impl Checker<'_> {
    fn enter(&mut self, name: &str) -> Result<()> {
        ensure!(
            !name.trim().is_empty() && name.chars().count() <= MAX_NAME_LENGTH && !name.contains(char::is_control),
            "give a name of 1 to {MAX_NAME_LENGTH} characters, with no control characters"
        );
        ensure!(
            !name.contains(char::REPLACEMENT_CHARACTER),
            "the name {name:?} is not valid Unicode; save the file as UTF-8"
        );
        let serial = Serial(self.serials.len() as u32);
        ensure!(self.serials.insert(name.into(), serial).is_none(), "the name {name:?} is taken; give each its own");
        Ok(())
    }

    fn serial(&self, name: &str) -> Result<Serial> {
        let shown: String = name.chars().take(MAX_NAME_LENGTH).collect();
        let hint = "use a \"name\" from \"players\" or \"creatures\", letter for letter";
        self.serials.get(name).copied().ok_or_else(|| ScenarioError(format!("nobody is called {shown:?}; {hint}")))
    }

    fn player(&self, name: &str) -> Result<Serial> {
        let serial = self.serial(name)?;
        ensure!((serial.0 as usize) < self.players, "{name:?} is a creature; name one of the \"players\"");
        Ok(serial)
    }

    fn on_map(&self, cell: Cell) -> Result<Cell> {
        let size = self.world.size();
        ensure!(size.contains(cell), "{cell} is off the {size} map; check the place, and --map");
        Ok(cell)
    }

    /// Checks that such a mover can stand on a place. If the place has no height, the lowest that will do is taken.
    fn standing_place(&self, Place { cell, z }: Place, gaits: Abilities) -> Result<Position> {
        let (mut plain, abilities) = (self.world.plain(), gaits | Abilities::DOORS | Abilities::OBSTACLES);
        let mut heights: Vec<_> = resting_heights(plain.column(self.on_map(cell)?), abilities).collect();
        heights.sort_unstable();
        heights.dedup();
        match (z, heights.first()) {
            (_, None) => bail!("it cannot stand anywhere on {cell}; choose another cell (`swb inspect` shows one)"),
            (None, Some(&lowest)) => Ok(cell.at(lowest)),
            (Some(z), _) if heights.contains(&z) => Ok(cell.at(z)),
            (Some(z), _) => bail!("it cannot stand at {}; give a z among {heights:?}, or none", cell.at(z)),
        }
    }

    fn creature(&self, entry: &CreatureEntry) -> Result<Actor> {
        let master = entry.master.as_deref().map(|name| self.player(name)).transpose()?;
        ensure!(entry.familiar.is_none() || master.is_some(), "a \"familiar\" needs a \"master\"; name its caster");
        ensure!(entry.waypoints.is_empty() || master.is_none(), "\"waypoints\" are for creatures with no \"master\"");
        let profile = profile_of(entry)?;
        let creature = Creature {
            master,
            familiar: entry.familiar.map(Into::into),
            is_paragon: entry.quirks.contains(&Word(Quirk::Paragon)),
            waypoints: each("waypoints", &entry.waypoints, |_, &place| {
                Ok(self.standing_place(place, gaits(&profile))?.cell())
            })?,
            profile,
        };
        let start = self.standing_place(entry.place()?, gaits(&creature.profile))?;
        Ok(Actor { name: entry.name.clone(), start, creature: Some(creature) })
    }

    fn cue(&self, number: usize, entry: &CueEntry, seconds: f64, cast: &[Actor]) -> Result<Cue> {
        let CueEntry { time: Seconds(time), who: name, action: Word(action) } = entry;
        ensure!((0.0..=seconds).contains(time), "\"time\" is {time:?}; give seconds from 0 to the run's {seconds}");
        let who = self.serial(name)?;
        let creature = cast[who.0 as usize].creature.as_ref();
        let standing_place =
            |&place| self.standing_place(place, creature.map_or(Abilities::WALK, |it| gaits(&it.profile)));
        let action = match action {
            ActionEntry::Walk(_) | ActionEntry::Run(_) | ActionEntry::Recall(_) | ActionEntry::Peace
                if creature.is_some() =>
            {
                bail!("only a player can do that; for the creature {name:?}, use \"herd\" or \"order\"")
            }
            ActionEntry::Herd(_) | ActionEntry::Order(_) if creature.is_none() => {
                bail!("{name:?} is a player; \"who\" is the creature that is herded or given the order")
            }
            ActionEntry::Order(_) if creature.is_some_and(|it| it.master.is_none()) => {
                bail!("{name:?} takes no orders; give it a \"master\"")
            }
            ActionEntry::Attack(victim) if victim == name => bail!("{name:?} cannot attack itself; name another"),
            ActionEntry::Health(Whole(percent @ 101..)) => {
                bail!("\"health\" is {percent}; give a percentage, 0 to 100")
            }
            ActionEntry::Walk(to) => Action::Go { to: standing_place(to)?, run: false },
            ActionEntry::Run(to) => Action::Go { to: standing_place(to)?, run: true },
            ActionEntry::Teleport(to) => Action::Teleport { to: standing_place(to)?, with_pets: false },
            ActionEntry::Recall(to) => Action::Teleport { to: standing_place(to)?, with_pets: true },
            ActionEntry::Attack(victim) => Action::Attack(self.serial(victim)?),
            ActionEntry::Peace => Action::Peace,
            ActionEntry::Hide => Action::SetHidden(true),
            ActionEntry::Reveal => Action::SetHidden(false),
            ActionEntry::Freeze => Action::SetFrozen(true),
            ActionEntry::Thaw => Action::SetFrozen(false),
            ActionEntry::Health(Whole(percent)) => Action::Health(*percent),
            ActionEntry::Die => Action::SetDead(true),
            ActionEntry::Resurrect => Action::SetDead(false),
            ActionEntry::Delete => Action::Delete,
            ActionEntry::Herd(to) => Action::Herd(standing_place(to)?),
            ActionEntry::Order(Word(order)) => Action::Order(self.command(order)?),
        };
        Ok(Cue { number, time: milliseconds(*time), who, action })
    }

    fn command(&self, order: &OrderEntry) -> Result<Command> {
        Ok(match order {
            OrderEntry::Idle => Command::Idle,
            OrderEntry::Come => Command::Come,
            OrderEntry::Follow(name) => Command::Follow(self.serial(name)?),
            OrderEntry::Guard => Command::Guard,
            OrderEntry::Stay => Command::Stay,
            OrderEntry::Attack(name) => Command::Attack(self.serial(name)?),
            OrderEntry::Stop => Command::Stop,
            OrderEntry::Drop => Command::Drop,
            OrderEntry::Friend(name) => Command::Friend(self.player(name)?),
            OrderEntry::Unfriend(name) => Command::Unfriend(self.player(name)?),
            OrderEntry::Rename => Command::Rename,
            OrderEntry::Transfer(name) => Command::Transfer(self.player(name)?),
            OrderEntry::Release => Command::Release,
            OrderEntry::Patrol => Command::Patrol,
        })
    }
}

fn profile_of(entry: &CreatureEntry) -> Result<Profile> {
    let style = entry.style.map(|Word(style)| style);
    let number = |given: Option<Whole<u32>>, default| given.map_or(default, |Whole(number)| number);
    let is_archer = style == Some(StyleName::Archer);
    ensure!(is_archer || entry.weapon_range.is_none(), "\"weapon_range\" needs \"style\": \"archer\"");
    let mut profile = Profile::default();
    profile.style = match style {
        None | Some(StyleName::Melee) => Style::Melee,
        Some(StyleName::Archer) => Style::Archer { weapon_range: number(entry.weapon_range, USUAL_WEAPON_RANGE) },
        Some(StyleName::Caster) => Style::Caster,
        Some(StyleName::Animal) => Style::Animal,
        Some(StyleName::Predator) => Style::Predator,
        Some(StyleName::Berserker) => Style::Berserker,
    };
    profile.body = entry.body.map_or(profile.body, Into::into);
    profile.speeds = entry.speed.map_or(profile.speeds, |class| Speeds::of(class.into()));
    profile.fight_mode = entry.fight_mode.map_or(profile.fight_mode, Into::into);
    profile.team = Team(number(entry.team, profile.team.0));
    profile.perception = number(entry.perception, profile.perception);
    profile.fight_range = number(entry.fight_range, profile.fight_range);
    profile.home_range = number(entry.home_range, profile.home_range);
    profile.leash = entry.leash.map(|Whole(leash)| leash);
    for Word(quirk) in &entry.quirks {
        profile.quirks |= match quirk {
            Quirk::Swims => Quirks::SWIMS,
            Quirk::CannotWalk => Quirks::CANNOT_WALK,
            Quirk::Immobile => Quirks::IMMOBILE,
            Quirk::DestroysClutter => Quirks::DESTROYS_CLUTTER,
            Quirk::AlwaysAwake => Quirks::ALWAYS_AWAKE,
            Quirk::Paragon => Quirks::empty(),
        };
    }
    Ok(profile)
}
