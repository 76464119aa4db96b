//! Patterns over entities, with their keys looked up so that testing one looks up no name.

use super::death::Remains;
use super::entity::{AttributeId, AttributeType, AttributeValue, Body};
use super::{GuestId, World, state};
use crate::error::{At, Result, bail};
use crate::json::{self, Json};
use crate::model::pattern::{Logic, Pattern, Test};
use crate::work;

/// The keys that are no attributes.
const OTHER_KEYS: &[&str] = &["id", "kind", "world", "at", "yaw", "driver", "claimant", "animal", "hostile", "mob"];

const WORK_TO_MAKE_JSON: usize = 150;

#[derive(Clone, Debug, Default)]
pub(crate) struct EntityPattern {
    /// They must all hold. With none, it matches everything.
    parts: Vec<Logic<Clause>>,
    /// Each write to an attribute asks for these, and mustn't have to walk the parts.
    attributes_read: Vec<AttributeId>,
    reads_pose: bool,
}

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
pub(crate) enum PatternAuthor {
    /// Takes a species for what it is like, and may name one that this table lacks.
    Guest,
    /// Sees what a `state` line shows, and is told of every slip.
    Scenario,
}

impl EntityPattern {
    /// The entities that a guest drives, or has lent.
    pub(super) fn held_by(guest: GuestId) -> Self {
        let either = Logic::Any(vec![Logic::Leaf(Clause::ClaimedBy(guest)), Logic::Leaf(Clause::DrivenBy(guest))]);
        Self { parts: vec![either], ..Self::default() }
    }

    pub(crate) fn and_driven_by(mut self, guest: GuestId) -> Self {
        self.parts.insert(0, Logic::Leaf(Clause::DrivenBy(guest)));
        self
    }

    pub(crate) fn new(source: &Json, author: PatternAuthor, world: &World) -> Result<Self> {
        let mut attributes_read = Vec::new();
        let mut reads_pose = false;
        let tree = Pattern::parse(source).replace_leaves(&mut |test| {
            let mut clauses = Vec::new();
            for (key, pattern) in test.keys()? {
                let clause = Clause::new(key, pattern, author, world)?;
                if let Clause::Attribute(attribute, _) = clause
                    && !attributes_read.contains(&attribute)
                {
                    attributes_read.push(attribute);
                }
                reads_pose |= matches!(clause, Clause::At(_) | Clause::Yaw(_));
                clauses.push(Logic::Leaf(clause));
            }
            Ok(Logic::All(clauses))
        })?;
        let parts = match tree {
            Logic::All(parts) => parts,
            other => vec![other],
        };
        Ok(Self { parts, attributes_read, reads_pose })
    }

    #[inline]
    pub(crate) fn matches(&self, world: &World, body: &Body) -> bool {
        self.parts.iter().all(|part| match *part {
            // The usual pattern of a table, which every entity is tested against on every tick, costs no call.
            Logic::Leaf(Clause::DrivenBy(guest)) => body.driver == Some(guest),
            Logic::Leaf(Clause::ClaimedBy(guest)) => body.claimant == Some(guest),
            _ => part.holds(&|clause| clause.holds(world, body)) && !work::is_overspent(),
        })
    }

    /// Whether it would have matched an entity at the moment of its death.
    pub(crate) fn matches_remains(&self, world: &World, remains: &Remains) -> bool {
        let holds = |clause: &Clause| match clause {
            Clause::Attribute(attribute, pattern) => remains.value(*attribute).matches(pattern),
            _ => clause.holds(world, &remains.body),
        };
        self.parts.iter().all(|part| part.holds(&holds) && !work::is_overspent())
    }

    /// Whether it asks nothing, as `{}` doesn't.
    pub(crate) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Whether it is sure to match only what this guest drives.
    pub(crate) fn needs_driver(&self, guest: GuestId) -> bool {
        self.parts.iter().any(|part| matches!(part, Logic::Leaf(Clause::DrivenBy(driver)) if *driver == guest))
    }

    /// Whether a change to this attribute could change the answer.
    pub(super) fn reads(&self, attribute: AttributeId) -> bool {
        self.attributes_read.contains(&attribute)
    }

    /// Whether it asks about `at` or `yaw`.
    pub(super) fn reads_pose(&self) -> bool {
        self.reads_pose
    }
}

impl Clause {
    fn new(key: &str, pattern: &Pattern, author: PatternAuthor, world: &World) -> Result<Self> {
        let clause = if OTHER_KEYS.contains(&key) || key == "any" {
            Self::of_other_key(key, pattern, author, world).at(key)?
        } else {
            let id = world.entities.attributes.find(key, OTHER_KEYS).map_err(|error| error.at_key(key))?;
            Self::Attribute(id, attribute_pattern(world, id, pattern).at(key)?)
        };
        if author == PatternAuthor::Scenario {
            clause.check_nested_operators(pattern, world).at(key)?;
        }
        Ok(clause)
    }

