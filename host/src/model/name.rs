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
        work::spend(200 + 4 * name.len() * word.len());
        strsim::osa_distance(&name, &fold(word))
    };
    known
        .into_iter()
        .map(|word| (distance_to(word.as_ref()), word))
        .filter(|(distance, _)| *distance <= slips)
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, word)| word)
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
    fn a_slip_gets_the_nearest_word_and_a_wild_guess_gets_the_list() {
        let hint = |word| unknown("verb", word, ["wait", "walk"]).to_string();
        assert_eq!(hint("wlak"), "unknown verb `wlak`; did you mean `walk`?");
        assert_eq!(hint("dance"), "unknown verb `dance`; expected one of `wait`, `walk`");
    }
}
