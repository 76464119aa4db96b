//! Patterns over entities, compiled so that testing one looks up no name.

use super::attributes::Type;
use super::{AttributeId, Body, GuestId, World};
use crate::error::{At, Result, bail};
use crate::json::{self, Json};
use crate::name;
use crate::pattern::{self, Pattern};

const TRAITS: &[&str] = &["id", "kind", "world", "at", "yaw", "driver", "claimant", "animal", "hostile", "mob"];

/// Clauses that must all hold. With none, it matches everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Predicate(Vec<Clause>);

#[derive(Clone, Debug)]
enum Clause {
    Id(Pattern),
    /// The species itself.
    Kind(Pattern),
    /// The species, or the one that it is like.
    Likeness(Pattern),
    World(Pattern),
    At(Pattern),
    Yaw(Pattern),
    Driver(Pattern),
    DrivenBy(GuestId),
    Claimant(Pattern),
    ClaimedBy(GuestId),
    Animal(bool),
    Hostile(bool),
    Mob(bool),
    Attribute(AttributeId, Pattern),
    Not(Predicate),
    Any(Vec<Predicate>),
}

/// Who wrote a pattern.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Author {
    /// Takes a species for what it is like, and may name one that this table lacks.
    Guest,
    /// Sees what a `state` line shows, and is told of every slip.
    Scenario,
}

impl Predicate {
    /// The entities that a guest drives, or has lent.
    pub(super) fn held_by(guest: GuestId) -> Self {
        Self(vec![Clause::Any(
            [Clause::ClaimedBy(guest), Clause::DrivenBy(guest)].map(|clause| Self(vec![clause])).into(),
        )])
    }

    pub(crate) fn and_driven_by(mut self, guest: GuestId) -> Self {
        self.0.insert(0, Clause::DrivenBy(guest));
        self
    }

    pub(crate) fn new(source: &Json, author: Author, world: &World) -> Result<Self> {
        let Json::Object(object) = source else {
            bail!(Invalid, "expected a pattern such as {{\"kind\": \"wolf\"}}, found {}", json::quote(source));
        };
        pattern::entries(object)
            .map(|(key, value)| Clause::new(key, value, author, world))
            .collect::<Result<_>>()
            .map(Self)
    }

    #[inline]
    pub(crate) fn matches(&self, world: &World, body: &Body) -> bool {
        self.0.iter().all(|clause| match *clause {
            // The usual pattern of a table, which every entity is tested against on every tick, costs no call.
            Clause::DrivenBy(guest) => body.driver == Some(guest),
            Clause::ClaimedBy(guest) => body.claimant == Some(guest),
            _ => clause.holds(world, body),
        })
    }

    /// Whether it is sure to match only what this guest drives.
    pub(crate) fn needs_driver(&self, guest: GuestId) -> bool {
        self.0.iter().any(|clause| matches!(clause, Clause::DrivenBy(driver) if *driver == guest))
    }

    /// Whether a change to this attribute could change the answer.
    pub(super) fn reads(&self, attribute: AttributeId) -> bool {
        self.0.iter().any(|clause| match clause {
            Clause::Attribute(read, _) => *read == attribute,
            Clause::Not(inner) => inner.reads(attribute),
            Clause::Any(options) => options.iter().any(|option| option.reads(attribute)),
            _ => false,
        })
    }
}

