//! `petwright mods`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use petwright::Grant;
use petwright::internal::mods::{ListedMod, ModEdit, edit_settings, list_mods};
use petwright::internal::{GRANTS, meaning_of, needed_grants, plain};
use serde_json::Value;

use crate::ExitStatus;
use crate::authoring::check::requirements;
use crate::compiling::{compiler, with_spinner};
use crate::terminal::ignore_closed_pipe;

#[derive(clap::Args)]
pub struct ModsArgs {
    /// The folder of mods
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    #[command(subcommand)]
    change: Option<ModChange>,
}

#[derive(clap::Subcommand)]
enum ModChange {
    /// Give a mod these grants, beside those that it has
    Allow(GrantArgs),
    /// Take these grants from a mod
    Revoke(GrantArgs),
    /// Have a mod loaded
    Enable { name: String },
    /// Have a mod left out
    Disable { name: String },
}

#[derive(clap::Args)]
struct GrantArgs {
    /// The name that the mod declares
    name: String,
    #[arg(required = true, value_name = "GRANT", value_delimiter = ',', ignore_case = true, value_parser = grant_parser())]
    grants: Vec<Grant>,
}

fn grant_parser() -> impl TypedValueParser<Value = Grant> {
    let words = GRANTS.map(|grant| {
        // Clap keeps only words that last as long as the program.
        let word: &'static str = grant.to_string().leak();
        PossibleValue::new(word).help(format!("It may {}", meaning_of(grant)))
    });
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value::<Grant>(word.to_lowercase().into()))
}

pub fn mods(args: ModsArgs) -> Result<ExitStatus> {
    let compiler = compiler()?;
    if let Some(change) = args.change {
        let (guest, edit) = match change {
            ModChange::Allow(GrantArgs { name, grants }) => (name, ModEdit::Allow(grants)),
            ModChange::Revoke(GrantArgs { name, grants }) => (name, ModEdit::Revoke(grants)),
            ModChange::Enable { name } => (name, ModEdit::SetEnabled(true)),
            ModChange::Disable { name } => (name, ModEdit::SetEnabled(false)),
        };
        with_spinner(|| edit_settings(&compiler, &args.folder, &guest, &edit))?;
    }

    let listing = with_spinner(|| list_mods(&compiler, &args.folder))?;
    let mut report: String = listing.mods.iter().map(describe).collect();
    for entry in &listing.unused_entries {
        report += &format!("{}: has an entry in mods.json, but no file\n", plain(entry));
    }
    if listing.mods.is_empty() {
        report += &format!("{}: there is no *.wasm file in this folder\n", plain(args.folder.display()));
    }
    ignore_closed_pipe(std::io::stdout().write_all(report.as_bytes()))?;
    Ok(ExitStatus::Passed)
}

fn describe(listed: &ListedMod) -> String {
    let file = listed.file.file_name().unwrap_or_default().display();
    let refusal = listed.refusal.clone().unwrap_or_default();
    let Some(plugin) = &listed.plugin else {
        return format!("{}: broken\n  {:<11}{}\n", plain(file), "because", plain(refusal));
    };
    let state = match listed.refusal {
        Some(_) => "blocked",
        None if listed.is_enabled => "enabled",
        None => "disabled",
    };
    let manifest = &plugin.describe()["manifest"];
    let version = manifest["version"].as_str().unwrap_or("(no version)");
    let mut text = format!("{} {}: {state}\n", plugin.name(), plain(version));
    for (heading, line) in [
        ("file", file.to_string()),
        ("about", manifest.get("description").and_then(Value::as_str).unwrap_or_default().to_owned()),
        ("requires", requirements(manifest).join("; ")),
        ("needs", grant_names(&needed_grants(plugin))),
        ("allowed", grant_names(&listed.allowed)),
        (
            "withheld",
            if listed.denied.is_empty() { String::new() } else { grant_names(&listed.denied) + ", by `deny`" },
        ),
        ("because", refusal),
    ] {
        if !line.is_empty() {
            text += &format!("  {heading:<11}{}\n", plain(line));
        }
    }
    text
}

fn grant_names(grants: &[Grant]) -> String {
    if grants.is_empty() {
        return "nothing".into();
    }
    grants.iter().map(Grant::to_string).collect::<Vec<_>>().join(", ")
}
