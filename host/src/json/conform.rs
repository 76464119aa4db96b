//! Checks a value against a JSON Schema while rewriting it into the spelling that the schema gives.
//!
//! A validator only says yes or no. This also folds keys and choices, turns `"20"` into `20` and
//! `"2s"` into ticks, and suggests the nearest word, so that scenarios, manifests and every guest's
//! config are equally forgiving, and serde sees only clean input.

use std::cell::Cell;

use super::{Json, Object, as_number, in_range, is_remark, is_remark_key, number, quote};
use crate::error::{At, Error, Result, bail, error};
use crate::{name, time};

/// Guests supply schemas too, so a reference may be circular.
const MAX_NESTING: usize = 160;
/// How many alternatives one value may have, however the schema nests them.
const MAX_BRANCHES: usize = 256;

/// Resolves text whose schema has a `format`, such as `species`.
pub(crate) trait Names {
    /// The one spelling of `text`, or `None` if the format means nothing here.
    fn resolve(&self, format: &str, text: &str) -> Option<Result<String>>;
}

impl Names for () {
    fn resolve(&self, _: &str, _: &str) -> Option<Result<String>> {
        None
    }
}

pub(crate) fn conform(value: &mut Json, schema: &Json, names: &dyn Names) -> Result<()> {
    Conformer { root: schema, names, retries: Cell::new(0) }.conform(value, schema, 0)
}

struct Conformer<'a> {
    root: &'a Json,
    names: &'a dyn Names,
    /// Second tries at a list or object: the only way that the work can outgrow the input.
    retries: Cell<usize>,
}

impl<'a> Conformer<'a> {
    fn conform(&self, value: &mut Json, schema: &'a Json, depth: usize) -> Result<()> {
        let mut branches = Vec::new();
        self.flatten(schema, depth, &mut branches)?;
        if let Some(choices) = choices_of(&branches, value) {
            return choose(value, &choices, "value");
        }
        let mut fitting: Vec<_> = branches.iter().copied().filter(|branch| could_be(branch, value)).collect();
        if let Json::Object(object) = value
            && let Some(tag) = tag_of(&fitting)
        {
            fitting = vec![by_tag(object, tag, &fitting)?];
        }
        if let [only] = fitting[..] {
            return self.conform_to(value, only, depth);
        }
        let mut failure = None;
        for branch in fitting {
            let mut trial = value.clone();
            match self.conform_to(&mut trial, branch, depth) {
                Ok(()) => {
                    *value = trial;
                    return Ok(());
                }
                Err(error) => failure = Some(error),
            }
            self.retries.set(self.retries.get() + usize::from(value.is_array() || value.is_object()));
            if self.retries.get() > 10_000 {
                bail!(Limit, "the schema has too many alternatives");
            }
        }
        Err(failure.unwrap_or_else(|| mismatch(&branches, value)))
    }

    /// Follows references and unions down to plain schemas.
    fn flatten(&self, schema: &'a Json, depth: usize, branches: &mut Vec<&'a Json>) -> Result<()> {
        if depth > MAX_NESTING || branches.len() > MAX_BRANCHES {
            bail!(Limit, "the schema is circular, or too intricate");
        }
        if let Some(reference) = schema["$ref"].as_str() {
            let target = reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
            let target = target.ok_or_else(|| error!(Invalid, "the schema has no `{reference}`"))?;
            return self.flatten(target, depth + 1, branches);
        }
        match schema["anyOf"].as_array().or(schema["oneOf"].as_array()).filter(|union| !union.is_empty()) {
            Some(union) => union.iter().try_for_each(|branch| self.flatten(branch, depth + 1, branches))?,
            None => branches.push(schema),
        }
        Ok(())
    }

    fn conform_to(&self, value: &mut Json, schema: &'a Json, depth: usize) -> Result<()> {
        if let Some(choices) = choices_of(&[schema], value) {
            return choose(value, &choices, "value");
        }
        match value {
            Json::Object(object) => self.conform_object(object, schema, depth),
            Json::Array(items) => self.conform_array(items, schema, depth),
            Json::String(text) if schema["format"] == "duration" => {
                *value = number(time::parse_duration(text)?);
                conform_number(value, schema)
            }
            Json::String(text) if allows(schema, "string") => {
                if let Some(resolved) = schema["format"].as_str().and_then(|format| self.names.resolve(format, text)) {
                    *text = resolved?;
                }
                Ok(())
            }
            Json::String(_) | Json::Number(_) => conform_number(value, schema),
            Json::Null | Json::Bool(_) => Ok(()),
        }
    }

