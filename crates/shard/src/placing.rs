//! Puts world data into a world's scene, and finds it there again.

use std::collections::BTreeMap;

use swb_files::{FileError, FileProblem};
use swb_format::ChunkPos;
use swb_rules::{Area, BODY_HEIGHT, Cell, Directions, Groups, Position, Tile};
use swb_runtime::{Barrier, BarrierKind, SceneError, Serial, World};

use crate::{
    data_source::path_of,
    world_data::{ChangedBlock, Decoration, FileLine, PlacedMulti, Spawner, ThingSource, WorldData},
};

/// Items and multis have the serials from here up: above all of a server's own, and far below those of a scene file.
const FIRST_SERIAL: u32 = 0x8000_0000;

// The last three groups, which leaves the others to a host.
const BARRED_BY_HOUSES: Groups = Groups(0x80);
const BARRED_BY_DOORS: Groups = Groups(0x40);
/// No mover is in it.
const SPAWNS: Groups = Groups(0x20);

/// The serial of a barrier that no item of the server's makes.
const OF_A_REGION: Serial = Serial(0);

/// The most sectors that one map's barriers may reach into, counted once for each box.
const MAX_BARRIER_SECTORS: usize = 1_000_000;

/// Whether a house or a region keeps spawners from putting a creature at a position of a decorated world.
#[inline]
pub fn is_closed_to_spawns(world: &World, at: Position) -> bool {
    has_spawn_barrier(world, at, |_| true)
}

#[inline]
fn has_spawn_barrier(world: &World, at: Position, counts: impl Fn(Serial) -> bool) -> bool {
    world.scene().barriers_at(at).any(|barrier| barrier.closed_to.intersects(SPAWNS) && counts(barrier.serial))
}

impl Spawner {
    /// [`is_closed_to_spawns`], where houses count only if this spawner minds them.
    #[inline]
    pub fn is_kept_from(&self, world: &World, at: Position) -> bool {
        has_spawn_barrier(world, at, |serial| !self.enters_houses || serial == OF_A_REGION)
    }
}

/// The first things that a scene did not take.
#[derive(Default)]
pub(crate) struct Refused {
    pub unknown_design: Option<FileError>,
    pub other: Option<FileError>,
}

impl WorldData {
    /// Puts the changed blocks, multis and items of a world's map into its scene. Do it once, and before adding a scene
    /// file. [`Shard::assemble`](crate::Shard::assemble) does that, and also takes a snapshot's tile table.
    ///
    /// From then on, locked doors and private houses bar every creature that has no master. They use the last three of
    /// a mover's eight groups.
    ///
    /// An error names the first thing that the scene refused. All that it did not refuse are placed.
    pub fn decorate(&self, world: &mut World) -> Result<(), FileError> {
        let Refused { unknown_design, other } = self.place(world);
        other.or(unknown_design).map_or(Ok(()), Err)
    }

    pub(crate) fn place(&self, world: &mut World) -> Refused {
        let (map, mut refused) = (world.map(), Refused::default());
        let mut check = |source: &ThingSource, result: Result<(), SceneError>| {
            let Err(cause) = result else { return };
            let is_unknown = matches!(cause, SceneError::UnknownDesign(_));
            let first = if is_unknown { &mut refused.unknown_design } else { &mut refused.other };
            first.get_or_insert_with(|| self.fault(source, &cause.to_string()));
        };
        for block in self.blocks.iter().filter(|it| it.map == map) {
            check(&block.source, change_block(world, block));
        }
        for (multi, serial) in self.multis.iter().zip(FIRST_SERIAL..).filter(|(it, _)| it.map == map) {
            check(&multi.source, world.scene_mut().place_multi(Serial(serial), multi.design.clone(), multi.position));
        }
        world.scene_mut().reserve_items(self.decoration.iter().filter(|it| it.map == map).count());
        for (decoration, serial) in self.decoration.iter().zip(FIRST_SERIAL..).filter(|(it, _)| it.map == map) {
            check(&decoration.source, world.scene_mut().add_item(Serial(serial), decoration.item));
        }
        refused.other = refused.other.or(self.add_barriers(world).err());
        refused
    }

    fn add_barriers(&self, world: &mut World) -> Result<(), FileError> {
        let (mut sectors, mut count) = (BTreeMap::<ChunkPos, (&ThingSource, Vec<Barrier>)>::new(), 0);
        for (source, barrier) in self.barriers(world) {
            for sector in ChunkPos::within(world.size(), barrier.area) {
                sectors.entry(sector).or_insert((source, Vec::new())).1.push(barrier);
                count += 1;
                if count > MAX_BARRIER_SECTORS {
                    let limit =
                        format!("houses, doors and regions close parts of more than {MAX_BARRIER_SECTORS} sectors");
                    return Err(self.fault(source, &format!("{limit}, which is the limit; make this one smaller")));
                }
            }
        }
        // Searches are quicker for movers that are in no group.
        if sectors.values().flat_map(|(_, barriers)| barriers).any(|barrier| barrier.closed_to != SPAWNS) {
            // A ghost passes doors, locked or not.
            world.scene_mut().set_wild_groups(Groups(BARRED_BY_HOUSES.0 | BARRED_BY_DOORS.0), BARRED_BY_HOUSES);
        }
        let mut result = Ok(());
        for (sector, (source, barriers)) in sectors {
            let set = world.scene_mut().set_sector_barriers(sector.origin(), &barriers);
            result = result.and_then(|()| set.map_err(|cause| self.fault(source, &cause.to_string())));
        }
        result
    }

