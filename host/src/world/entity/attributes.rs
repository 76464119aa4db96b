//! Which attributes there are, and what each may hold.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::labels::Labels;
use super::species::SpeciesId;
use super::value::{AttributeValue, Counts, MAX_COUNT, Numbers};
use crate::error::{At, Result, bail, error};
use crate::json::{self, Json, Object};
use crate::model::action::{MAX_SPEED, MIN_SPEED, Position};
use crate::model::space::checked_position;
use crate::model::{name, pattern};
use crate::work;
use crate::world::{EntityPattern, GuestId};

const MAX_ATTRIBUTES: usize = 1024;
const MAX_TEXT_BYTES: usize = 4096;
const MAX_NUMBERS: usize = 256;
const WORK_PER_CHOICE: usize = 4;

/// Keys of a `state` line or a pattern that aren't attributes.
const RESERVED: &[&str] = &[
    "id", "kind", "world", "at", "yaw", "driver", "claimant", "animal", "hostile", "mob", "not", "any", "tick",
    "event", "guest",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AttributeId(pub(crate) u16);

impl AttributeId {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// An attribute's type, range and default.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum AttributeType {
    Flag {
        #[serde(default)]
        default: bool,
    },
    Number {
        min: f64,
        max: f64,
        default: Option<f64>,
    },
    Text {
        default: Option<String>,
    },
    /// One of a list of words. The first is the default.
    Choice {
        #[schemars(length(min = 1, max = 1024))]
        choices: Vec<Arc<str>>,
    },
    /// The name of an item, in any spelling.
    Item {},
    Entity {},
    Position {},
    Words {},
    Counts {},
    /// Numbers in a range, each under a name that needn't be declared.
    Numbers {
        min: f64,
        max: f64,
    },
}

/// Which entities show an attribute in their `state`.
pub(crate) enum Scope {
    Everything,
    Players,
    /// Those for which it was written.
    WhereSet,
    /// A guest's attribute. With no patterns, no guest that declares it is loaded.
    Matching(Vec<EntityPattern>),
}

pub(crate) struct Attribute {
    pub(crate) name: String,
    pub(crate) kind: AttributeType,
    pub(crate) default: AttributeValue,
    pub(crate) scope: Scope,
    /// The loaded guests that declare it.
    writers: Vec<GuestId>,
}

macro_rules! host_attributes {
    ($($constant:ident $name:literal $scope:ident $kind:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Numbering { $($constant),* }

        #[allow(dead_code, reason = "the world holds some only for guests and games")]
        impl AttributeId {
            $(pub(crate) const $constant: Self = Self(Numbering::$constant as u16);)*
        }

        fn host_attributes() -> Vec<(&'static str, Scope, AttributeType)> {
            vec![$(($name, Scope::$scope, $kind)),*]
        }
    };
}

const OFF: AttributeType = AttributeType::Flag { default: false };
const ON: AttributeType = AttributeType::Flag { default: true };
const TEXT: AttributeType = AttributeType::Text { default: None };

const fn number(min: f64, max: f64, default: f64) -> AttributeType {
    AttributeType::Number { min, max, default: Some(default) }
}

host_attributes! {
    POSE "pose" Everything AttributeType::Text { default: Some("stand".into()) };
    OWNER "owner" Everything AttributeType::Entity {};
    NAME "name" Everything TEXT;
    TAGS "tags" Everything AttributeType::Words {};
    HEALTH "health" Everything number(0.0, 1e6, 20.0);
    BABY "baby" Everything OFF;
    SCALE "scale" Everything number(1.0, 10_000.0, 100.0);
    GLOWING "glowing" Everything OFF;
    VISIBLE_TO_OTHERS "visible_to_others" Everything ON;
    SILENT "silent" Everything OFF;
    COLLIDES "collides" Everything ON;
    PERSISTENT "persistent" Everything ON;
    BURNING "burning" Everything OFF;
    BOSS_BAR "boss_bar" Everything OFF;
    TEAM "team" Everything TEXT;
    INVENTORY "inventory" Everything AttributeType::Counts {};
    ONLINE "online" Players ON;
    PERMISSIONS "permissions" Players AttributeType::Words {};
    LOCALE "locale" Players AttributeType::Text { default: Some("en_us".into()) };
    HOLDING "holding" Players AttributeType::Item {};
    MODE "mode" Players AttributeType::Choice { choices: ["survival", "creative", "adventure", "spectator"].map(Arc::from).into() };
    VANISHED "vanished" Players OFF;
    SNEAKING "sneaking" Players OFF;
    SLEEPING "sleeping" Players OFF;
    TEMPERATURE "temperature" Players number(-1000.0, 1000.0, 20.0);
    ITEM "item" WhereSet AttributeType::Item {};
    COUNT "count" WhereSet number(1.0, 1e6, 1.0);
    RIDING "riding" WhereSet AttributeType::Entity {};
    LEASH "leash" WhereSet AttributeType::Entity {};
    TIED_TO "tied_to" WhereSet AttributeType::Position {};
    DYE "dye" WhereSet AttributeType::Item {};
    SPEED "petwright:speed" WhereSet AttributeType::Number { min: MIN_SPEED, max: MAX_SPEED, default: None };
    MAX_HEALTH "petwright:max_health" WhereSet AttributeType::Number { min: 0.01, max: 1e6, default: None };
}

/// An attribute outlives the guest that declared it, so its values are there if the guest returns.
#[derive(Default)]
pub(crate) struct Attributes(IndexMap<String, Attribute, FxBuildHasher>);

impl Attributes {
    pub(crate) fn of_host() -> Self {
        let mut attributes = Self::default();
        for (name, scope, kind) in host_attributes() {
            attributes.0.insert(name.into(), Attribute::new(name, kind, scope));
        }
        attributes
    }

    /// Refuses a guest's declaration that the world could not take.
    pub(crate) fn check(&self, name: &str, kind: &AttributeType) -> Result<()> {
        let name = name::check_and_fold("attribute's name", name)?;
        if RESERVED.contains(&&*name) || self.0.get(&*name).is_some_and(|known| !known.is_from_guest()) {
            bail!(Conflict, "the attribute `{name}` is the host's");
        }
        if name.contains('.') {
            bail!(Invalid, "the attribute `{name}` has a dot in its name, which columns use");
        }
        if let AttributeType::Numbers { min, max } = *kind
            && min > max
        {
            bail!(Invalid, "the `min` of `{name}` is more than its `max`");
        }
        if let AttributeType::Number { min, max, default } = *kind {
            json::in_range(default.unwrap_or(min), min, max)
                .map_err(|error| error.context(format_args!("the default of `{name}`")))?;
        }
        Ok(())
    }

    pub(crate) fn declare(&mut self, name: &str, kind: &AttributeType) -> Result<AttributeId> {
        let name = name::fold(name).into_owned();
        if self.0.len() >= MAX_ATTRIBUTES && !self.0.contains_key(&name) {
            bail!(Limit, "the host is at its limit of {MAX_ATTRIBUTES} attributes");
        }
        let attribute = Attribute::new(&name, kind.clone(), Scope::Matching(Vec::new()));
        Ok(AttributeId(self.0.insert_full(name, attribute).0 as u16))
    }

    /// Looks up an attribute, even one whose guest has gone.
    pub(crate) fn get(&self, name: &str) -> Option<AttributeId> {
        self.0.get_index_of(&*name::fold(name)).map(|index| AttributeId(index as u16))
    }

    /// Looks up an attribute. `also` lists other words that would have been right, for the hint.
    pub(crate) fn find(&self, name: &str, also: &[&str]) -> Result<AttributeId> {
        self.get(name).ok_or_else(|| {
            name::unknown("attribute", name, self.0.keys().map(String::as_str).chain(also.iter().copied()))
        })
    }

    /// Checks a handle that a guest gave.
    pub(crate) fn resolve(&self, handle: u32) -> Result<AttributeId> {
        if handle as usize >= self.0.len() {
            bail!(Invalid, "there is no attribute number {handle}");
        }
        Ok(AttributeId(handle as u16))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (AttributeId, &Attribute)> {
        self.0.values().enumerate().map(|(index, attribute)| (AttributeId(index as u16), attribute))
    }

    /// Says which loaded guests declare each of the guests' attributes, and for which entities.
    pub(crate) fn set_declarers(&mut self, declarers: Vec<(AttributeId, GuestId, EntityPattern)>) {
        for attribute in self.0.values_mut().filter(|attribute| attribute.is_from_guest()) {
            attribute.writers.clear();
            attribute.scope = Scope::Matching(Vec::new());
        }
        for (id, guest, pattern) in declarers {
            let attribute = &mut self.0[id.index()];
            attribute.writers.push(guest);
            if let Scope::Matching(patterns) = &mut attribute.scope {
                patterns.push(pattern);
            }
        }
    }
}

impl std::ops::Index<AttributeId> for Attributes {
    type Output = Attribute;

    fn index(&self, id: AttributeId) -> &Attribute {
        &self.0[id.index()]
    }
}

impl Attribute {
    fn new(name: &str, kind: AttributeType, scope: Scope) -> Self {
        Self { name: name.into(), default: kind.default_value(), kind, scope, writers: Vec::new() }
    }

    /// A guest writes the host's attributes, and those that it declares.
    pub(crate) fn is_writable_by(&self, guest: GuestId) -> bool {
        !self.is_from_guest() || self.writers.contains(&guest)
    }

    /// Whether more than one loaded guest declares it.
    pub(crate) fn is_shared(&self) -> bool {
        self.writers.iter().any(|writer| Some(writer) != self.writers.first())
    }

    /// Refuses an attribute that an entity of this species can't have.
    pub(crate) fn check_applies_to(&self, species: SpeciesId) -> Result<()> {
        match &self.scope {
            Scope::Players if species != SpeciesId::PLAYER => bail!(Invalid, "only a player has `{}`", self.name),
            Scope::Matching(patterns) if patterns.is_empty() => {
                bail!(Unavailable, "no loaded guest declares `{}`", self.name)
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn is_from_guest(&self) -> bool {
        matches!(self.scope, Scope::Matching(_))
    }

    /// Reads a value as a person wrote it.
    pub(crate) fn read(&self, source: &Json, labels: &mut Labels) -> Result<AttributeValue> {
        let value = match (&self.kind, source) {
            (_, Json::Null) => AttributeValue::None,
            (AttributeType::Flag { .. }, Json::Bool(flag)) => AttributeValue::Flag(*flag),
            (AttributeType::Number { .. }, _) if let Some(number) = json::as_number(source) => {
                AttributeValue::Number(number)
            }
            (
                AttributeType::Text { .. } | AttributeType::Choice { .. } | AttributeType::Item {},
                Json::String(text),
            ) => text.as_str().into(),
            (AttributeType::Entity {}, Json::String(label)) => {
                AttributeValue::Entity(labels.intern(name::check("id", label)?))
            }
            (AttributeType::Position {}, Json::Array(_)) => {
                AttributeValue::Position(Box::new(json::read::<Position>(source.clone())?.0.into()))
            }
            (AttributeType::Words {}, Json::Array(words)) if words.iter().all(Json::is_string) => {
                AttributeValue::Words(words.iter().filter_map(Json::as_str).map(String::from).collect())
            }
            (AttributeType::Counts {}, Json::Object(counts)) => {
                let count = |(item, count): (&String, &Json)| match json::as_number(count) {
                    Some(count) if count.fract() == 0.0 => {
                        Ok((item.clone(), json::in_range(count, 0.0, MAX_COUNT.into()).at(item)? as u32))
                    }
                    _ => Err(error!(Invalid, "expected a whole number, found {}", json::quote(count)).at(item)),
                };
                AttributeValue::Counts(Arc::new(pattern::entries(counts).map(count).collect::<Result<_>>()?))
            }
            (AttributeType::Numbers { .. }, Json::Object(numbers)) => read_numbers(numbers)?,
            _ => bail!(Invalid, "`{}` holds {}, not {}", self.name, self.kind.noun(), json::quote(source)),
        };
        self.admit(value)
    }

    /// Checks a value's type and range, and gives its words their one spelling.
    pub(crate) fn admit(&self, value: AttributeValue) -> Result<AttributeValue> {
        let named = |error: crate::Error| error.context(format_args!("`{}`", self.name));
        Ok(match (&self.kind, value) {
            (_, AttributeValue::None) => AttributeValue::None,
            (AttributeType::Number { min, max, .. }, AttributeValue::Number(number)) => {
                json::in_range(number, *min, *max).map_err(named)?.into()
            }
            (AttributeType::Text { .. }, AttributeValue::Text(text)) if text.len() > MAX_TEXT_BYTES => {
                bail!(Limit, "`{}` is over the limit of {MAX_TEXT_BYTES} bytes", self.name)
            }
            (AttributeType::Choice { choices }, AttributeValue::Text(text)) => {
                work::spend(choices.len() * (WORK_PER_CHOICE + text.len().min(MAX_TEXT_BYTES) / 16));
                let choice = choices.iter().find(|&choice| *choice == text).or_else(|| {
                    let folded = name::fold(&text);
                    choices.iter().find(|choice| name::fold(choice) == folded)
                });
                // Every entity then shares the declaration's copy.
                AttributeValue::Text(choice.ok_or_else(|| name::unknown(&self.name, &text, choices))?.clone())
            }
            (AttributeType::Item {}, AttributeValue::Text(text)) if text.is_empty() => AttributeValue::None,
            (AttributeType::Item {}, AttributeValue::Text(text)) => {
                (&*name::check_and_fold("item's name", &text)?).into()
            }
            (AttributeType::Position {}, AttributeValue::Position(at)) => {
                AttributeValue::Position(checked_position(*at).map_err(named)?.into())
            }
            (AttributeType::Counts {}, AttributeValue::Counts(counts)) => {
                for item in counts.keys() {
                    name::refuse_nul("item's name", item).map_err(named)?;
                }
                let held = counts.iter().filter(|(_, count)| **count > 0);
                AttributeValue::Counts(Arc::new(
                    held.map(|(item, count)| (name::fold(item).into_owned(), MAX_COUNT.min(*count))).collect(),
                ))
            }
            (AttributeType::Numbers { min, max }, AttributeValue::Numbers(numbers)) => {
                for (name, &number) in numbers.iter() {
                    json::in_range(number, *min, *max).at(name)?;
                }
                AttributeValue::Numbers(numbers)
            }
            (AttributeType::Flag { .. }, value @ AttributeValue::Flag(_))
            | (AttributeType::Text { .. }, value @ AttributeValue::Text(_))
            | (AttributeType::Entity {}, value @ AttributeValue::Entity(_))
            | (AttributeType::Words {}, value @ AttributeValue::Words(_)) => value,
            (_, value) => {
                bail!(Invalid, "`{}` holds {}, not {}", self.name, self.kind.noun(), json::quote(&value.to_json()))
            }
        })
    }
}

/// Reads an object of numbers, and gives its names their one spelling.
pub(crate) fn read_numbers(source: &Object) -> Result<AttributeValue> {
    if source.len() > MAX_NUMBERS {
        bail!(Limit, "{} names are over the limit of {MAX_NUMBERS}", source.len());
    }
    let mut numbers = Numbers::new();
    for (key, value) in pattern::entries(source) {
        let Some(number) = json::as_number(value) else {
            return Err(error!(Invalid, "expected a number, found {}", json::quote(value)).at(key));
        };
        numbers.insert(name::check_and_fold("name", key)?.into_owned(), number);
    }
    Ok(AttributeValue::Numbers(numbers.into()))
}

impl AttributeType {
    pub(crate) fn default_value(&self) -> AttributeValue {
        match self {
            Self::Flag { default } => AttributeValue::Flag(*default),
            Self::Number { default, .. } => default.map_or(AttributeValue::None, AttributeValue::Number),
            Self::Text { default } => default.as_deref().map_or(AttributeValue::None, AttributeValue::from),
            Self::Choice { choices } => choices.first().cloned().map_or(AttributeValue::None, AttributeValue::Text),
            Self::Item {} | Self::Entity {} | Self::Position {} | Self::Numbers { .. } => AttributeValue::None,
            Self::Words {} => AttributeValue::Words(Arc::default()),
            Self::Counts {} => AttributeValue::Counts(Arc::new(Counts::new())),
        }
    }

    fn noun(&self) -> &'static str {
        match self {
            Self::Flag { .. } => "true or false",
            Self::Number { .. } => "a number",
            Self::Text { .. } | Self::Choice { .. } => "text",
            Self::Item {} => "an item's name",
            Self::Entity {} => "an entity's id",
            Self::Position {} => "a position",
            Self::Words {} => "a list of text",
            Self::Counts {} => "an object of items and counts",
            Self::Numbers { .. } => "an object of names and numbers",
        }
    }
}
