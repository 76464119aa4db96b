//! Random arguments for a command, drawn from its JSON Schema or from the file's own calls.

use serde_json::{Map, Value, json};

use super::dice::Dice;
use super::surroundings::{Entities, Selection, id_of};

/// A schema may refer to itself.
const MAX_DEPTH: usize = 6;
const WORDS: [&str; 5] = ["", "a", "Biscuit", "two words", "żółć 🐾"];
const SPECIES: [&str; 10] =
    ["wolf", "cat", "parrot", "creeper", "wither", "cod", "bee", "slime", "enderman", "skeleton"];

pub struct Arguments<'a> {
    pub dice: &'a mut Dice,
    pub entities: &'a Entities,
    pub selection: &'a Selection,
    /// Arguments from the file's own calls.
    pub examples: Vec<&'a Value>,
    pub schema: &'a Value,
}

impl<'a> Arguments<'a> {
    pub fn draw(&mut self) -> Value {
        if !self.schema.is_object() || self.dice.one_in(8) {
            return match self.dice.pick(&self.examples) {
                Some(&example) => self.with_other_entities(example),
                None if self.dice.one_in(2) => self.entity(),
                None => json!({}),
            };
        }
        self.value(self.schema, "", 0)
    }

    /// A copy in which some of the ids are those of other entities.
    fn with_other_entities(&mut self, example: &Value) -> Value {
        match example {
            Value::Array(items) => items.iter().map(|item| self.with_other_entities(item)).collect(),
            Value::Object(keys) => keys.iter().map(|(key, value)| (key, self.with_other_entities(value))).collect(),
            Value::String(id) if self.entities.contains(id) && self.dice.one_in(3) => self.entity(),
            _ => example.clone(),
        }
    }

    /// `key` is the property that it is for.
    fn value(&mut self, schema: &'a Value, key: &str, depth: usize) -> Value {
        if depth > MAX_DEPTH {
            return Value::Null;
        }
        if let Some(target) = schema["$ref"].as_str().and_then(|path| self.schema.pointer(path.strip_prefix('#')?)) {
            return self.value(target, key, depth + 1);
        }
        if let Some(only) = schema.get("const") {
            return only.clone();
        }
        if let Some(choice) = self.one_of(&schema["enum"]) {
            return choice.clone();
        }
        if let Some(option) = ["oneOf", "anyOf", "allOf"].iter().find_map(|key| self.one_of(&schema[key])) {
            return self.value(option, key, depth + 1);
        }
        let mut known: Vec<&Value> = self.examples.iter().filter_map(|example| example.get(key)).collect();
        known.extend(schema.get("default").into_iter().chain(schema["examples"].as_array().into_iter().flatten()));
        if let Some(&value) = self.dice.pick(&known).filter(|_| self.dice.one_in(3)) {
            return value.clone();
        }
        match self.one_of(&schema["type"]).unwrap_or(&schema["type"]).as_str() {
            Some("null") => Value::Null,
            Some("boolean") => self.dice.one_in(2).into(),
            Some("integer") => (self.number(schema).round() as i64).into(),
            Some("number") => self.number(schema).into(),
            Some("array") => self.list(schema, key, depth),
            Some("object") => self.object(schema, depth),
            _ if schema.get("properties").is_some() => self.object(schema, depth),
            _ => self.text(schema, key),
        }
    }

    fn one_of(&mut self, list: &'a Value) -> Option<&'a Value> {
        self.dice.pick(list.as_array()?)
    }

    fn object(&mut self, schema: &'a Value, depth: usize) -> Value {
        let mut object = Map::new();
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_required = schema["required"].as_array().is_some_and(|keys| keys.iter().any(|it| it == key));
            if is_required || self.dice.one_in(2) {
                object.insert(key.clone(), self.value(property, key, depth + 1));
            }
        }
        object.into()
    }

    fn list(&mut self, schema: &'a Value, key: &str, depth: usize) -> Value {
        if let Some(items) = schema["prefixItems"].as_array() {
            return items.iter().map(|item| self.value(item, key, depth + 1)).collect();
        }
        let least = schema["minItems"].as_u64().unwrap_or(0).min(4);
        let length = (least + self.dice.below(3) as u64).min(schema["maxItems"].as_u64().unwrap_or(u64::MAX));
        (0..length).map(|_| self.value(&schema["items"], key, depth + 1)).collect()
    }

    /// Often an end of its range, where bugs gather.
    fn number(&mut self, schema: &Value) -> f64 {
        let (least, most) = (schema["minimum"].as_f64(), schema["maximum"].as_f64());
        let small = self.dice.between(-10, 10).into();
        let large = self.dice.between(0, 300).into();
        let number = self.dice.of([least.unwrap_or(0.0), most.unwrap_or(100.0), 1.0, small, small, large]);
        number.max(least.unwrap_or(f64::MIN)).min(most.unwrap_or(f64::MAX))
    }

    fn text(&mut self, schema: &Value, key: &str) -> Value {
        let text = match (schema["format"].as_str(), self.dice.below(8)) {
            (Some("petwright:entity"), _) => return self.entity(),
            (Some("species"), _) | (_, 0) => self.dice.of(SPECIES),
            _ if key.contains("player") => self.dice.pick(&self.entities.players).map_or("", id_of),
            (_, 1) => self.dice.pick(&self.selection.items).map_or("", String::as_str),
            (_, 2) => self.dice.pick(&self.selection.blocks).map_or("", String::as_str),
            (_, 3 | 4) => self.dice.of(WORDS),
            _ => return self.entity(),
        };
        text.chars().take(schema["maxLength"].as_u64().unwrap_or(u64::MAX) as usize).collect::<String>().into()
    }

    fn entity(&mut self) -> Value {
        self.entities.anyone(self.dice).map_or("nobody", id_of).into()
    }
}
