//! Patterns: what `has`, `returns`, claims and guards are written in.
//!
//! Every pattern is parsed here, into one kind of tree. One over entities then has its keys looked up, and keeps the tree.

mod logic;

pub(crate) use self::logic::Logic;
use crate::error::{At, Result, bail};
use crate::json::{self, Json, Object};
use crate::model::name;
use crate::work;

const TOLERANCE: f64 = 1e-6;
/// With the checks and copies that follow, and dropping it.
const WORK_TO_MAKE_A_PART: usize = 250;

/// Keys whose values are names from a vocabulary, and so match in any spelling.
const NAME_KEYS: &[&str] = &[
    "kind", "block", "item", "into", "what", "world", "holding", "dye", "event", "command", "guest", "driver",
    "claimant",
];

pub(crate) type Pattern = Logic<Test>;

/// What a pattern asks of a value, apart from `not` and `any`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    Null,
    Flag(bool),
    Number(f64),
    /// Text, which also matches the number or the flag that it spells.
    Text(String, Option<f64>),
    /// Text that matches in any spelling.
    Name(String),
    List(Vec<Pattern>),
    /// The keys listed, each in its one spelling. Against anything but an object, they are operators such as `min`.
    Keys(Vec<(String, Pattern)>),
}

impl Pattern {
    /// A pattern over JSON, in which the values of keys such as `kind` match in any spelling.
    pub(crate) fn new(source: &Json) -> Self {
        let mut pattern = Self::parse(source);
        pattern.loosen_spelling(false);
        pattern
    }

    /// A pattern whose text is all exact, for a caller that knows which of its keys hold names.
    pub(crate) fn parse(source: &Json) -> Self {
        work::spend(WORK_TO_MAKE_A_PART);
        Self::Leaf(match source {
            Json::Null => Test::Null,
            Json::Bool(flag) => Test::Flag(*flag),
            Json::Number(number) => Test::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => Test::Text(text.clone(), json::as_number(source)),
            Json::Array(items) => Test::List(items.iter().map(Self::parse).collect()),
            Json::Object(object) => return Self::parse_object(object),
        })
    }

    fn parse_object(object: &Object) -> Self {
        let mut keys = Vec::new();
        let mut parts = Vec::new();
        for (key, value) in entries(object) {
            match (&*name::fold(key), value) {
                ("not", _) => parts.push(Self::Not(Self::parse(value).into())),
                ("any", Json::Array(options)) => parts.push(Self::Any(options.iter().map(Self::parse).collect())),
                ("any", Json::Object(_)) => parts.push(Self::Any(vec![Self::parse(value)])),
                (key, _) => keys.push((key.to_owned(), Self::parse(value))),
            }
        }
        if !keys.is_empty() || parts.is_empty() {
            parts.insert(0, Self::Leaf(Test::Keys(keys)));
        }
        if parts.len() == 1 { parts.remove(0) } else { Self::All(parts) }
    }

    /// The same pattern, with its text matching in any spelling.
    pub(crate) fn of_names(&self) -> Self {
        let mut pattern = self.clone();
        pattern.loosen_spelling(true);
        pattern
    }

    fn loosen_spelling(&mut self, holds_names: bool) {
        self.for_each_leaf_mut(&mut |test| match test {
            Test::Text(text, _) if holds_names => *test = Test::Name(name::fold(text).into_owned()),
            Test::List(items) => {
                for item in items {
                    item.loosen_spelling(holds_names);
                }
            }
            Test::Keys(keys) => {
                for (key, pattern) in keys {
                    pattern.loosen_spelling(NAME_KEYS.contains(&key.as_str()) || (holds_names && key == "contains"));
                }
            }
            _ => {}
        });
    }

    /// Checks each key that a pattern over an object asks about, under `not` and `any` too.
    pub(crate) fn check_keys(&self, mut check: impl FnMut(&str, &Pattern) -> Result<()>) -> Result<()> {
        self.check_leaves(|test| {
            for (key, pattern) in test.keys()? {
                check(key, pattern)?;
            }
            Ok(())
        })
    }

