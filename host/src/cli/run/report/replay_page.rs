//! The replay page, with every scenario's replay in it.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::ScenarioResult;
use crate::page::Page;

pub fn page(results: &[ScenarioResult]) -> Result<String> {
    let title = match results {
        [only] => only.name.clone(),
        _ => format!("{} scenarios", results.len()),
    };
    let data = json!({"scenarios": results.iter().map(scenario).collect::<Vec<_>>()});
    Page { title: &format!("{title} · petwright"), main_module: "report/main.js", data: &data, is_live: false }.html()
}

/// What `viewer/report/recording.js` calls a `Scenario`.
fn scenario(result: &ScenarioResult) -> Value {
    let outcome = match &result.outcome {
        Ok(outcome) => outcome,
        Err(error) => return json!({"name": result.name, "file": result.file, "verdict": "unusable", "error": error}),
    };
    let faults = outcome.faults.iter().map(|fault| json!({"tick": fault.tick(), "guest": fault.guest()}));
    json!({
        "name": result.name,
        "file": result.file,
        "verdict": if outcome.passed() { "passed" } else { "failed" },
        "held": outcome.held,
        "failed": outcome.failures.len(),
        "faults": faults.collect::<Vec<_>>(),
        "unsaved": outcome.unsaved,
        "end": outcome.ticks,
        "sampling": result.replay.as_ref().map(|replay| &replay.sampling),
        "frames": result.replay.as_ref().map(|replay| BASE64_STANDARD.encode(&replay.frames)),
    })
}
