//! `petwright check`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use petwright::internal::{meaning_of, needed_grants, plain};
use petwright::{Host, Plugin};
use serde_json::Value;

use crate::ExitStatus;
use crate::compiling::{compiler, with_spinner};
use crate::terminal::ignore_closed_pipe;

pub fn check(file: &Path) -> Result<ExitStatus> {
    let compiler = compiler()?;
    let plugin = with_spinner(|| compiler.open(file))?;
    let mut report = format!("{}: the guest `{}`\n", plain(file.display()), plugin.name());
    for (heading, items) in sections(&plugin) {
        if !items.is_empty() {
            let separator = if matches!(heading, "requires" | "may" | "claims") { "; " } else { ", " };
            report += &format!("  {heading:<11}{}\n", plain(items.join(separator)));
        }
    }
    report += &command_descriptions(&plugin);
    ignore_closed_pipe(std::io::stdout().write_all(report.as_bytes()))?;
    Host::check(&plugin).map_err(|error| anyhow::anyhow!("{}: {error}", file.display()))?;
    Ok(ExitStatus::Passed)
}

/// Each heading of the report, with the items under it.
fn sections(plugin: &Plugin) -> Vec<(&'static str, Vec<String>)> {
    let description = plugin.describe();
    let manifest = &description["manifest"];
    let mut sections = vec![
        ("version", text(&manifest["version"])),
        ("about", text(&manifest["description"])),
        ("requires", requirements(manifest)),
        ("exports", interfaces(&description["exports"])),
        ("imports", interfaces(&description["imports"])),
        ("may", what_it_may_do(plugin)),
        ("claims", claims(manifest)),
        ("config", names(&manifest["config"]["properties"])),
    ];
    for key in ["attributes", "species", "blocks", "items", "commands", "events", "publishes"] {
        sections.push((key, names(&manifest[key])));
    }
    let looks = ["species", "blocks", "items"].iter().flat_map(|section| names(&manifest["looks"][section]));
    sections.push(("looks", looks.collect()));
    let fuel = &manifest["fuel"];
    sections.push(("fuel", vec![format!("{} a call, and {} for each entity", fuel["base"], fuel["per_entity"])]));
    sections
}

/// A line for each command that says what it does.
fn command_descriptions(plugin: &Plugin) -> String {
    let description = plugin.describe();
    let mut lines = String::new();
    for (command, declared) in description["manifest"]["commands"].as_object().into_iter().flatten() {
        if let Some(about) = declared["description"].as_str() {
            lines += &format!("  {:<11}{}: {}\n", "command", plain(command), plain(about));
        }
    }
    lines
}

fn what_it_may_do(plugin: &Plugin) -> Vec<String> {
    let mut phrases = vec!["drive what is its own".to_owned()];
    for grant in needed_grants(plugin) {
        phrases.push(format!("{} ({grant})", meaning_of(grant)));
    }
    phrases
}

fn text(value: &Value) -> Vec<String> {
    value.as_str().map(String::from).into_iter().collect()
}

/// Each guest that it requires, with the range of versions.
pub fn requirements(manifest: &Value) -> Vec<String> {
    let Some(required) = manifest["requires"].as_object() else { return Vec::new() };
    required.iter().map(|(guest, versions)| format!("{guest} {}", versions.as_str().unwrap_or_default())).collect()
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
