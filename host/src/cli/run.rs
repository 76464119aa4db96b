//! `petwright run`.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use petwright::scenario::{Observer, Runner, StepReport};
use petwright::{Event, Host, Stopped};
use walkdir::WalkDir;

use crate::builds::Builds;
use crate::compiling::{compiler, with_spinner};
use crate::keeping::keep_old;
use crate::report::{self, Reports};
use crate::setup::Setup;
use crate::storage::Storage;
use crate::timeline::{Timeline, report_error};
use crate::trace::Trace;
use crate::watch::Snapshot;
use crate::{Status, tour};

#[derive(clap::Args)]
pub struct Args {
    /// Scenario files, or folders to search for *.json
    #[arg(required_unless_present = "tour", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run the built-in tour, a day in a house full of pets
    #[arg(long, conflicts_with = "paths")]
    tour: bool,
    #[command(flatten)]
    setup: Setup,
    /// Write the trace as JSON Lines; with "-", stdout holds nothing else
    #[arg(long, value_name = "FILE|-")]
    trace: Option<PathBuf>,
    /// Trace each entity's state after loading, after every Nth tick, and after the last step
    #[arg(long, value_name = "N")]
    states: Option<NonZeroU64>,
    #[command(flatten)]
    storage: Storage,
    #[command(flatten)]
    reports: report::Args,
    /// Run again whenever a scenario, a guest or the species table changes
    #[arg(long)]
    watch: bool,
}

impl Args {
    /// Refuses to write over any of these scenarios or guests, or over any other file of the run.
    fn spare<'a>(&'a self, files: impl Iterator<Item = &'a Path>) -> Result<()> {
        let [report, junit] = self.reports.outputs();
        let outputs = [("the trace", self.trace.as_deref()), report, junit];
        self.storage.spare(None, &outputs, files.chain(self.setup.files()))?;
        self.storage.spare_databases(&outputs)
    }
}

struct Audience {
    timeline: Timeline,
    trace: Option<Trace>,
    reports: Reports,
    wants_last_world: bool,
    last_world: Option<petwright::Snapshot>,
}

/// The file of `--save`.
struct WorldFile<'a> {
    path: &'a Path,
    /// Once is enough: after that, the runs of `--watch` replace only each other's worlds.
    has_kept_old: bool,
}

impl WorldFile<'_> {
    /// Only a run that went on from the file, and passed, replaces it without a copy.
    fn save(&mut self, world: &petwright::Snapshot, is_continuation: bool, has_passed: bool) -> Result<()> {
        if !(self.has_kept_old || (is_continuation && has_passed)) {
            let why = if is_continuation { "since this run failed" } else { "since this run didn't start from it" };
            keep_old(self.path, why)?;
            self.has_kept_old = true;
        }
        Ok(world.save(self.path)?)
    }
}

impl Observer for Audience {
    fn event(&mut self, event: &Event) {
        self.trace.iter_mut().for_each(|trace| trace.write(event));
        self.reports.recording.iter_mut().for_each(|recording| recording.event(event));
        self.timeline.event(event);
    }

    fn step(&mut self, report: &StepReport) {
        self.reports.recording.iter_mut().for_each(|recording| recording.step(report));
        self.timeline.step(report);
    }

    fn tick(&mut self) {
        self.timeline.tick();
    }

    fn look(&mut self, host: &Host) {
        self.reports.recording.iter_mut().for_each(|recording| recording.look(host));
    }

    fn last_look(&mut self, host: &Host) {
        self.reports.recording.iter_mut().for_each(|recording| recording.last_look(host));
    }

    fn stopped(&mut self, stopped: &Stopped) {
        self.last_world = self.wants_last_world.then(|| stopped.snapshot());
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let builds = Builds::new(compiler()?);
    let mut world_file = args.storage.save.as_deref().map(|path| WorldFile { path, has_kept_old: false });
    if !args.watch {
        return run_once(args, &builds, &mut world_file);
    }
    let watched = || {
        let scenarios = find_scenarios(&args.paths).unwrap_or_default().into_iter();
        scenarios.chain(args.setup.species.clone()).chain(builds.files()).collect()
    };
    let mut seen = Snapshot::of(watched());
    loop {
        run_once(args, &builds, &mut world_file).unwrap_or_else(|error| report_error(&error));
        seen.widen(watched());
        let _ = writeln!(std::io::stderr(), "watching for changes; Ctrl-C stops");
        seen.wait_for_change(watched);
    }
}

fn run_once(args: &Args, builds: &Builds, world_file: &mut Option<WorldFile>) -> Result<Status> {
    let files = if args.tour { vec![tour::NAME.into()] } else { find_scenarios(&args.paths)? };
    if files.len() > 1 && args.storage.save.is_some() {
        bail!("--save takes one scenario, and there are {}", files.len());
    }
    args.spare(files.iter().map(PathBuf::as_path))?;
    let (trace, reports) = (args.trace.as_deref().map(Trace::new), Reports::new(&args.reports, files.len())?);
    let mut runner = builds.runner();
    with_spinner(|| configure(args, &mut runner))?;
    let timeline = Timeline::new(trace.as_ref().is_some_and(Trace::is_stdout));
    let mut audience = Audience { timeline, trace, reports, wants_last_world: world_file.is_some(), last_world: None };
    let mut saved = Ok(());

    let mut statuses = Vec::new();
    for file in &files {
        let opened = with_spinner(|| if args.tour { runner.read(file, tour::BYTES) } else { runner.open(file) });
        args.spare(builds.files().iter().map(PathBuf::as_path))?;
        statuses.push(match opened {
            Err(error) => {
                audience.reports.unusable(file, &error);
                report_error(&error.into())
            }
            Ok(run) => {
                if let Some(trace) = &mut audience.trace {
                    trace.begin((files.len() > 1).then(|| run.name()))?;
                }
                audience.timeline.begin(run.name(), file, run.most_ticks());
                audience.reports.begin(&run);
                let is_continuation = args.storage.saves_over(run.restored_file());
                let outcome = run.play(&mut audience);
                audience.timeline.end(&outcome);
                if let (Some(file), Some(world)) = (world_file.as_mut(), audience.last_world.take()) {
                    saved = file.save(&world, is_continuation, outcome.passed());
                }
                audience.reports.end(file, &outcome)?;
                audience.trace.iter_mut().try_for_each(Trace::flush)?;
                if outcome.passed() { Status::Passed } else { Status::Failed }
            }
        });
    }
    audience.timeline.summarise(&files, &statuses);
    audience.reports.write()?;
    saved?;
    Ok(statuses.into_iter().max().unwrap_or(Status::Passed))
}

fn configure(args: &Args, runner: &mut Runner) -> Result<()> {
    args.setup.apply(runner)?;
    args.states.into_iter().for_each(|ticks| runner.set_states(ticks));
    args.storage.configure(runner)
}

/// Files as they were given, and each folder's `*.json` in order of name. Hidden ones are passed over.
fn find_scenarios(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let file = entry.with_context(|| format!("{}: can't be searched", path.display()))?.into_path();
            if file.is_file() && file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
                files.push(file);
            }
        }
        if files.len() == before {
            bail!("{}: there is no *.json file in this folder", path.display());
        }
    }
    Ok(files)
}
