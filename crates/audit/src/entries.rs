//! Faults that the world data shows by itself: places off the map, unknown names, spawners that make nothing, and entries
//! that are replaced.

use swb_shard::{
    MapId, Position,
    server::layout::{MAP_DEFINITIONS, REGIONS},
    world_data::{EntryKind, MapRef, SpawnArea, Spawner, Teleporter, ThingSource, WorldData},
};

use crate::{
    commands,
    finding::{Finding, Kind, Severity},
    groups,
    options::Options,
    site::{Site, are_alike, share_cell},
    words::{counted, listed, short, the_spawner},
};

/// The most faults of one sort in one file that are reported apart. More become one finding, since they have one cause:
/// the file is for a larger map, or overlaps another file.
const MOST_APART: usize = 5;

/// An entry with a place that is at fault.
struct Entry<'a> {
    source: &'a ThingSource,
    place: Position,
    role: Role<'a>,
}

#[derive(Clone, Copy)]
enum Role<'a> {
    Spawner(&'a Spawner),
    Teleporter,
    /// The destination of this teleporter.
    Destination(&'a Teleporter),
    Region,
}

impl<'a> Entry<'a> {
    fn spawner(spawner: &'a Spawner) -> Self {
        Self { source: &spawner.source, place: spawner.position, role: Role::Spawner(spawner) }
    }

    fn teleporter(teleporter: &'a Teleporter) -> Self {
        Self { source: &teleporter.source, place: teleporter.position, role: Role::Teleporter }
    }

    fn noun(&self) -> &'static str {
        match self.role {
            Role::Spawner(_) => "spawner",
            Role::Teleporter => "teleporter",
            Role::Destination(_) => "teleporter destination",
            Role::Region => "region",
        }
    }
}

/// The subject of a sentence about some entries, and the one of two verbs that agrees with it.
fn subject(group: &[Entry<'_>], [one, many]: [&str; 2]) -> String {
    match group {
        [Entry { role: Role::Spawner(spawner), .. }] => format!("{} {one}", the_spawner(spawner)),
        [entry] => format!("A {} {one}", entry.noun()),
        _ if group.iter().all(|it| it.noun() == group[0].noun()) => {
            format!("{} {many}", counted(group.len(), group[0].noun()))
        }
        _ => format!("{} teleporters and destinations {many}", group.len()),
    }
}

fn finding(kind: Kind, map: Option<MapId>, group: &[Entry<'_>], text: String, remedy: &str) -> Finding {
    Finding::about(kind, map, group.iter().map(|it| (it.place, it.source)), text).with_remedy(remedy.to_owned())
}

pub(crate) fn check(site: &Site<'_>) -> Vec<Finding> {
    let mut findings = off_map(site);
    findings.extend(unknown_regions(site));
    findings.extend(
        site.spawners().filter(|it| site.holds(&it.map, it.position)).filter_map(|it| makes_too_little(site, it)),
    );
    findings.extend(replaced_spawners(site));
    findings.extend(replaced_teleporters(site));
    let teleporters =
        site.data.teleporters.iter().filter(|it| site.covers(&it.map, it.position) && it.replaced_by.is_none());
    let astray = teleporters.flat_map(|it| it.destinations.iter().map(move |to| (&to.map, Entry::teleporter(it))));
    findings.extend(unknown_maps(site.map(), astray, ["leads to", "lead to"]));
    findings
}

fn off_map(site: &Site<'_>) -> Vec<Finding> {
    let is_off = |map, place| site.covers(map, place) && !site.holds(map, place);
    let mut entries: Vec<_> = site.spawners().filter(|it| is_off(&it.map, it.position)).map(Entry::spawner).collect();
    for it in site.data.teleporters.iter().filter(|it| it.replaced_by.is_none()) {
        entries.extend(is_off(&it.map, it.position).then(|| Entry::teleporter(it)));
        let off = it.destinations.iter().filter(|to| is_off(&to.map, to.position));
        entries.extend(off.map(|to| Entry { source: &it.source, place: to.position, role: Role::Destination(it) }));
    }
    let of_file = groups::by_key(entries, |entry| entry.source.file()).into_iter();
    let groups = of_file.flat_map(|entries| match entries[0].role {
        _ if entries.len() > MOST_APART => vec![entries],
        Role::Spawner(_) => entries.into_iter().map(|entry| vec![entry]).collect(),
        _ => groups::by_nearness(entries, |entry| ((), entry.place.cell())),
    });
    let describe = |group: Vec<Entry<'_>>| {
        let (place, extent) = (group[0].place, site.world.size());
        let at = if group.len() == 1 { "at" } else { "the first at" };
        let text = format!("{} outside the map of {extent} cells, {at} {place}.", subject(&group, ["lies", "lie"]));
        let look_at = match group[0].role {
            Role::Destination(teleporter) => Some(teleporter.position).filter(|&at| site.holds(&teleporter.map, at)),
            _ => None,
        };
        let remedy = "Correct the place, or the map's name or size.";
        Finding { look_at, ..finding(Kind::OffMap, site.map(), &group, text, remedy) }
    };
    groups.map(describe).collect()
}

pub(crate) fn on_unknown_maps(data: &WorldData, options: &Options) -> Vec<Finding> {
    // An entry that leads both ways has one fault, and that is reported for the end whose map is known.
    let entries = data.teleporters.chunk_by(|a, b| a.source == b.source);
    let teleporters = entries.filter(|ways| ways.iter().all(|way| matches!(way.map, MapRef::Unknown(_)))).flatten();
    let regions = data.regions.iter().map(|region| {
        let corner = region.bounds.first().map(|bounds| bounds.area.first).unwrap_or_default();
        (&region.map, Entry { source: &region.source, place: corner.at(0), role: Role::Region })
    });
    let spawners = data.spawners.iter().map(|it| (&it.map, Entry::spawner(it)));
    let entries = spawners.chain(teleporters.map(|it| (&it.map, Entry::teleporter(it)))).chain(regions);
    let wanted = entries.filter(|(_, entry)| options.wants(Kind::UnknownMap) && options.covers(entry.place));
    unknown_maps(None, wanted, ["is on", "are on"])
}

/// One finding for each unknown name in each file.
fn unknown_maps<'a>(
    map: Option<MapId>,
    entries: impl Iterator<Item = (&'a MapRef, Entry<'a>)>,
    verbs: [&str; 2],
) -> Vec<Finding> {
    let unknown =
        entries.filter_map(|(map, entry)| if let MapRef::Unknown(name) = map { Some((name, entry)) } else { None });
    let describe = |group: Vec<_>| {
        let (names, group): (Vec<&std::sync::Arc<str>>, Vec<_>) = group.into_iter().unzip();
        let text = match &**names[0] {
            "" => format!("{} no map.", subject(&group, verbs)),
            name => format!("{} the map {name:?}, which the shard does not define.", subject(&group, verbs)),
        };
        let remedy = match group[0].source.serial() {
            Some(_) => "Give it one of the shard's maps.".into(),
            None => format!("Give the name or the index of a map in {MAP_DEFINITIONS}."),
        };
        finding(Kind::UnknownMap, map, &group, text, &remedy)
    };
    groups::by_key(unknown, |(name, entry)| (*name, entry.source.file())).into_iter().map(describe).collect()
}

