//! Runs the checks: those of one map while it is open, and those of travel once all have been.

use std::collections::HashSet;

use swb_shard::{
    BakeChoice, DecorationChoice, MapDefinition, MapId, MapSize, Notice, NoticeKind, Shard, World, WorldOptions,
    world_data::{MapRef, WorldData},
};

use crate::{
    audit_file::AuditFile,
    dungeons::Dungeons,
    entries,
    error::AuditError,
    finding::{Finding, Kind, Place},
    options::Options,
    rows,
    site::{OnProgress, Site, cell_count},
    spawners::SpawnerCheck,
    teleporters,
    travel::{self, Travel},
};

/// What a user should hear of while an audit goes on.
#[derive(Debug)]
#[non_exhaustive]
pub enum AuditEvent<'a> {
    /// A warning or a remark about the shard's files.
    Notice(Notice),
    /// One of [`Audit::errors`](crate::Audit::errors).
    Error(&'a AuditError),
    /// The world data is read, and the maps come next.
    DataRead,
    /// [`Options::area`] has no cell on a map of this size.
    AreaOffMap(&'a MapDefinition, MapSize),
}

pub(crate) struct Run<'a> {
    data: &'a WorldData,
    options: &'a Options,
    tell: &'a mut dyn FnMut(AuditEvent<'_>),
    progress: OnProgress<'a>,
    /// `None` if none of its kinds is wanted, and once it has met a limit.
    travel: Option<Travel>,
    /// The pockets of all the maps together can take much memory.
    pub keeps_pockets: bool,
    outcome: Outcome,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub findings: Vec<Finding>,
    pub errors: Vec<AuditError>,
    /// The maps whose client files are cut short, missing, or otherwise not what they need.
    pub damaged: Vec<MapId>,
    /// The accepted places that are still ways into a trap, whether or not it is reported at them.
    pub ways_in: Vec<Place>,
}

