//! A small shard on the sample island: a player with a guard dog flees from an orc into the inn, and both come after him.
//!
//! `cargo run -p swb-creature --example creatures`

use std::{collections::HashMap, error::Error, io::Cursor, sync::Arc};

use swb_creature::{
    Clearance, Command, Condition, Creatures, EventKind, Host, Hostility, Obstacle, Profile, Regard, Settings, Status,
    Time,
};
use swb_rules::{MapId, Position};
use swb_runtime::{Bake, Item, Mobile, Serial, World};

const PLAYER: Serial = Serial(1);
const DOG: Serial = Serial(2);
const ORC: Serial = Serial(3);

struct Shard {
    world: World,
    now: Time,
    mobiles: HashMap<Serial, Status>,
}

impl Host for Shard {
    fn now(&self) -> Time {
        self.now
    }

    fn world(&self, map: MapId) -> Option<&World> {
        (map == self.world.map()).then_some(&self.world)
    }

    fn world_mut(&mut self, map: MapId) -> Option<&mut World> {
        (map == self.world.map()).then_some(&mut self.world)
    }

    fn status(&self, mobile: Serial) -> Option<Status> {
        self.mobiles.get(&mobile).copied()
    }

    fn regard(&self, creature: Serial, other: Serial) -> Regard {
        if (creature, other) == (ORC, PLAYER) { Regard::Enemy } else { Regard::Neutral }
    }

    fn clear_way(&mut self, _: Serial, _: MapId, obstacle: Obstacle) -> Clearance {
        match obstacle {
            Obstacle::Door(door) if self.world.scene_mut().remove_item(door).is_ok() => Clearance::Done,
            _ => Clearance::Refused,
        }
    }
}

impl Shard {
    fn add(&mut self, serial: Serial, position: Position, condition: Condition) -> Result<(), Box<dyn Error>> {
        self.mobiles.insert(serial, Status::on(self.world.map()).with(condition));
        Ok(self.world.scene_mut().add_mobile(serial, Mobile::new(position))?)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut shard = Shard { world: island()?, now: Time(0), mobiles: HashMap::new() };
    let mut creatures = Creatures::new(Settings::default(), 7);
    shard.world.scene_mut().add_item(Serial(1), Item::fixed(swb_sample::tiles::DOOR, Position::new(90, 125, 0)))?;

    shard.add(PLAYER, Position::new(90, 128, 0), Condition::PLAYER)?;
    creatures.moved(&mut shard, PLAYER);

    let profile = Arc::new(Profile::default());
    shard.add(ORC, Position::new(104, 131, 0), Condition::empty())?;
    creatures.restore(&mut shard, ORC, profile.clone())?;
    shard.add(DOG, Position::new(88, 130, 0), Condition::empty())?;
    creatures.spawn(&mut shard, DOG, profile)?;
    creatures.control(&mut shard, DOG, PLAYER)?;
    creatures.command(&mut shard, DOG, Command::Guard, Some(PLAYER))?;

    // A real shard does this from its timer.
    for milliseconds in (0..6000).step_by(8) {
        shard.now = Time(milliseconds);
        if milliseconds == 2000 {
            shard.world.scene_mut().move_mobile(PLAYER, Position::new(92, 120, 0))?;
            creatures.moved(&mut shard, PLAYER);
            creatures.attacked(&mut shard, PLAYER, ORC, Hostility::Opening);
            creatures.command(&mut shard, DOG, Command::Follow(PLAYER), Some(PLAYER))?;
        }
        creatures.tick(&mut shard);
        for event in creatures.drain_events() {
            let name = if event.creature == DOG { "dog" } else { "orc" };
            match event.kind {
                EventKind::Stepped { direction, to, .. } => {
                    println!("{milliseconds:>5} {name} steps {direction} to {to}");
                }
                kind => println!("{milliseconds:>5} {name} {kind:?}"),
            }
        }
    }
    println!("to save: {:?}", creatures.save_pet(DOG));
    Ok(())
}

/// A shard would open its client files and its `.swb` instead.
fn island() -> Result<World, Box<dyn Error>> {
    let terrain = swb_sample::island();
    let (identity, mut file) = (terrain.identity(MapId(0)), Cursor::new(Vec::new()));
    swb_bake::bake(&terrain, &identity, swb_bake::BakeOptions::default(), &mut file, &|_| ())?;
    let mut world = World::new(Arc::new(terrain), identity);
    world.set_bake(Bake::from_bytes(file.into_inner())?)?;
    Ok(world)
}
