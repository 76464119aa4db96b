//! `petwright explore` and `petwright shrink`: finding a guest's bugs, and the shortest scenario that shows one.

mod arguments;
mod coverage;
mod dice;
mod exploring;
mod failure;
mod random_steps;
mod shrinking;
mod source;
mod step_log;
mod surroundings;
mod trial;

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail};
use petwright::Snapshot;
use petwright::internal::search::use_time_limits;
use petwright::internal::{build_files_of_run, plain, restored_file_of_run};
use petwright::scenario::Runner;
use signal_hook::consts::{SIGINT, SIGTERM};

use self::exploring::{Exploration, Finding};
use self::failure::Failure;
use self::shrinking::Shrinker;
use self::source::Source;
use self::trial::Trials;
use crate::ExitStatus;
use crate::compiling::{compiler, with_spinner};
use crate::output::{OutputFile, belongs_to_database, refuse_same_files};
use crate::setup::{GuestArgs, SetupArgs};
use crate::terminal::{BAD, GOOD, count};

const OUTPUT: &str = "the shrunk scenario";

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if it found nothing, 1 if it wrote a finding, 2 if the input is unusable, \
    one of its own steps fails, or it was interrupted with nothing found.")]
pub struct ExploreArgs {
    /// A scenario, whose `always` says what must hold
    file: PathBuf,
    /// How many runs to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Seeds the random steps
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Where to write a finding
    #[arg(long, value_name = "FILE", default_value = "found.json")]
    out: PathBuf,
    #[command(flatten)]
    guests: GuestArgs,
}

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if it wrote the scenario, 2 if the input is unusable or doesn't fail.")]
pub struct ShrinkArgs {
    /// A scenario that fails
    file: PathBuf,
    /// Where to write the shorter one
    #[arg(long, value_name = "FILE", default_value = "shrunk.json")]
    out: PathBuf,
    #[command(flatten)]
    setup: SetupArgs,
}

pub fn explore(args: &ExploreArgs) -> Result<ExitStatus> {
    let (mut trials, source, out) = with_spinner(|| prepare(&args.file, &args.guests, &args.out))?;
    let (failure, failing) = match trials.first_failure(&source)? {
        None => match exploring::explore(&trials, &source, args.runs as usize, args.seed)? {
            Exploration { finding: None, coverage } if trials.is_interrupted() => {
                say(format_args!("found nothing so far, in {coverage}"));
                bail!("it was stopped before its last run");
            }
            Exploration { finding: None, coverage } => {
                say(format_args!("{GOOD}found nothing{GOOD:#} in {coverage}"));
                return Ok(ExitStatus::Passed);
            }
            Exploration { finding: Some(Finding { run, failure, source }), .. } => {
                say(format_args!("{BAD}run {} found a bug{BAD:#}", run + 1));
                (failure, source)
            }
        },
        Some(failure) if failure.is_of_last_step() => {
            bail!("{}: its own steps fail, so there is nothing to go on from. {failure}", args.file.display())
        }
        Some(failure) => {
            say(format_args!("{BAD}the file's own steps show a bug{BAD:#}"));
            (failure, source)
        }
    };
    shrink_and_write(&mut trials, failing, failure, &out)?;
    Ok(ExitStatus::Failed)
}

pub fn shrink(args: &ShrinkArgs) -> Result<ExitStatus> {
    let (mut trials, mut source, out) = with_spinner(|| prepare(&args.file, &args.setup.guests, &args.out))?;
    if let Some(seed) = args.setup.seed {
        source.set("seed", seed.into());
    }
    let Some(failure) = trials.first_failure(&source)? else {
        if trials.is_interrupted() {
            bail!("{}: it was interrupted before anything had failed, so nothing was written", args.file.display());
        }
        bail!("{}: no step fails and no guest faults, so there is nothing to shrink", args.file.display());
    };
    shrink_and_write(&mut trials, source, failure, &out)?;
    Ok(ExitStatus::Passed)
}

/// The file of `--out`.
struct Output<'a> {
    path: &'a Path,
    file: OutputFile,
}

/// Checks all that can be checked before the search, whose work would otherwise be lost.
fn prepare<'a>(file: &Path, guests: &GuestArgs, out: &'a Path) -> Result<(Trials, Source, Output<'a>)> {
    let mut runner = Runner::new(compiler()?);
    use_time_limits(&mut runner);

    // As `run` opens it, so that a mistake is shown in the file.
    let mut as_run = runner.clone();
    guests.apply(&mut as_run)?;
    let run = as_run.open(file)?;

    guests.apply_species(&mut runner)?;
    let mut source = Source::open(file)?;
    source.add_guests(&guests.builds, guests.mods.as_deref(), &mut runner)?;
    let mut inputs = [source.files(), guests.files(), vec![file.into()]].concat();
    inputs.extend(build_files_of_run(&run).chain(restored_file_of_run(&run)).map(PathBuf::from));
    refuse_same_files(&[(OUTPUT, Some(out))], inputs.iter().map(PathBuf::as_path))?;
    if belongs_to_database(out) {
        bail!("{}: {OUTPUT} would overwrite a database", out.display());
    }
    if Snapshot::open(out).is_ok() {
        bail!("{}: {OUTPUT} would overwrite a snapshot", out.display());
    }
    let output = Output { path: out, file: OutputFile::new(OUTPUT, out)? };
    Ok((Trials::new(runner, file, catch_interrupt()?), source, output))
}

fn catch_interrupt() -> Result<Arc<AtomicBool>> {
    let is_interrupted = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, is_interrupted.clone())?;
    }
    Ok(is_interrupted)
}

fn shrink_and_write(trials: &mut Trials, source: Source, failure: Failure, out: &Output) -> Result<()> {
    let steps_before = source.steps().len();
    let (shrunk, failure) = Shrinker::shrink(trials, source, failure);
    out.file.write(shrunk.to_text(out.path, &failure.to_string())?.as_bytes(), Source::is_shrunk)?;
    say(plain(&failure));
    let steps = shrunk.steps().len();
    let how = if trials.is_interrupted() {
        format!(", the shortest so far from {steps_before}")
    } else if steps < steps_before {
        format!(", shrunk from {steps_before}")
    } else {
        String::new()
    };
    say(format_args!("wrote {}: {}{how}", plain(out.path.display()), count(steps, "step")));
    Ok(())
}

/// A closed pipe mustn't lose the file.
fn say(text: impl Display) {
    let _ = writeln!(anstream::stdout(), "{text}");
}
