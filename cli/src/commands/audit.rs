//! `swb audit`.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use swb_audit::{Accepted, Audit, AuditError, AuditEvent, Finding, Kind, Options, Progress, Severity, audit_shard};
use swb_shard::{Area, Shard};

use crate::{
    audit_report::{self, JsonReport, Listing, github_commands},
    commands::render::parse_area,
    console::{Bar, Console, Status, describe_error, note},
    world::WorldArgs,
};

/// Find a shard's broken spawners, dead teleporters and player traps
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb audit --sample                 Try it, with no client
  swb audit                          In a server's folder: every map that has client files
  swb audit --decorated              Its data files, though it has a snapshot of the live world
  swb audit --map Trammel --kind pit --area 1400,1500,300x300
  swb audit --accept                 From now on, only new findings fail

Exit status: 1 if a finding is neither harmless nor accepted, 2 if a file cannot be read.")]
#[allow(clippy::struct_excessive_bools, reason = "they are the command's switches")]
pub struct Args {
    /// List every finding: the harmless, the accepted, and more than 20 of a kind
    #[arg(long)]
    all: bool,
    /// Look for this kind only, and list all of it; repeatable
    #[arg(long, value_name = "KIND", value_delimiter = ',', ignore_case = true, value_parser = kind_parser())]
    kind: Vec<Kind>,
    /// The north-west cell and the size of the part to report on [default: the whole map]
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_area)]
    area: Option<Area>,
    /// Follow players on the maps of --map only, and take the others for home; for a shard past the limits
    #[arg(long, requires = "map")]
    alone: bool,
    /// A place is shut in if at most so many positions can be reached from it
    #[arg(long, value_name = "N", default_value_t = Options::default().pocket_size,
        value_parser = clap::value_parser!(u32).range(1..=i64::from(Options::MAX_POCKET_SIZE)))]
    pocket_size: u32,
    /// Report a spawner if at least this share of its spawn positions is shut in
    #[arg(long, value_name = "PERCENT", default_value_t = Options::default().shut_in_percent, value_parser = parse_percent)]
    shut_in_percent: f64,
    /// A creature that swims, besides the stock ones and those of the audit file (a snapshot needs none); repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    swimmer: Vec<String>,
    /// Accept the present findings into the audit file, and take out its entries that no longer match
    #[arg(long)]
    accept: bool,
    /// Why the findings that --accept adds are meant; if it adds none, those that have no reason yet
    #[arg(long, value_name = "TEXT", requires = "accept")]
    reason: Option<String>,
    /// The file of accepted findings and swimmers [default: the shard's Data/swb-audit.json]
    #[arg(long, value_name = "FILE")]
    audit_file: Option<PathBuf>,
    /// Print every finding as JSON
    #[arg(long)]
    json: bool,
    /// After the report, print annotations for GitHub Actions
    #[arg(long, conflicts_with = "json")]
    github: bool,
    #[command(flatten)]
    world: WorldArgs,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    let values = Kind::ALL.iter().map(|kind| PossibleValue::new(kind.name()).help(kind.summary()));
    PossibleValuesParser::new(values).try_map(|name| Kind::named(&name).ok_or("there is no such kind"))
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|percent| (0.0..=100.0).contains(percent)).ok_or("write a number from 0 to 100")
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let shard = self.world.open(console)?;
        if let Some(path) = &self.audit_file {
            ensure!(self.accept || path.exists(), "{}: does not exist; --accept makes it", path.display());
        } else {
            ensure!(
                !self.accept || !self.world.sample,
                "the sample has no folder to keep a file in; give --audit-file FILE"
            );
        }
        let listing = match (self.all, self.kind.is_empty()) {
            (true, _) => Listing::All,
            (_, false) => Listing::NotAccepted,
            (_, true) if self.github => Listing::Failing,
            (_, true) => Listing::Worst,
        };
        let mut options = Options::default();
        (options.pocket_size, options.shut_in_percent) = (self.pocket_size, self.shut_in_percent);
        (options.kinds, options.area, options.swimmers) = (self.kind, self.area, self.swimmer);
        (options.only_chosen_maps, options.audit_file) = (self.world.names_maps(), self.audit_file);
        options.follows_other_maps = !self.alone;

        let mut audit = audit_aloud(&shard, &options, console)?;
        if self.accept {
            accept(&mut audit, self.reason.as_deref().unwrap_or_default(), console)?;
        }
        if self.json {
            console.json(&JsonReport::new(&audit))?;
        } else {
            console.lines(audit_report::lines(&audit, listing));
        }
        if self.github {
            console.raw(github_commands(&audit).as_bytes());
        }
        let found = if audit.findings.iter().any(Finding::fails) { Status::No } else { Status::Success };
        Ok(if audit.errors.is_empty() { found } else { Status::Error })
    }
}

