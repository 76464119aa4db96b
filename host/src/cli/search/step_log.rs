//! Which steps didn't go through, so that they can be written down as they turned out.

use std::collections::BTreeMap;

use petwright::internal::search::{ReportKind, kind_of};
use petwright::scenario::StepReport;
use serde_json::{Value, json};

use super::failure::Failure;

/// The most characters of an error that its step's `fails` repeats.
const ERROR_CHARS: usize = 60;

#[derive(Default)]
pub struct StepLog {
    /// By the step's index.
    errors: BTreeMap<usize, String>,
}

impl StepLog {
    pub fn note(&mut self, report: &StepReport) {
        if let (ReportKind::Impossible | ReportKind::Refused, Some(found)) = (kind_of(report), &report.found) {
            let error = found.trim_start_matches("the error: ").lines().next().unwrap_or_default();
            self.errors.insert(report.step - 1, error.chars().take(ERROR_CHARS).collect());
        }
    }

    pub fn went_through(&self, index: usize) -> bool {
        !self.errors.contains_key(&index)
    }

    fn has_fault(&self, index: usize) -> bool {
        self.errors.get(&index).is_some_and(|error| error.contains("faulted"))
    }

    /// Steps that do what these did as far as the failure, and that `run` can play. `lengths` are in ticks.
    pub fn as_played(&self, steps: &[Value], lengths: &[u64], failure: &Failure) -> Vec<Value> {
        let mut played: Vec<Value> = Vec::new();
        for (index, (step, &ticks)) in steps.iter().zip(lengths).enumerate() {
            // With `fails`, a step that faults would go on failing once the guest is mended.
            let is_faulting = matches!(failure, Failure::Fault { .. }) && self.has_fault(index);
            if index + 1 == lengths.len() && (failure.is_of_last_step() || is_faulting) {
                played.push(step.clone());
            } else if is_one_of(step, TIMED_VERBS) {
                let earlier = played.pop_if(|last| last["do"] == "wait").and_then(|wait| wait["for"].as_u64());
                played.extend(wait(ticks + earlier.unwrap_or(0)));
            } else {
                played.extend(self.as_it_turned_out(index, step.clone()));
            }
        }
        played
    }

    /// An action that fails changes nothing, so it is left out. A guest that fails may have done something first.
    fn as_it_turned_out(&self, index: usize, mut step: Value) -> Option<Value> {
        let Some(error) = self.errors.get(&index) else { return Some(step) };
        if !is_one_of(&step, &["call", "load", "reload"]) || step.get("fails").is_some() {
            return None;
        }
        step["fails"] = error.as_str().into();
        Some(step)
    }
}

/// The steps during which time passes.
pub const TIMED_VERBS: &[&str] = &["wait", "expect", "expect-event"];

pub fn is_one_of(step: &Value, verbs: &[&str]) -> bool {
    verbs.iter().any(|verb| step["do"] == *verb)
}

pub fn wait(ticks: u64) -> Option<Value> {
    (ticks > 0).then(|| json!({"do": "wait", "for": ticks}))
}
