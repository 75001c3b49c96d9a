//! Audits a map or a whole shard, and accepts what was found.

use std::{
    collections::HashSet,
    mem,
    path::{Path, PathBuf},
};

use swb_shard::{
    DataChoice, MapDefinition, MapId, Shard, World,
    server::layout,
    world_data::{DataSource, SpawnArea, Spawner, WorldData},
};

use crate::{
    audit_file::{Acceptance, AuditFile, FoundIn, Key, keys, keys_of},
    commands, entries,
    error::AuditError,
    finding::{Finding, Kind, sort_worst_first},
    options::Options,
    other_source,
    run::{AuditEvent, Outcome, Run},
    site::OnProgress,
    travel::Travel,
};

/// The audit of a shard.
#[derive(Debug)]
pub struct Audit {
    /// The maps that were audited.
    pub maps: Vec<MapDefinition>,
    /// The worst first, with the accepted ones marked.
    pub findings: Vec<Finding>,
    /// The accepted places that no longer match.
    pub stale: Vec<Acceptance>,
    /// What could not be read or audited.
    pub errors: Vec<AuditError>,
    /// The shard's world data.
    pub data: WorldData,
    /// Where the accepted findings are kept.
    pub audit_file: PathBuf,
    file: AuditFile,
    options: Options,
    /// The maps whose client files are cut short, missing, or otherwise not what they need.
    damaged: Vec<Option<MapId>>,
    /// Why a finding may be missing though it is still there, so that its entry would only seem stale.
    keeps_entries: Option<&'static str>,
    has_usual_options: bool,
    /// The places of the findings, and the accepted ones that the shard's other source may still find.
    matched: HashSet<Key>,
}

/// What [`audit_worlds`] gives.
#[derive(Debug)]
pub struct Findings {
    /// Those of all the maps, the worst first, with the accepted ones marked.
    pub findings: Vec<Finding>,
    /// What could not be read or audited.
    pub errors: Vec<AuditError>,
}

/// What [`Audit::accept`] did to the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Accepted {
    /// New entries.
    pub added: usize,
    /// Entries that had no reason, and got this one.
    pub explained: usize,
    /// Places that no longer matched.
    pub removed: usize,
    /// Why none was taken out, if this audit could not judge them.
    pub kept_since: Option<&'static str>,
}