fn spawners_on_map<'a>(site: &Site<'a>) -> impl Iterator<Item = &'a Spawner> {
    site.data.spawners.iter().filter(|spawner| site.holds(&spawner.map, spawner.position))
}

fn unknown_regions(site: &Site<'_>) -> Vec<Finding> {
    let lost = spawners_on_map(site).filter_map(|spawner| match &spawner.area {
        SpawnArea::UnknownRegion(name) => Some((name.as_str(), Entry::spawner(spawner))),
        _ => None,
    });
    let regions = site.data.regions.iter().filter(|region| region.map.is(site.world.map()) && !region.name.is_empty());
    let by_lower_case: std::collections::HashMap<_, _> = regions.rev().map(|it| (it.name.to_lowercase(), it)).collect();
    let describe = |group: Vec<_>| {
        let (names, group): (Vec<&str>, Vec<_>) = group.into_iter().unzip();
        let similar = by_lower_case.get(&names[0].trim().to_lowercase());
        let (name, is_plain) = (short(names[0]), similar.is_some_and(|it| it.name == names[0] && !it.takes_spawners()));
        let region = match names[0] {
            "" => "no region".to_owned(),
            _ if is_plain => format!("the region {name:?}, whose class takes no spawners"),
            _ => format!("the region {name:?}, which this map does not have"),
        };
        let text =
            format!("{} {region}. Every creature is put on the spawner itself.", subject(&group, ["names", "name"]));
        let remedy = match similar {
            Some(region) if is_plain => {
                format!("Begin the region at {} with \"$type\": \"BaseRegion\".", region.source)
            }
            Some(region) => format!("Write {:?}: letter case and spaces count.", short(&region.name)),
            None => format!("Name a region that {REGIONS} has for this map and the shard's expansion."),
        };
        finding(Kind::UnknownRegion, site.map(), &group, text, &remedy)
    };
    groups::by_key(lost, |&(name, _)| name).into_iter().map(describe).collect()
}

