//! Reads a command's positional arguments, one after another.

use std::collections::VecDeque;

use petwright_sdk::petting::protocol::Handler;
use petwright_sdk::petting::{Definition, HIGH, Hook, LOW, NORMAL, TargetKind};
use petwright_sdk::{Call, Entity, Error, Json, Result, fold_name, json};

use crate::target::Named;

type Object = serde_json::Map<String, Json>;

pub struct Args {
    rest: VecDeque<Json>,
    /// The command and its schema, for errors.
    usage: String,
    /// Only a guest has callbacks to name.
    is_from_guest: bool,
    /// The player who asks, if one does.
    asker: Option<Entity>,
}

/// A test that is a pattern, or the name of a callback.
#[derive(Default)]
pub struct Test {
    pub pattern: Option<Json>,
    pub callback: Option<String>,
}

impl Test {
    /// The same for equal tests, so that what was registered can be found again.
    pub fn key(&self) -> String {
        json!([self.pattern.as_ref().map(with_folded_keys), self.callback]).to_string()
    }
}

fn with_folded_keys(value: &Json) -> Json {
    match value {
        Json::Object(object) => object.iter().map(|(key, value)| (fold_name(key), with_folded_keys(value))).collect(),
        Json::Array(items) => items.iter().map(with_folded_keys).collect(),
        _ => value.clone(),
    }
}

pub struct Options {
    pub priority: i32,
    pub target_kind: Option<TargetKind>,
    pub filter: Test,
}

/// A number, or text that holds one.
pub fn number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite())
}

