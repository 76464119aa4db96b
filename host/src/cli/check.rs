//! `petwright check`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use petwright::{Error, Host};
use serde_json::Value;

use crate::Status;
use crate::compiling::{compiler, with_spinner};
use crate::timeline::plain;
use crate::trace::unless_reader_left;

const GRANTS: &[(&str, &str)] = &[
    ("blocks", "change blocks"),
    ("spawn", "spawn entities"),
    ("entities", "change, guard and borrow entities that it doesn't drive"),
    ("store", "use the store"),
];

pub fn check(file: &Path) -> Result<Status> {
    let compiler = compiler()?;
    let plugin = with_spinner(|| compiler.open(file))?;
    let description = plugin.describe();
    let manifest = &description["manifest"];
    let has_grant = |grant: &str| names(&manifest["grants"]).iter().any(|asked| asked == grant);
    let may =
        GRANTS.iter().filter(|(grant, _)| has_grant(grant)).map(|(grant, meaning)| format!("{meaning} ({grant})"));
    let claims = manifest["claims"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|claim| format!("{} at priority {}", claim["pattern"], claim["priority"]));
    let short = |list: &Value| names(list).iter().map(|name| shortened(name).into()).collect();

    let mut lines: Vec<(&str, Vec<String>)> = vec![
        ("exports", short(&description["exports"])),
        ("imports", short(&description["imports"])),
        ("may", ["drive what it claims".to_owned()].into_iter().chain(may).collect()),
        ("claims", claims.collect()),
        ("config", names(&manifest["config"]["properties"])),
    ];
    lines.extend(
        ["attributes", "species", "blocks", "items", "commands", "events", "publishes"]
            .map(|key| (key, names(&manifest[key]))),
    );
    lines.push((
        "fuel",
        vec![format!("{} a call, and {} for each entity", manifest["fuel"]["base"], manifest["fuel"]["per_entity"])],
    ));

    let mut report = format!("{}: the guest `{}`\n", plain(file.display()), plugin.name());
    for (heading, items) in lines.iter().filter(|(_, items)| !items.is_empty()) {
        report += &format!(
            "  {heading:<11}{}\n",
            plain(items.join(if matches!(*heading, "may" | "claims") { "; " } else { ", " }))
        );
    }
    unless_reader_left(std::io::stdout().write_all(report.as_bytes()))?;
    Host::check(&plugin).map_err(|error: Error| anyhow::anyhow!("{}: {error}", file.display()))?;
    Ok(Status::Passed)
}

/// Our own interfaces need no package or version.
fn shortened(interface: &str) -> &str {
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