    /// Refuses a pattern whose keys aren't among the operators that suit its subject.
    pub(crate) fn check_operators(&self, operators: &[&str]) -> Result<()> {
        self.check_leaves(|test| {
            let Test::Keys(keys) = test else { return Ok(()) };
            for (key, operand) in keys {
                if !operators.contains(&key.as_str()) {
                    return Err(name::unknown("operator", key, operators.iter().chain(&["not", "any"])).at_key(key));
                }
                if key != "contains" {
                    operand.check_number().at(key)?;
                }
            }
            Ok(())
        })
    }

    /// For a subject with no object in it at any depth, where each key of a pattern can only be an operator.
    pub(crate) fn check_has_only_operators(&self) -> Result<()> {
        self.check_operators(&["min", "max", "contains"])?;
        self.check_leaves(|test| {
            match test {
                Test::List(items) => {
                    for (index, item) in items.iter().enumerate() {
                        item.check_has_only_operators().at(index)?;
                    }
                }
                Test::Keys(operators) => {
                    for (operator, operand) in operators {
                        operand.check_has_only_operators().at(operator)?;
                    }
                }
                _ => {}
            }
            Ok(())
        })
    }

    /// Refuses a pattern that no number could match.
    pub(crate) fn check_numeric(&self) -> Result<()> {
        match self.plain_value() {
            Some(_) => self.check_number(),
            None => self.check_operators(&["min", "max"]),
        }
    }

    fn check_number(&self) -> Result<()> {
        if self.number().is_none() {
            bail!(Invalid, "expected a number, or a range such as {{\"min\": 1, \"max\": 5}}");
        }
        Ok(())
    }

    fn number(&self) -> Option<f64> {
        self.plain_value().and_then(Test::number)
    }

    /// The one value that it asks for, if it wasn't written as an object.
    pub(crate) fn plain_value(&self) -> Option<&Test> {
        match self {
            Self::Leaf(Test::Keys(_)) => None,
            Self::Leaf(test) => Some(test),
            _ => None,
        }
    }

    /// The text that it asks for, if it was written as text.
    pub(crate) fn plain_text(&self) -> Option<&str> {
        self.plain_value().and_then(Test::text)
    }

    /// Much as it was written.
    pub(crate) fn to_json(&self) -> Json {
        match self {
            Self::Leaf(test) => test.to_json(),
            Self::All(parts) => {
                let objects = parts.iter().filter_map(|part| part.to_json().as_object().cloned());
                objects.flatten().collect()
            }
            Self::Any(options) => serde_json::json!({"any": options.iter().map(Self::to_json).collect::<Json>()}),
            Self::Not(inner) => serde_json::json!({"not": inner.to_json()}),
        }
    }

    pub(crate) fn matches(&self, value: &Json) -> bool {
        self.holds(&|test| test.matches(value))
    }

    pub(crate) fn matches_number(&self, found: f64) -> bool {
        self.holds(&|test| test.matches_number(found))
    }

    pub(crate) fn matches_text(&self, found: &str) -> bool {
        self.holds(&|test| test.matches_text(found))
    }

    pub(crate) fn matches_words(&self, found: &[String]) -> bool {
        self.holds(&|test| match test.sought() {
            Some(sought) => found.iter().any(|word| sought.matches_text(word) || work::is_overspent()),
            None => work::can_pay(found.iter().map(|word| 90 + word.len()).sum()) && test.matches(&found.into()),
        })
    }
}

