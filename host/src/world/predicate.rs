//! Patterns over entities, with their keys looked up so that testing one looks up no name.

use super::attributes::Type;
use super::{AttributeId, Body, GuestId, World};
use crate::error::{At, Result, bail, error};
use crate::json::{self, Json, Object};
use crate::pattern::{Logic, Pattern, Test};

const TRAITS: &[&str] = &["id", "kind", "world", "at", "yaw", "driver", "claimant", "animal", "hostile", "mob"];

/// Parts that must all hold. With none, it matches everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Predicate(Vec<Logic<Clause>>);

/// What a pattern asks about one key.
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
        Self(vec![Logic::Any(vec![Logic::Leaf(Clause::ClaimedBy(guest)), Logic::Leaf(Clause::DrivenBy(guest))])])
    }

    pub(crate) fn and_driven_by(mut self, guest: GuestId) -> Self {
        self.0.insert(0, Logic::Leaf(Clause::DrivenBy(guest)));
        self
    }

    pub(crate) fn new(source: &Json, author: Author, world: &World) -> Result<Self> {
        let tree = Pattern::parse(source).replace_leaves(&mut |test| {
            let mut clauses = Vec::new();
            for (key, pattern) in test.keys()? {
                clauses.push(Logic::Leaf(Clause::new(key, pattern, author, world)?));
            }
            Ok(Logic::All(clauses))
        })?;
        Ok(match tree {
            Logic::All(parts) => Self(parts),
            other => Self(vec![other]),
        })
    }

    #[inline]
    pub(crate) fn matches(&self, world: &World, body: &Body) -> bool {
        self.0.iter().all(|part| match *part {
            // The usual pattern of a table, which every entity is tested against on every tick, costs no call.
            Logic::Leaf(Clause::DrivenBy(guest)) => body.driver == Some(guest),
            Logic::Leaf(Clause::ClaimedBy(guest)) => body.claimant == Some(guest),
            _ => part.holds(&|clause| clause.holds(world, body)),
        })
    }

    /// Whether it is sure to match only what this guest drives.
    pub(crate) fn needs_driver(&self, guest: GuestId) -> bool {
        self.0.iter().any(|part| matches!(part, Logic::Leaf(Clause::DrivenBy(driver)) if *driver == guest))
    }

    /// Whether a change to this attribute could change the answer.
    pub(super) fn reads(&self, attribute: AttributeId) -> bool {
        let reads_it = |clause: &Clause| matches!(clause, Clause::Attribute(read, _) if *read == attribute);
        self.0.iter().any(|part| part.has_leaf(&reads_it))
    }
}

impl World {
    /// All that a pattern can ask about an entity: its state, and what follows from its species and its claims.
    pub(crate) fn describe_for_patterns(&self, body: &Body) -> Object {
        let species = &self.species[body.species];
        let name_of = |guest: Option<GuestId>| guest.map(|guest| &**self.guest_name(guest));
        let mut keys = self.describe(body.id);
        keys.insert("driver".into(), name_of(body.driver).into());
        keys.insert("claimant".into(), name_of(body.claimant).into());
        keys.insert("animal".into(), species.animal.into());
        keys.insert("hostile".into(), species.hostile.into());
        keys.insert("mob".into(), species.mob.into());
        keys
    }
}

impl Clause {
    fn new(key: &str, pattern: &Pattern, author: Author, world: &World) -> Result<Self> {
        let flag = || match pattern.plain_value() {
            Some(Test::Flag(flag)) => Ok(*flag),
            _ => bail!(Invalid, "expected true or false, found {}", json::quote(&pattern.to_json())),
        };
        let names = || pattern.check_operators(&["contains"]).map(|()| pattern.of_names());
        let word = pattern.plain_text().filter(|_| author == Author::Scenario);
        let guest = pattern.plain_text().and_then(|guest| world.guest_named(guest));
        match key {
            "id" => pattern.check_operators(&["contains"]).map(|()| Self::Id(pattern.clone())),
            "kind" if author == Author::Guest => names().map(Self::Likeness),
            "kind" => word.map(|kind| world.species.find(kind)).transpose().and_then(|_| names()).map(Self::Kind),
            "world" => word.map(|realm| world.find_realm(realm)).transpose().and_then(|_| names()).map(Self::World),
            "at" => Ok(Self::At(pattern.clone())),
            "yaw" => pattern.check_numeric().map(|()| Self::Yaw(pattern.clone())),
            "driver" if let Some(guest) = guest => Ok(Self::DrivenBy(guest)),
            "driver" => names().map(Self::Driver),
            "claimant" if let Some(guest) = guest => Ok(Self::ClaimedBy(guest)),
            "claimant" => names().map(Self::Claimant),
            "animal" => flag().map(Self::Animal),
            "hostile" => flag().map(Self::Hostile),
            "mob" => flag().map(Self::Mob),
            "any" => Err(error!(Invalid, "expected a list of patterns, found {}", json::quote(&pattern.to_json()))),
            _ => {
                let id = world.attributes.find(key, TRAITS).map_err(|error| error.at_key(key))?;
                attribute_pattern(world, id, pattern).map(|pattern| Self::Attribute(id, pattern))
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
                .holds(&|leaf| std::iter::once(&species().id).chain(&species().like).any(|id| leaf.matches_text(id))),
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
        }
    }
}

/// Suits a pattern to one attribute, refusing one that its values could never match.
fn attribute_pattern(world: &World, id: AttributeId, pattern: &Pattern) -> Result<Pattern> {
    let attribute = &world.attributes[id];
    match (&attribute.kind, pattern.plain_value()) {
        (_, Some(Test::Null)) | (Type::Counts {}, None) | (Type::Position {} | Type::Words {}, Some(Test::List(_))) => {
        }
        (Type::Number { .. }, _) => pattern.check_numeric()?,
        (Type::Flag { .. }, None) => pattern.check_operators(&[])?,
        (_, None) => pattern.check_operators(&["contains"])?,
        (_, Some(value)) => {
            attribute.read(&value.to_json(), &mut Default::default())?;
        }
    }
    Ok(match attribute.kind {
        Type::Choice { .. } | Type::Item {} | Type::Counts {} => pattern.of_names(),
        _ => pattern.clone(),
    })
}
