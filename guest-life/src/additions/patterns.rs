//! Checking the patterns in an addition as it is made, since one with a slip in it would just match no pet.

use std::collections::BTreeSet;

use petwright_sdk::world::Species;
use petwright_sdk::{Error, Json, Result, Vec3, World, fold_name, log, service};

use super::Additions;
use super::effects::check_known;
use super::need::LEVELS;
use super::words::{is_one_slip, require, unknown};

/// How many names in one pattern are checked for slips, which costs this guest fuel.
const MOST_CHECKED: usize = 8;

pub fn check(key: &str, pattern: &Json, owner: &str, additions: &Additions) -> Result<()> {
    let checked = check_keys(pattern).and_then(|()| check_names(pattern, owner, additions));
    checked.map_err(|error| Error::new(format!("in `{key}`: {error}")))
}

/// The host reads a pattern only to use it, so this has it search a space with nothing in it.
fn check_keys(pattern: &Json) -> Result<()> {
    let is_ready = !clauses(pattern).iter().any(|(key, _)| is_yet_to_come(key));
    match World::all()?.first() {
        Some((world, _)) if is_ready => world.nearest(Vec3::default(), 0.0, pattern, 0).map(drop),
        _ => Ok(()),
    }
}

/// Whether a name has the prefix of a guest that isn't loaded. The host tries the pattern again later.
fn is_yet_to_come(name: &str) -> bool {
    name.split_once(':').is_some_and(|(guest, _)| guest != "petwright" && service::is_loaded(guest) == Ok(false))
}

/// The host takes any species and any need, since a guest may name one that comes later.
fn check_names(pattern: &Json, owner: &str, additions: &Additions) -> Result<()> {
    let (mut species, mut needs) = (BTreeSet::new(), BTreeSet::new());
    for (key, value) in clauses(pattern) {
        if key == "kind" {
            let options = alternatives(value);
            let problem = "a list matches no `kind`; for any of several, write {\"any\": [\"wolf\", \"fox\"]}";
            require(!options.iter().any(|option| option.is_array()), problem)?;
            species.extend(options.into_iter().filter_map(Json::as_str).map(fold_name));
        } else if key == LEVELS.name() {
            needs.extend(clauses(value).into_iter().map(|(need, _)| need));
        }
    }
    needs.iter().take(MOST_CHECKED).try_for_each(|need| check_known(need, owner, additions))?;
    if species.is_empty() { Ok(()) } else { check_species(&species, owner) }
}

/// An unknown species may be another game's or another mod's, so only a slip for a known one is refused.
fn check_species(named: &BTreeSet<String>, owner: &str) -> Result<()> {
    let table = Species::all()?;
    let known: Vec<_> = table.iter().map(|species| species.id.as_str()).collect();
    for id in named.iter().filter(|id| !known.contains(&id.as_str()) && !is_yet_to_come(id)).take(MOST_CHECKED) {
        if known.iter().any(|known| is_one_slip(id, known)) {
            return Err(unknown("species", id, &known));
        }
        let hint = if id == "dog" { "; the dog is `wolf`" } else { "" };
        log::warn(&format!("`{owner}` names the species `{id}`, which this world doesn't have{hint}"));
    }
    Ok(())
}

/// A pattern, and each that is under its `not` and `any`.
fn alternatives(pattern: &Json) -> Vec<&Json> {
    let mut found = vec![pattern];
    for (key, inner) in pattern.as_object().into_iter().flatten() {
        match (&*fold_name(key), inner) {
            ("any", Json::Array(options)) => found.extend(options.iter().flat_map(alternatives)),
            ("any" | "not", _) => found.extend(alternatives(inner)),
            _ => {}
        }
    }
    found
}

/// Each key that a pattern asks about, in the one spelling, with what it asks.
fn clauses(pattern: &Json) -> Vec<(String, &Json)> {
    let keys = alternatives(pattern).into_iter().filter_map(Json::as_object).flatten();
    let keys = keys.map(|(key, value)| (fold_name(key), value));
    keys.filter(|(key, _)| !matches!(&**key, "any" | "not" | "note")).collect()
}