impl<'a> Run<'a> {
    pub fn new(
        data: &'a WorldData,
        options: &'a Options,
        tell: &'a mut dyn FnMut(AuditEvent<'_>),
        progress: OnProgress<'a>,
    ) -> Self {
        let travel = Travel::KINDS.into_iter().any(|kind| options.wants(kind)).then(Travel::default);
        Self { data, options, tell, progress, travel, keeps_pockets: true, outcome: Outcome::default() }
    }

    /// Judges some maps, and follows players over the others too. Those that are not `open` are opened one at a time. It
    /// goes on past any error but [`AuditError::Cancelled`].
    pub fn add_maps(&mut self, shard: &Shard, judged: &[MapDefinition], open: &[&World]) -> Result<(), AuditError> {
        let others = if self.options.follows_other_maps { linked_maps(shard, self.data, judged) } else { Vec::new() };
        let cells = judged.iter().chain(&others).filter_map(|map| Some(cell_count(map.size?.area()))).sum();
        self.follow(|_| travel::CELLS.check(cells))?;
        for (map, is_judged) in judged.iter().map(|map| (map, true)).chain(others.iter().map(|map| (map, false))) {
            let added = match open.iter().find(|world| world.map().0 == map.index) {
                _ if !is_judged && self.travel.is_none() => Ok(()),
                Some(world) => self.add_named(map, world, is_judged),
                None => self.open_and_add(shard, map, is_judged),
            };
            match added {
                Ok(()) => {}
                Err(AuditError::Map { cause, .. }) if matches!(*cause, AuditError::Cancelled) => return Err(*cause),
                Err(error) => self.fail(error),
            }
        }
        Ok(())
    }

    fn open_and_add(&mut self, shard: &Shard, map: &MapDefinition, is_judged: bool) -> Result<(), AuditError> {
        let (files, notices) = (shard.map_files(map), shard.take_notices());
        self.outcome.damaged.extend(notices.iter().any(Notice::is_warning).then_some(MapId(map.index)));
        notices.into_iter().map(AuditEvent::Notice).for_each(&mut *self.tell);
        let (files, mut options) = (files?, WorldOptions::default());
        (options.decoration, options.skips_refused_items) = (DecorationChoice::Given(self.data), true);
        (options.bake, options.reads_designs) = (BakeChoice::None, false);
        // With these hashes, the last check also finds a write that left a file's time as it was.
        files.identity();
        let world = shard.assemble(&files, options)?;
        if is_judged && self.options.area.is_some_and(|area| area.overlap(world.size().area()).is_none()) {
            (self.tell)(AuditEvent::AreaOffMap(map, world.size()));
        }
        for notice in shard.take_notices() {
            match notice.kind() {
                NoticeKind::DecorationLeftOut => self.fail(AuditError::NotPlaced(notice)),
                _ => (self.tell)(AuditEvent::Notice(notice)),
            }
        }
        let before = self.outcome.findings.len();
        self.add_named(map, &world, is_judged)?;
        files.check_unchanged().map_err(|error| {
            self.outcome.findings.truncate(before);
            self.travel.iter_mut().for_each(|travel| travel.forget_last(world.map()));
            error.into()
        })
    }

    fn add_named(&mut self, map: &MapDefinition, world: &World, is_judged: bool) -> Result<(), AuditError> {
        self.add_world(world, is_judged).map_err(|cause| AuditError::Map { map: map.clone(), cause: cause.into() })
    }

    pub fn add_world(&mut self, world: &World, is_judged: bool) -> Result<(), AuditError> {
        let mut site = Site::new(world, self.data, self.options, self.progress);
        let spawners = is_judged.then(|| SpawnerCheck::new(&site)).transpose()?;
        let (spawner_cells, map_cells) = (spawners.as_ref().map_or(0, |it| it.cells), cell_count(world.size().area()));
        // An atlas also spares most floods, but it pays for that alone only if the spawners cover much of the map.
        let surveys_for_spawners =
            self.travel.is_none() && self.options.wants(Kind::ShutIn) && spawner_cells > map_cells / 4;
        site.total = spawner_cells + if self.travel.is_some() || surveys_for_spawners { map_cells } else { 0 };
        let atlas = if surveys_for_spawners {
            Travel::default().survey(&site).ok()
        } else {
            self.follow(|travel| travel.survey(&site))?
        };
        site.set_atlas(atlas.clone());

        let (mut checked, mut rooms) = (Vec::new(), None);
        if let Some(spawners) = spawners {
            checked.extend([entries::check(&site), teleporters::check(&site)?, rows::odd_destinations(&site)]);
            let dungeons =
                (self.travel.is_some() && self.options.wants(Kind::NoWayIn)).then(|| Dungeons::new(self.data));
            let (found, of_dungeons) = spawners.run(&site, dungeons.as_ref(), self.keeps_pockets)?;
            checked.push(found);
            rooms = Some(of_dungeons);
        }
        if let Some(atlas) = atlas {
            self.follow(|travel| travel.add(&site, atlas, rooms))?;
        }
        self.outcome.findings.extend(checked.into_iter().flatten().filter(|finding| self.options.wants(finding.kind)));
        Ok(())
    }

    /// Does a part of the travel audit, unless that has ended. An error ends it, and leaves the other checks to go on.
    fn follow<T>(&mut self, part: impl FnOnce(&mut Travel) -> Result<T, AuditError>) -> Result<Option<T>, AuditError> {
        match self.travel.as_mut().map(part).transpose() {
            Err(error) if !matches!(error, AuditError::Cancelled) => {
                self.travel = None;
                self.fail(error);
                Ok(None)
            }
            other => other,
        }
    }

    fn fail(&mut self, error: AuditError) {
        (self.tell)(AuditEvent::Error(self.outcome.errors.push_mut(error)));
    }

    /// Adds the findings of travel. `maps` gives them their names.
    pub fn finish(mut self, maps: &[MapDefinition], file: &AuditFile) -> Result<Outcome, AuditError> {
        let of_traps = file.accepted.iter().filter(|entry| [Kind::Pit, Kind::BadLanding].contains(&entry.kind));
        let accepted = of_traps.flat_map(|entry| {
            entry.places.iter().filter_map(|&position| Some((entry.kind, Place { map: entry.map?, position })))
        });
        let (data, options, accepted) = (self.data, self.options, accepted.collect());
        if let Some((findings, ways_in)) = self.follow(|travel| travel.judge(data, maps, options, &accepted))? {
            self.outcome.findings.extend(findings);
            self.outcome.ways_in = ways_in;
        }
        Ok(self.outcome)
    }
}

/// The other maps with client files that teleporters join to these, in either direction and by any number of such maps.
fn linked_maps(shard: &Shard, data: &WorldData, judged: &[MapDefinition]) -> Vec<MapDefinition> {
    let ways = data.teleporters.iter().flat_map(|it| it.destinations.iter().map(|to| [&it.map, &to.map]));
    let links: HashSet<_> = ways.flat_map(|[from, to]| [[from, to], [to, from]]).collect();
    let name = |map: &MapDefinition| MapRef::Known(MapId(map.index));
    let is_other = |map: &&MapDefinition| shard.has_files(map) && judged.iter().all(|it| it.index != map.index);
    let (mut all, mut left): (_, Vec<_>) =
        (judged.to_vec(), shard.defined_maps().iter().filter(is_other).cloned().collect());
    let mut next = 0;
    while let Some(from) = all.get(next).map(name) {
        all.extend(left.extract_if(.., |to| links.contains(&[&from, &name(to)])));
        next += 1;
    }
    all.split_off(judged.len())
}