impl Clause {
    fn new(key: &str, source: &Json, author: Author, world: &World) -> Result<Self> {
        let flag = || match source {
            Json::Bool(flag) => Ok(*flag),
            _ => bail!(Invalid, "expected true or false, found {}", json::quote(source)),
        };
        let text = |pattern: Pattern| pattern.check_operators(&["contains"]).map(|()| pattern);
        let names = || text(Pattern::of_names(source));
        let word = source.as_str().filter(|_| author == Author::Scenario);
        match &*name::fold(key) {
            "id" => text(Pattern::new(source)).map(Self::Id),
            "kind" if author == Author::Guest => names().map(Self::Likeness),
            "kind" => word.map(|kind| world.species.find(kind)).transpose().and_then(|_| names()).map(Self::Kind),
            "world" => word.map(|realm| world.find_realm(realm)).transpose().and_then(|_| names()).map(Self::World),
            "at" => Ok(Self::At(Pattern::new(source))),
            "yaw" => Pattern::new(source).check_numeric().map(|()| Self::Yaw(Pattern::new(source))),
            "driver" => match source.as_str().and_then(|guest| world.guest_named(guest)) {
                Some(guest) => Ok(Self::DrivenBy(guest)),
                None => names().map(Self::Driver),
            },
            "claimant" => match source.as_str().and_then(|guest| world.guest_named(guest)) {
                Some(guest) => Ok(Self::ClaimedBy(guest)),
                None => names().map(Self::Claimant),
            },
            "animal" => flag().map(Self::Animal),
            "hostile" => flag().map(Self::Hostile),
            "mob" => flag().map(Self::Mob),
            "not" => Predicate::new(source, author, world).map(Self::Not),
            "any" => {
                let options = source.as_array().map_or(std::slice::from_ref(source), Vec::as_slice).iter().enumerate();
                options
                    .map(|(index, option)| Predicate::new(option, author, world).at(index))
                    .collect::<Result<_>>()
                    .map(Self::Any)
            }
            _ => {
                let id = world.attributes.find(key, TRAITS).map_err(|error| error.at_key(key))?;
                attribute_pattern(world, id, source).map(|pattern| Self::Attribute(id, pattern))
            }
        }
        .at(key)
    }

    #[inline(never)]
    fn holds(&self, world: &World, body: &Body) -> bool {
        let species = || &world.species[body.species];
        match self {
            Self::Id(pattern) => pattern.matches_text(body.label.as_str()),
            Self::Kind(pattern) => pattern.matches_text(&species().id),
            Self::Likeness(pattern) => pattern
                .test(&|leaf| std::iter::once(&species().id).chain(&species().like).any(|id| leaf.matches_text(id))),
            Self::World(pattern) => pattern.matches_text(&world[body.realm].name),
            Self::At(pattern) => pattern.matches(&json::position(body.at)),
            Self::Yaw(pattern) => pattern.matches_number(body.yaw),
            Self::Driver(pattern) => pattern.matches(&body.driver.map(|guest| &**world.guest_name(guest)).into()),
            Self::DrivenBy(guest) => body.driver == Some(*guest),
            Self::Claimant(pattern) => pattern.matches(&body.claimant.map(|guest| &**world.guest_name(guest)).into()),
            Self::ClaimedBy(guest) => body.claimant == Some(*guest),
            Self::Animal(wanted) => species().animal == *wanted,
            Self::Hostile(wanted) => species().hostile == *wanted,
            Self::Mob(wanted) => species().mob == *wanted,
            Self::Attribute(attribute, pattern) => {
                world.shown(body, *attribute).unwrap_or(&super::Value::None).matches(pattern)
            }
            Self::Not(inner) => !inner.matches(world, body),
            Self::Any(options) => options.iter().any(|option| option.matches(world, body)),
        }
    }
}

/// Compiles a pattern for one attribute, refusing one that its values could never match.
fn attribute_pattern(world: &World, id: AttributeId, source: &Json) -> Result<Pattern> {
    let attribute = &world.attributes[id];
    let pattern = match attribute.kind {
        Type::Choice { .. } | Type::Item {} | Type::Counts {} => Pattern::of_names(source),
        _ => Pattern::new(source),
    };
    match (&attribute.kind, source) {
        (_, Json::Null) | (Type::Counts {}, Json::Object(_)) | (Type::Position {} | Type::Words {}, Json::Array(_)) => {
        }
        (Type::Number { .. }, _) => pattern.check_numeric()?,
        (Type::Flag { .. }, Json::Object(_)) => pattern.check_operators(&[])?,
        (_, Json::Object(_)) => pattern.check_operators(&["contains"])?,
        _ => drop(attribute.read(source, &mut Default::default())?),
    }
    Ok(pattern)
}
