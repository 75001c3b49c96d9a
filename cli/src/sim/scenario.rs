//! A scenario as its file has it; `formats/scenario.md` describes it.

use serde::Deserialize;
use swb_creature::{Body, Era, Familiar, FightMode, SpeedClass};
use swb_rules::Cell;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"seconds\", \"players\", \"creatures\" and \"script\"")]
pub struct Scenario {
    pub seconds: f64,
    #[serde(default)]
    pub seed: u64,
    #[serde(default = "usual_era", with = "EraName")]
    pub era: Era,
    #[serde(default)]
    pub items: Vec<ItemEntry>,
    #[serde(default)]
    pub players: Vec<PlayerEntry>,
    #[serde(default)]
    pub creatures: Vec<CreatureEntry>,
    #[serde(default)]
    pub script: Vec<CueEntry>,
}

impl Scenario {
    pub const SAMPLE: &str = include_str!("sample.json");

    pub fn sample() -> serde_json::Result<Self> {
        serde_json::from_str(Self::SAMPLE)
    }
}

fn usual_era() -> Era {
    swb_creature::Settings::default().era
}

/// A cell, and perhaps a height.
#[derive(Deserialize, Clone, Copy)]
#[serde(try_from = "Vec<i32>")]
pub struct Place(pub Cell, pub Option<i16>);

impl TryFrom<Vec<i32>> for Place {
    type Error = &'static str;

    fn try_from(numbers: Vec<i32>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, y] => Ok(Self(Cell::new(x, y), None)),
            [x, y, z] if i16::try_from(z).is_ok() => Ok(Self(Cell::new(x, y), Some(z as i16))),
            _ => Err("expected a place: [x, y], or [x, y, z] with z from -32768 to 32767"),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an item with \"id\" and \"at\"")]
pub struct ItemEntry {
    pub id: u16,
    pub at: Place,
    #[serde(default)]
    pub movable: bool,
    #[serde(default)]
    pub locked: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a player with \"name\" and \"at\"")]
pub struct PlayerEntry {
    pub name: String,
    pub at: Place,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a creature with \"name\" and \"at\"")]
pub struct CreatureEntry {
    pub name: String,
    pub at: Place,
    pub master: Option<String>,
    pub familiar: Option<FamiliarKind>,
    pub style: Option<StyleName>,
    pub body: Option<BodyKind>,
    pub speed: Option<Speed>,
    pub fight_mode: Option<Mode>,
    pub team: Option<u32>,
    pub perception: Option<u32>,
    pub fight_range: Option<u32>,
    pub weapon_range: Option<u32>,
    pub leash: Option<u32>,
    pub home_range: Option<u32>,
    #[serde(default)]
    pub quirks: Vec<Quirk>,
    #[serde(default)]
    pub waypoints: Vec<Place>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a cue with \"time\", \"who\" and \"do\"")]
pub struct CueEntry {
    pub time: f64,
    pub who: String,
    #[serde(rename = "do")]
    pub action: ActionEntry,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionEntry {
    Walk(Place),
    Run(Place),
    Teleport(Place),
    Recall(Place),
    Attack(String),
    Peace,
    Hide,
    Reveal,
    Freeze,
    Thaw,
    Health(u32),
    Die,
    Resurrect,
    Delete,
    Herd(Place),
    Order(OrderEntry),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderEntry {
    Idle,
    Come,
    Follow(String),
    Guard,
    Stay,
    Attack(String),
    Stop,
    Drop,
    Friend(String),
    Unfriend(String),
    Rename,
    Transfer(String),
    Release,
    Patrol,
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum StyleName {
    Melee,
    Archer,
    Caster,
    Animal,
    Predator,
    Berserker,
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Quirk {
    Swims,
    CannotWalk,
    Immobile,
    DestroysClutter,
    AlwaysAwake,
    Paragon,
}

#[derive(Deserialize)]
#[serde(remote = "Era", rename_all = "snake_case")]
enum EraName {
    Classic,
    Aos,
    Ml,
    Hs,
}

#[derive(Deserialize, Clone, Copy)]
pub struct FamiliarKind(#[serde(with = "FamiliarName")] pub Familiar);

#[derive(Deserialize)]
#[serde(remote = "Familiar", rename_all = "snake_case")]
enum FamiliarName {
    DarkWolf,
    VampireBat,
    HordeMinion,
    ShadowWisp,
    DeathAdder,
}

#[derive(Deserialize, Clone, Copy)]
pub struct BodyKind(#[serde(with = "BodyName")] pub Body);

#[derive(Deserialize)]
#[serde(remote = "Body", rename_all = "snake_case")]
enum BodyName {
    Monster,
    Human,
    Animal,
    Sea,
}

#[derive(Deserialize, Clone, Copy)]
pub struct Speed(#[serde(with = "SpeedName")] pub SpeedClass);

#[derive(Deserialize)]
#[serde(remote = "SpeedClass", rename_all = "snake_case")]
enum SpeedName {
    VerySlow,
    Slow,
    Medium,
    Fast,
    VeryFast,
}

#[derive(Deserialize, Clone, Copy)]
pub struct Mode(#[serde(with = "ModeName")] pub FightMode);

#[derive(Deserialize)]
#[serde(remote = "FightMode", rename_all = "snake_case")]
enum ModeName {
    None,
    Aggressor,
    Closest,
    Weakest,
}
