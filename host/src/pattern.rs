//! Patterns over JSON values: what `has`, `returns`, claims and guards are written in.

use crate::error::{At, Result, bail};
use crate::json::{self, Json, Object};
use crate::name;

const TOLERANCE: f64 = 1e-6;

/// Keys whose values are names from a vocabulary, and so match in any spelling.
const NAME_KEYS: &[&str] = &["kind", "block", "item", "into", "what", "world", "holding", "event", "command"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pattern {
    Null,
    Flag(bool),
    Number(f64),
    /// Text, which also matches the number that it spells.
    Text(String, Option<f64>),
    /// Text that matches in any spelling.
    Name(String),
    List(Vec<Pattern>),
    /// The keys listed. Against anything but an object, they are operators such as `min`.
    Keys(Vec<(String, Pattern)>),
    Not(Box<Pattern>),
    Any(Vec<Pattern>),
}

impl Pattern {
    pub(crate) fn new(source: &Json) -> Self {
        Self::compile(source, false)
    }

    /// A pattern whose text matches in any spelling.
    pub(crate) fn of_names(source: &Json) -> Self {
        Self::compile(source, true)
    }

    fn compile(source: &Json, names: bool) -> Self {
        let each = |items: &[Json]| items.iter().map(|item| Self::compile(item, names)).collect();
        match source {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Flag(*flag),
            Json::Number(number) => Self::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) if names => Self::Name(name::fold(text).into_owned()),
            Json::String(text) => Self::Text(text.clone(), json::as_number(source)),
            Json::Array(items) => Self::List(each(items)),
            Json::Object(object) => {
                let entries: Vec<_> = entries(object).map(|(key, value)| (name::fold(key), value)).collect();
                match &entries[..] {
                    [(key, inner)] if key == "not" => Self::Not(Self::compile(inner, names).into()),
                    [(key, Json::Array(items))] if key == "any" => Self::Any(each(items)),
                    _ => Self::Keys(
                        (entries.iter())
                            .map(|(key, value)| {
                                let names = NAME_KEYS.contains(&&**key) || (names && key == "contains");
                                (key.to_string(), Self::compile(value, names))
                            })
                            .collect(),
                    ),
                }
            }
        }
    }

    /// Refuses a pattern whose keys aren't among the operators that suit its subject.
    pub(crate) fn check_operators(&self, operators: &[&str]) -> Result<()> {
        match self {
            Self::Not(inner) => inner.check_operators(operators).at("not"),
            Self::Any(options) => options.iter().try_for_each(|option| option.check_operators(operators)).at("any"),
            Self::Keys(keys) => keys.iter().try_for_each(|(key, operand)| {
                if !operators.contains(&key.as_str()) {
                    return Err(name::unknown("operator", key, operators.iter().chain(&["not", "any"])).at_key(key));
                }
                if key == "contains" { Ok(()) } else { operand.check_number().at(key) }
            }),
            _ => Ok(()),
        }
    }

    /// Refuses a pattern that no number could match.
    pub(crate) fn check_numeric(&self) -> Result<()> {
        match self {
            Self::Keys(_) | Self::Not(_) | Self::Any(_) => self.check_operators(&["min", "max"]),
            _ => self.check_number(),
        }
    }

    fn check_number(&self) -> Result<()> {
        if self.number().is_none() {
            bail!(Invalid, "expected a number, or a range such as {{\"min\": 1, \"max\": 5}}");
        }
        Ok(())
    }

    fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_, number) => *number,
            _ => None,
        }
    }

    pub(crate) fn matches(&self, value: &Json) -> bool {
        match value {
            Json::Number(number) => self.matches_number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => self.matches_text(text),
            Json::Object(object) => self.matches_keys(&|key| field(object, key)),
            _ => self.test(&|leaf| match (leaf, value) {
                (Self::Null, Json::Null) => true,
                (Self::Flag(wanted), Json::Bool(found)) => wanted == found,
                (Self::List(wanted), Json::Array(found)) => {
                    wanted.len() == found.len() && wanted.iter().zip(found).all(|(pattern, item)| pattern.matches(item))
                }
                (_, Json::Array(found)) => {
                    leaf.sought().is_some_and(|sought| found.iter().any(|item| sought.matches(item)))
                }
                _ => false,
            }),
        }
    }

    pub(crate) fn matches_number(&self, found: f64) -> bool {
        self.test(&|leaf| match leaf {
            Self::Keys(bounds) => bounds.iter().all(|(key, bound)| match (key.as_str(), bound.number()) {
                ("min", Some(min)) => found >= min - TOLERANCE,
                ("max", Some(max)) => found <= max + TOLERANCE,
                _ => false,
            }),
            _ => leaf.number().is_some_and(|wanted| (wanted - found).abs() <= TOLERANCE),
        })
    }

    pub(crate) fn matches_text(&self, found: &str) -> bool {
        self.test(&|leaf| match (leaf, leaf.sought()) {
            (Self::Text(wanted, _), _) => wanted == found,
            (Self::Name(wanted), _) => *wanted == name::fold(found),
            (_, Some(Self::Text(part, _))) => found.contains(part),
            (_, Some(Self::Name(part))) => name::fold(found).contains(part),
            _ => false,
        })
    }

    pub(crate) fn matches_words(&self, found: &[String]) -> bool {
        self.test(&|leaf| match leaf.sought() {
            Some(sought) => found.iter().any(|word| sought.matches_text(word)),
            None => leaf.matches(&found.into()),
        })
    }

    /// Matches an object, given a way to look up its keys. A key that it lacks counts as null.
    pub(crate) fn matches_keys<'a>(&self, lookup: &dyn Fn(&str) -> Option<&'a Json>) -> bool {
        self.test(&|leaf| match leaf {
            Self::Keys(keys) => keys.iter().all(|(key, pattern)| pattern.matches(lookup(key).unwrap_or(&Json::Null))),
            _ => false,
        })
    }

    /// Applies `not` and `any` round a test of everything else.
    pub(crate) fn test(&self, leaf: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Not(inner) => !inner.test(leaf),
            Self::Any(options) => options.iter().any(|option| option.test(leaf)),
            _ => leaf(self),
        }
    }

    /// The operand, if this is `{"contains": ...}`.
    pub(crate) fn sought(&self) -> Option<&Self> {
        match self {
            Self::Keys(keys) if keys.len() == 1 && keys[0].0 == "contains" => Some(&keys[0].1),
            _ => None,
        }
    }
}

