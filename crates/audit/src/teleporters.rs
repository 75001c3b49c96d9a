//! Teleporters that never fire.

use swb_shard::{
    Position,
    world_data::{Teleporter, Trigger},
};

use crate::{
    commands,
    error::AuditError,
    finding::{Finding, Kind},
    groups,
    site::{Site, Walker},
    words::{self, listed},
};

/// A teleporter that no step fires.
struct Dead<'a> {
    teleporter: &'a Teleporter,
    /// Of the heights at which steps onto its cell land, the nearest to its own.
    nearest_landing: Option<i16>,
}

pub(crate) fn check(site: &Site<'_>) -> Result<Vec<Finding>, AuditError> {
    let (mut walker, mut dead) = (Walker::new(site), Vec::new());
    let kept =
        site.data.teleporters.iter().filter(|it| site.options.wants(Kind::DeadTeleporter) && it.replaced_by.is_none());
    for teleporter in kept.filter(|it| it.trigger == Trigger::Step && site.holds(&it.map, it.position)) {
        site.advance(0)?;
        let (position, landings) = (teleporter.position, walker.landings_on(teleporter.position.cell()));
        if !landings.iter().any(|&z| teleporter.fires_at(z, site.world.tiles())) {
            let nearest_landing = landings.into_iter().min_by_key(|z| (z.abs_diff(position.z), *z));
            dead.push(Dead { teleporter, nearest_landing });
        }
    }
    let rows = groups::by_nearness(dead, |it| (it.nearest_landing.is_some(), it.teleporter.position.cell()));
    Ok(rows.iter().map(|row| dead_row(&mut walker, row)).collect())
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
