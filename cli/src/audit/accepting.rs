//! What an audit does to the accepted findings. An entry holds somebody's reason, so it goes only if its place was judged.

use anyhow::{Result, bail, ensure};
use swb_audit::{AuditFile, Finding, Kind, Options, Severity};
use swb_shard::{
    MapId, Position,
    world_data::{MapRef, SpawnArea, Spawner, WorldData},
};

use super::Outcome;
use crate::console::{Console, note};

/// The places of the spawners that are in the files, and whose room is not judged.
pub fn places_not_judged(data: &WorldData) -> impl Iterator<Item = (Option<MapId>, Position)> {
    let without_region = data.spawners.iter().filter(|it| matches!(it.area, SpawnArea::UnknownRegion(_)));
    let place = |it: &Spawner| (if let MapRef::Known(map) = it.map { Some(map) } else { None }, it.position);
    data.unused_spawners.iter().chain(without_region).map(place)
}

/// Whether the file may belong to a shard, so that an audit of client files alone cannot judge it. Even a pit can be
/// made by decoration.
pub fn may_be_of_shard(file: &AuditFile, outcome: &Outcome) -> bool {
    file.accepted.iter().any(|entry| entry.kind != Kind::Pit)
        || outcome.audit_file.with_file_name("map-definitions.json").exists()
}

/// Refuses to go on if damaged client files hide findings that are accepted: the new ones are then likely to be false.
pub fn check_damage(file: &AuditFile, outcome: &Outcome, options: &Options) -> Result<()> {
    let maps: Vec<_> = outcome.damaged.iter().copied().map(Some).collect();
    if let [first, ..] = &file.clone().remove_stale(&outcome.findings, &maps, options)[..] {
        bail!(
            "{}: is left as it was, since {}, and that map's client files are not whole; mend the warnings above, \
             or if the files are as they should be, take such entries out by hand, beginning at line {}",
            outcome.audit_file.display(),
            outcome.describe_stale(first),
            first.line.unwrap_or_default()
        );
    }
    Ok(())
}

/// Adds the findings to a file whose stale places are out already, and writes it.
pub fn accept(file: &mut AuditFile, outcome: &mut Outcome, reason: &str, console: &Console) -> Result<()> {
    let name = outcome.audit_file.display();
    ensure!(
        outcome.errors.is_empty(),
        "{name}: is left as it was, since the audit is not whole; mend the errors above"
    );
    ensure!(!console.fails_as_strict(), "{name}: is left as it was, for --strict; mend the warnings above");
    let added = file.accept(&outcome.findings, reason);
    // Beside new findings, the reason is meant for those alone.
    let explained = if added == 0 && !reason.is_empty() { file.give_reason(&outcome.findings, reason) } else { 0 };
    let removed: usize = std::mem::take(&mut outcome.stale).iter().map(|entry| entry.places.len()).sum();
    if added + explained + removed > 0 || !outcome.audit_file.exists() {
        file.write(&outcome.audit_file)?;
    }
    note(format_args!("{name}: accepted {added} finding(s), and took out {removed} place(s) that no longer match"));
    if explained > 0 {
        note(format_args!("{name}: gave the reason to {explained} finding(s) that were accepted without one"));
    }
    let needs_entry = |finding: &&Finding| finding.severity != Severity::Harmless;
    let passed_over = outcome.findings.iter().filter(needs_entry).count().saturating_sub(added + explained);
    if !reason.is_empty() && passed_over > 0 {
        note(format_args!(
            "note: {passed_over} finding(s) were accepted already, and keep their reasons; to change those, edit {name}"
        ));
    } else if !reason.is_empty() && added + explained == 0 {
        note("note: --reason is not used, since nothing was found that needs accepting");
    }
    Ok(())
}
