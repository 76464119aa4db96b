//! `run --report` and `run --junit`: what is left to read once a run is over.

mod budget;
mod followed_entities;
mod gzip_lines;
mod junit;
mod pending_events;
mod recorder;
mod replay_page;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use petwright::scenario::{Outcome, Run};

use self::budget::ReplayBudget;
use self::recorder::{Replay, ReplayRecorder};
use crate::output::OutputFile;
use crate::page::is_our_page;

const REPORT: &str = "the report";
const JUNIT: &str = "the JUnit file";

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Write a page that replays the run, in one file
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
}

impl ReportArgs {
    pub fn outputs(&self) -> [(&'static str, Option<&Path>); 2] {
        [(REPORT, self.report.as_deref()), (JUNIT, self.junit.as_deref())]
    }
}

/// One scenario file, and what came of it.
struct ScenarioResult {
    name: String,
    file: String,
    took: Duration,
    /// The error, if the file was unusable.
    outcome: Result<Outcome, String>,
    replay: Option<Replay>,
}

pub struct Reports {
    page: Option<OutputFile>,
    junit: Option<OutputFile>,
    scenario_count: usize,
    results: Vec<ScenarioResult>,
    playing_name: String,
    playing_since: Instant,
    /// For the scenario that is playing, if there is to be a page.
    pub recorder: Option<ReplayRecorder>,
}

impl Reports {
    pub fn new(args: &ReportArgs, scenario_count: usize) -> Result<Self> {
        Ok(Self {
            page: args.report.as_deref().map(|path| OutputFile::new(REPORT, path)).transpose()?,
            junit: args.junit.as_deref().map(|path| OutputFile::new(JUNIT, path)).transpose()?,
            scenario_count,
            results: Vec::new(),
            playing_name: String::new(),
            playing_since: Instant::now(),
            recorder: None,
        })
    }

    pub fn begin(&mut self, run: &Run) {
        self.playing_name = run.name().into();
        self.playing_since = Instant::now();
        if self.page.is_some() {
            let replays = self.results.iter().filter_map(|result| result.replay.as_ref());
            let taken = replays.map(|replay| replay.frames.len()).sum();
            let scenarios_left = self.scenario_count - self.results.len();
            self.recorder = Some(ReplayRecorder::new(ReplayBudget::new(run.most_ticks(), taken, scenarios_left)));
        }
    }

    pub fn end(&mut self, file: &Path, outcome: &Outcome) -> Result<()> {
        self.results.push(ScenarioResult {
            name: std::mem::take(&mut self.playing_name),
            file: file.display().to_string(),
            took: self.playing_since.elapsed(),
            outcome: Ok(outcome.clone()),
            replay: self.recorder.take().map(ReplayRecorder::finish).transpose()?,
        });
        Ok(())
    }

    pub fn add_unusable(&mut self, file: &Path, error: &impl ToString) {
        self.results.push(ScenarioResult {
            name: file.file_stem().unwrap_or(file.as_os_str()).display().to_string(),
            file: file.display().to_string(),
            took: Duration::ZERO,
            outcome: Err(error.to_string()),
            replay: None,
        });
    }

    pub fn write(&self) -> Result<()> {
        if let Some(file) = &self.junit {
            file.write(&junit::document(&self.results)?, is_our_junit)?;
        }
        // With nothing to replay, an earlier page is left alone.
        if let Some(file) = &self.page
            && self.results.iter().any(|result| result.replay.is_some())
        {
            file.write(replay_page::page(&self.results)?.as_bytes(), is_our_page)?;
        }
        Ok(())
    }
}

fn is_our_junit(head: &str) -> bool {
    head.contains(r#"<testsuites name="petwright""#)
}
