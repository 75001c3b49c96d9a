//! Teleporters that never fire, and those that leave a player stuck.

use swb_shard::{
    Position,
    world_data::{Teleporter, Trigger},
};

use crate::{
    commands,
    error::AuditError,
    finding::{Finding, Kind},
    groups,
    site::{PLAYER, Site, Walker},
    words::{self, counted, listed},
};

/// A teleporter that no step fires.
struct Dead<'a> {
    teleporter: &'a Teleporter,
    /// Of the heights at which steps onto its cell land, the nearest to its own.
    nearest_landing: Option<i16>,
}

/// A teleporter with a bad destination.
struct Stranding<'a> {
    teleporter: &'a Teleporter,
    destination: Position,
    has_step: bool,
}

pub(crate) fn check(site: &Site<'_>) -> Result<Vec<Finding>, AuditError> {
    let (mut walker, mut dead, mut stranding) = (Walker::new(site), Vec::new(), Vec::new());
    let [wants_dead, wants_landings] = [Kind::DeadTeleporter, Kind::BadLanding].map(|kind| site.options.wants(kind));
    for teleporter in site.data.teleporters.iter().filter(|it| it.replaced_by.is_none()) {
        let position = teleporter.position;
        if wants_dead && teleporter.trigger == Trigger::Step && site.holds(&teleporter.map, position) {
            site.advance(0)?;
            let landings = walker.steps_onto(position.cell()).into_iter().map(|(_, z)| z);
            if !landings.clone().any(|z| teleporter.fires_at(z, site.world.tiles())) {
                dead.push(Dead { teleporter, nearest_landing: landings.min_by_key(|z| (z.abs_diff(position.z), *z)) });
            }
        }
        for to in teleporter.destinations.iter().filter(|to| wants_landings && site.holds(&to.map, to.position)) {
            let destination = to.position;
            site.advance(0)?;
            let has_step = walker.can_move(destination, PLAYER);
            if !has_step || walker.flood(destination) {
                stranding.push(Stranding { teleporter, destination, has_step });
            }
        }
    }
    let rows = groups::by_nearness(dead, |it| (it.nearest_landing.is_some(), it.teleporter.position.cell()));
    let mut findings: Vec<_> = rows.iter().map(|row| dead_row(&mut walker, row)).collect();
    let landings = groups::by_nearness(stranding, |it| (it.has_step, it.destination.cell()));
    for group in landings {
        findings.push(site.admit(bad_landing(&mut walker, &group))?);
    }
    Ok(findings)
}

fn dead_row(walker: &mut Walker<'_>, row: &[Dead<'_>]) -> Finding {
    let (site, first) = (walker.site, row[0].teleporter);
    let subject = match (row.len(), &first.destinations[..]) {
        (1, [to]) => format!("The teleporter to {} never fires", to.position),
        (1, _) => "A teleporter never fires".into(),
        (count, _) => format!("{count} teleporters side by side never fire"),
    };
    let (cause, remedy, commands) = if row[0].nearest_landing.is_some() {
        let changes: Vec<(Position, i16)> =
            row.iter().filter_map(|it| Some((it.teleporter.position, it.nearest_landing?))).collect();
        let (from, to) = changes[0];
        let remedy = if changes.iter().all(|&(_, z)| z == to) {
            format!("Change the height to {to}.")
        } else {
            format!("Change the heights: {}.", listed(changes.iter().map(|(at, z)| format!("{} to {z}", at.cell()))))
        };
        let cause = format!("at {} it is at height {}, and steps land at {to}", from.cell(), from.z);
        let command = |it: &Dead<'_>| commands::set(&it.teleporter.source, &format!("Z {}", it.nearest_landing?));
        (cause, Some(remedy), row.iter().filter_map(command).collect())
    } else {
        let fault = words::fault_of_place(site, first.position).map(|fault| format!(", and it is {fault}"));
        let free_place = walker.nearest_free_place(first.position);
        let remedy = free_place.map(|to| words::move_to("it", first.position, to));
        let commands = Vec::from_iter(free_place.and_then(|to| commands::move_to(&first.source, to)));
        (format!("no player can step onto {}{}", first.position.cell(), fault.unwrap_or_default()), remedy, commands)
    };
    let entries = row.iter().map(|it| (it.teleporter.position, &it.teleporter.source));
    Finding::about(Kind::DeadTeleporter, site.map(), entries, format!("{subject}: {cause}."))
        .with_remedy(remedy)
        .with_commands(commands)
}

fn bad_landing(walker: &mut Walker<'_>, group: &[Stranding<'_>]) -> Finding {
    let (site, Stranding { teleporter, destination, has_step }) = (walker.site, &group[0]);
    let at = *destination;
    let subject = match group.len() {
        1 => format!("The teleporter at {} puts players at {at}", teleporter.position),
        count => format!("{count} teleporters put players at or near {at}"),
    };
    let pocket = walker.pocket(at).unwrap_or_default();
    let fault = words::fault_of_place(site, at);
    let text = match (has_step, &fault) {
        (true, _) => format!("{subject}, in a pocket of {} with no way out.", counted(pocket.len(), "position")),
        (false, Some(fault)) => format!("{subject}, {fault}. They cannot take a step."),
        (false, None) => format!("{subject}, where they cannot take a step."),
    };
    let free_place = walker.nearest_free_place(at);
    let commands = group.iter().filter_map(|it| commands::lead_to(it.teleporter, free_place?));
    let remedy = if *has_step && fault.is_none() {
        Some("Add a way out, or correct the destination.".to_owned())
    } else {
        free_place.map(|to| words::move_to("the destination", at, to))
    };
    let entries = group.iter().map(|it| (it.destination, &it.teleporter.source));
    Finding {
        pocket,
        look_at: Some(at),
        ..Finding::about(Kind::BadLanding, site.map(), entries, text).with_remedy(remedy).with_commands(commands)
    }
}
