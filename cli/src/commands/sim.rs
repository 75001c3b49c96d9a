//! `swb sim`.

use std::{
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use swb_files::{Draft, Target};
use swb_sim::{Page, Play, Report, Scenario, Simulation};

use crate::{
    console::{Console, Status, note},
    output::{check_replaceable, is_same_file, replace},
    world::{Stage, StageArgs, warn_of_damage},
};

/// Run creatures on a map, and write a page that plays the run back
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb sim --sample                  A pet, a pack and a familiar; then open swb-sim.html
  swb sim --print-scenario > mine.json
  swb sim --map Trammel mine.json --seed 2 --log events.jsonl --html run.html

formats/scenario.md describes the scenario and the log. An earlier page or log is replaced, and no other file is.")]
pub struct Args {
    /// A JSON file of players, creatures and a script [default with --sample: a built-in one]
    #[arg(required_unless_present_any = ["sample", "print_scenario"])]
    scenario: Option<PathBuf>,
    /// Where to write the page
    #[arg(long, value_name = "FILE", default_value = "swb-sim.html")]
    html: PathBuf,
    /// Write no page
    #[arg(long, conflicts_with = "html")]
    no_html: bool,
    /// Write every event as a line of JSON
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The seed, in place of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// End the run with an error once the searches for its walk and run cues have expanded this many positions in all
    #[arg(long, value_name = "N", default_value_t = 30_000_000)]
    max_expansions: u64,
    /// Print the built-in scenario, to start your own from, and run nothing
    #[arg(long, conflicts_with_all = ["scenario", "html", "log", "seed"])]
    print_scenario: bool,
    #[command(flatten)]
    stage: StageArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        if self.print_scenario {
            console.raw(Scenario::SAMPLE.as_bytes());
            return Ok(Status::Success);
        }
        let (name, scenario) = match &self.scenario {
            Some(path) => (path.display().to_string(), Scenario::read(path)?),
            None => ("the sample scenario".into(), Scenario::sample()?),
        };
        let Stage { world, files, bake } = self.stage.load(console)?.0;
        let mut play = Play::new(scenario, &world).context(name.clone())?;
        play.seed = self.seed.unwrap_or(play.seed);

        let html = Some(&self.html).filter(|_| !self.no_html);
        ensure!(
            !html.zip(self.log.as_ref()).is_some_and(|(html, log)| is_same_file(html, log)),
            "--html and --log name the same file; give each its own"
        );
        // The page's file is checked before the run, to fail early, and again before it is written.
        let check_page = || check_replaceable(&self.html, |old| old.starts_with(Page::START.as_bytes()), "--html");
        let mut page = html.map(|_| check_page().map(|()| Page::default())).transpose()?;
        let mut log = self.log.as_deref().map(Log::create).transpose()?;

        let mut simulation = Simulation::new(world, play, self.max_expansions)?;
        while let Some(reports) = simulation.advance()? {
            if let Some(log) = &mut log {
                log.write(&simulation, &reports)?;
            }
            if let Some(page) = &mut page {
                page.record(&simulation, &reports);
            }
        }
        files.check_unchanged()?;
        log.map(Log::finish).transpose()?;
        for warning in simulation.warnings() {
            console.warn(format_args!("{name}: {warning}"));
        }
        warn_of_damage(bake.as_deref(), simulation.world_and_query().1, console);
        console.lines(swb_sim::summary(&simulation));
        console.flush();
        if let Some(page) = page {
            let (text, warnings) = page.finish(&name, &mut simulation);
            for warning in warnings {
                console.warn(format_args!("{}: {warning}", self.html.display()));
            }
            check_page()?;
            replace(&self.html, text.as_bytes())?;
            note(format_args!("wrote {}; open it in a browser", self.html.display()));
        }
        ensure!(
            !simulation.is_over_limit(),
            "{name}: the run was ended at {} s, when the searches for its cues had expanded more than {} positions; \
             goals that are out of reach cost the most, so mend those, or raise --max-expansions",
            simulation.seconds(),
            self.max_expansions
        );
        Ok(Status::Success)
    }
}

/// Lines are gathered up to this many bytes, because each write to a draft waits for the disk.
const BATCH_BYTES: usize = 8 << 20;

/// A log that is being written. An earlier file of its name stays as it is until [`Log::finish`].
struct Log {
    draft: Draft,
    unwritten: Vec<u8>,
}

impl Log {
    fn create(path: &Path) -> Result<Self> {
        check_replaceable(path, is_log, "--log")?;
        let waiting = || note(format_args!("waiting for another run to finish writing {}", path.display()));
        Ok(Self { draft: Target::new(path).begin(waiting)?, unwritten: Vec::new() })
    }

    fn write(&mut self, simulation: &Simulation, reports: &[Report]) -> Result<()> {
        for &report in reports {
            serde_json::to_writer(&mut self.unwritten, &simulation.entry(report))?;
            self.unwritten.push(b'\n');
        }
        if self.unwritten.len() >= BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    fn finish(mut self) -> Result<()> {
        self.flush()?;
        Ok(self.draft.commit()?)
    }

    fn flush(&mut self) -> Result<()> {
        self.draft.write(|mut file| match file.write_all(&self.unwritten) {
            // The log may go to a pipe whose reader has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result,
        })?;
        self.unwritten.clear();
        Ok(())
    }
}

/// Whether a file begins as one of these logs does. It takes three fields to tell, since other programs' logs have a
/// time and an event too.
fn is_log(start: &[u8]) -> bool {
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    serde_json::from_slice::<serde_json::Value>(line)
        .is_ok_and(|entry| entry["time"].is_u64() && entry.get("who").is_some() && entry["event"].is_string())
}
