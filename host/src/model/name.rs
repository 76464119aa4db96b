//! Names as people type them: in any letter case, with any separator, or nearly right.

use std::borrow::Cow;

use crate::error::{Error, Result, bail, error};
use crate::work;

const NAMESPACE: &str = "minecraft:";
const LONGEST: usize = 256;

/// The one spelling of a name: lower case, with underscores and no `minecraft:`.
pub(crate) fn fold(name: &str) -> Cow<'_, str> {
    work::spend(5 + name.len());
    if name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
        return name.into();
    }
    work::spend(150 + 20 * name.len());
    let folded = name.trim().to_lowercase().replace(['-', ' '], "_");
    folded.trim_start_matches(NAMESPACE).trim_start().to_owned().into()
}

pub(crate) fn same(a: &str, b: &str) -> bool {
    a == b || fold(a) == fold(b)
}

/// Refuses a name or id that is blank, too long to be meant as one, or holds NUL.
pub(crate) fn check<'a>(noun: &str, name: &'a str) -> Result<&'a str> {
    if name.trim().is_empty() {
        bail!(Invalid, "the {noun} is empty");
    }
    if name.len() > LONGEST {
        bail!(Limit, "the {noun} is over the limit of {LONGEST} bytes");
    }
    refuse_nul(noun, name)?;
    Ok(name)
}

/// NUL ends a string in C, so a guest or a game would take such a name for another.
pub(crate) fn refuse_nul(noun: &str, name: &str) -> Result<()> {
    if name.contains('\0') {
        bail!(Invalid, "the {noun} holds a NUL character");
    }
    Ok(())
}

/// As [`check`], for a name that is kept in its one spelling, which may be emptier or longer.
pub(crate) fn check_and_fold<'a>(noun: &str, name: &'a str) -> Result<Cow<'a, str>> {
    let folded = fold(check(noun, name)?);
    check(noun, &folded)?;
    Ok(folded)
}

/// The known word that `name` is most likely a slip for, if any is close.
pub(crate) fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    closest(name, known, (name.chars().count() / 3).max(1))
}

/// The known word that is one keystroke from `name`: for sets in which an unknown word is legal.
pub(crate) fn one_slip_from<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    closest(name, known, 1).filter(|word| !same(word.as_ref(), name))
}

fn closest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>, slips: usize) -> Option<S> {
    if name.len() > LONGEST {
        return None;
    }
    let name = fold(name);
    let distance_to = |word: &str| {
        let word = fold(word);
        let (name, word) = differing_parts(&name, &word);
        // One slip changes two neighbouring letters at most.
        if slips == 1 && name.chars().nth(2).or(word.chars().nth(2)).is_some() {
            return usize::MAX;
        }
        work::spend(200 + 4 * name.len() * word.len());
        strsim::osa_distance(name, word)
    };
    known
        .into_iter()
        .map(|word| (distance_to(word.as_ref()), word))
        .filter(|(distance, _)| *distance <= slips)
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, word)| word)
}

/// What is left of two words without the start and the end that they share, which add nothing to their distance.
fn differing_parts<'a>(a: &'a str, b: &'a str) -> (&'a str, &'a str) {
    work::spend(20 + 2 * a.len().min(b.len()));
    let shared_bytes = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
    let start: usize = a.chars().zip(b.chars()).map_while(shared_bytes).sum();
    let (a, b) = (&a[start..], &b[start..]);
    let end: usize = a.chars().rev().zip(b.chars().rev()).map_while(shared_bytes).sum();
    (&a[..a.len() - end], &b[..b.len() - end])
}

/// The error for a word that isn't among the known ones, with the best hint there is.
pub(crate) fn unknown<S: AsRef<str>>(noun: &str, name: &str, known: impl IntoIterator<Item = S>) -> Error {
    let known: Vec<S> = known.into_iter().collect();
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let hint = match nearest(name, &known) {
        Some(word) => format!("; did you mean `{word}`?"),
        None if known.is_empty() => String::new(),
        None if known.len() <= 24 => format!("; expected one of `{}`", known.join("`, `")),
        None => closest(name, &known, usize::MAX).map(|word| format!("; the nearest is `{word}`")).unwrap_or_default(),
    };
    error!(Invalid, "unknown {noun} `{}`{hint}", shorten(name, 60))
}

/// The start of a text that may be too long to quote.
pub(crate) fn shorten(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_fold_together() {
        for spelling in ["snow_golem", "Snow Golem", "SNOW-GOLEM", "Minecraft:snow_golem", " snow golem "] {
            assert_eq!(fold(spelling), "snow_golem");
        }
    }

    #[test]
    fn one_slip_is_one_letter_added_dropped_changed_or_swapped() {
        let longer =
            |words: &[String]| words.iter().flat_map(|word| ["a", "b", "é"].map(|end| word.clone() + end)).collect();
        let by_length = std::iter::successors(Some(vec![String::new()]), |words: &Vec<_>| Some(longer(words)));
        let words: Vec<_> = by_length.take(5).flatten().collect();
        for (a, b) in words.iter().flat_map(|a| words.iter().map(move |b| (a, b))) {
            assert_eq!(one_slip_from(a, [b]).is_some(), strsim::osa_distance(a, b) == 1, "{a} {b}");
        }
    }

    #[test]
    fn a_slip_gets_the_nearest_word_and_a_wild_guess_gets_the_list() {
        let hint = |word| unknown("verb", word, ["wait", "walk"]).to_string();
        assert_eq!(hint("wlak"), "unknown verb `wlak`; did you mean `walk`?");
        assert_eq!(hint("dance"), "unknown verb `dance`; expected one of `wait`, `walk`");
    }
}
