use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use crate::{Attribute, Json, json};

/// What a guest is called, and all that it adds.
///
/// The host reads it before the guest starts, so it can't depend on the config or the world.
///
#[doc = example!("firefly")]
#[derive(Debug)]
#[must_use]
pub struct Manifest(pub(crate) Json);

impl Manifest {
    /// A guest of this name: letters, digits, `-` and `_`.
    pub fn new(name: &str) -> Self {
        Self(json!({"name": name}))
    }

    /// The type of its config. The host checks the config against the type's schema, and says where each mistake is.
    /// Keys match in any spelling. Use `#[serde(default, deny_unknown_fields)]`.
    pub fn config<C: JsonSchema>(mut self) -> Self {
        self.0["config"] = schema_of::<C>();
        self
    }

    /// Asks for `base` fuel for each call, and `per_entity` more for each entity in the world.
    pub fn fuel(mut self, base: u64, per_entity: u64) -> Self {
        self.0["fuel"] = json!({"base": base, "per_entity": per_entity});
        self
    }

    /// Asks for grants. It needs none to drive the entities of its own species, or to write its own attributes.
    pub fn grants(self, grants: &[Grant]) -> Self {
        grants.iter().fold(self, |manifest, grant| manifest.push("grants", json!(grant)))
    }

    /// Has [`Guest::tick`](crate::Guest::tick) run once in this many ticks.
    pub fn tick_every(mut self, ticks: u32) -> Self {
        self.0["tick_every"] = ticks.into();
        self
    }

    /// Adds an attribute. Guests that declare the same one in the same way share it. Each can then write it
    /// only on what it drives or claims, unless it has [`Grant::Entities`].
    pub fn attribute<T>(mut self, attribute: &Attribute<T>, declared: Declared) -> Self {
        self.0["attributes"][attribute.name()] = declared.0;
        self
    }

    /// Asks to drive the entities that match. Of all guests' claims, the lowest `priority` wins.
    pub fn claim(self, pattern: Json, priority: i32) -> Self {
        self.push("claims", json!({"pattern": pattern, "priority": priority}))
    }

    /// Adds a species, written as in a scenario.
    pub fn species(mut self, id: &str, traits: Json) -> Self {
        self.0["species"][id] = traits;
        self
    }

    /// Adds a kind of block, with a `shape` such as `solid` or `open`, and the defaults of its state.
    pub fn block(mut self, kind: &str, shape: &str, state: Json) -> Self {
        self.0["blocks"][kind]["shape"] = shape.into();
        self.0["blocks"][kind]["state"] = state;
        self
    }

    /// Says how much of its cell a [block](Self::block) fills: `0.0..0.5` for a slab. It may reach up to 1.5.
    pub fn block_heights(mut self, kind: &str, heights: std::ops::Range<f64>) -> Self {
        self.0["blocks"][kind]["bottom"] = heights.start.into();
        self.0["blocks"][kind]["top"] = heights.end.into();
        self
    }

    /// Says what a [block](Self::block) is: any of `door`, `fence`, `soil`, `flammable` and `harmful`.
    pub fn block_traits(mut self, kind: &str, traits: &[&str]) -> Self {
        self.0["blocks"][kind]["traits"] = json!(traits);
        self
    }

    /// Adds an item, and says what it is: `food`.
    pub fn item_traits(mut self, item: &str, traits: &[&str]) -> Self {
        self.0["item_traits"][item] = json!(traits);
        self
    }

    /// Has the host refuse a [block](Self::block) whose state has a number outside this range under `key`.
    pub fn block_range(mut self, kind: &str, key: &str, range: std::ops::RangeInclusive<f64>) -> Self {
        self.0["blocks"][kind]["ranges"][key] = json!({"min": range.start(), "max": range.end()});
        self
    }

    /// As [`Self::block_range`], for a whole number from 0 to `most`.
    pub fn block_count(mut self, kind: &str, key: &str, most: u32) -> Self {
        self.0["blocks"][kind]["ranges"][key] = json!({"min": 0, "max": most, "whole": true});
        self
    }

    /// Names the items that it uses, so that the host can warn of a scenario that misspells one.
    pub fn items(self, items: &[&str]) -> Self {
        items.iter().fold(self, |manifest, item| manifest.push("items", (*item).into()))
    }

    /// Adds an event that it may [`emit`](crate::emit), with the keys that it may have.
    pub fn event(mut self, name: &str, keys: &[&str]) -> Self {
        self.0["events"][name]["keys"] = json!(keys);
        self
    }