fn makes_too_little(site: &Site<'_>, spawner: &Spawner) -> Option<Finding> {
    let unknown: Vec<_> = spawner.entries.iter().filter(|entry| entry.kind == EntryKind::Unknown).collect();
    let (subject, source) = (the_spawner(spawner), &spawner.source);
    let about = |kind, text, remedy| finding(kind, site.map(), &[Entry::spawner(spawner)], text, remedy);
    let no_class =
        format!("the server has no class {}", listed(unknown.iter().map(|it| format!("{:?}", short(&it.name)))));
    let with_menu = |kind, text, remedy: &str| {
        let command = commands::go_to(source);
        let remedy =
            if command.is_some() { format!("{remedy} A double click on it opens its list.") } else { remedy.into() };
        finding(kind, site.map(), &[Entry::spawner(spawner)], text, &remedy).with_commands(command)
    };
    let is_running = !spawner.is_stopped;
    Some(if is_running && spawner.entries.is_empty() {
        with_menu(Kind::SpawnsNothing, format!("{subject} makes nothing."), "Give it an entry, or delete it.")
    } else if is_running && unknown.len() == spawner.entries.len() {
        with_menu(
            Kind::SpawnsNothing,
            format!("{subject} makes nothing: {no_class}."),
            "Correct the names, or delete it.",
        )
    } else if is_running && spawner.count == 0 {
        let property = if spawner.type_name == "XmlSpawner" { "MaxCount 1" } else { "Count 1" };
        about(Kind::SpawnsNothing, format!("{subject} makes nothing: its count is 0."), "Give it a count of 1 or more.")
            .with_commands(commands::set(source, property))
    } else if !unknown.is_empty() {
        with_menu(
            Kind::UnknownName,
            format!("{subject} cannot make all its entries: {no_class}."),
            "Correct those names.",
        )
    } else {
        return None;
    })
}

/// Why a later spawner removes an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Clash {
    Copy,
    Cell,
    Guid,
}

impl Clash {
    fn of(gone: &Spawner, kept: &Spawner) -> Self {
        if are_alike(gone, kept) {
            Self::Copy
        } else if gone.guid.is_empty() || (share_cell(gone, kept) && kept.type_name == gone.type_name) {
            Self::Cell
        } else {
            Self::Guid
        }
    }
}

fn replaced_spawners(site: &Site<'_>) -> Vec<Finding> {
    let pairs = spawners_on_map(site).filter_map(|it| Some((it, site.data.spawners.get(it.replaced_by?)?)));
    let of_files =
        groups::by_key(pairs, |&(gone, kept)| (gone.source.file(), kept.source.file(), Clash::of(gone, kept)));
    let describe = |pairs: &[(&Spawner, &Spawner)]| {
        let (gone, kept) = pairs[0];
        let (clash, group) =
            (Clash::of(gone, kept), pairs.iter().map(|(gone, _)| Entry::spawner(gone)).collect::<Vec<_>>());
        let (likeness, remedy) = match clash {
            Clash::Copy => ("is a copy of it", "remove one of the two"),
            Clash::Cell => ("is on the same cell", "move one of the two by a cell"),
            Clash::Guid => ("has the same guid", "give one of the two a new guid"),
        };
        let subject = subject(&group, ["is deleted by the one", "are deleted by later ones, the first by the one"]);
        let (text, remedy) =
            (format!("{subject} at {}, which {likeness}.", kept.source), format!("In each pair, {remedy}."));
        let finding = harmless_if(clash == Clash::Copy, finding(Kind::Replaced, site.map(), &group, text, &remedy));
        Finding { look_at: Some(gone.position), ..finding }
    };
    of_files
        .iter()
        .flat_map(|pairs| pairs.chunks(if pairs.len() > MOST_APART { pairs.len() } else { 1 }))
        .map(describe)
        .collect()
}

fn replaced_teleporters(site: &Site<'_>) -> Vec<Finding> {
    let all = &site.data.teleporters;
    let pairs =
        all.iter().filter(|it| site.holds(&it.map, it.position)).filter_map(|it| Some((it, all.get(it.replaced_by?)?)));
    let is_copy = |(gone, kept): &(&Teleporter, &Teleporter)| gone.destinations == kept.destinations;
    let describe = |pairs: Vec<(&Teleporter, &Teleporter)>| {
        let ((gone, kept), is_copy) = (pairs[0], is_copy(&pairs[0]));
        let group: Vec<_> = pairs.iter().map(|(gone, _)| Entry::teleporter(gone)).collect();
        let difference = match [kept, gone].map(|it| it.destinations.first().map(|to| to.position)) {
            _ if is_copy => "leads to the same place".to_owned(),
            [Some(to), Some(not)] if to != not => format!("leads to {to} and not {not}"),
            _ => "leads to another map".to_owned(),
        };
        let subject =
            subject(&group, ["gives way to the one", "side by side give way to others, the first to the one"]);
        let text = format!("{subject} at {}, which {difference}.", kept.source);
        harmless_if(is_copy, finding(Kind::Replaced, site.map(), &group, text, "Remove the one that is not meant."))
    };
    groups::by_nearness(pairs.collect(), |pair| (is_copy(pair), pair.0.position.cell()))
        .into_iter()
        .map(describe)
        .collect()
}

fn harmless_if(is_harmless: bool, finding: Finding) -> Finding {
    Finding { severity: if is_harmless { Severity::Harmless } else { finding.severity }, ..finding }
}
