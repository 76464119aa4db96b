//! What a person sees: the story so far, each expectation, and a summary.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use petwright::scenario::{Outcome, StepReport};
use petwright::{Event, InputError, TICKS_PER_SECOND};

use crate::Status;
use crate::narrate::{Tone, narrate};
pub use crate::plain::plain;

const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();
const WARY: Style = AnsiColor::Yellow.on_default();
const FAINT: Style = Style::new().dimmed();
const BOLD: Style = Style::new().bold();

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
    /// In this run. A restored clock doesn't start at 0.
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
        (self.started, self.ticks) = (Instant::now(), 0);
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
        self.errors_logged +=
            usize::from(event.name() == "log" && event.fields().get("level") == Some(&"error".into()));
        let Some((tone, text)) = narrate(event) else { return };
        let room = if tone == Tone::Story { MAX_LINES } else { 2 * MAX_LINES };
        if self.told.len() >= room {
            self.untold += 1;
        } else if self.told.insert(text.clone()) {
            let style = if tone == Tone::Story { Style::new() } else { WARY };
            self.line(format_args!("{}    {style}{}{style:#}", clock(event.tick()), plain(text)));
        }
    }

    pub fn step(&mut self, report: &StepReport) {
        self.close_passage();
        let (time, wanted) = (clock(report.tick), plain(&report.wanted));
        match &report.found {
            None => self.line(format_args!("{time}  {GOOD}✓ {wanted}{GOOD:#}")),
            Some(found) => {
                self.line(format_args!("{time}  {BAD}✗ step {} failed at tick {}{BAD:#}", report.step, report.tick));
                self.line(format_args!("            wanted: {wanted}\n            found:  {}", plain(found)));
            }
        }
    }

    pub fn end(&mut self, outcome: &Outcome) {
        self.close_passage();
        self.progress.finish_and_clear();
        let mut tally = format!("{} held", count(outcome.held, "expectation"));
        if !outcome.failures.is_empty() {
            tally += &format!(", {} failed", outcome.failures.len());
        }
        if let errors @ 1.. = std::mem::take(&mut self.errors_logged) {
            tally += &format!(", {} logged", count(errors, "error"));
        }
        if outcome.unsaved > 0 {
            tally += &format!(", {} left unsaved", count(outcome.unsaved, "write"));
        }
        if let Some(first) = outcome.faults.first() {
            let guest = first.guest().unwrap_or_default();
            tally += &format!(
                ", {} (the first in `{guest}` at tick {})",
                count(outcome.faults.len(), "unexpected fault"),
                first.tick()
            );
        }
        let (style, verdict) = if outcome.passed() { (GOOD, "passed") } else { (BAD, "FAILED") };
        self.line(format_args!("{style}{verdict}{style:#}: {tally}, in {}", count(self.ticks as usize, "tick")));
    }

    pub fn summarise(&mut self, files: &[PathBuf], statuses: &[Status]) {
        if files.len() < 2 {
            return;
        }
        let failed: Vec<_> = files.iter().zip(statuses).filter(|(_, status)| **status != Status::Passed).collect();
        self.line("");
        for (file, status) in &failed {
            let verdict = if **status == Status::Failed { "failed" } else { "unusable" };
            self.line(format_args!("{BAD}{verdict}{BAD:#}: {}", plain(file.display())));
        }
        self.line(format_args!(
            "{BOLD}scenarios: {} passed, {} failed{BOLD:#}",
            files.len() - failed.len(),
            failed.len()
        ));
    }

    fn close_passage(&mut self) {
        self.told.clear();
        match std::mem::take(&mut self.untold) {
            0 => {}
            untold => self.line(format_args!("            {FAINT}… and {untold} more, which --trace shows{FAINT:#}")),
        }
    }

    /// A closed pipe mustn't stop the run: the exit status and the trace still matter.
    fn line(&mut self, text: impl Display) {
        let _ = self.progress.suspend(|| writeln!(self.out, "{text}"));
    }
}

pub fn report_error(error: &anyhow::Error) -> Status {
    let mut text = format!("{BAD}error{BAD:#}: {}\n", plain(format_args!("{error:#}")));
    if let Some((before, after)) = error.downcast_ref::<InputError>().and_then(|error| error.excerpt.as_ref()) {
        let before = plain(before.trim_start().replace('\t', " "));
        let indent = " ".repeat(before.chars().count());
        text += &format!(
            "  {FAINT}|{FAINT:#} {before}{}\n  {FAINT}|{FAINT:#} {indent}{BAD}^{BAD:#}\n",
            plain(after.replace('\t', " "))
        );
    }
    let _ = anstream::stderr().write_all(text.as_bytes());
    Status::Unusable
}

fn clock(tick: u64) -> String {
    let hundredths = tick * (100 / TICKS_PER_SECOND);
    format!("{FAINT}{:>2}:{:02}.{:02}{FAINT:#}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