    /// The barriers of a world's map. Unlike items, they have the server's own serials.
    fn barriers<'a>(&'a self, world: &World) -> impl Iterator<Item = (&'a ThingSource, Barrier)> {
        let map = world.map();
        let barrier = |source: &'a ThingSource, area, [bottom, top]: [i16; 2], kind, closed_to| {
            let serial = source.serial().unwrap_or(OF_A_REGION);
            (source, Barrier { serial, area, bottom, top, kind, closed_to, ways: Directions::ALL })
        };
        let doors = self.decoration.iter().filter(move |it| it.is_locked && it.map == map).filter_map(move |door| {
            let tile = Some(door.item.tile(world.tiles())).filter(|tile| tile.is_solid())?;
            // The landings at which a body would overlap it.
            let heights = [i32::from(tile.z) - BODY_HEIGHT + 1, tile.stand() - 1];
            let heights = heights.map(|z| z.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
            let cell = Area::around(door.item.position.cell(), 0);
            Some(barrier(&door.source, cell, heights, BarrierKind::Solid, BARRED_BY_DOORS))
        });
        let houses = self.multis.iter().filter(move |it| it.map == map).flat_map(move |house| {
            let private = house.private.iter().map(|&area| (area, Groups(BARRED_BY_HOUSES.0 | SPAWNS.0)));
            let boxes = private.chain(house.no_spawns.iter().map(|&area| (area, SPAWNS)));
            boxes.map(move |(area, to)| barrier(&house.source, area, [i16::MIN, i16::MAX], BarrierKind::NoEntry, to))
        });
        let regions =
            self.regions.iter().filter(move |it| it.has_no_spawns && it.map.is(map)).flat_map(move |region| {
                region.bounds.iter().map(move |it| {
                    let heights = it.all_heights().into_inner().into();
                    barrier(&region.source, it.area, heights, BarrierKind::NoEntry, SPAWNS)
                })
            });
        doors.chain(houses).chain(regions)
    }

    fn fault(&self, source: &ThingSource, fault: &str) -> FileError {
        match source {
            ThingSource::File(FileLine { line, .. }) if self.source.is_live() => {
                FileError::on_line(path_of(self), *line, fault.into())
            }
            ThingSource::File(FileLine { file, line }) => {
                FileError::on_line(&self.folder.join(&**file), *line, fault.into())
            }
            ThingSource::Live { .. } => FileProblem::Content(format!("{source}: {fault}")).in_file(path_of(self)),
        }
    }

    /// The houses and boats of a world that this data has decorated, each with the rectangle that holds it.
    pub fn multis_on<'a>(&'a self, world: &World) -> impl Iterator<Item = (&'a PlacedMulti, Area)> {
        let own = self.multis.iter().zip(FIRST_SERIAL..).filter(|(multi, _)| multi.map == world.map());
        own.filter_map(|(multi, serial)| Some((multi, world.scene().multi_footprint(Serial(serial))?)))
    }

    /// The decoration on a cell of a world that this data has decorated.
    pub fn decoration_at<'a>(&'a self, world: &World, cell: Cell) -> impl Iterator<Item = &'a Decoration> {
        let number = |(serial, _): (Serial, _)| serial.0.checked_sub(FIRST_SERIAL);
        world.scene().items_at(cell).filter_map(number).filter_map(|number| self.decoration.get(number as usize))
    }

    /// The decoration that a tile of such a cell comes from, if it is not the map's own or a scene's.
    pub fn decoration_of(&self, world: &World, cell: Cell, tile: Tile) -> Option<&Decoration> {
        self.decoration_at(world, cell).find(|decoration| decoration.item.tile(world.tiles()) == tile)
    }
}

fn change_block(world: &mut World, changed: &ChangedBlock) -> Result<(), SceneError> {
    let Some(block) = world.size().block_of(changed.corner) else { return Ok(()) };
    let land = changed.land.clone().unwrap_or_else(|| world.terrain().land(block));
    let mut statics = changed.statics.clone().unwrap_or_default();
    if changed.statics.is_none() {
        world.terrain().statics(block, &mut statics);
    }
    world.scene_mut().set_block(changed.corner, &land, &statics)
}