impl Test {
    /// The keys that it asks about, where only an object can be meant.
    pub(crate) fn keys(&self) -> Result<&[(String, Pattern)]> {
        let Self::Keys(keys) = self else {
            bail!(Invalid, "expected a pattern such as {{\"kind\": \"wolf\"}}, found {}", json::quote(&self.to_json()));
        };
        Ok(keys)
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text, _) | Self::Name(text) => Some(text),
            _ => None,
        }
    }

    fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_, number) => *number,
            _ => None,
        }
    }

    /// The operand, if this is `{"contains": ...}`.
    pub(crate) fn sought(&self) -> Option<&Pattern> {
        match self {
            Self::Keys(keys) if keys.len() == 1 && keys[0].0 == "contains" => Some(&keys[0].1),
            _ => None,
        }
    }

    pub(crate) fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Flag(flag) => (*flag).into(),
            Self::Number(number) => json::number(*number),
            Self::Text(text, _) | Self::Name(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Pattern::to_json).collect(),
            Self::Keys(keys) => keys.iter().map(|(key, pattern)| (key, pattern.to_json())).collect(),
        }
    }

    fn matches(&self, value: &Json) -> bool {
        match (self, value) {
            (_, Json::Number(number)) => self.matches_number(number.as_f64().unwrap_or(f64::NAN)),
            (_, Json::String(text)) => self.matches_text(text),
            (Self::Null, Json::Null) => true,
            (Self::Flag(wanted), Json::Bool(found)) => wanted == found,
            (Self::Text(wanted, _), Json::Bool(found)) => wanted.parse() == Ok(*found),
            (Self::Keys(keys), Json::Object(object)) => {
                keys.iter().all(|(key, pattern)| pattern.matches(field(object, key).unwrap_or(&Json::Null)))
            }
            (Self::List(wanted), Json::Array(found)) => {
                wanted.len() == found.len() && wanted.iter().zip(found).all(|(pattern, item)| pattern.matches(item))
            }
            (_, Json::Array(found)) => self
                .sought()
                .is_some_and(|sought| found.iter().any(|item| sought.matches(item) || work::is_overspent())),
            _ => false,
        }
    }

    fn matches_number(&self, found: f64) -> bool {
        let Self::Keys(bounds) = self else {
            return self.number().is_some_and(|wanted| (wanted - found).abs() <= TOLERANCE);
        };
        work::spend(5 * bounds.len());
        bounds.iter().all(|(key, bound)| match (key.as_str(), bound.number()) {
            ("min", Some(min)) => found >= min - TOLERANCE,
            ("max", Some(max)) => found <= max + TOLERANCE,
            _ => false,
        })
    }

    pub(crate) fn matches_text(&self, found: &str) -> bool {
        match self {
            Self::Text(wanted, _) => {
                work::spend(4 + wanted.len() / 16);
                wanted == found
            }
            Self::Name(wanted) => *wanted == name::fold(found),
            _ => self.sought().is_some_and(|sought| sought.holds(&|part| part.is_part_of(found))),
        }
    }

    fn is_part_of(&self, text: &str) -> bool {
        if !work::can_pay(30 + 2 * (text.len() + self.text().map_or(0, str::len))) {
            return false;
        }
        match self {
            Self::Text(part, _) => text.contains(part),
            Self::Name(part) => name::fold(text).contains(part),
            _ => false,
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
            (json!("true"), json!(true), true),
            (json!("true"), json!(false), false),
            (json!({"min": 1, "max": "5"}), json!(5), true),
            (json!({"min": 1}), json!(0.5), false),
            (json!({"min": 1}), json!(null), false),
            (json!({"min": 1, "max": 5}), json!({"min": 1, "max": 5}), true),
            (json!({"min": 1, "max": 5}), json!({"min": 2, "max": 4}), false),
            (json!({"contains": "ell"}), json!("hello"), true),
            (json!({"contains": {"id": "fox"}}), json!([{"id": "cat"}, {"id": "fox", "n": 1}]), true),
            (json!({"contains": "ell"}), json!(["hello"]), false),
            (json!({"contains": {"any": ["x", "ell"]}}), json!("hello"), true),
            (json!({"a": 1, "not": {"b": 2}}), json!({"a": 1, "b": 3}), true),
            (json!({"a": 1, "not": {"b": 2}}), json!({"a": 1, "b": 2}), false),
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