/// Audits a shard's maps by its audit file. It goes on past a file or a map that cannot be read.
pub fn audit_shard(
    shard: &Shard,
    options: &Options,
    tell: &mut dyn FnMut(AuditEvent<'_>),
    progress: OnProgress<'_>,
) -> Result<Audit, AuditError> {
    let mut audit = audit_source(shard, &shard.choices().data, options, tell, progress)?;
    let unmatched = mem::take(&mut audit.stale);
    let only_those = Options { kinds: unmatched.iter().map(|entry| entry.kind).collect(), ..options.clone() };
    let mut failure = None;
    audit.matched.extend(other_source::places_to_keep(shard, &unmatched, |choice| {
        let other = audit_source(shard, choice, &only_those, &mut |_| (), progress).map_err(|it| failure = Some(it));
        // All that it would not take out itself counts as found.
        let other = other.ok().filter(|other| other.keeps_entries.is_none())?;
        let stale: HashSet<Key> = other.stale.iter().flat_map(|it| keys(it.kind, it.map, &it.places)).collect();
        Some(
            unmatched
                .iter()
                .flat_map(|it| keys(it.kind, it.map, &it.places))
                .filter(|key| !stale.contains(key))
                .collect(),
        )
    }));
    if !unmatched.is_empty() {
        audit.stale = audit.file.clone().remove_all_but(&audit.matched, &audit.maps_judged(), &audit.options);
    }
    failure.map_or(Ok(audit), Err)
}

/// The audit of one source, to which every entry is stale that this source does not find.
fn audit_source(
    shard: &Shard,
    choice: &DataChoice,
    options: &Options,
    tell: &mut dyn FnMut(AuditEvent<'_>),
    progress: OnProgress<'_>,
) -> Result<Audit, AuditError> {
    let (audit_file, file, with_swimmers) = read_file(shard, options)?;
    let maps = maps_to_judge(shard, options);
    let usual = Options::default();
    let mut audit = Audit {
        maps,
        findings: Vec::new(),
        stale: Vec::new(),
        errors: Vec::new(),
        data: shard.world_data_from(choice),
        audit_file,
        file,
        options: with_swimmers,
        damaged: Vec::new(),
        keeps_entries: None,
        matched: HashSet::new(),
        has_usual_options: (options.pocket_size, options.shut_in_percent, &options.swimmers)
            == (usual.pocket_size, usual.shut_in_percent, &usual.swimmers),
    };
    let is_unread = audit.data.is_unread();
    for error in mem::take(&mut audit.data.errors) {
        tell(AuditEvent::Error(audit.errors.push_mut(error.into())));
    }
    shard.take_notices().into_iter().for_each(|notice| tell(AuditEvent::Notice(notice)));
    tell(AuditEvent::DataRead);
    // Without its snapshot's things, the maps would give false findings.
    let mut run = Run::new(&audit.data, &audit.options, tell, progress);
    run.keeps_pockets = false;
    if !is_unread {
        run.add_maps(shard, &audit.maps, &[])?;
    }
    let Outcome { findings, errors, damaged, ways_in } = run.finish(shard.defined_maps(), &audit.file)?;
    audit.findings = findings;
    audit.errors.extend(errors);
    audit.damaged = damaged.iter().map(|&map| Some(map)).filter(|&map| audit.map_name(map).is_some()).collect();
    finish(&mut audit.findings, &audit.data, &audit.file, &audit.options);

    // The room of these spawners is not judged, so their entries are not either.
    let without_region = audit.data.spawners.iter().filter(|it| matches!(it.area, SpawnArea::UnknownRegion(_)));
    let place = |it: &Spawner| (it.map.known(), it.position);
    audit.options.spared.extend(audit.data.unused_spawners.iter().chain(without_region).map(place));
    audit.options.spared.extend(ways_in.into_iter().map(|it| (Some(it.map), it.position)));
    // A way in or out may lie on a damaged map, so travel is judged on no other.
    let is_in_doubt =
        |it: &&Acceptance| Travel::KINDS.contains(&it.kind) && !damaged.is_empty() && !audit.damaged.contains(&it.map);
    let in_doubt = audit.file.accepted.iter().filter(is_in_doubt);
    audit.options.spared.extend(in_doubt.flat_map(|it| it.places.iter().map(|&place| (it.map, place))));
    audit.matched = keys_of(&audit.findings);
    audit.keeps_entries = audit.why_entries_stay(shard);
    if audit.keeps_entries.is_none() {
        audit.stale = audit.file.clone().remove_stale(&audit.findings, &audit.maps_judged(), &audit.options);
    }
    Ok(audit)
}

/// The findings of [`audit_shard`] for data that the caller has read, with their pockets.
///
/// `open` are worlds that `data` has decorated, perhaps with a scene. The shard's other maps are opened one at a time,
/// which takes the shard's notices. The only error that it returns, and does not list, is [`AuditError::Cancelled`].
pub fn audit_worlds(
    shard: &Shard,
    data: &WorldData,
    file: &AuditFile,
    open: &[&World],
    progress: OnProgress<'_>,
) -> Result<Findings, AuditError> {
    let (options, mut tell) =
        (Options { swimmers: file.swimmers.clone(), ..Options::default() }, |_: AuditEvent<'_>| ());
    let mut run = Run::new(data, &options, &mut tell, progress);
    run.add_maps(shard, &maps_to_judge(shard, &options), open)?;
    let Outcome { mut findings, errors, .. } = run.finish(shard.defined_maps(), file)?;
    finish(&mut findings, data, file, &options);
    Ok(Findings { findings, errors })
}

fn maps_to_judge(shard: &Shard, options: &Options) -> Vec<MapDefinition> {
    let is_added = |map: &&MapDefinition| {
        !options.only_chosen_maps && shard.has_files(map) && shard.maps().iter().all(|chosen| chosen.index != map.index)
    };
    shard.maps().iter().chain(shard.defined_maps().iter().filter(is_added)).cloned().collect()
}

/// The audit file's path and content, and the options with its swimmers.
fn read_file(shard: &Shard, options: &Options) -> Result<(PathBuf, AuditFile, Options), AuditError> {
    let path = options.audit_file.clone().unwrap_or_else(|| AuditFile::path_for(shard));
    let file = AuditFile::read(&path)?;
    let swimmers = [&file.swimmers[..], &options.swimmers].concat();
    Ok((path, file, Options { swimmers, ..options.clone() }))
}

fn finish(findings: &mut Vec<Finding>, data: &WorldData, file: &AuditFile, options: &Options) {
    if !options.only_chosen_maps {
        findings.extend(entries::on_unknown_maps(data, options));
    }
    for finding in &mut *findings {
        commands::add_to_remedy(finding, data);
    }
    sort_worst_first(findings);
    file.mark_accepted(findings);
}

impl Audit {
    /// An entry holds somebody's reason, so it goes only if its place was judged on the shard's own map.
    fn why_entries_stay(&self, shard: &Shard) -> Option<&'static str> {
        let has_shard = shard.choices().folder.is_some();
        // Even a pit can be made by decoration.
        let may_be_of_shard = self.options.audit_file.is_some()
            || self.file.accepted.iter().any(|entry| entry.kind != Kind::Pit)
            || Path::new(layout::MAP_DEFINITIONS)
                .file_name()
                .is_some_and(|name| self.audit_file.with_file_name(name).exists());
        if !self.errors.is_empty() {
            Some("the audit is not whole")
        } else if has_shard && self.data.source == DataSource::None {
            Some("on bare land and statics the entries cannot be judged")
        } else if !has_shard && may_be_of_shard && !self.data.source.is_live() {
            Some("without its shard the entries cannot be judged")
        } else if !self.options.follows_other_maps {
            Some("with --alone the ways over other maps are not judged")
        } else if has_shard && self.maps.iter().any(|map| !shard.defined_maps().contains(map)) {
            Some("--size makes another map than the shard's")
        } else {
            (!shard.choices().missing_client_folders.is_empty())
                .then_some("one of the shard's client folders is missing")
        }
    }

    /// With `None` for the unknown maps.
    fn maps_judged(&self) -> Vec<Option<MapId>> {
        let whole = self.maps.iter().map(|map| Some(MapId(map.index))).filter(|map| !self.damaged.contains(map));
        whole.chain((!self.options.only_chosen_maps).then_some(None)).collect()
    }

    /// Fails if [`Audit::accept`] would refuse. When damaged client files hide findings that are accepted, the new ones
    /// are likely to be false.
    pub fn check_acceptable(&self) -> Result<(), AuditError> {
        let path = self.audit_file.clone();
        let hidden = self.file.clone().remove_stale(&self.findings, &self.damaged, &self.options);
        match hidden.first().filter(|_| self.has_usual_options && self.keeps_entries.is_none()) {
            Some(first) => Err(AuditError::HiddenByDamage {
                path,
                stale: self.describe_stale(first),
                line: first.line.unwrap_or(0),
            }),
            None if self.errors.is_empty() => Ok(()),
            None => Err(AuditError::NotWhole { path }),
        }
    }

    /// Adds the findings to the audit file, takes out the places that no longer match, and writes it.
    pub fn accept(&mut self, reason: &str) -> Result<Accepted, AuditError> {
        self.check_acceptable()?;
        let kept_since = if self.has_usual_options {
            self.keeps_entries
        } else {
            Some("other thresholds or swimmers hide findings")
        };
        let maps = if kept_since.is_none() { self.maps_judged() } else { Vec::new() };
        let Self { file, findings, .. } = self;
        let removed =
            file.remove_all_but(&self.matched, &maps, &self.options).iter().map(|entry| entry.places.len()).sum();
        let source = if self.data.source.is_live() { FoundIn::Snapshot } else { FoundIn::Files };
        let has_noted = file.note_found_in(source, findings);
        let added = file.accept_from(source, findings, reason);
        // Beside new findings, the reason is meant for those alone.
        let explained = if added == 0 && !reason.is_empty() { file.give_reason(findings, reason) } else { 0 };
        if added + explained + removed > 0 || has_noted || !self.audit_file.exists() {
            file.write(&self.audit_file)?;
        }
        file.mark_accepted(findings);
        self.stale.clear();
        Ok(Accepted { added, explained, removed, kept_since })
    }

    /// The name of one of [`Audit::maps`].
    pub fn map_name(&self, map: Option<MapId>) -> Option<&str> {
        self.maps.iter().find(|it| Some(MapId(it.index)) == map).map(|map| map.name.as_str())
    }

    /// Such as `pit on Trammel`.
    pub fn title(&self, kind: Kind, map: Option<MapId>) -> String {
        self.map_name(map).map_or(kind.to_string(), |map| format!("{kind} on {map}"))
    }

    /// What to say of an entry of [`Audit::stale`].
    pub fn describe_stale(&self, entry: &Acceptance) -> String {
        let first = entry.places.first().map(ToString::to_string).unwrap_or_default();
        let more = if entry.places.len() > 1 { format!(" and {} more", entry.places.len() - 1) } else { String::new() };
        format!("there is no longer a finding of {} at {first}{more}", self.title(entry.kind, entry.map))
    }
}

/// The findings of one map, the worst first. `data` must have decorated `world`; the default one leaves only pits to find.
/// All other maps count as home.
///
/// The work is spread over rayon's current pool. Its threads call `progress` often, and a `Break` from it ends the audit
/// with [`AuditError::Cancelled`]. Multis and items of the world's scene count, and its mobiles do not.
pub fn audit_map(
    world: &World,
    data: &WorldData,
    options: &Options,
    progress: OnProgress<'_>,
) -> Result<Vec<Finding>, AuditError> {
    let mut tell = |_: AuditEvent<'_>| ();
    let mut run = Run::new(data, options, &mut tell, progress);
    run.add_world(world, true)?;
    let Outcome { mut findings, mut errors, .. } = run.finish(&[], &AuditFile::default())?;
    sort_worst_first(&mut findings);
    errors.pop().map_or(Ok(findings), Err)
}

/// The findings that belong to no map: spawners, teleporters and regions on a map that the shard does not define.
pub fn audit_unknown_maps(data: &WorldData, options: &Options) -> Vec<Finding> {
    let mut findings = entries::on_unknown_maps(data, options);
    sort_worst_first(&mut findings);
    findings
}
