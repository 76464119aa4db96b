//! The `petwright` command. It is a crate of its own, so it can use only the library's public API and `internal`.

mod authoring;
mod compiling;
mod feed;
mod mods;
mod narrate;
mod old_files;
mod output;
mod page;
mod profile;
mod run;
mod search;
#[cfg(feature = "serve")]
mod serve;
mod setup;
mod storage;
mod terminal;
mod tour;
mod trace;
mod watch;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::authoring::{check, new, wit};

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (WIT ", env!("PETWRIGHT_WIT"), ")");
/// The stack of a thread that runs a world.
const STACK_BYTES: usize = 8 << 20;

/// A WebAssembly plugin host for game pets.
#[derive(Parser)]
#[command(version = VERSION)]
#[command(after_help = "Exit status: 0 if all held, 1 if a scenario failed, 2 if the input is unusable.")]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
    /// Log what the host is doing, on stderr
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Run scenario files
    Run(Box<run::RunArgs>),
    /// Play random steps after a scenario's own, and write the shortest scenario that shows a bug
    Explore(search::ExploreArgs),
    /// Cut a failing scenario or a recording down to what makes it fail
    Shrink(search::ShrinkArgs),
    /// Run a live world, with a page to play in it
    #[cfg(feature = "serve")]
    Serve(Box<serve::ServeArgs>),
    /// Start a guest: a project with a behaviour and a scenario that proves it
    New(new::NewArgs),
    /// Write the host's WIT into a folder, for a bindings generator
    Wit {
        #[arg(value_name = "DIR")]
        folder: std::path::PathBuf,
    },
    /// Say what a guest exports, imports, declares and may do
    Check {
        #[arg(value_name = "FILE.wasm")]
        file: std::path::PathBuf,
    },
    /// List a folder of mods, or change what one may do
    Mods(mods::ModsArgs),
    /// Print the JSON Schema of a scenario file
    Schema {
        /// Print that of mods.json instead
        #[arg(long)]
        mods: bool,
    },
    /// Print a script that completes petwright's commands and flags in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

/// The exit status. With several scenarios, the worst counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ExitStatus {
    Passed = 0,
    Failed = 1,
    Unusable = 2,
}

fn main() -> ExitCode {
    // On a small main thread, as Windows has, the library would otherwise make a stack for each call into a guest.
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, run_command)
}

fn run_command() -> ExitCode {
    let cli = Cli::parse();
    start_logging(&cli);
    let outcome = match cli.command {
        CliCommand::Run(args) => run::run(&args),
        CliCommand::Explore(args) => search::explore(&args),
        CliCommand::Shrink(args) => search::shrink(&args),
        #[cfg(feature = "serve")]
        CliCommand::Serve(args) => serve::serve(*args),
        CliCommand::New(args) => new::create(&args),
        CliCommand::Wit { folder } => wit::write(&folder),
        CliCommand::Check { file } => check::check(&file),
        CliCommand::Mods(args) => mods::mods(args),
        CliCommand::Schema { mods } => print_schema(mods),
        CliCommand::Completions { shell } => print_completions(shell),
    };
    match outcome {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            terminal::print_error(&error);
            ExitCode::from(ExitStatus::Unusable as u8)
        }
    }
}

fn start_logging(cli: &Cli) {
    let level = match cli.command {
        _ if cli.verbose => LevelFilter::DEBUG,
        // Each of a search's many tries would warn of the same fault.
        CliCommand::Explore(_) | CliCommand::Shrink(_) => LevelFilter::ERROR,
        _ => LevelFilter::WARN,
    };
    let logs = tracing_subscriber::fmt::layer().without_time().with_target(false).with_writer(std::io::stderr);
    let logs = logs.log_internal_errors(false).with_ansi(std::io::stderr().is_terminal());
    let targets = Targets::new().with_target("petwright", level).with_target("petwright::old_files", LevelFilter::WARN);
    tracing_subscriber::registry().with(logs).with(targets).init();
}

fn print_schema(is_for_mods: bool) -> anyhow::Result<ExitStatus> {
    let schema = if is_for_mods { petwright::internal::mods::settings_schema() } else { petwright::scenario::schema() };
    terminal::ignore_closed_pipe(writeln!(std::io::stdout(), "{schema:#}"))?;
    Ok(ExitStatus::Passed)
}

fn print_completions(shell: Shell) -> anyhow::Result<ExitStatus> {
    // `generate` panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    terminal::ignore_closed_pipe(std::io::stdout().write_all(&script))?;
    Ok(ExitStatus::Passed)
}