/// Runs the audit, with a bar for each map, and its warnings and errors as they arise.
fn audit_aloud(shard: &Shard, options: &Options, console: &mut Console) -> Result<Audit, AuditError> {
    const CELLS_OF_A_SECTOR: u64 = 256;
    let bar = Mutex::new(None);
    let bar = || bar.lock().unwrap_or_else(PoisonError::into_inner);
    let show = |progress: Progress| {
        let [done, total] = [progress.done, progress.total].map(|cells| cells.div_ceil(CELLS_OF_A_SECTOR));
        let bar = &mut *bar();
        bar.take_if(|(map, _)| *map != progress.map);
        let start = || {
            let map = shard.map(&progress.map.to_string()).map(|map| map.to_string()).unwrap_or_default();
            (progress.map, Bar::start("sectors", &format!("auditing {map}"), total))
        };
        bar.get_or_insert_with(start).1.reach(done);
        ControlFlow::Continue(())
    };
    let mut tell = |event: AuditEvent<'_>| {
        *bar() = None;
        match event {
            AuditEvent::Notice(notice) => console.notices([notice]),
            AuditEvent::Error(error) => note(format_args!("error: {}", describe_error(error))),
            AuditEvent::AreaOffMap(map, size) => {
                let first = options.area.map(|area| area.first).unwrap_or_default();
                console.warn(format_args!("--area begins at {first}, outside {map}, which is {size}"));
            }
            AuditEvent::DataRead => note_maps_left_out(shard),
            _ => {}
        }
    };
    audit_shard(shard, options, &mut tell, &show)
}

fn accept(audit: &mut Audit, reason: &str, console: &Console) -> Result<()> {
    let name = audit.audit_file.display().to_string();
    audit.check_acceptable()?;
    ensure!(!console.fails_as_strict(), "{name}: is left as it was, for --strict; mend the warnings above");
    let Accepted { added, explained, removed, kept_since } = audit.accept(reason)?;
    note(format_args!("{name}: accepted {added} finding(s), and took out {removed} place(s) that no longer match"));
    if explained > 0 {
        note(format_args!("{name}: gave the reason to {explained} finding(s) that were accepted without one"));
    }
    let needs_entry = |finding: &&Finding| finding.severity != Severity::Harmless;
    let passed_over = audit.findings.iter().filter(needs_entry).count().saturating_sub(added + explained);
    if !reason.is_empty() && passed_over > 0 {
        note(format_args!(
            "note: {passed_over} finding(s) were accepted already, and keep their reasons; to change those, edit {name}"
        ));
    } else if !reason.is_empty() && added + explained == 0 {
        note("note: --reason is not used, since nothing was found that needs accepting");
    }
    kept_since.inspect(|why| note(format_args!("note: nothing is taken out, since {why}")));
    Ok(())
}

fn note_maps_left_out(shard: &Shard) {
    let names: Vec<_> = shard.maps_without_files().iter().map(|map| map.name.as_str()).collect();
    if shard.choices().folder.is_none() && shard.snapshot_for(&shard.choices().data).is_none() {
        note("note: with no shard, only pits can be found, and those that its teleporters lead out of are among them");
    } else if !names.is_empty() {
        note(format_args!("note: not audited, for want of client files: {}", names.join(", ")));
    }
}
