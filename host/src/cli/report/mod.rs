//! `run --report` and `run --junit`: what is left to read once a run is over.

mod allowance;
mod backlog;
mod cast;
mod junit;
mod recording;
mod replay;
mod tape;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use petwright::scenario::{Outcome, Run};

use self::allowance::Allowance;
use self::recording::{Recorded, Recording};
use crate::output::Output;
use crate::page::is_our_page;

const REPORT: &str = "the report";
const JUNIT: &str = "the JUnit file";

#[derive(clap::Args)]
#[group(id = "reports")]
pub struct Args {
    /// Write a page that replays the run, in one file
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
}

impl Args {
    pub fn outputs(&self) -> [(&'static str, Option<&Path>); 2] {
        [(REPORT, self.report.as_deref()), (JUNIT, self.junit.as_deref())]
    }
}

/// One scenario file, and what came of it.
struct Case {
    name: String,
    file: String,
    took: Duration,
    /// The error, if the file was unusable.
    outcome: Result<Outcome, String>,
    recorded: Option<Recorded>,
}

pub struct Reports {
    page: Option<Output>,
    junit: Option<Output>,
    scenarios: usize,
    cases: Vec<Case>,
    /// The name of the scenario that is playing, and when it began.
    playing: (String, Instant),
    pub recording: Option<Recording>,
}

impl Reports {
    pub fn new(args: &Args, scenarios: usize) -> Result<Self> {
        let [page, junit] = args.outputs().map(|(what, path)| path.map(|path| Output::new(what, path)).transpose());
        let playing = (String::new(), Instant::now());
        Ok(Self { page: page?, junit: junit?, scenarios, cases: Vec::new(), playing, recording: None })
    }

    pub fn begin(&mut self, run: &Run) {
        self.playing = (run.name().into(), Instant::now());
        self.recording = self.page.as_ref().map(|_| {
            let taken = self.cases.iter().flat_map(|case| &case.recorded).map(|recorded| recorded.frames.len()).sum();
            Recording::new(Allowance::new(run.most_ticks(), taken, self.scenarios - self.cases.len()))
        });
    }

    pub fn end(&mut self, file: &Path, outcome: &Outcome) -> Result<()> {
        self.cases.push(Case {
            name: std::mem::take(&mut self.playing.0),
            file: file.display().to_string(),
            took: self.playing.1.elapsed(),
            outcome: Ok(outcome.clone()),
            recorded: self.recording.take().map(Recording::finish).transpose()?,
        });
        Ok(())
    }

    pub fn unusable(&mut self, file: &Path, error: &impl ToString) {
        self.cases.push(Case {
            name: file.file_stem().unwrap_or(file.as_os_str()).display().to_string(),
            file: file.display().to_string(),
            took: Duration::ZERO,
            outcome: Err(error.to_string()),
            recorded: None,
        });
    }

    pub fn write(&self) -> Result<()> {
        self.junit.iter().try_for_each(|output| output.write(&junit::document(&self.cases)?, is_our_junit))?;
        // With nothing to replay, an earlier page is left alone.
        let page = self.page.iter().filter(|_| self.cases.iter().any(|case| case.recorded.is_some()));
        page.into_iter().try_for_each(|output| output.write(replay::page(&self.cases)?.as_bytes(), is_our_page))
    }
}

fn is_our_junit(head: &str) -> bool {
    head.contains(r#"<testsuites name="petwright""#)
}
