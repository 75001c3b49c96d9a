//! `swb audit`.

use std::{ops::ControlFlow, path::PathBuf, sync::OnceLock};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use swb_audit::{AuditFile, Finding, Kind, Options, audit_map, audit_unknown_maps, sort_worst_first};
use swb_shard::{Area, MapDefinition, MapId, Notice, world_data::WorldData};

use super::render::parse_area;
use crate::{
    Status,
    audit::{Listing, Outcome, accepting, github, json, report},
    console::{Console, note},
    progress::Progress,
    stage::report_notices,
    world::{Plan, WorldArgs},
};

/// Find a shard's broken spawners, dead teleporters and player traps
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb audit --sample                 Try it, with no client
  swb audit                          In a ModernUO folder: every map that has client files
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
    /// The north-west cell and the size of the part to judge [default: the whole map]
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_area)]
    area: Option<Area>,
    /// A place is shut in if at most so many positions can be reached from it
    #[arg(long, value_name = "N", default_value_t = Options::default().pocket_size,
        value_parser = clap::value_parser!(u32).range(1..=i64::from(Options::MAX_POCKET_SIZE)))]
    pocket_size: u32,
    /// Report a spawner if at least this share of its spawn positions is shut in
    #[arg(long, value_name = "PERCENT", default_value_t = Options::default().shut_in_percent, value_parser = parse_percent)]
    shut_in_percent: f64,
    /// A creature that swims, besides the stock ones and those of the audit file; repeatable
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
    /// An audit always sees the decoration
    #[arg(long, hide = true)]
    decorated: bool,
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
        let plan = self.world.plan(console)?;
        let path = self.audit_file(&plan)?;
        let mut file = AuditFile::read(&path)?;
        let mut options = Options::default();
        (options.pocket_size, options.shut_in_percent) = (self.pocket_size, self.shut_in_percent);
        (options.kinds, options.area) = (self.kind.clone(), self.area);
        options.swimmers = [&file.swimmers[..], &self.swimmer].concat();

        let mut data = plan.shard.world_data();
        let mut outcome = Outcome::new(&plan, self.maps(&plan), path);
        for error in std::mem::take(&mut data.errors) {
            outcome.fail(&error.into(), console);
        }
        report_notices(&data, console);
        note_maps_left_out(&plan);
        self.find(&plan, &data, &options, &mut outcome, console);

        options.spared = accepting::places_not_judged(&data).collect();
        let doubt = self.doubt(&plan, &file, &outcome);
        if self.accept && doubt.is_none() {
            accepting::check_damage(&file, &outcome, &options)?;
        }
        if doubt.is_none() {
            outcome.stale = file.remove_stale(&outcome.findings, &self.maps_judged(&outcome), &options);
        }
        if self.accept {
            accepting::accept(&mut file, &mut outcome, self.reason.as_deref().unwrap_or_default(), console)?;
            doubt.inspect(|doubt| note(format_args!("note: nothing is taken out, since {doubt}")));
        }
        file.mark_accepted(&mut outcome.findings);

        if self.json {
            console.json(&json::Report::new(&outcome))?;
        } else {
            let listing = match (self.all, self.kind.is_empty()) {
                (true, _) => Listing::All,
                (_, false) => Listing::NotAccepted,
                (_, true) if self.github => Listing::Failing,
                (_, true) => Listing::Worst,
            };
            for line in report::lines(&outcome, &data, listing) {
                console.line(line);
            }
            if self.github {
                console.raw(github::commands(&outcome).as_bytes());
            }
        }
        Ok(outcome.status())
    }

    /// Why a finding may be missing though it is still there, so that its entry would only seem stale.
    fn doubt(&self, plan: &Plan, file: &AuditFile, outcome: &Outcome) -> Option<&'static str> {
        let has_shard = plan.shard.choices().folder.is_some();
        let is_resized = |map| !plan.shard.defined_maps().contains(map);
        if !outcome.errors.is_empty() {
            Some("the audit is not whole")
        } else if self.accept && self.changes_what_counts() {
            Some("other thresholds or swimmers hide findings")
        } else if !has_shard && (self.audit_file.is_some() || accepting::may_be_of_shard(file, outcome)) {
            Some("without its shard the entries cannot be judged")
        } else if has_shard && outcome.maps.iter().any(is_resized) {
            Some("--size makes another map than the shard's")
        } else {
            plan.lacks_client_folder.then_some("one of the shard's client folders is missing")
        }
    }

    /// With `None` for the unknown maps.
    fn maps_judged(&self, outcome: &Outcome) -> Vec<Option<MapId>> {
        let whole = outcome.maps.iter().map(|map| MapId(map.index)).filter(|map| !outcome.damaged.contains(map));
        whole.map(Some).chain((!self.world.names_maps()).then_some(None)).collect()
    }

    fn changes_what_counts(&self) -> bool {
        let usual = Options::default();
        (self.pocket_size, self.shut_in_percent) != (usual.pocket_size, usual.shut_in_percent)
            || !self.swimmer.is_empty()
    }

    fn audit_file(&self, plan: &Plan) -> Result<PathBuf> {
        let Some(path) = &self.audit_file else {
            let is_sample = plan.shard.choices().folder.is_some() && !plan.is_for_server();
            ensure!(!(self.accept && is_sample), "the sample has no folder to keep a file in; give --audit-file FILE");
            return Ok(AuditFile::path_for(&plan.shard));
        };
        ensure!(self.accept || path.exists(), "{}: does not exist; --accept makes it", path.display());
        Ok(path.clone())
    }

    /// Unless maps are named, all that have files: those that cannot have a bake too.
    fn maps(&self, plan: &Plan) -> Vec<MapDefinition> {
        let (shard, mut maps) = (&plan.shard, plan.shard.maps().to_vec());
        let is_left_out = |map: &&MapDefinition| shard.maps().iter().all(|chosen| chosen.index != map.index);
        if !self.world.names_maps() {
            maps.extend(shard.defined_maps().iter().filter(is_left_out).filter(|map| shard.has_files(map)).cloned());
        }
        maps
    }

    /// Audits each map.
    fn find(&self, plan: &Plan, data: &WorldData, options: &Options, outcome: &mut Outcome, console: &mut Console) {
        for map in outcome.maps.clone() {
            match audit_one(plan, &map, data, options, outcome, console) {
                Ok(findings) => outcome.findings.extend(findings),
                Err(error) => outcome.fail(&error, console),
            }
        }
        if !self.world.names_maps() {
            outcome.findings.extend(audit_unknown_maps(data, options));
        }
        sort_worst_first(&mut outcome.findings);
    }
}

