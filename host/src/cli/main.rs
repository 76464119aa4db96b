//! The `petwright` command. It is a crate of its own, so it can use only the library's public API.

mod builds;
mod check;
mod compiling;
mod feed;
mod keeping;
mod narrate;
mod new;
mod output;
mod page;
#[path = "../plain.rs"]
mod plain;
mod report;
mod run;
#[cfg(feature = "serve")]
mod serve;
mod setup;
mod storage;
mod timeline;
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

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (WIT ", env!("PETWRIGHT_WIT"), ")");
/// The stack of a thread that runs a world.
const STACK_BYTES: usize = 8 << 20;

/// A WebAssembly plugin host for game pets.
#[derive(Parser)]
#[command(version = VERSION)]
#[command(after_help = "Exit status: 0 if all held, 1 if a scenario failed, 2 if the input is unusable.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log what the host is doing, on stderr
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run scenario files
    Run(Box<run::Args>),
    /// Run a live world, with a page to play in it
    #[cfg(feature = "serve")]
    Serve(Box<serve::Args>),
    /// Start a guest: a project with a behaviour and a scenario that proves it
    New(new::Args),
    /// Say what a guest exports, imports, declares and may do
    Check {
        #[arg(value_name = "FILE.wasm")]
        file: std::path::PathBuf,
    },
    /// Print the JSON Schema of a scenario file
    Schema,
    /// Print a script that completes petwright's commands and flags in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

/// The exit status. With several scenarios, the worst counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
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
    let level = if cli.verbose { LevelFilter::DEBUG } else { LevelFilter::WARN };
    let logs = tracing_subscriber::fmt::layer().without_time().with_target(false).with_writer(std::io::stderr);
    let logs = logs.log_internal_errors(false).with_ansi(std::io::stderr().is_terminal());
    tracing_subscriber::registry().with(logs).with(Targets::new().with_target("petwright", level)).init();

    let outcome = match cli.command {
        Command::Run(args) => run::run(&args),
        #[cfg(feature = "serve")]
        Command::Serve(args) => serve::serve(*args),
        Command::New(args) => new::create(&args),
        Command::Check { file } => check::check(&file),
        Command::Schema => print_schema(),
        Command::Completions { shell } => print_completions(shell),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| timeline::report_error(&error)) as u8)
}

fn print_schema() -> anyhow::Result<Status> {
    trace::unless_reader_left(writeln!(std::io::stdout(), "{:#}", petwright::scenario::schema()))?;
    Ok(Status::Passed)
}

fn print_completions(shell: Shell) -> anyhow::Result<Status> {
    // `generate` panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    trace::unless_reader_left(std::io::stdout().write_all(&script))?;
    Ok(Status::Passed)
}
