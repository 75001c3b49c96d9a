//! A scenario as its file has it; `formats/scenario.md` describes it.

use anyhow::Result;
use serde::Deserialize;
use swb_creature::{Body, Era, Familiar, FightMode, SpeedClass};
use swb_rules::Cell;
use swb_shard::json::{Id, Place, Whole};

use super::values::{Seconds, Word};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"seconds\", \"players\", \"creatures\" and \"script\"")]
pub struct Scenario {
    pub seconds: Seconds,
    #[serde(default)]
    pub seed: Whole<u64>,
    #[serde(default)]
    pub era: Option<Word<EraKind>>,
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

/// An entry that has a place: either as `"at"`, or as `"x"`, `"y"` and `"z"` the way a scene has it.
pub trait Placed {
    fn place(&self) -> Result<Place>;
}

/// Declares an entry that has a field `at`, and adds `x`, `y` and `z` to it. Serde's `flatten` would do that too, but
/// cannot refuse unknown fields.
macro_rules! placed {
    (expecting $expecting:literal, pub struct $entry:ident { $($fields:tt)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = $expecting)]
        pub struct $entry {
            $($fields)*
            #[serde(default)]
            x: Option<Whole<i32>>,
            #[serde(default)]
            y: Option<Whole<i32>>,
            #[serde(default)]
            z: Option<Whole<i16>>,
        }

        impl Placed for $entry {
            fn place(&self) -> Result<Place> {
                match (self.at, self.x, self.y, self.z) {
                    (None, Some(Whole(x)), Some(Whole(y)), None) => Ok(Place { cell: Cell::new(x, y), z: None }),
                    (at, x, y, z) => Place::of_entry(at, x, y, z).map_err(anyhow::Error::msg),
                }
            }
        }
    };
}

placed! {
    expecting "an item with \"id\" and \"at\"",
    pub struct ItemEntry {
        pub id: Id,
        at: Option<Place>,
        #[serde(default)]
        pub movable: bool,
        #[serde(default)]
        pub locked: bool,
    }
}

placed! {
    expecting "a player with \"name\" and \"at\"",
    pub struct PlayerEntry {
        pub name: String,
        at: Option<Place>,
    }
}

placed! {
    expecting "a creature with \"name\" and \"at\"",
    pub struct CreatureEntry {
        pub name: String,
        at: Option<Place>,
        pub master: Option<String>,
        pub familiar: Option<Word<FamiliarKind>>,
        pub style: Option<Word<StyleName>>,
        pub body: Option<Word<BodyKind>>,
        pub speed: Option<Word<Speed>>,
        pub fight_mode: Option<Word<Mode>>,
        pub team: Option<Whole<u32>>,
        pub perception: Option<Whole<u32>>,
        pub fight_range: Option<Whole<u32>>,
        pub weapon_range: Option<Whole<u32>>,
        pub leash: Option<Whole<u32>>,
        pub home_range: Option<Whole<u32>>,
        #[serde(default)]
        pub quirks: Vec<Word<Quirk>>,
        #[serde(default)]
        pub waypoints: Vec<Place>,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a cue with \"time\", \"who\" and \"do\"")]
pub struct CueEntry {
    pub time: Seconds,
    pub who: String,
    #[serde(rename = "do")]
    pub action: Word<ActionEntry>,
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
    Health(Whole<u32>),
    Die,
    Resurrect,
    Delete,
    Herd(Place),
    Order(Word<OrderEntry>),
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

// The library does not depend on serde. So each of its enums gets a list of names here, and a wrapper that reads by it.

#[derive(Deserialize, Clone, Copy)]
#[serde(transparent)]
pub struct EraKind(#[serde(with = "EraName")] pub Era);

#[derive(Deserialize)]
#[serde(remote = "Era", rename_all = "snake_case")]
enum EraName {
    Classic,
    Aos,
    Ml,
    Hs,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(transparent)]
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
#[serde(transparent)]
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
#[serde(transparent)]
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
#[serde(transparent)]
pub struct Mode(#[serde(with = "ModeName")] pub FightMode);

#[derive(Deserialize)]
#[serde(remote = "FightMode", rename_all = "snake_case")]
enum ModeName {
    None,
    Aggressor,
    Closest,
    Weakest,
}
