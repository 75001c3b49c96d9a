//! A scenario as its file has it; `formats/scenario.md` describes it. A mistake is told in the file's terms, not in Rust's.

use std::{fmt, marker::PhantomData, path::Path};

use serde::{
    Deserialize, Deserializer,
    de::{
        self, DeserializeSeed, EnumAccess, IgnoredAny, IntoDeserializer, MapAccess, VariantAccess, Visitor,
        value::{EnumAccessDeserializer, MapDeserializer},
    },
};
use swb_creature::{Body, Era, Familiar, FightMode, SpeedClass};
use swb_shard::{
    Cell, FileError,
    json::{self, Id, Place, Whole},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"seconds\", \"players\", \"creatures\" and \"script\"")]
pub struct Scenario {
    pub seconds: Seconds,
    #[serde(default)]
    pub seed: Whole<u64>,
    pub era: Option<Word<EraName>>,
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

    pub fn read(path: &Path) -> Result<Self, FileError> {
        json::read(path)
    }

    pub fn sample() -> Result<Self, FileError> {
        json::parse(Path::new("sample.json"), Self::SAMPLE.into())
    }
}

/// Declares an entry that has a field `at`, and adds `x`, `y` and `z` to it as a scene has them. Serde's `flatten` would
/// do that too, but cannot refuse unknown fields.
macro_rules! placed {
    (expecting $expecting:literal, pub struct $entry:ident { $($fields:tt)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = $expecting)]
        pub struct $entry {
            $($fields)*
            x: Option<Whole<i32>>,
            y: Option<Whole<i32>>,
            z: Option<Whole<i16>>,
        }

        impl $entry {
            pub fn place(&self) -> Result<Place, &'static str> {
                match (self.at, self.x, self.y, self.z) {
                    (None, Some(Whole(x)), Some(Whole(y)), None) => Ok(Place { cell: Cell::new(x, y), z: None }),
                    (at, x, y, z) => Place::of_entry(at, x, y, z),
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
        pub familiar: Option<Word<FamiliarName>>,
        pub style: Option<Word<StyleName>>,
        pub body: Option<Word<BodyName>>,
        pub speed: Option<Word<SpeedName>>,
        pub fight_mode: Option<Word<ModeName>>,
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

/// The library does not depend on serde, so each of its enums gets a twin here that can be read, and turns into it.
macro_rules! names {
    ($($name:ident for $real:ident: $($variant:ident)*;)*) => {$(
        #[derive(Deserialize, Clone, Copy)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($variant),* }

        impl From<Word<$name>> for $real {
            fn from(Word(name): Word<$name>) -> Self {
                match name { $($name::$variant => Self::$variant),* }
            }
        }
    )*};
}

names! {
    EraName for Era: Classic Aos Ml Hs;
    FamiliarName for Familiar: DarkWolf VampireBat HordeMinion ShadowWisp DeathAdder;
    BodyName for Body: Monster Human Animal Sea;
    SpeedName for SpeedClass: VerySlow Slow Medium Fast VeryFast;
    ModeName for FightMode: None Aggressor Closest Weakest;
}

/// A time, which may have a fraction.
#[derive(Clone, Copy)]
pub struct Seconds(pub f64);

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        f64::deserialize(json)
            .map(Self)
            .map_err(|error| de::Error::custom(error.to_string().replace("expected f64", "expected a number")))
    }
}

/// A variant of the enum `T`, written as `"word"` or, if it takes a value, as `{"word": value}`.
///
/// Serde reads the same forms by itself, but its errors speak of unit and newtype variants, or call the JSON invalid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Word<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(WordVisitor(PhantomData)).map(Self)
    }
}

struct WordVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for WordVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"one word in quotes, or {"word": value} for a word that takes a value"#)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<T, E> {
        let object = None::<MapDeserializer<'de, std::iter::Empty<((), ())>, E>>;
        T::deserialize(EnumAccessDeserializer::new(Written { word, object }))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<T, A::Error> {
        let word: String = object.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let variant = T::deserialize(EnumAccessDeserializer::new(Written { word: &word, object: Some(&mut object) }))?;
        match object.next_key::<IgnoredAny>()? {
            None => Ok(variant),
            Some(_) => Err(de::Error::custom(format_args!("there is more than {word:?} here; give one word only"))),
        }
    }
}

/// A word that has been read, and the object that holds its value if it was written with one.
struct Written<'a, A> {
    word: &'a str,
    object: Option<A>,
}

impl<'de, A: MapAccess<'de>> EnumAccess<'de> for Written<'_, A> {
    type Error = A::Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), A::Error> {
        Ok((seed.deserialize(self.word.into_deserializer())?, self))
    }
}

impl<'de, A: MapAccess<'de>> VariantAccess<'de> for Written<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        let value = self.object.map_or(Ok(None), |mut object| object.next_value::<Option<IgnoredAny>>())?;
        let advice = format!("{:?} takes no value; write the word alone", self.word);
        value.map_or(Ok(()), |_| Err(de::Error::custom(advice)))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        let advice = || de::Error::custom(format_args!("{0:?} needs a value; write {{{0:?}: value}}", self.word));
        self.object.ok_or_else(advice)?.next_value_seed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, A::Error> {
        Err(de::Error::invalid_type(de::Unexpected::Str(self.word), &visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, A::Error> {
        self.tuple_variant(0, visitor)
    }
}
