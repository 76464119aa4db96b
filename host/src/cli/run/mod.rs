//! `petwright run`.

mod builds;
mod observer;
mod report;
mod timeline;

use std::io::Write;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use petwright::Snapshot;
use petwright::internal::mods::is_settings_file;
use petwright::internal::restored_file_of_run;
use petwright::scenario::Runner;
use walkdir::WalkDir;

use self::builds::GuestBuilds;
use self::observer::RunObserver;
use self::report::{ReportArgs, Reports};
use self::timeline::Timeline;
use crate::compiling::{compiler, with_spinner};
use crate::old_files::keep_old;
use crate::profile::ProfileTable;
use crate::setup::SetupArgs;
use crate::storage::StorageArgs;
use crate::terminal::print_error;
use crate::trace::TraceWriter;
use crate::watch::WatchedFiles;
use crate::{ExitStatus, tour};

#[derive(clap::Args)]
pub struct RunArgs {
    /// Scenario files, or folders to search for *.json
    #[arg(required_unless_present = "tour", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run the built-in tour, a day in a house full of pets
    #[arg(long, conflicts_with = "paths")]
    tour: bool,
    #[command(flatten)]
    setup: SetupArgs,
    /// Write the trace as JSON Lines; with "-", stdout holds nothing else
    #[arg(long, value_name = "FILE|-")]
    trace: Option<PathBuf>,
    /// Trace each entity's state after loading, after every Nth tick, and after the last step
    #[arg(long, value_name = "N")]
    states: Option<NonZeroU64>,
    #[command(flatten)]
    storage: StorageArgs,
    #[command(flatten)]
    reports: ReportArgs,
    /// Print each guest's time, fuel, host work and memory, for the mean tick and the worst
    #[arg(long)]
    profile: bool,
    /// Run again whenever a scenario, a guest, a mods folder or the species table changes
    #[arg(long)]
    watch: bool,
}

impl RunArgs {
    /// Refuses to write over any of these scenarios or guests, or over any other file of the run.
    fn refuse_overwrites<'a>(&'a self, files: impl Iterator<Item = &'a Path>) -> Result<()> {
        let [report, junit] = self.reports.outputs();
        let outputs = [("the trace", self.trace.as_deref()), report, junit];
        let mut inputs = self.setup.guests.files();
        inputs.extend(files.map(PathBuf::from));
        self.storage.refuse_overwrites(None, &outputs, inputs.iter().map(PathBuf::as_path))?;
        self.storage.refuse_overwriting_databases(&outputs)
    }
}

/// The file of `--save`.
struct WorldFile<'a> {
    path: &'a Path,
    /// Once is enough: after that, the runs of `--watch` replace only each other's worlds.
    has_kept_old: bool,
}

impl WorldFile<'_> {
    /// Only a run that went on from the file, and passed, replaces it without a copy.
    fn save(&mut self, world: &Snapshot, is_continuation: bool, has_passed: bool) -> Result<()> {
        if !(self.has_kept_old || (is_continuation && has_passed)) {
            let why = if is_continuation { "since this run failed" } else { "since this run didn't start from it" };
            keep_old(self.path, why)?;
            self.has_kept_old = true;
        }
        Ok(world.save(self.path)?)
    }
}

pub fn run(args: &RunArgs) -> Result<ExitStatus> {
    let builds = GuestBuilds::new(compiler()?);
    let mut world_file = args.storage.save.as_deref().map(|path| WorldFile { path, has_kept_old: false });
    if !args.watch {
        return run_once(args, &builds, &mut world_file);
    }
    let files_to_watch = || {
        let mut files = find_scenarios(&args.paths).unwrap_or_default();
        if let Some(species) = &args.setup.guests.species {
            files.push(species.clone());
        }
        files.extend(builds.files());
        files
    };
    let mut watched = WatchedFiles::of(files_to_watch());
    loop {
        if let Err(error) = run_once(args, &builds, &mut world_file) {
            print_error(&error);
        }
        watched.set_files(files_to_watch());
        let _ = writeln!(std::io::stderr(), "watching for changes; Ctrl-C stops");
        watched.wait_for_change(files_to_watch);
    }
}

