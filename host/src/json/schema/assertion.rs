//! The keywords that test a value, each compiled by the `jsonschema` crate.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use jsonschema::{Draft, PatternOptions, Validator};
use serde_json::json;

use super::walk::weight;
use crate::error::{Error, Result, bail, error};
use crate::json::{Json, quote};
use crate::model::name;

pub(super) const KEYWORDS: &[&str] = &[
    "const",
    "enum",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minProperties",
    "maxProperties",
];

const MAX_PATTERN_BYTES: usize = 2048;
/// A pattern is compiled within the least of these sizes that holds it, and each match is charged by that size.
const PATTERN_SIZES: [usize; 4] = [2 << 10, 16 << 10, 128 << 10, 1 << 20];
/// Even the least pattern keeps tables and caches.
const LEAST_PATTERN_CHARGE: usize = 32 << 10;
const MAX_BYTES_OF_ALL_PATTERNS: usize = 8 << 20;

#[derive(Debug)]
pub(super) struct Assertion {
    keyword: &'static str,
    argument: Json,
    validator: Validator,
    argument_weight: u64,
    /// For an `enum`, its choices that are text. It may list every item in a game.
    words: HashSet<String>,
    /// For a pattern, the steps that each byte of text costs at worst.
    steps_per_byte: u64,
}

impl Assertion {
    pub(super) fn holds_for(&self, value: &Json) -> bool {
        self.lists_word(value) || self.validator.is_valid(value)
    }

    /// Whether this is an `enum` with this very text among its choices.
    pub(super) fn lists_word(&self, value: &Json) -> bool {
        value.as_str().is_some_and(|text| self.words.contains(text))
    }

    pub(super) fn steps_for(&self, value: &Json) -> u64 {
        match (self.keyword, value) {
            ("pattern", Json::String(text)) => 1 + text.len() as u64 * self.steps_per_byte,
            // A short list is compared pair by pair.
            ("uniqueItems", _) => 8 * weight(value),
            ("enum", _) if self.lists_word(value) => weight(value),
            ("const" | "enum", _) => self.argument_weight + weight(value),
            // Fractions are divided exactly.
            ("multipleOf", _) => 32,
            (_, Json::String(_)) => weight(value),
            _ => 1,
        }
    }

    pub(super) fn failure_for(&self, value: &Json) -> Error {
        let argument = quote(&self.argument);
        let wanted = match (self.keyword, &self.argument) {
            ("enum", Json::Array(choices)) => return not_among(choices.iter(), value),
            ("pattern", Json::String(pattern)) => format!("text that matches `{}`", name::shorten(pattern, 200)),
            ("minimum", _) => format!("at least {argument}"),
            ("maximum", _) => format!("at most {argument}"),
            ("exclusiveMinimum", _) => format!("more than {argument}"),
            ("exclusiveMaximum", _) => format!("less than {argument}"),
            ("multipleOf", _) => format!("a multiple of {argument}"),
            ("minLength", _) => format!("at least {argument} characters"),
            ("maxLength", _) => format!("at most {argument} characters"),
            ("minItems", _) => format!("at least {argument} items"),
            ("maxItems", _) => format!("at most {argument} items"),
            ("uniqueItems", _) => "no two items that are the same".into(),
            ("minProperties", _) => format!("at least {argument} keys"),
            ("maxProperties", _) => format!("at most {argument} keys"),
            _ => argument,
        };
        error!(Invalid, "expected {wanted}, found {}", quote(value))
    }
}

pub(super) fn not_among<'a>(choices: impl Iterator<Item = &'a Json>, value: &Json) -> Error {
    let choices: Vec<_> = choices.take(100).map(quote).collect();
    let wanted = match &choices[..] {
        [] => "nothing".into(),
        [only] => only.clone(),
        _ => format!("one of {}", name::shorten(&choices.join(", "), 200)),
    };
    error!(Invalid, "expected {wanted}, found {}", quote(value))
}

/// Compiles the assertions of one manifest, each distinct one only once.
#[derive(Default)]
pub(super) struct AssertionCompiler {
    compiled: HashMap<(&'static str, String), Result<Arc<Assertion>>>,
    pattern_bytes: usize,
}

impl AssertionCompiler {
    pub(super) fn get(&mut self, keyword: &'static str, argument: &Json) -> Result<Arc<Assertion>> {
        let key = (keyword, argument.to_string());
        if let Some(known) = self.compiled.get(&key) {
            return known.clone();
        }
        let assertion = self.compile(keyword, argument).map(Arc::new);
        self.compiled.insert(key, assertion.clone());
        assertion
    }

    fn compile(&mut self, keyword: &'static str, argument: &Json) -> Result<Assertion> {
        let mut steps_per_byte = 0;
        let validator = match (keyword, argument) {
            ("pattern", Json::String(pattern)) => {
                let (validator, size) = self.compile_pattern(pattern)?;
                steps_per_byte = (size >> 10) as u64;
                validator
            }
            _ => build(&json!({keyword: argument}), 0).ok_or_else(|| unusable(argument))?,
        };
        let words = match (keyword, argument) {
            ("enum", Json::Array(choices)) => choices.iter().filter_map(Json::as_str).map(String::from).collect(),
            _ => HashSet::new(),
        };
        Ok(Assertion {
            keyword,
            argument: argument.clone(),
            validator,
            argument_weight: weight(argument),
            words,
            steps_per_byte,
        })
    }

    fn compile_pattern(&mut self, pattern: &str) -> Result<(Validator, usize)> {
        if pattern.len() > MAX_PATTERN_BYTES {
            bail!(Limit, "it is over the limit of {MAX_PATTERN_BYTES} bytes");
        }
        let schema = json!({"pattern": pattern});
        let mut built = None;
        let mut charge = 0;
        for size in PATTERN_SIZES {
            charge = size.max(LEAST_PATTERN_CHARGE);
            if self.pattern_bytes + charge > MAX_BYTES_OF_ALL_PATTERNS {
                self.pattern_bytes += LEAST_PATTERN_CHARGE;
                bail!(Limit, "the manifest's patterns are over the limit of 8 MiB, once compiled");
            }
            built = build(&schema, size).map(|validator| (validator, size));
            if built.is_some() {
                break;
            }
        }
        // One that failed keeps nothing, but it took time.
        self.pattern_bytes += if built.is_some() { charge } else { LEAST_PATTERN_CHARGE };
        built.ok_or_else(|| {
            error!(Invalid, "it must be a regular expression of moderate size, with no look-around or backreference")
        })
    }
}

pub(super) fn unusable(argument: &Json) -> Error {
    error!(Invalid, "it can't be {}", quote(argument))
}

/// The `regex` engine, unlike the default one, never backtracks.
fn build(schema: &Json, pattern_size: usize) -> Option<Validator> {
    let patterns = PatternOptions::regex().size_limit(pattern_size).dfa_size_limit(pattern_size.max(16 << 10));
    jsonschema::options().with_draft(Draft::Draft202012).offline().with_pattern_options(patterns).build(schema).ok()
}