    /// Only counts and numbers are objects, and their keys are names.
    fn check_nested_operators(&self, pattern: &Pattern, world: &World) -> Result<()> {
        let is_object = |id: AttributeId| {
            matches!(world.entities.attributes[id].kind, AttributeType::Counts {} | AttributeType::Numbers { .. })
        };
        if !matches!(self, Self::Attribute(id, _) if is_object(*id)) {
            return pattern.check_has_only_operators();
        }
        pattern.check_leaves(|test| {
            if let Test::Keys(items) = test {
                for (item, count) in items {
                    count.check_has_only_operators().at(item)?;
                }
            }
            Ok(())
        })
    }

    fn of_other_key(key: &str, pattern: &Pattern, author: PatternAuthor, world: &World) -> Result<Self> {
        let is_strict = author == PatternAuthor::Scenario;
        let guest = pattern.plain_text().and_then(|guest| world.guest_names.get(guest));
        Ok(match key {
            "id" => {
                pattern.check_operators(&["contains"])?;
                Self::Id(pattern.clone())
            }
            "kind" if !is_strict => Self::Likeness(name_pattern(pattern)?),
            "kind" => {
                world.entities.species.check_pattern(pattern)?;
                Self::Kind(name_pattern(pattern)?)
            }
            "world" => {
                if is_strict && let Some(name) = pattern.plain_text() {
                    world.worlds.find(name)?;
                }
                Self::World(name_pattern(pattern)?)
            }
            "at" => Self::At(pattern.clone()),
            "yaw" => {
                pattern.check_numeric()?;
                Self::Yaw(pattern.clone())
            }
            "driver" if let Some(guest) = guest => Self::DrivenBy(guest),
            "driver" => Self::Driver(name_pattern(pattern)?),
            "claimant" if let Some(guest) = guest => Self::ClaimedBy(guest),
            "claimant" => Self::Claimant(name_pattern(pattern)?),
            "animal" => Self::Animal(wanted_flag(pattern)?),
            "hostile" => Self::Hostile(wanted_flag(pattern)?),
            "mob" => Self::Mob(wanted_flag(pattern)?),
            // An `any` that holds patterns is part of the tree, and never a key.
            _ => bail!(Invalid, "expected a list of patterns, found {}", json::quote(&pattern.to_json())),
        })
    }

    #[inline(never)]
    fn holds(&self, world: &World, body: &Body) -> bool {
        let species = || &world.entities.species[body.species];
        match self {
            Self::Id(pattern) => pattern.matches_text(body.label.as_str()),
            Self::Kind(pattern) => pattern.matches_text(&species().id),
            Self::Likeness(pattern) => pattern.holds(&|test| {
                test.matches_text(&species().id) || species().like.as_ref().is_some_and(|like| test.matches_text(like))
            }),
            Self::World(pattern) => pattern.matches_text(&world.worlds[body.world].name),
            Self::At(pattern) => {
                work::spend(WORK_TO_MAKE_JSON);
                pattern.matches(&json::position(body.at))
            }
            Self::Yaw(pattern) => pattern.matches_number(body.yaw),
            Self::Driver(pattern) => matches_guest(pattern, world, body.driver),
            Self::DrivenBy(guest) => body.driver == Some(*guest),
            Self::Claimant(pattern) => matches_guest(pattern, world, body.claimant),
            Self::ClaimedBy(guest) => body.claimant == Some(*guest),
            Self::Animal(wanted) => species().animal == *wanted,
            Self::Hostile(wanted) => species().hostile == *wanted,
            Self::Mob(wanted) => species().mob == *wanted,
            Self::Attribute(attribute, pattern) => {
                state::shown_value(world, body, *attribute).unwrap_or(&AttributeValue::None).matches(pattern)
            }
        }
    }
}

fn matches_guest(pattern: &Pattern, world: &World, guest: Option<GuestId>) -> bool {
    match guest {
        Some(guest) => pattern.matches_text(world.guest_name(guest)),
        None => pattern.matches(&Json::Null),
    }
}

fn name_pattern(pattern: &Pattern) -> Result<Pattern> {
    pattern.check_operators(&["contains"])?;
    Ok(pattern.of_names())
}

fn wanted_flag(pattern: &Pattern) -> Result<bool> {
    match pattern.plain_value() {
        Some(Test::Flag(flag)) => Ok(*flag),
        _ => bail!(Invalid, "expected true or false, found {}", json::quote(&pattern.to_json())),
    }
}

/// Suits a pattern to one attribute, refusing one that its values could never match.
fn attribute_pattern(world: &World, id: AttributeId, pattern: &Pattern) -> Result<Pattern> {
    let attribute = &world.entities.attributes[id];
    match (&attribute.kind, pattern.plain_value()) {
        (_, Some(Test::Null))
        | (AttributeType::Counts {} | AttributeType::Numbers { .. }, None)
        | (AttributeType::Position {} | AttributeType::Words {}, Some(Test::List(_))) => {}
        (AttributeType::Number { .. }, _) => pattern.check_numeric()?,
        (AttributeType::Flag { .. }, None) => pattern.check_operators(&[])?,
        (_, None) => pattern.check_operators(&["contains"])?,
        (_, Some(value)) => {
            attribute.read(&value.to_json(), &mut Default::default())?;
        }
    }
    Ok(match attribute.kind {
        AttributeType::Choice { .. } | AttributeType::Item {} | AttributeType::Counts {} => pattern.of_names(),
        _ => pattern.clone(),
    })
}
