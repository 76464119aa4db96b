//! The names, text and numbers in an addition, and the errors for those that are wrong.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use petwright_sdk::{Error, Json, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LONGEST_NAME: usize = 48;
const MOST_HINTS: usize = 3;

/// A pattern that matches entities, such as `{"kind": "cat"}`.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Pattern(pub serde_json::Map<String, Json>);

impl Pattern {
    pub fn to_json(&self) -> Json {
        self.0.clone().into()
    }
}

pub fn require(holds: bool, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(problem)) }
}

/// A name goes into events and patterns as it is, so it is kept to what needs no quoting.
pub fn check_name(key: &str, name: &str) -> Result<()> {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_' | ':');
    let is_good = name.len() <= LONGEST_NAME && name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain);
    require(
        is_good,
        &format!("`{key}` must be a word of up to {LONGEST_NAME} bytes: letters, digits, `-`, `_` and `:`"),
    )
}

pub fn check_text(key: &str, text: Option<&str>, longest: usize) -> Result<()> {
    let is_good = text.is_none_or(|text| text.chars().count() <= longest && !text.contains(char::is_control));
    require(is_good, &format!("`{key}` must be one line of up to {longest} characters"))
}

pub fn check_number(key: &str, number: f64, range: RangeInclusive<f64>) -> Result<()> {
    require(range.contains(&number), &format!("`{key}` must be from {} to {}", range.start(), range.end()))
}

/// The known words that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Vec<&'a str> {
    let slips = |known: &&str| strsim::osa_distance(word, known);
    let fewest = known.iter().map(slips).min().filter(|fewest| *fewest <= (word.len() / 3).max(1));
    let closest: BTreeSet<_> = known.iter().copied().filter(|known| Some(slips(known)) == fewest).collect();
    closest.into_iter().take(MOST_HINTS).collect()
}

/// The error for a word that isn't among the known ones, with the best hint there is.
pub fn unknown(noun: &str, word: &str, known: &[&str]) -> Error {
    match &nearest(word, known)[..] {
        [] => Error::new(format!("unknown {noun} `{word}`; expected one of `{}`", known.join("`, `"))),
        meant => Error::new(format!("unknown {noun} `{word}`; did you mean `{}`?", meant.join("` or `"))),
    }
}
