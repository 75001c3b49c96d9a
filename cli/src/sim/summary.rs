//! The table at the end of a run.

use swb_creature::{EventKind, Impasse};
use swb_runtime::Serial;

use super::{Simulation, report::Happening};
use crate::console::Console;

/// What one mobile has done so far.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    steps: u64,
    teleports: u64,
    targets: u64,
    stuck: u64,
    /// The target that it last failed to reach, with the place and the reason.
    last_stuck: Option<(Serial, Impasse)>,
}

impl Tally {
    pub fn count(&mut self, happening: Happening) {
        match happening {
            Happening::Event(EventKind::Stepped { .. }) => self.steps += 1,
            Happening::Event(EventKind::Teleported(_)) => self.teleports += 1,
            Happening::Event(EventKind::TargetAcquired(_)) => self.targets += 1,
            Happening::Event(EventKind::Stuck(target, impasse)) => {
                self.stuck += 1;
                self.last_stuck = Some((target, impasse));
            }
            _ => {}
        }
    }
}

pub fn print_summary(simulation: &Simulation, console: &mut Console) {
    let width = simulation.play.cast.iter().map(|actor| actor.name.chars().count()).fold("name".len(), usize::max);
    let mut row = |[name, kind, steps, teleports, targets, stuck, place, doing]: [&str; 8]| {
        console.line(format_args!(
            "{name:<width$}  {kind:<8}  {steps:>5}  {teleports:>9}  {targets:>7}  {stuck:>5}  {place:<17}  {doing}"
        ));
    };
    row(["name", "kind", "steps", "teleports", "targets", "stuck", "ends at", "doing"]);
    for (serial, tally) in simulation.serials().zip(&simulation.tallies) {
        let [steps, teleports, targets, stuck] =
            [tally.steps, tally.teleports, tally.targets, tally.stuck].map(|count| count.to_string());
        let place = simulation.shard.body(serial).map_or("-".into(), |body| body.position.to_string());
        let (name, kind) = (simulation.name(serial), simulation.kind_of(serial));
        let mut doing = simulation.doing(serial);
        if let Some((target, impasse)) = tally.last_stuck {
            doing = format!("{doing}; was last {}", simulation.explain(target, impasse));
        }
        row([name, kind, &steps, &teleports, &targets, &stuck, &place, &doing]);
    }
    let (play, counters) = (&simulation.play, simulation.creatures.counters());
    console.line(format_args!(
        "{} s with seed {}: {} thinks, {} scans, {} searches of {} expansions in all",
        simulation.shard.now as f64 / 1000.0,
        play.seed,
        counters.thinks,
        counters.scans,
        counters.searches,
        counters.expansions
    ));
}