    fn conform_array(&self, items: &mut [Json], schema: &'a Json, depth: usize) -> Result<()> {
        let count = items.len() as u64;
        match (schema["minItems"].as_u64(), schema["maxItems"].as_u64()) {
            (Some(min), Some(max)) if min == max && count != min => {
                bail!(Invalid, "expected {min} items, found {count}")
            }
            (Some(min), _) if count < min => bail!(Invalid, "expected at least {min} items, found {count}"),
            (_, Some(max)) if count > max => {
                bail!(Limit, "{count} items are over the limit of {}", super::figure(max as f64))
            }
            _ => {}
        }
        for (index, item) in items.iter_mut().enumerate() {
            let item_schema = schema["prefixItems"].get(index).unwrap_or(&schema["items"]);
            self.conform(item, item_schema, depth + 1).at(index)?;
        }
        Ok(())
    }

    fn conform_object(&self, object: &mut Object, schema: &'a Json, depth: usize) -> Result<()> {
        let properties = || schema["properties"].as_object().into_iter().flatten();
        let others = &schema["additionalProperties"];
        if let Some(most) = schema["maxProperties"].as_u64().filter(|most| object.len() as u64 > *most) {
            bail!(Limit, "{} names are over the limit of {most}", object.len());
        }
        for (key, mut value) in std::mem::take(object) {
            let exact = schema["properties"].get(&key).map(|found| (&key, found));
            let (key, value_schema) = match exact.or_else(|| properties().find(|(known, _)| name::same(known, &key))) {
                Some((known, found)) => (known.clone(), found),
                None if is_remark(&key, &value) || (*others == false && is_remark_key(&key)) => continue,
                None if *others == false => {
                    return Err(name::unknown("key", &key, properties().map(|(known, _)| known)).at_key(&key));
                }
                None => {
                    let mut spelt = Json::from(key.as_str());
                    self.conform(&mut spelt, &schema["propertyNames"], depth + 1)
                        .map_err(|error| error.at_key(&key))?;
                    (spelt.as_str().map_or(key, String::from), others)
                }
            };
            self.conform(&mut value, value_schema, depth + 1).at(&key)?;
            if object.insert(key.clone(), value).is_some() {
                return Err(error!(Invalid, "the key `{key}` is repeated").at_key(&key));
            }
        }
        let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Json::as_str);
        match required.find(|key| !object.contains_key(*key)) {
            Some(key) => Err(missing(key, object.keys().filter(|given| schema["properties"].get(given).is_none()))),
            None => Ok(()),
        }
    }
}

fn missing<'k>(key: &str, strangers: impl Iterator<Item = &'k String>) -> Error {
    match name::nearest(key, strangers) {
        Some(slip) => error!(Invalid, "unknown key `{slip}`; did you mean `{key}`?").at_key(slip),
        None => error!(Invalid, "the key `{key}` is missing"),
    }
}

fn conform_number(value: &mut Json, schema: &Json) -> Result<()> {
    let Some(amount) = as_number(value) else { return Err(mismatch(&[schema], value)) };
    let (least, most) = match schema["format"].as_str() {
        Some("uint32") => (0.0, u32::MAX.into()),
        Some("int32") => (i32::MIN.into(), i32::MAX.into()),
        Some("uint64") => (0.0, u64::MAX as f64),
        _ => (f64::MIN, f64::MAX),
    };
    in_range(amount, schema["minimum"].as_f64().unwrap_or(least), schema["maximum"].as_f64().unwrap_or(most))?;
    if let Some(bound) = schema["exclusiveMinimum"].as_f64().filter(|bound| amount <= *bound) {
        bail!(Invalid, "expected more than {bound}, found {}", number(amount));
    }
    if !allows(schema, "number") && amount.fract() != 0.0 {
        bail!(Invalid, "expected a whole number, found {amount}");
    }
    // A seed can have more digits than a float holds.
    let exact = value.as_u64().or_else(|| value.as_str()?.trim().parse().ok());
    *value = match exact {
        Some(whole) => whole.into(),
        None if !allows(schema, "number") && amount > 0.0 => (amount as u64).into(),
        None => number(amount),
    };
    Ok(())
}