fn run_once(args: &RunArgs, builds: &GuestBuilds, world_file: &mut Option<WorldFile>) -> Result<ExitStatus> {
    let files = if args.tour { vec![tour::NAME.into()] } else { find_scenarios(&args.paths)? };
    if files.len() > 1 && args.storage.save.is_some() {
        bail!("--save takes one scenario, and there are {}", files.len());
    }
    args.refuse_overwrites(files.iter().map(PathBuf::as_path))?;
    let trace = args.trace.as_deref().map(TraceWriter::new);
    let reports = Reports::new(&args.reports, files.len())?;
    let mut runner = builds.runner();
    with_spinner(|| configure(args, &mut runner))?;
    let timeline = Timeline::new(trace.as_ref().is_some_and(TraceWriter::is_stdout));
    let mut observer = RunObserver {
        timeline,
        trace,
        reports,
        wants_last_world: world_file.is_some(),
        last_world: None,
        profiles: Vec::new(),
    };
    let mut saved = Ok(());

    let mut statuses = Vec::new();
    for file in &files {
        let opened = with_spinner(|| if args.tour { runner.read(file, tour::BYTES) } else { runner.open(file) });
        builds.note_mods_folders(&runner);
        args.refuse_overwrites(builds.files().iter().map(PathBuf::as_path))?;
        args.refuse_overwrites(opened.iter().flat_map(petwright::internal::build_files_of_run))?;
        let run = match opened {
            Ok(run) => run,
            Err(error) => {
                observer.reports.add_unusable(file, &error);
                print_error(&error.into());
                statuses.push(ExitStatus::Unusable);
                continue;
            }
        };
        if let Some(trace) = &mut observer.trace {
            trace.begin((files.len() > 1).then(|| run.name()))?;
        }
        observer.timeline.begin(run.name(), file, run.most_ticks());
        observer.reports.begin(&run);
        let is_continuation = args.storage.saves_over(restored_file_of_run(&run));

        let outcome = run.play(&mut observer);

        observer.timeline.end(&outcome);
        if args.profile {
            observer.timeline.line(ProfileTable::new(&observer.profiles));
        }
        if let Some(world) = observer.last_world.take()
            && let Some(world_file) = world_file
        {
            saved = world_file.save(&world, is_continuation, outcome.passed());
        }
        observer.reports.end(file, &outcome)?;
        if let Some(trace) = &mut observer.trace {
            trace.flush()?;
        }
        statuses.push(if outcome.passed() { ExitStatus::Passed } else { ExitStatus::Failed });
    }
    observer.timeline.summarise(&files, &statuses);
    observer.reports.write()?;
    saved?;
    Ok(statuses.into_iter().max().unwrap_or(ExitStatus::Passed))
}

fn configure(args: &RunArgs, runner: &mut Runner) -> Result<()> {
    args.setup.apply(runner)?;
    if let Some(ticks) = args.states {
        runner.set_states(ticks);
    }
    args.storage.configure(runner)
}

/// Files as they were given, and each folder's `*.json` in order of name. Hidden ones are passed over, and so
/// are the settings of mods.
fn find_scenarios(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        let is_visible =
            |found: &walkdir::DirEntry| found.depth() == 0 || !found.file_name().as_encoded_bytes().starts_with(b".");
        for found in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let file = found.with_context(|| format!("{}: can't be searched", path.display()))?.into_path();
            let is_json = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
            if is_json && file.is_file() && !is_settings_file(&file) {
                files.push(file);
            }
        }
        if files.len() == before {
            bail!("{}: there is no *.json file in this folder", path.display());
        }
    }
    Ok(files)
}
