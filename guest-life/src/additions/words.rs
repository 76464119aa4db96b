//! The names, text and numbers in an addition, and the errors for those that are wrong.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use petwright_sdk::{Error, Json, Result, fold_name};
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

pub fn require(holds: bool, problem: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(problem.to_string())) }
}

/// A name goes into events and patterns as it is, so it is kept to what needs no quoting.
pub fn check_name(key: &str, name: &str) -> Result<()> {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_' | '.' | ':');
    let is_good =
        name.len() <= LONGEST_NAME && name.chars().all(is_plain) && fold_name(name).starts_with(char::is_alphanumeric);
    require(
        is_good,
        format_args!("`{key}` must be a word of up to {LONGEST_NAME} bytes: letters, digits, `-`, `_`, `.` and `:`"),
    )
}

pub fn check_text(key: &str, text: Option<&str>, longest: usize) -> Result<()> {
    let is_good = text.is_none_or(|text| text.chars().count() <= longest && !text.contains(char::is_control));
    require(is_good, format_args!("`{key}` must be one line of up to {longest} characters"))
}

pub fn check_number(key: &str, number: f64, range: RangeInclusive<f64>) -> Result<()> {
    require(range.contains(&number), format_args!("`{key}` must be from {} to {}", range.start(), range.end()))
}

/// The known words that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Vec<&'a str> {
    let most_slips = (word.len() / 3).max(1);
    // Measuring how far apart two words are costs the product of their lengths.
    let candidates = known.iter().filter(|known| word.len().max(known.len()) <= LONGEST_NAME);
    let close: BTreeSet<_> = candidates.map(|known| (strsim::osa_distance(word, known), *known)).collect();
    let fewest = close.first().map(|(slips, _)| *slips).filter(|slips| *slips <= most_slips);
    close.iter().take_while(|(slips, _)| Some(*slips) == fewest).take(MOST_HINTS).map(|(_, known)| *known).collect()
}

/// Whether two words are one keystroke apart. Unlike [`nearest`], it is cheap enough to ask of a word that may be right.
pub fn is_one_slip(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[start..], &b[start..]);
    let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    match (&a[..a.len() - end], &b[..b.len() - end]) {
        ([_], [_] | []) | ([], [_]) => true,
        ([first, second], swapped) => swapped == [*second, *first],
        _ => false,
    }
}

/// The error for a word that isn't among the known ones, with the best hint there is.
pub fn unknown(noun: &str, word: &str, known: &[&str]) -> Error {
    match &nearest(word, known)[..] {
        [] => Error::new(format!("unknown {noun} `{word}`; expected one of `{}`", known.join("`, `"))),
        meant => Error::new(format!("unknown {noun} `{word}`; did you mean `{}`?", meant.join("` or `"))),
    }
}
