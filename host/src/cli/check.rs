//! `petwright check`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use petwright::Host;
use petwright::internal::plain;
use serde_json::Value;

use crate::ExitStatus;
use crate::compiling::{compiler, with_spinner};
use crate::terminal::ignore_closed_pipe;

const GRANTS: &[(&str, &str)] = &[
    ("blocks", "change blocks"),
    ("spawn", "spawn entities"),
    ("entities", "change, guard and borrow entities that it doesn't drive"),
    ("store", "use the store"),
];

pub fn check(file: &Path) -> Result<ExitStatus> {
    let compiler = compiler()?;
    let plugin = with_spinner(|| compiler.open(file))?;
    let mut report = format!("{}: the guest `{}`\n", plain(file.display()), plugin.name());
    for (heading, items) in sections(&plugin.describe()) {
        if !items.is_empty() {
            let separator = if matches!(heading, "may" | "claims") { "; " } else { ", " };
            report += &format!("  {heading:<11}{}\n", plain(items.join(separator)));
        }
    }
    ignore_closed_pipe(std::io::stdout().write_all(report.as_bytes()))?;
    Host::check(&plugin).map_err(|error| anyhow::anyhow!("{}: {error}", file.display()))?;
    Ok(ExitStatus::Passed)
}

/// Each heading of the report, with the items under it.
fn sections(description: &Value) -> Vec<(&'static str, Vec<String>)> {
    let manifest = &description["manifest"];
    let mut sections = vec![
        ("exports", interfaces(&description["exports"])),
        ("imports", interfaces(&description["imports"])),
        ("may", what_it_may_do(manifest)),
        ("claims", claims(manifest)),
        ("config", names(&manifest["config"]["properties"])),
    ];
    for key in ["attributes", "species", "blocks", "items", "commands", "events", "publishes"] {
        sections.push((key, names(&manifest[key])));
    }
    let fuel = &manifest["fuel"];
    sections.push(("fuel", vec![format!("{} a call, and {} for each entity", fuel["base"], fuel["per_entity"])]));
    sections
}

fn what_it_may_do(manifest: &Value) -> Vec<String> {
    let grants = names(&manifest["grants"]);
    let mut phrases = vec!["drive what it claims".to_owned()];
    for (grant, meaning) in GRANTS {
        if grants.iter().any(|asked| asked == grant) {
            phrases.push(format!("{meaning} ({grant})"));
        }
    }
    phrases
}

fn claims(manifest: &Value) -> Vec<String> {
    let Some(claims) = manifest["claims"].as_array() else { return Vec::new() };
    claims.iter().map(|claim| format!("{} at priority {}", claim["pattern"], claim["priority"])).collect()
}

fn interfaces(list: &Value) -> Vec<String> {
    names(list).iter().map(|name| short_interface_name(name).into()).collect()
}

/// Our own interfaces need no package or version.
fn short_interface_name(interface: &str) -> &str {
    interface.strip_prefix("petwright:plugin/").and_then(|rest| rest.split('@').next()).unwrap_or(interface)
}

/// The keys of an object, or the items of a list.
fn names(declared: &Value) -> Vec<String> {
    match declared {
        Value::Object(object) => object.keys().cloned().collect(),
        Value::Array(items) => items.iter().filter_map(Value::as_str).map(String::from).collect(),
        _ => Vec::new(),
    }
}
