//! `swb inspect`.

use anyhow::{Result, ensure};
use swb_rules::{
    Abilities, BODY_HEIGHT, Cell, Direction, Mover, Origin, Position, Surroundings, Tile, TileFlags, TileTable,
    live::{self, Blocked},
    step::{Offer, Refusal, obstruction, resting_heights},
};

use crate::{
    Status,
    console::Console,
    questions::{Question, Words},
    stage::StageArgs,
};

/// Show a cell's tiles, surfaces and steps, and what blocks each blocked direction
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    override_usage = "swb inspect [OPTIONS] X Y [Z] [MOVER]",
    after_help = "\
Examples:
  swb inspect --sample 85 118
  swb inspect --map Trammel --scene houses.json 1496 1628 10 player

Without Z, the steps from each of the cell's surfaces are shown. For MOVER, see `swb help step`."
)]
pub struct Args {
    /// X Y, and perhaps Z and MOVER
    #[arg(value_name = "QUERY")]
    words: Vec<String>,
    #[command(flatten)]
    stage: StageArgs,
}

struct Spot(Cell, Option<i16>, Mover);

impl Question for Spot {
    const FORM: &'static str = "X Y [Z] [MOVER]";

    fn parse(words: &mut Words<'_>) -> Result<Self> {
        Ok(Self(words.cell()?, words.is_at_number().then(|| words.height()).transpose()?, words.mover()?))
    }
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let Spot(cell, z, mover) = Spot::from_words(&self.words)?;
        let world = self.stage.load(console)?;
        ensure!(world.size().contains(cell), "{cell} is off the map, which is {}; check X, Y and --map", world.size());
        let (mut plain, table, abilities) = (world.plain(), world.tiles(), mover.abilities_on(world.map()));
        let column = plain.column(cell);
        let (ground, flags) = (column.ground, table.land(column.ground.id).flags);
        console.line(format_args!("cell {cell} of map {}", world.map()));
        console.line(format_args!(
            "  land {} \"{}\": level {}, corners from {} to {}{}{}",
            ground.id,
            table.land(ground.id).printable_name(),
            ground.mid,
            ground.low,
            ground.high,
            list_flags(flags),
            if ground.is_present() { "" } else { "; no ground here" }
        ));
        for &tile in column.tiles {
            console.line(format_args!("  {}{}", name(tile, table), list_flags(table.item(tile.id).flags)));
        }
        for (_, mobile) in world.scene().mobiles_within(cell, 0) {
            console.line(format_args!("  a mobile at z {}", mobile.position.z));
        }

        let mut surfaces: Vec<i16> = resting_heights(column, abilities).collect();
        surfaces.sort_unstable();
        surfaces.dedup();
        if surfaces.is_empty() {
            let in_the_way = obstruction(column, abilities, ground.mid.into(), i32::from(ground.mid) + BODY_HEIGHT);
            let why = in_the_way
                .map_or("nothing here carries this mover".into(), |tile| name(tile, table) + " is in the way");
            console.line(format_args!("surfaces: none; {why}"));
        } else {
            console
                .line(format_args!("surfaces: {}", surfaces.iter().map(i16::to_string).collect::<Vec<_>>().join(", ")));
        }
        if z.is_some() || surfaces.is_empty() {
            surfaces = vec![z.unwrap_or(ground.mid.into())];
        }
        for z in surfaces {
            console.line(format_args!("steps from z {z}:"));
            for direction in Direction::ALL {
                let step = Step { from: cell.at(z), direction, mover, table };
                console.line(format_args!("  {direction:<2}  {}", step.explain(&mut plain)));
            }
        }
        Ok(Status::Success)
    }
}

#[derive(Clone, Copy)]
struct Step<'a> {
    from: Position,
    direction: Direction,
    mover: Mover,
    table: &'a TileTable,
}

impl Step<'_> {
    fn explain(self, world: &mut impl Surroundings) -> String {
        match live::step(world, self.from, self.direction, self.mover) {
            Ok(z) => format!("lands at z {z}"),
            Err(Blocked::OffMap) => "blocked: off the map".into(),
            Err(Blocked::Mobile) => "blocked: a mobile is in the way".into(),
            Err(Blocked::NoLanding) => format!("blocked: {}", self.refusals(world)),
            Err(Blocked::Corner(side)) => {
                let sides = if self.mover.needs_both_corners() {
                    vec![side]
                } else {
                    vec![self.direction.turned(-1), self.direction.turned(1)]
                };
                let explain = |direction| format!("{direction} is {}", Self { direction, ..self }.explain(world));
                format!(
                    "blocked at the corner, since {}",
                    sides.into_iter().map(explain).collect::<Vec<_>>().join(", and ")
                )
            }
        }
    }

    fn refusals(self, world: &mut impl Surroundings) -> String {
        let footing = live::footing(world, self.from, self.mover);
        let column = world.column(self.from.cell().neighbour(self.direction));
        let reason = |offer: Offer| {
            let what = offer.tile.map_or(format!("the ground at z {}", offer.height), |tile| name(tile, self.table));
            Some(match offer.refusal? {
                Refusal::TooHigh { edge, limit } => {
                    format!("{what} is too high (a climb to {edge}, and {limit} is the most)")
                }
                Refusal::Buried => format!("{what} is under the ground"),
                Refusal::NoRoom(tile) => format!("{} leaves no room at z {}", name(tile, self.table), offer.height),
            })
        };
        let mut reasons: Vec<String> = footing.offers(column).filter_map(reason).collect();
        let ground = column.ground;
        if !ground.carries(footing.abilities) {
            let why = match (ground.is_present(), footing.abilities.contains(Abilities::WALK)) {
                (false, _) => "has no ground",
                (true, true) => "is impassable",
                (true, false) => "is not open water",
            };
            reasons.push(format!("land {} \"{}\" {why}", ground.id, self.table.land(ground.id).printable_name()));
        }
        reasons.dedup();
        reasons.join("; ")
    }
}

fn name(tile: Tile, table: &TileTable) -> String {
    let kind = match tile.origin {
        Origin::Static => "static",
        Origin::Part => "multi part",
        Origin::Item { movable: true, .. } => "movable item",
        Origin::Item { movable: false, .. } => "item",
    };
    format!("{kind} {} \"{}\" (z {} to {})", tile.id, table.item(tile.id).printable_name(), tile.z, tile.top())
}

fn list_flags(flags: TileFlags) -> String {
    let names: Vec<_> = flags.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-")).collect();
    if names.is_empty() { String::new() } else { format!("; {}", names.join(", ")) }
}
