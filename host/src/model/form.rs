//! A form that a guest shows a player. It is checked here, so that no game or page has to doubt one.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::event::FormSummary;
use super::name;
use crate::error::{At, Result, bail, error};
use crate::json::{self, Document, Json, Object};

/// The key under which an answer carries the form's context.
const CONTEXT: &str = "context";
/// An answer comes from a player's client, whose messages are small.
const MAX_CONTEXT_BYTES: usize = 4096;
const MAX_ANSWER_BYTES: usize = 8192;
/// The lists and objects round an answer, in a recording's `call` step.
const DEPTH_OF_ANSWER: usize = 3;
/// JavaScript and Lua round a whole number that is larger.
const MAX_EXACT_NUMBER: u64 = 1 << 53;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Form {
    title: Option<String>,
    #[schemars(length(max = 64))]
    fields: Vec<Field>,
    /// The command of the same guest that takes the answer.
    command: Option<String>,
    /// The words on the button that sends it.
    submit: Option<String>,
    /// Listed for the hint at a misspelt key. It is taken out first, so that it comes back exactly as it was.
    #[serde(rename = "context")]
    _context: Option<Json>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Field {
    key: Option<String>,
    label: Option<String>,
    /// In place of `key` and `value`: words that are only read.
    text: Option<String>,
    value: Option<Json>,
    #[schemars(length(min = 1, max = 256))]
    choices: Option<Vec<Json>>,
    min: Option<f64>,
    max: Option<f64>,
    step: Option<f64>,
    #[schemars(range(min = 1))]
    max_length: Option<u32>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Choice {
    value: Json,
    label: Option<String>,
}

/// Checks a form, and spells out what it may leave unsaid. Whether its command exists is the caller's to check.
pub(crate) fn read(mut source: Object) -> Result<FormSummary> {
    let spelling = source.keys().find(|key| name::same(key, CONTEXT)).cloned();
    let context = spelling.and_then(|key| source.shift_remove(&key)).filter(|context| !context.is_null());
    let Form { title, mut fields, command, submit, .. } = json::read(source.into())?;
    let mut keys = BTreeSet::new();
    for (index, field) in fields.iter_mut().enumerate() {
        field.check().at(index).at("fields")?;
        if let Some(key) = &field.key
            && !keys.insert(name::fold(key).into_owned())
        {
            return Err(error!(Invalid, "the key `{key}` is repeated").at(index).at("fields"));
        }
    }
    if command.is_none() && !keys.is_empty() {
        bail!(Invalid, "it has fields to fill in, so it needs the `command` that takes the answer");
    }
    if context.as_ref().is_some_and(|context| json::to_text(context).len() > MAX_CONTEXT_BYTES) {
        bail!(Limit, "its `context` is over the limit of {MAX_CONTEXT_BYTES} bytes");
    }
    check_answer(&fields, context.as_ref())?;
    Ok(FormSummary { title, fields: fields.iter().map(Field::to_json).collect(), command, submit, context })
}

/// Refuses a form whose answer, with nothing changed, wouldn't reach the guest as it was sent.
fn check_answer(fields: &[Field], context: Option<&Json>) -> Result<()> {
    let mut answer: Object = fields.iter().filter_map(|field| field.key.clone().zip(field.value.clone())).collect();
    answer.extend(context.map(|context| (CONTEXT.into(), context.clone())));
    let mut answer = Json::from(answer);
    if json::to_text(&answer).len() > MAX_ANSWER_BYTES {
        bail!(Limit, "its keys, values and context are over the limit of {MAX_ANSWER_BYTES} bytes");
    }
    check_comes_back(&answer)?;
    Document::tidy_part(&mut answer, DEPTH_OF_ANSWER).at(CONTEXT)
}

fn check_comes_back(value: &Json) -> Result<()> {
    match value {
        Json::Number(number)
            if number.as_i128().is_some_and(|whole| whole.unsigned_abs() > MAX_EXACT_NUMBER.into()) =>
        {
            bail!(Invalid, "a game would round {number}, so send it as text")
        }
        Json::Array(items) => items.iter().try_for_each(check_comes_back),
        Json::Object(members) => members.iter().try_for_each(|(key, member)| {
            if json::is_remark(key, member) {
                bail!(
                    Invalid,
                    "the key `{key}` would be dropped from the answer as a remark, so call it something else"
                );
            }
            check_comes_back(member)
        }),
        _ => Ok(()),
    }
}

impl Field {
    fn check(&mut self) -> Result<()> {
        let suitable_keys: &[&str] = match (&self.key, &self.value, &self.choices) {
            (None, ..) if self.text.is_some() => &["text"],
            (None, ..) => bail!(Invalid, "a field has either `key` and `value`, or `text` to be read"),
            (Some(key), ..) if name::same(name::check("key", key)?, CONTEXT) => {
                bail!(Invalid, "the key `{CONTEXT}` is kept for the form's own")
            }
            (_, _, Some(_)) => self.check_choices().map(|()| &["key", "value", "choices"])?,
            (_, Some(Json::Bool(_)), _) => &["key", "value"],
            (_, Some(Json::Number(_)), _) => self.check_number().map(|()| &["key", "value", "min", "max", "step"])?,
            (_, Some(Json::String(_)), _) => self.check_text().map(|()| &["key", "value", "max_length"])?,
            _ => bail!(Invalid, "a field's `value` is text, a number, true or false"),
        };
        let given = self.to_json();
        let mut keys = given.as_object().into_iter().flatten().map(|(key, _)| key.as_str());
        if let Some(key) = keys.find(|key| *key != "label" && !suitable_keys.contains(key)) {
            bail!(Invalid, "`{key}` doesn't suit this field, which may have `label`, `{}`", suitable_keys.join("`, `"));
        }
        Ok(())
    }

    /// With no `value`, the first is chosen.
    fn check_choices(&mut self) -> Result<()> {
        let mut values = Vec::new();
        for (index, source) in self.choices.iter_mut().flatten().enumerate() {
            let choice = Choice::read(source.take()).at(index).at("choices")?;
            *source = serde_json::json!(choice);
            values.push(choice.value);
        }
        match &self.value {
            None => self.value = values.into_iter().next(),
            Some(value) if values.contains(value) => {}
            Some(value) => return Err(name::unknown("choice", &words_for(value), values.iter().map(words_for))),
        }
        Ok(())
    }

    fn check_number(&self) -> Result<()> {
        if self.step.is_some_and(|step| step <= 0.0) {
            bail!(Invalid, "`step` must be more than 0");
        }
        let value = self.value.as_ref().and_then(Json::as_f64).unwrap_or_default();
        json::in_range(value, self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX)).at("value")?;
        Ok(())
    }

    fn check_text(&self) -> Result<()> {
        let length = self.value.as_ref().and_then(Json::as_str).map_or(0, |text| text.chars().count());
        if let Some(most) = self.max_length.filter(|&most| length > most as usize) {
            bail!(Invalid, "its `value` has {length} characters, and its `max_length` is {most}");
        }
        Ok(())
    }

    /// Without the keys that it lacks, and with whole numbers written whole.
    fn to_json(&self) -> Json {
        let Json::Object(mut keys) = serde_json::json!(self) else { return Json::Null };
        keys.retain(|_, value| !value.is_null());
        for (key, bound) in [("min", self.min), ("max", self.max), ("step", self.step)] {
            keys.extend(bound.map(|bound| (key.into(), json::number(bound))));
        }
        keys.into()
    }
}

impl Choice {
    /// A bare value is its own label.
    fn read(source: Json) -> Result<Self> {
        let Self { value, label } =
            if source.is_object() { json::read(source)? } else { Self { value: source, label: None } };
        if !value.is_string() && !value.is_number() {
            bail!(Invalid, "a choice is text or a number, not {}", json::quote(&value));
        }
        check_comes_back(&value)?;
        let label = label.unwrap_or_else(|| words_for(&value));
        Ok(Self { value, label: Some(label) })
    }
}

fn words_for(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
