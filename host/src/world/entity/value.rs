//! What attributes hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use super::labels::Label;
use crate::json::{self, Json};
use crate::model::pattern::{Pattern, Test};
use crate::work;

/// Items, and how many of each. No count is zero.
pub(crate) type Counts = BTreeMap<String, u32>;

/// Numbers by name. Each name is folded.
pub(crate) type Numbers = BTreeMap<String, f64>;

pub(crate) const MAX_COUNT: u32 = 1_000_000_000;
const WORK_TO_PASS_A_COUNT: usize = 20;
const WORK_TO_FIND_A_COUNT: usize = 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum AttributeValue {
    #[default]
    None,
    Flag(bool),
    Number(f64),
    Text(Arc<str>),
    Entity(Label),
    Position(Box<DVec3>),
    Words(Arc<[String]>),
    Counts(Arc<Counts>),
    Numbers(Arc<Numbers>),
}

impl AttributeValue {
    pub(crate) fn is_true(&self) -> bool {
        matches!(self, Self::Flag(true))
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// About how much memory it points to.
    pub(crate) fn heap_bytes(&self) -> usize {
        let with_overhead = |text: &String| text.len() + size_of::<String>();
        match self {
            Self::Text(text) => text.len(),
            Self::Words(words) => words.iter().map(with_overhead).sum(),
            Self::Counts(counts) => counts.keys().map(with_overhead).sum(),
            Self::Numbers(numbers) => numbers.keys().map(with_overhead).sum(),
            _ => 0,
        }
    }

    pub(crate) fn to_json(&self) -> Json {
        match self {
            Self::None => Json::Null,
            Self::Flag(flag) => (*flag).into(),
            Self::Number(number) => json::number(*number),
            Self::Text(text) => (**text).into(),
            Self::Entity(label) => label.as_str().into(),
            Self::Position(at) => json::position(**at),
            Self::Words(words) => (**words).into(),
            Self::Counts(counts) => counts.iter().map(|(item, count)| (item.as_str(), *count)).collect(),
            Self::Numbers(numbers) => {
                numbers.iter().map(|(name, number)| (name.as_str(), json::number(*number))).collect()
            }
        }
    }

    /// The same answer as matching [`Self::to_json`], without building it for the common types.
    pub(crate) fn matches(&self, pattern: &Pattern) -> bool {
        match self {
            Self::Number(number) => pattern.matches_number(*number),
            Self::Text(text) => pattern.matches_text(text),
            Self::Entity(label) => pattern.matches_text(label.as_str()),
            Self::Words(words) => pattern.matches_words(words),
            Self::Counts(counts) => pattern.holds(&|leaf| match (leaf, leaf.sought()) {
                (_, Some(sought)) => counts.keys().any(|item| {
                    work::spend(WORK_TO_PASS_A_COUNT);
                    sought.matches_text(item) || work::is_overspent()
                }),
                (Test::Keys(wanted), _) => wanted.iter().all(|(item, count)| {
                    work::spend(WORK_TO_FIND_A_COUNT + item.len());
                    match counts.get(item) {
                        Some(&held) => count.matches_number(held.into()),
                        None => count.matches_number(0.0) || count.matches(&Json::Null),
                    }
                }),
                _ => false,
            }),
            Self::Numbers(numbers) => pattern.holds(&|leaf| match leaf {
                Test::Keys(wanted) => wanted.iter().all(|(name, number)| {
                    work::spend(WORK_TO_FIND_A_COUNT + name.len());
                    match numbers.get(name) {
                        Some(&held) => number.matches_number(held),
                        None => number.matches(&Json::Null),
                    }
                }),
                _ => false,
            }),
            Self::None | Self::Flag(_) | Self::Position(_) => pattern.matches(&self.to_json()),
        }
    }
}

impl From<bool> for AttributeValue {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f64> for AttributeValue {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for AttributeValue {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
