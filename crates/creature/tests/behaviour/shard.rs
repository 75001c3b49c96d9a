//! The host of the tests.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
    io::Cursor,
    sync::Arc,
};

use swb_creature::{Aggression, Clearance, Command, Host, Obstacle, Regard, Spawner, Status, Time};
use swb_rules::MapId;
use swb_runtime::{Bake, BakeState, Serial, World};

pub fn baked(terrain: swb_sample::Sample, map: MapId) -> World {
    let (identity, mut file) = (terrain.identity(map), Cursor::new(Vec::new()));
    swb_bake::bake(&terrain, &identity, swb_bake::BakeOptions::default(), &mut file, &|_| ()).unwrap();
    let designs = terrain.designs.clone();
    let mut world = World::new(Arc::new(terrain), identity);
    assert_eq!(world.set_bake(Bake::from_bytes(file.into_inner()).unwrap()).unwrap(), BakeState::Fresh);
    world.scene_mut().set_designs(designs);
    world
}

#[derive(Default)]
pub struct Shard {
    pub now: i64,
    /// By map id.
    pub worlds: Vec<World>,
    pub statuses: BTreeMap<Serial, Status>,
    /// Each of these is the enemy of every mobile that is not.
    pub monsters: BTreeSet<Serial>,
    pub faction_enemies: BTreeSet<Serial>,
    pub protected: BTreeSet<Serial>,
    pub aggression: Vec<Aggression>,
    pub locked: BTreeSet<Serial>,
    pub clears_later: bool,
    pub vetoes_commands: bool,
    pub spawners: BTreeMap<Serial, Spawner>,
    pub world_lookups: Cell<u32>,
}

impl Host for Shard {
    fn now(&self) -> Time {
        Time(self.now)
    }

    fn world(&self, map: MapId) -> Option<&World> {
        self.world_lookups.set(self.world_lookups.get().wrapping_add(1));
        self.worlds.get(map.0 as usize)
    }

    fn world_mut(&mut self, map: MapId) -> Option<&mut World> {
        self.worlds.get_mut(map.0 as usize)
    }

    fn status(&self, mobile: Serial) -> Option<Status> {
        self.statuses.get(&mobile).copied()
    }

    fn regard(&self, creature: Serial, other: Serial) -> Regard {
        if self.faction_enemies.contains(&other) {
            Regard::FactionEnemy
        } else if self.monsters.contains(&creature) == self.monsters.contains(&other) {
            Regard::Neutral
        } else {
            Regard::Enemy
        }
    }

    fn may_harm(&self, _: Serial, other: Serial) -> bool {
        !self.protected.contains(&other)
    }

    fn aggression(&self, mobile: Serial, records: &mut Vec<Aggression>) {
        records.extend(self.aggression.iter().filter(|record| record.attacker == mobile || record.victim == mobile));
    }

    fn clear_way(&mut self, _: Serial, map: MapId, obstacle: Obstacle) -> Clearance {
        let (Obstacle::Door(item) | Obstacle::Clutter(item)) = obstacle;
        if self.locked.contains(&item) {
            Clearance::Refused
        } else if self.clears_later {
            Clearance::Later
        } else {
            self.worlds[map.0 as usize].scene_mut().remove_item(item).unwrap();
            Clearance::Done
        }
    }

    fn permits(&mut self, _: Serial, _: Command, _: Option<Serial>) -> bool {
        !self.vetoes_commands
    }

    fn spawner(&self, creature: Serial) -> Option<Spawner> {
        self.spawners.get(&creature).copied()
    }
}