    /// Says which keys of an [event](Self::event) name the entity that it happened to, and the other one involved,
    /// for the guests that [listen](crate::On::Emitted) to it. By default the subject is `id`.
    pub fn event_parties(mut self, name: &str, subject: &str, other: Option<&str>) -> Self {
        self.0["events"][name]["subject"] = subject.into();
        self.0["events"][name]["other"] = other.into();
        self
    }

    /// Says how species, blocks and items are drawn: an object of `species`, `blocks` and `items`, each by name.
    pub fn looks(mut self, looks: Json) -> Self {
        self.0["looks"] = looks;
        self
    }

    /// Adds a command. One named `*` takes every command that isn't declared.
    pub fn command(mut self, name: &str, command: Command) -> Self {
        self.0["commands"][name] = command.0;
        self
    }

    /// Lets other guests [query](crate::service::query) the rows whose keys start with this.
    pub fn publish(self, prefix: &str) -> Self {
        self.push("publishes", prefix.into())
    }

    fn push(mut self, list: &str, item: Json) -> Self {
        match self.0[list].as_array_mut() {
            Some(items) => items.push(item),
            None => self.0[list] = json!([item]),
        }
        self
    }

    pub(crate) fn into_json(self) -> String {
        self.0.to_string()
    }
}

fn schema_of<T: JsonSchema>() -> Json {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Something that a guest asks for, and that an operator can withhold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grant {
    /// Changing blocks.
    Blocks,
    /// Adding entities, dropped items among them.
    Spawn,
    /// Changing, removing, guarding and borrowing entities that it doesn't drive.
    Entities,
    /// Using the store.
    Store,
    /// Driving entities that aren't of its own species or spawning. The host works out from a manifest's claims
    /// whether it needs this.
    Claim,
    /// Changing a block or species that it didn't add. The host works out from a manifest whether it needs this.
    Redefine,
    /// Consuming a click that involves no entity, block or item of its own.
    Clicks,
}

/// What a command takes, and who may run it.
///
/// With no [permission](Self::permission), any player may run it. It arrives as a [`Call`](crate::Call).
///
#[doc = example!("dice")]
#[derive(Debug)]
#[must_use]
pub struct Command(Json);

impl Command {
    /// A command whose arguments the host checks against the schema of `A`.
    pub fn args<A: JsonSchema>() -> Self {
        Self(json!({"args": schema_of::<A>()}))
    }

    /// A command that is given its arguments as they came.
    pub fn unchecked() -> Self {
        Self(json!({}))
    }

    /// What it does, for a player to read.
    pub fn description(mut self, description: &str) -> Self {
        self.0["description"] = description.into();
        self
    }

    /// What a player needs to run it. The operator needs nothing.
    pub fn permission(mut self, permission: &str) -> Self {
        self.0["permission"] = permission.into();
        self
    }

    /// The grant that another guest must hold to request this command. Otherwise a guest could get round a grant
    /// that it lacks by having this one do the work.
    pub fn grant(mut self, grant: Grant) -> Self {
        self.0["grant"] = json!(grant);
        self
    }
}

/// An attribute's type, range and default.
#[derive(Debug)]
#[must_use]
pub struct Declared(Json);

impl Declared {
    fn holding(holds: Json) -> Self {
        Self(json!({"holds": holds}))
    }

    /// True or false.
    pub fn flag(default: bool) -> Self {
        Self::holding(json!({"type": "flag", "default": default}))
    }

    /// A number in a range.
    pub fn number(range: std::ops::RangeInclusive<f64>, default: f64) -> Self {
        Self::holding(json!({"type": "number", "min": range.start(), "max": range.end(), "default": default}))
    }

    /// Numbers in a range, under names that needn't be known beforehand.
    pub fn numbers(range: std::ops::RangeInclusive<f64>) -> Self {
        Self::holding(json!({"type": "numbers", "min": range.start(), "max": range.end()}))
    }

    /// Any text, or none.
    pub fn text(default: Option<&str>) -> Self {
        Self::holding(json!({"type": "text", "default": default}))
    }

    /// One of these words. The first is the default.
    pub fn choice(choices: &[&str]) -> Self {
        Self::holding(json!({"type": "choice", "choices": choices}))
    }

    /// Another entity, or none.
    pub fn entity() -> Self {
        Self::holding(json!({"type": "entity"}))
    }

    /// A position, or none.
    pub fn position() -> Self {
        Self::holding(json!({"type": "position"}))
    }

    /// Shows it on the entities that match, even when unset, rather than on those that the guest drives.
    pub fn on(mut self, pattern: Json) -> Self {
        self.0["for"] = pattern;
        self
    }
}
