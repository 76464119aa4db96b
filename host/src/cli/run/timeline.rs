//! What a person sees: the story so far, each expectation, and a summary.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anstyle::Style;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use petwright::internal::plain;
use petwright::internal::search::{ReportKind, kind_of};
use petwright::scenario::{Outcome, StepReport};
use petwright::{Event, TICKS_PER_SECOND};

use crate::ExitStatus;
use crate::narrate::{Tone, narrate};
use crate::terminal::{BAD, BOLD, FAINT, GOOD, WARNING, count};

/// The most events that are told between one expectation and the next. The trace has them all.
const MAX_LINES: usize = 20;
const PROGRESS_AFTER: Duration = Duration::from_millis(700);

pub struct Timeline {
    out: Box<dyn Write>,
    /// What has been told since the last expectation, so that a repeat isn't told again.
    told: HashSet<String>,
    untold: usize,
    errors_logged: usize,
    progress: ProgressBar,
    started: Instant,
    /// How many have passed in this run. A restored clock doesn't start at 0.
    ticks: u64,
}

impl Timeline {
    pub fn new(use_stderr: bool) -> Self {
        let out: Box<dyn Write> = if use_stderr { Box::new(anstream::stderr()) } else { Box::new(anstream::stdout()) };
        Self {
            out,
            told: HashSet::new(),
            untold: 0,
            errors_logged: 0,
            progress: ProgressBar::hidden(),
            started: Instant::now(),
            ticks: 0,
        }
    }

    pub fn begin(&mut self, name: &str, file: &Path, most_ticks: u64) {
        let style = ProgressStyle::with_template("{wide_bar} tick {human_pos} of {human_len}")
            .unwrap_or(ProgressStyle::default_bar());
        self.progress = ProgressBar::with_draw_target(Some(most_ticks), ProgressDrawTarget::hidden()).with_style(style);
        self.started = Instant::now();
        self.ticks = 0;
        self.line(format_args!("{BOLD}{}{BOLD:#} {FAINT}({}){FAINT:#}", plain(name), plain(file.display())));
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
        if self.started.elapsed() > PROGRESS_AFTER {
            if self.progress.position() == 0 {
                self.progress.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.progress.set_position(self.ticks);
        }
    }

    pub fn event(&mut self, event: &Event) {
        if event.name() == "log" && event.fields().get("level") == Some(&"error".into()) {
            self.errors_logged += 1;
        }
        let Some((tone, text)) = narrate(event) else { return };
        let max_lines = if tone == Tone::Story { MAX_LINES } else { 2 * MAX_LINES };
        if self.told.len() >= max_lines {
            self.untold += 1;
        } else if self.told.insert(text.clone()) {
            let style = if tone == Tone::Story { Style::new() } else { WARNING };
            self.line(format_args!("{}    {style}{}{style:#}", clock(event.tick()), plain(text)));
        }
    }

    pub fn step(&mut self, report: &StepReport) {
        self.end_event_list();
        let time = clock(report.tick);
        let wanted = plain(&report.wanted);
        match &report.found {
            None if matches!(kind_of(report), ReportKind::Always { has_held: false, .. }) => {
                self.line(format_args!("{time}  {WARNING}✓ never put to the test: {wanted}{WARNING:#}"));
            }
            None => self.line(format_args!("{time}  {GOOD}✓ {wanted}{GOOD:#}")),
            Some(found) => {
                let what = name_of_step(report);
                self.line(format_args!("{time}  {BAD}✗ {what} failed at tick {}{BAD:#}", report.tick));
                self.line(format_args!("            wanted: {wanted}\n            found:  {}", plain(found)));
            }
        }
    }

    pub fn end(&mut self, outcome: &Outcome) {
        self.end_event_list();
        self.progress.finish_and_clear();
        let mut summary = format!("{} held", count(outcome.held, "expectation"));
        if !outcome.failures.is_empty() {
            summary += &format!(", {} failed", outcome.failures.len());
        }
        let errors = std::mem::take(&mut self.errors_logged);
        if errors > 0 {
            summary += &format!(", {} logged", count(errors, "error"));
        }
        if outcome.unsaved > 0 {
            summary += &format!(", {} left unsaved", count(outcome.unsaved, "write"));
        }
        if let Some(first) = outcome.faults.first() {
            let guest = first.guest().unwrap_or_default();
            summary += &format!(
                ", {} (the first in `{guest}` at tick {})",
                count(outcome.faults.len(), "unexpected fault"),
                first.tick()
            );
        }
        let (style, verdict) = if outcome.passed() { (GOOD, "passed") } else { (BAD, "FAILED") };
        self.line(format_args!("{style}{verdict}{style:#}: {summary}, in {}", count(self.ticks as usize, "tick")));
    }

    pub fn summarise(&mut self, files: &[PathBuf], statuses: &[ExitStatus]) {
        if files.len() < 2 {
            return;
        }
        let failed: Vec<_> = files.iter().zip(statuses).filter(|(_, status)| **status != ExitStatus::Passed).collect();
        self.line("");
        for (file, status) in &failed {
            let verdict = if **status == ExitStatus::Failed { "failed" } else { "unusable" };
            self.line(format_args!("{BAD}{verdict}{BAD:#}: {}", plain(file.display())));
        }
        self.line(format_args!(
            "{BOLD}scenarios: {} passed, {} failed{BOLD:#}",
            files.len() - failed.len(),
            failed.len()
        ));
    }

    fn end_event_list(&mut self) {
        self.told.clear();
        let untold = std::mem::take(&mut self.untold);
        if untold > 0 {
            self.line(format_args!("            {FAINT}… and {untold} more, which --trace shows{FAINT:#}"));
        }
    }

    /// A closed pipe mustn't stop the run: the exit status and the trace still matter.
    pub fn line(&mut self, text: impl Display) {
        let _ = self.progress.suspend(|| writeln!(self.out, "{text}"));
    }
}

fn clock(tick: u64) -> String {
    let hundredths = tick * (100 / TICKS_PER_SECOND);
    format!("{FAINT}{:>2}:{:02}.{:02}{FAINT:#}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

/// Such as "step 3", to go before "failed".
pub fn name_of_step(report: &StepReport) -> String {
    match kind_of(report) {
        ReportKind::Always { index, .. } => format!("always {}, in step {},", index + 1, report.step),
        _ => format!("step {}", report.step),
    }
}