fn types(schema: &Json) -> impl Iterator<Item = &str> {
    let listed = &schema["type"];
    listed.as_array().map_or(std::slice::from_ref(listed), Vec::as_slice).iter().filter_map(Json::as_str)
}

fn allows(schema: &Json, kind: &str) -> bool {
    schema["type"].is_null() || types(schema).any(|listed| listed == kind)
}

fn could_be(schema: &Json, value: &Json) -> bool {
    let numeric = || allows(schema, "number") || allows(schema, "integer");
    *schema != false
        && match value {
            Json::Null => allows(schema, "null"),
            Json::Bool(_) => allows(schema, "boolean"),
            Json::Number(_) => numeric(),
            Json::String(_) => allows(schema, "string") || (numeric() && as_number(value).is_some()),
            Json::Array(_) => allows(schema, "array"),
            Json::Object(_) => allows(schema, "object"),
        }
}

fn mismatch(branches: &[&Json], value: &Json) -> Error {
    let mut wanted = Vec::new();
    for kind in branches.iter().flat_map(|branch| types(branch)) {
        let noun = match kind {
            "boolean" => "true or false",
            "integer" => "a whole number",
            "number" => "a number",
            "string" => "text",
            "array" => "a list",
            "object" => "an object",
            _ => continue,
        };
        if !wanted.contains(&noun) {
            wanted.push(noun);
        }
    }
    let wanted = if wanted.is_empty() { "nothing".into() } else { wanted.join(" or ") };
    error!(Invalid, "expected {wanted}, found {}", quote(value))
}

/// The words that this text must be one of, if every branch that could take it lists words.
fn choices_of<'s>(branches: &[&'s Json], value: &Json) -> Option<Vec<&'s str>> {
    value.as_str()?;
    let mut choices = Vec::new();
    for branch in branches.iter().filter(|branch| could_be(branch, value)) {
        let listed = branch["enum"].as_array().map(Vec::as_slice).or(branch.get("const").map(std::slice::from_ref))?;
        choices.extend(listed.iter().filter_map(Json::as_str));
    }
    (!choices.is_empty()).then_some(choices)
}

fn choose(value: &mut Json, choices: &[&str], noun: &str) -> Result<()> {
    let Some(text) = value.as_str() else { bail!(Invalid, "expected text, found {}", quote(value)) };
    let chosen = choices
        .iter()
        .find(|choice| **choice == text)
        .or_else(|| choices.iter().find(|choice| name::same(choice, text)));
    *value = (*chosen.ok_or_else(|| name::unknown(noun, text, choices))?).into();
    Ok(())
}

/// The key, such as `do`, whose fixed value tells these objects apart.
fn tag_of<'s>(branches: &[&'s Json]) -> Option<&'s str> {
    let [first, _, ..] = branches else { return None };
    let mut keys = first["properties"].as_object()?.keys().map(String::as_str);
    keys.find(|key| branches.iter().all(|branch| branch["properties"][key]["const"].is_string()))
}

fn by_tag<'s>(object: &mut Object, tag: &str, branches: &[&'s Json]) -> Result<&'s Json> {
    let choices: Vec<_> = branches.iter().filter_map(|branch| branch["properties"][tag]["const"].as_str()).collect();
    let Some((_, value)) = object.iter_mut().find(|(key, _)| name::same(key, tag)) else {
        return Err(missing(tag, object.keys()));
    };
    choose(value, &choices, &format!("`{tag}` value")).at(tag)?;
    Ok(branches[choices.iter().position(|choice| value == choice).unwrap_or(0)])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_respelt_as_its_schema_spells_it() {
        let schema = json!({"properties": {
            "max_speed": {"type": "integer"},
            "nap": {"type": ["integer", "string"], "format": "duration"},
            "gait": {"enum": ["tip-toe"]},
        }});
        let mut value = json!({"Max Speed": "20.0", "NAP": "1.5s", "gait": "Tip_Toe", "note": "hi"});
        conform(&mut value, &schema, &()).unwrap();
        assert_eq!(value, json!({"max_speed": 20, "nap": 30, "gait": "tip-toe"}));
    }

    #[test]
    fn a_circular_schema_is_an_error() {
        let schema = json!({"anyOf": [{"$ref": "#"}, {"$ref": "#"}]});
        assert!(conform(&mut json!(1), &schema, &()).unwrap_err().to_string().contains("circular"));
    }
}
