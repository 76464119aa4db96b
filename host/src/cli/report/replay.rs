//! The replay page, with every scenario's recording in it.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::Case;
use crate::page::Page;

pub fn page(cases: &[Case]) -> Result<String> {
    let title = match cases {
        [only] => only.name.clone(),
        _ => format!("{} scenarios", cases.len()),
    };
    let data = json!({"scenarios": cases.iter().map(scenario).collect::<Vec<_>>()});
    Page { title: &format!("{title} · petwright"), entry: "report/main.js", data: &data, is_live: false }.html()
}

/// What `viewer/report/recording.js` calls a `Scenario`.
fn scenario(case: &Case) -> Value {
    let outcome = match &case.outcome {
        Ok(outcome) => outcome,
        Err(error) => return json!({"name": case.name, "file": case.file, "verdict": "unusable", "error": error}),
    };
    let faults = outcome.faults.iter().map(|fault| json!({"tick": fault.tick(), "guest": fault.guest()}));
    json!({
        "name": case.name,
        "file": case.file,
        "verdict": if outcome.passed() { "passed" } else { "failed" },
        "held": outcome.held,
        "failed": outcome.failures.len(),
        "faults": faults.collect::<Vec<_>>(),
        "unsaved": outcome.unsaved,
        "end": outcome.ticks,
        "sampling": case.recorded.as_ref().map(|recorded| &recorded.sampling),
        "frames": case.recorded.as_ref().map(|recorded| BASE64_STANDARD.encode(&recorded.frames)),
    })
}