fn audit_one(
    plan: &Plan,
    map: &MapDefinition,
    data: &WorldData,
    options: &Options,
    outcome: &mut Outcome,
    console: &mut Console,
) -> Result<Vec<Finding>> {
    const CELLS_OF_A_SECTOR: u64 = 256;
    let (files, notices) = (plan.shard.map_files(map), plan.shard.take_notices());
    outcome.damaged.extend(notices.iter().any(Notice::is_warning).then_some(MapId(map.index)));
    console.notices(notices);
    let files = files?;
    let mut world = files.clone().into_world();
    if let Some(area) = options.area.filter(|area| area.overlap(world.size().area()).is_none()) {
        console.warn(format_args!("--area begins at {}, outside {map}, which is {}", area.first, world.size()));
    }
    if let Err(error) = data.decorate(&mut world) {
        outcome.fail(&error.into(), console);
    }
    let bar = OnceLock::new();
    let show = |progress: swb_audit::Progress| {
        let [done, total] = [progress.done, progress.total].map(|cells| cells.div_ceil(CELLS_OF_A_SECTOR));
        bar.get_or_init(|| Progress::counting("sectors", &format!("auditing {map}"), total)).reach(done);
        ControlFlow::Continue(())
    };
    let mut findings = audit_map(&world, data, options, &show).with_context(|| format!("{map} cannot be audited"))?;
    files.check_unchanged()?;
    // No report has the pockets, and those of all the maps together could take much memory.
    for finding in &mut findings {
        finding.pocket = Vec::new();
    }
    Ok(findings)
}

fn note_maps_left_out(plan: &Plan) {
    let names: Vec<_> = plan.shard.maps_without_files().iter().map(|map| map.name.as_str()).collect();
    if plan.shard.choices().folder.is_none() {
        note("note: with no shard, only pits can be found, and those that its teleporters lead out of are among them");
    } else if !names.is_empty() {
        note(format_args!("note: not audited, for want of client files: {}", names.join(", ")));
    }
}