/// An object's entries, less its remarks.
pub(crate) fn entries(object: &Object) -> impl Iterator<Item = (&String, &Json)> {
    object.iter().filter(|(key, value)| !json::is_remark(key, value))
}

/// The value under a folded key, however the object spells it.
pub(crate) fn field<'a>(object: &'a Object, key: &str) -> Option<&'a Json> {
    object.get(key).or_else(|| object.iter().find(|(found, _)| name::fold(found) == key).map(|(_, value)| value))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn patterns_match_what_they_say() {
        for (pattern, value, expected) in [
            (json!(1), json!(1.000_000_5), true),
            (json!(1), json!(1.000_01), false),
            (json!("20"), json!(20), true),
            (json!({"min": 1, "max": "5"}), json!(5), true),
            (json!({"min": 1}), json!(0.5), false),
            (json!({"min": 1}), json!(null), false),
            (json!({"min": 1, "max": 5}), json!({"min": 1, "max": 5}), true),
            (json!({"min": 1, "max": 5}), json!({"min": 2, "max": 4}), false),
            (json!({"contains": "ell"}), json!("hello"), true),
            (json!({"contains": {"id": "fox"}}), json!([{"id": "cat"}, {"id": "fox", "n": 1}]), true),
            (json!({"contains": "ell"}), json!(["hello"]), false),
            (json!([1, 2]), json!([1, 2, 3]), false),
            (json!({"Kind": "Snow Golem", "note": "x"}), json!({"kind": "snow_golem"}), true),
            (json!({"id": "Rex"}), json!({"id": "rex"}), false),
            (json!({"who": null}), json!({}), true),
            (json!({"not": {"any": [1, 2]}}), json!(3), true),
            (json!({"not": {"any": [1, 2]}}), json!(2), false),
        ] {
            assert_eq!(Pattern::new(&pattern).matches(&value), expected, "{pattern} against {value}");
        }
    }
}
