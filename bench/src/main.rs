//! Measures petwright against its targets, and beside its peers. `bench/run` builds everything and runs this.

mod hills;
mod imports;
mod memory;
mod plot;
mod process;
mod report;
mod suite;
mod workload;
mod workloads;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bench_common::worker::{self, Result};
use clap::{Parser, Subcommand};

use crate::workload::{Job, Workload};

/// With no command, takes every measurement, prints the tables and draws the plot.
#[derive(Parser)]
struct Args {
    /// The folder in which `bench/build` left the guests and the peers
    #[arg(long, global = true, default_value = "target/follow")]
    built: PathBuf,
    /// Rewrites the tables in this Markdown file, and the plot beside it
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Runs one workload in this process, for a profiler
    One {
        #[command(flatten)]
        job: Job,
        #[arg(long, default_value = "1")]
        samples: usize,
    },
    /// Runs only the follow rule's variants, interleaved
    Follow {
        /// The default is all of them
        variants: Vec<Workload>,
        #[arg(long, default_value = "21")]
        rounds: NonZeroUsize,
    },
    /// Drives each import at its worst, and prints its time for each unit of fuel over a plain loop's
    Imports {
        /// Only the cases with this in their names
        #[arg(default_value = "")]
        only: String,
        #[arg(long, default_value = "5")]
        rounds: NonZeroUsize,
    },
    /// Checks, at a small size, that the variants agree and that each workload does its work
    Check {
        /// Only native Rust and petwright's own guests
        #[arg(long)]
        no_peers: bool,
    },
    #[command(hide = true)]
    Worker(Job),
}

fn run(Args { built, write, command }: Args) -> Result<()> {
    match command {
        Some(Command::One { job, samples }) => {
            let mut sample = job.prepare(&built)?;
            (0..samples).try_for_each(|_| worker::print(&sample()?))
        }
        Some(Command::Follow { variants, rounds }) => {
            let mut plan = suite::follow_plan(rounds.get());
            let is_wanted = |variant| variants.is_empty() || variant == Workload::Native || variants.contains(&variant);
            plan.retain(|(job, _)| is_wanted(job.workload));
            println!("{}", report::follow_table(&suite::measure(&plan, &built)?));
            Ok(())
        }
        Some(Command::Imports { only, rounds }) => imports::measure(&built, rounds.get(), &only),
        Some(Command::Check { no_peers }) => imports::check(&built).and_then(|()| suite::check(&built, !no_peers)),
        Some(Command::Worker(job)) => worker::serve(job.prepare(&built)?),
        None => measure_all(&built, write.as_deref()),
    }
}

fn measure_all(built: &Path, page: Option<&Path>) -> Result<()> {
    let results = suite::measure(&suite::whole_plan(), built)?;
    let tables = report::tables(&results);
    let plot = page.map_or(built.join("performance.svg"), |page| page.with_extension("svg"));
    println!("{tables}\nThe plot is {}", plot.display());
    std::fs::write(plot, plot::draw(&results))?;
    page.map_or(Ok(()), |page| report::rewrite(page, &tables))
}

fn main() -> ExitCode {
    run(Args::parse())
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