fn whole(value: &Json) -> Option<i64> {
    number(value).filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

/// `PetStart`, `pet-start` and `pet start` are one word.
pub fn squash(word: &str) -> String {
    fold_name(word).replace('_', "")
}

fn case_of<T: Copy>(value: &Json, cases: &[(T, &str)]) -> Option<T> {
    let by_name = || cases.iter().find(|(_, name)| value.as_str().is_some_and(|word| squash(word) == squash(name)));
    whole(value).map_or_else(by_name, |index| cases.get(usize::try_from(index).ok()?)).map(|(case, _)| *case)
}

impl Args {
    pub fn new(args: Vec<Json>, usage: String, call: &Call) -> Self {
        Self { rest: args.into(), usage, is_from_guest: call.is_from_guest(), asker: call.player() }
    }

    pub fn wrong(&self, problem: &str) -> Error {
        Error::new(format!("{problem}; the schema is {}", self.usage))
    }

    fn expected(&self, what: &str, found: &Json) -> Error {
        self.wrong(&format!("expected {what}, found {}", found.to_string().chars().take(80).collect::<String>()))
    }

    fn required(&mut self, what: &str) -> Result<Json> {
        self.rest.pop_front().ok_or_else(|| self.wrong(&format!("{what} is missing")))
    }

    /// Null stands for an argument that is left out.
    fn optional(&mut self) -> Option<Json> {
        self.rest.pop_front().filter(|value| !value.is_null())
    }

    /// Call it before acting, so that a command with an argument too many does nothing.
    pub fn finish(&self) -> Result<()> {
        self.rest.front().map_or(Ok(()), |extra| Err(self.expected("no more arguments", extra)))
    }

    pub fn is_text_next(&self) -> bool {
        self.rest.front().is_some_and(Json::is_string)
    }

    /// Whether an id comes before the target.
    pub fn has_patter(&self) -> bool {
        self.rest.len() > 1 && !self.is_kind_next()
    }

    /// A number written as text is a kind too, unless it is some entity's id.
    fn is_kind_next(&self) -> bool {
        match self.rest.front() {
            Some(kind @ Json::String(text)) => {
                number(kind).is_some() && self.rest.len() > 1 && Entity::find(text) == Ok(None)
            }
            other => other.is_some_and(Json::is_number),
        }
    }

    /// Whether the next argument is the name of one of these cases.
    pub fn is_next_among<T: Copy>(&self, cases: &[(T, &str)]) -> bool {
        self.rest.front().is_some_and(|value| number(value).is_none() && case_of(value, cases).is_some())
    }

    pub fn text(&mut self, what: &str) -> Result<String> {
        match self.required(what)? {
            Json::String(text) => Ok(text),
            other => Err(self.expected(what, &other)),
        }
    }

    pub fn patter(&mut self) -> Result<Named> {
        Named::find(self.text("the patter's id")?, None, self.asker)
    }

    pub fn target(&mut self) -> Result<Named> {
        let kind = self.is_kind_next().then(|| self.rest.pop_front()).flatten();
        let kind = kind.map(|kind| whole(&kind).ok_or_else(|| self.expected("a target's kind", &kind))).transpose()?;
        Named::find(self.text("the target's id")?, kind, self.asker)
    }

    pub fn tick(&mut self) -> Result<Option<i64>> {
        let tick = self.required("the tick")?;
        if tick.is_null() { Ok(None) } else { whole(&tick).map(Some).ok_or_else(|| self.expected("a tick", &tick)) }
    }

    fn case<T: Copy>(&self, what: &str, value: &Json, cases: &[(T, &str)]) -> Result<T> {
        let names = || cases.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
        case_of(value, cases).ok_or_else(|| self.expected(&format!("{what} ({})", names()), value))
    }

    /// An enum by name or number. The default is its first case.
    pub fn choice<T: Copy>(&mut self, what: &str, cases: &[(T, &str)]) -> Result<T> {
        self.optional().map_or(Ok(cases[0].0), |value| self.case(what, &value, cases))
    }

    pub fn hook(&mut self) -> Result<Hook> {
        let event = self.text("the event")?;
        let named = Hook::ALL.iter().find(|(_, name)| squash(name) == squash(&event));
        named.map(|(hook, _)| *hook).ok_or_else(|| {
            self.wrong(&format!("unknown event `{event}`: expected CanPet, PetStart, PetHold, PetEnd or ReachAngle"))
        })
    }

    pub fn priority(&mut self) -> Result<i32> {
        self.optional().map_or(Ok(NORMAL), |value| self.priority_of(&value))
    }

    fn priority_of(&self, value: &Json) -> Result<i32> {
        match whole(value) {
            Some(number) => i32::try_from(number).map_err(|_| self.expected("a priority", value)),
            None => self.case("a priority", value, &[(HIGH, "High"), (NORMAL, "Normal"), (LOW, "Low")]),
        }
    }

    /// An object whose keys, in any spelling, are among these. Null values and remarks are dropped.
    fn object(&self, what: &str, value: Json, keys: &[&str]) -> Result<Object> {
        let Json::Object(given) = value else { return Err(self.expected(what, &value)) };
        let respell = |(key, value): (String, Json)| match keys.iter().find(|known| squash(known) == squash(&key)) {
            Some(known) => Ok((known.to_string(), value)),
            None => Err(self.wrong(&format!("unknown key `{key}` in {what}: expected {}", keys.join(", ")))),
        };
        given
            .into_iter()
            .filter(|(key, value)| !value.is_null() && !["note", "$schema"].contains(&&*fold_name(key)))
            .map(respell)
            .collect()
    }

    pub fn definition(&mut self) -> Result<Definition> {
        let Some(value) = self.optional() else { return Ok(Definition::default()) };
        let keys = self.object(
            "a definition",
            value,
            &["display_name", "allow_world_pet", "show_chat_button", "button_text"],
        )?;
        serde_json::from_value(keys.into()).map_err(|error| self.wrong(&format!("in the definition: {error}")))
    }

    fn callback(&self, value: &Json) -> Result<Option<String>> {
        match value.get("callback") {
            None => Ok(None),
            Some(_) if !self.is_from_guest => Err(self.wrong("only a guest has callbacks")),
            Some(Json::String(name)) if (1..=256).contains(&name.trim().len()) => Ok(Some(name.clone())),
            Some(other) => Err(self.expected("a callback's name", other)),
        }
    }

    pub fn predicate(&mut self) -> Result<Test> {
        self.required("the predicate").and_then(|value| self.predicate_of(value))
    }

    fn predicate_of(&self, value: Json) -> Result<Test> {
        match self.callback(&value)? {
            None if !value.is_object() => Err(self.expected("a predicate", &value)),
            None => Ok(Test { pattern: Some(value), callback: None }),
            callback => Ok(Test { pattern: None, callback }),
        }
    }

    pub fn handler(&mut self) -> Result<Handler> {
        self.required("the handler").and_then(|value| self.handler_of(value))
    }

    fn handler_of(&self, value: Json) -> Result<Handler> {
        let callback = self.callback(&value)?;
        let mut keys = self.object("a handler", value, &["name", "cancel", "angle", "callback"])?;
        match keys.get("cancel") {
            Some(Json::Bool(true)) => drop(keys.insert("cancel".into(), "".into())),
            Some(Json::Bool(false)) => drop(keys.remove("cancel")),
            _ => {}
        }
        let handler: Handler =
            serde_json::from_value(keys.into()).map_err(|error| self.wrong(&format!("in the handler: {error}")))?;
        if handler.name.is_none() && callback.is_none() {
            return Err(self.wrong("a handler needs a `name` or a `callback`"));
        }
        Ok(Handler { callback, ..handler })
    }

    pub fn angle_or_handler(&mut self) -> Result<Handler> {
        let value = self.required("the angle")?;
        match number(&value) {
            None if !value.is_object() => Err(self.expected("an angle or a callback", &value)),
            None => self.handler_of(value),
            angle => Ok(Handler { angle, ..Handler::default() }),
        }
    }

    pub fn options(&mut self) -> Result<Options> {
        let given = self.optional().unwrap_or(json!({}));
        let mut keys = self.object("the options", given, &["priority", "target_kind", "filter"])?;
        Ok(Options {
            priority: keys.get("priority").map_or(Ok(NORMAL), |value| self.priority_of(value))?,
            target_kind: keys
                .get("target_kind")
                .map(|value| self.case("a target's kind", value, TargetKind::ALL))
                .transpose()?,
            filter: keys.remove("filter").map(|value| self.predicate_of(value)).transpose()?.unwrap_or_default(),
        })
    }

    pub fn bundle(&mut self) -> Result<Vec<(Hook, Handler)>> {
        const SLOTS: [(&str, Hook); 4] = [
            ("CanPet", Hook::CanPet),
            ("OnPetStart", Hook::PetStart),
            ("OnPetHold", Hook::PetHold),
            ("OnPetEnd", Hook::PetEnd),
        ];
        let given = self.required("the bundle")?;
        let mut keys = self.object("a bundle", given, &SLOTS.map(|(key, _)| key))?;
        SLOTS
            .into_iter()
            .filter_map(|(key, hook)| Some(self.handler_of(keys.remove(key)?).map(|handler| (hook, handler))))
            .collect()
    }
}
