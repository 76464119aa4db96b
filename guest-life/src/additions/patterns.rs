//! Checking the patterns in an addition as it is made, since one with a slip in it would just match no pet.

use petwright_sdk::world::Species;
use petwright_sdk::{Error, Json, Result, Vec3, World, fold_name};

use super::Additions;
use super::effects::check_known;
use super::need::LEVELS;
use super::words::unknown;

pub fn check(key: &str, pattern: &Json, owner: &str, additions: &Additions) -> Result<()> {
    let checked = check_keys(pattern).and_then(|()| check_names(pattern, owner, additions));
    checked.map_err(|error| Error::new(format!("in `{key}`: {error}")))
}

/// The host reads a pattern only to use it, so this has it search a space with nothing in it.
fn check_keys(pattern: &Json) -> Result<()> {
    match World::all()?.first() {
        Some((world, _)) => world.nearest(Vec3::default(), 0.0, pattern, 0).map(drop),
        None => Ok(()),
    }
}

/// The host takes any species and any need, since a guest may name one that comes later.
fn check_names(pattern: &Json, owner: &str, additions: &Additions) -> Result<()> {
    for (key, value) in clauses(pattern) {
        if key == "kind" {
            check_species(&alternatives(value))?;
        } else if key == LEVELS.name() {
            clauses(value).iter().try_for_each(|(need, _)| check_known(need, owner, additions))?;
        }
    }
    Ok(())
}

/// An unknown species may be another game's or another mod's, so only a slip for a known one is refused.
fn check_species(named: &[&Json]) -> Result<()> {
    let table = Species::all()?;
    let known: Vec<_> = table.iter().map(|species| species.id.as_str()).collect();
    for id in named.iter().filter_map(|id| id.as_str()).map(fold_name) {
        if !known.contains(&&*id) && known.iter().any(|known| strsim::osa_distance(&id, known) == 1) {
            return Err(unknown("species", &id, &known));
        }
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
