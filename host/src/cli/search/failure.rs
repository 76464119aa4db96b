//! The ways in which a scenario fails, and which count as the same.

use std::fmt;

use petwright::Event;
use petwright::internal::search::{ReportKind, kind_of};
use petwright::internal::{Subject, subject_of};
use petwright::scenario::StepReport;

use crate::feed::text_field;

#[derive(Clone)]
pub enum Failure {
    Step {
        kind: ReportKind,
        wanted: String,
        found: String,
        subject: Subject,
    },
    Fault {
        guest: String,
        error: String,
    },
    /// An error that a guest didn't handle, and so logged.
    Error {
        guest: String,
        text: String,
    },
}

impl Failure {
    pub fn of_report(report: &StepReport) -> Option<Self> {
        let (wanted, found) = (report.wanted.clone(), report.found.clone()?);
        Some(Self::Step { kind: kind_of(report), wanted, found, subject: subject_of(report).clone() })
    }

    /// An error that is logged as the host stops is none, since no step could show it.
    pub fn of_event(event: &Event, is_stopping: bool) -> Option<Self> {
        let field = |key| text_field(event.fields(), key);
        match event.name() {
            "guest" if field("state") == "faulted" => {
                Some(Self::Fault { guest: event.guest()?.into(), error: field("error").into() })
            }
            "log" if field("level") == "error" && !is_stopping => {
                Some(Self::Error { guest: event.guest()?.into(), text: field("text").into() })
            }
            _ => None,
        }
    }

    /// Whether the last step is itself what fails, rather than something that follows from it.
    pub fn is_of_last_step(&self) -> bool {
        matches!(self, Self::Step { kind, .. } if !matches!(kind, ReportKind::Always { .. }))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    /// Who fails, what fails, and where that isn't enough, why.
    fn identity(&self) -> (Option<&str>, &str, String) {
        match self {
            Self::Fault { guest, error } => (Some(guest), "a fault", gist_of(error)),
            Self::Error { guest, text } => (Some(guest), "an error", gist_of(text)),
            // The wording of a step that can't be done says nothing of which step it is.
            Self::Step { kind: ReportKind::Impossible | ReportKind::Refused, wanted, found, subject } => {
                (without_number(subject), wanted, gist_of(found))
            }
            Self::Step { wanted, subject, .. } => (without_number(subject), wanted, String::new()),
        }
    }
}

/// An error's first line, without the numbers, which change with the steps before it.
fn gist_of(error: &str) -> String {
    let line = error.lines().next().unwrap_or_default();
    line.chars().filter(|letter| !letter.is_ascii_digit() && !".-".contains(*letter)).collect()
}

/// An id such as `item#7` changes when an earlier step is left out.
fn without_number(subject: &Subject) -> Option<&str> {
    subject.entity.as_deref()?.split('#').next()
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step { wanted, found, .. } => write!(f, "Wanted: {wanted}. Found: {found}"),
            Self::Fault { guest, error } => {
                write!(f, "The guest {guest} faults: {}", error.lines().next().unwrap_or_default())
            }
            Self::Error { guest, text } => write!(f, "The guest {guest} logs an error: {text}"),
        }
    }
}
