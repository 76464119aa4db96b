//! Checking an entity or a block, for the `expect` step and for `always`.

use glam::{DVec3, IVec3};

use super::format::{Condition, Ticks, Who};
use super::subject::Subject;
use crate::error::{At, Result, bail, error};
use crate::json::{self, Json, Object};
use crate::model::pattern::{self, Pattern};
use crate::world::entity::Body;
use crate::world::terrain::WorldId;
use crate::world::{EntityPattern, PatternAuthor, World, state};
use crate::{TICKS_PER_SECOND, Target};

pub(super) struct Expectation {
    condition: Condition,
    subject: ExpectationSubject,
    world_id: Option<WorldId>,
    distance: Pattern,
}

enum ExpectationSubject {
    Entity { id: Option<String>, who: EntityPattern, has: EntityPattern },
    Block { at: IVec3, has: Pattern },
}

impl Expectation {
    pub(super) fn new(condition: Condition, world: &World) -> Result<Self> {
        let has = Json::from(condition.has.clone().unwrap_or_default());
        let entity_pattern = |pattern: &Json| EntityPattern::new(pattern, PatternAuthor::Scenario, world);
        let subject = match (&condition.who, condition.at) {
            (Some(Who::Id(id)), None) => {
                let has = entity_pattern(&has).at("has")?;
                ExpectationSubject::Entity { id: Some(id.clone()), who: EntityPattern::default(), has }
            }
            (Some(Who::Pattern(who)), None) => {
                let who = entity_pattern(&who.clone().into()).at("who")?;
                let has = entity_pattern(&has).at("has")?;
                ExpectationSubject::Entity { id: None, who, has }
            }
            (None, Some(at)) => ExpectationSubject::Block { at: at.cell()?, has: Pattern::new(&has) },
            (Some(_), Some(_)) => {
                let error = error!(Invalid, "`expect` takes `who` or `at`, not both; for an entity's place use `near`");
                return Err(error.at_key("at"));
            }
            (None, None) => bail!(Invalid, "`expect` needs `who` (an entity) or `at` (a block)"),
        };
        if condition.distance.is_some() && condition.near.is_none() {
            return Err(error!(Invalid, "`distance` needs `near`, to measure from").at_key("distance"));
        }
        let distance = Pattern::new(condition.distance.as_ref().unwrap_or(&serde_json::json!({"max": 1})));
        distance.check_numeric().at("distance")?;
        let world_id = condition.world.as_deref().map(|name| world.worlds.find(name)).transpose().at("world")?;
        Ok(Self { condition, subject, world_id, distance })
    }

    pub(super) fn holds(&self, world: &World) -> bool {
        let is_there = match &self.subject {
            ExpectationSubject::Entity { .. } => self.candidates(world).any(|body| self.fits(world, body)),
            ExpectationSubject::Block { at, has } => {
                let world_id = self.world_id.unwrap_or_default();
                let block = describe_block(world, world_id, *at);
                // Air is no block, unless the question is what the block is.
                let counts =
                    block["block"] != "air" || (self.condition.has.is_some() && self.condition.exists.is_none());
                counts && self.is_near(world, world_id, at.as_dvec3()) && has.matches(&block.into())
            }
        };
        is_there == self.condition.exists.unwrap_or(true)
    }

    fn candidates<'w>(&'w self, world: &'w World) -> Box<dyn Iterator<Item = &'w Body> + 'w> {
        match &self.subject {
            ExpectationSubject::Entity { id: Some(id), .. } => {
                Box::new(world.entities.get(id).map(|id| &world.entities[id]).into_iter())
            }
            ExpectationSubject::Entity { who, .. } => {
                Box::new(world.entities.iter().filter(|body| who.matches(world, body)))
            }
            ExpectationSubject::Block { .. } => Box::new(std::iter::empty()),
        }
    }

    fn fits(&self, world: &World, body: &Body) -> bool {
        matches!(&self.subject, ExpectationSubject::Entity { has, .. } if has.matches(world, body))
            && self.world_id.is_none_or(|world_id| world_id == body.world)
            && self.is_near(world, body.world, body.at)
    }

    fn is_near(&self, world: &World, world_id: WorldId, at: DVec3) -> bool {
        self.condition.near.as_ref().is_none_or(|near| {
            distance(world, world_id, at, near).is_ok_and(|apart| self.distance.matches_number(apart))
        })
    }

    /// The entity that fits, or else any that `who` could mean.
    fn closest_fit<'w>(&'w self, world: &'w World) -> Option<&'w Body> {
        self.candidates(world).find(|body| self.fits(world, body)).or_else(|| self.candidates(world).next())
    }

    pub(super) fn subject(&self, world: &World) -> Subject {
        let mut subject = match &self.subject {
            ExpectationSubject::Entity { id, .. } => {
                Subject::entity(id.as_deref().or_else(|| self.closest_fit(world).map(|body| body.label.as_str())))
            }
            ExpectationSubject::Block { at, .. } => Subject::block(world, self.world_id.unwrap_or_default(), *at),
        };
        if let Some(Target::Entity(other)) = &self.condition.near {
            subject.near = Some(other.clone());
        }
        subject
    }

    /// What there is instead, for the report of a failure.
    pub(super) fn found(&self, world: &World) -> String {
        match &self.subject {
            ExpectationSubject::Block { at, .. } => {
                let block = describe_block(world, self.world_id.unwrap_or_default(), *at);
                with_rounded_numbers(&block.into()).to_string()
            }
            ExpectationSubject::Entity { id, .. } => {
                if let Some(body) = self.closest_fit(world) {
                    return self.describe_entity(world, body);
                }
                let Some(id) = id else { return "no such entity".into() };
                world.entities.find(id).err().map(|error| error.to_string()).unwrap_or_default()
            }
        }
    }

    fn describe_entity(&self, world: &World, body: &Body) -> String {
        let shown = self.keys_asked_about(&state::describe_for_patterns(world, body.id));
        let mut found =
            format!("{} at {} in {}", body.label.as_str(), json::position(body.at), world.worlds[body.world].name);
        if !shown.is_empty() {
            found += &format!(", with {}", with_rounded_numbers(&shown.into()));
        }
        match self.condition.near.as_ref().map(|near| distance(world, body.world, body.at, near)) {
            Some(Ok(apart)) => format!("{found}, {} away", json::rounded(apart)),
            Some(Err(error)) => format!("{found}; {error}"),
            None => found,
        }
    }

    fn keys_asked_about(&self, state: &Object) -> Object {
        let mut shown = Object::new();
        // Of an entity that mustn't be there, `who` says what is wrong with it.
        let who = match (&self.condition.who, self.condition.exists) {
            (Some(Who::Pattern(who)), Some(false)) => Some(who),
            _ => None,
        };
        for pattern in who.into_iter().chain(&self.condition.has) {
            // Its shape was checked before the run.
            let _ = Pattern::parse(&pattern.clone().into()).check_keys(|key, _| {
                shown.insert(key.into(), state.get(key).cloned().unwrap_or_default());
                Ok(())
            });
        }
        shown
    }
}

fn describe_block(world: &World, world_id: WorldId, at: IVec3) -> Object {
    world.worlds.blocks.summary(world.worlds.terrain(world_id).block_at(at)).to_object()
}

/// What was found, with no more digits than a pattern compares.
pub(super) fn with_rounded_numbers(found: &Json) -> Json {
    match found {
        Json::Array(items) => items.iter().map(with_rounded_numbers).collect(),
        Json::Object(object) => object.iter().map(|(key, value)| (key, with_rounded_numbers(value))).collect(),
        _ => match found.as_f64() {
            Some(number) if number.fract() != 0.0 => json::rounded(number),
            _ => found.clone(),
        },
    }
}

fn distance(world: &World, world_id: WorldId, at: DVec3, near: &Target) -> Result<f64> {
    match near {
        Target::Position(point) => Ok(at.distance(point.0.into())),
        Target::Entity(id) => match world.entities.get(id).map(|other| &world.entities[other]) {
            Some(other) if other.world == world_id => Ok(at.distance(other.at)),
            Some(other) => bail!(Gone, "`{id}` is in {}", world.worlds[other.world].name),
            None => bail!(Gone, "`{id}` isn't there"),
        },
    }
}

impl Condition {
    pub(super) fn describe_as_always(&self) -> String {
        if !matches!(self.who, Some(Who::Pattern(_))) || self.exists != Some(false) {
            return self.describe() + ", always";
        }
        let (subject, conditions) = self.subject_and_conditions();
        let that = if conditions.is_empty() { "" } else { " that " };
        format!("there is never {subject}{that}{}", conditions.join(" and "))
    }

    pub(super) fn describe(&self) -> String {
        let (subject, conditions) = self.subject_and_conditions();
        let must_exist = self.exists.unwrap_or(true);
        if conditions.is_empty() {
            return if must_exist { format!("{subject} is there") } else { format!("{subject} isn't there") };
        }
        let conditions = conditions.join(" and ");
        if must_exist {
            format!("{subject} {conditions}")
        } else {
            format!("{subject} is not such that it {conditions}")
        }
    }

    fn subject_and_conditions(&self) -> (String, Vec<String>) {
        let mut subject = match &self.who {
            Some(Who::Id(id)) => id.clone(),
            Some(Who::Pattern(who)) => format!("something with {}", describe_keys(who)),
            None => format!("the block at {}", json::position(self.at.unwrap_or_default().0.into())),
        };
        if let Some(world) = &self.world {
            subject += &format!(" in {world}");
        }

        let mut conditions = Vec::new();
        if let Some(has) = &self.has {
            conditions.push(format!("has {}", describe_keys(has)));
        }
        if let Some(near) = &self.near {
            let near = match near {
                Target::Entity(id) => id.clone(),
                Target::Position(at) => json::position(at.0.into()).to_string(),
            };
            let distance = self.distance.as_ref().map_or("at most 1".into(), describe_pattern);
            conditions.push(format!("is {distance} from {near}"));
        }
        (subject, conditions)
    }
}

pub(super) fn describe_keys(keys: &Object) -> String {
    pattern::entries(keys)
        .map(|(key, value)| format!("{key} {}", describe_pattern(value)))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn describe_pattern(pattern: &Json) -> String {
    let size = pattern.as_object().map_or(0, Object::len);
    match (pattern.get("min"), pattern.get("max"), pattern.get("contains"), size) {
        (Some(min), Some(max), _, 2) => format!("{min} to {max}"),
        (Some(min), _, _, 1) => format!("at least {min}"),
        (_, Some(max), _, 1) => format!("at most {max}"),
        (_, _, Some(sought), 1) => format!("containing {}", json::quote(sought)),
        _ => json::quote(pattern),
    }
}

pub(super) fn describe_time(word: &str, ticks: Ticks) -> String {
    match ticks.0 {
        0 => String::new(),
        1 => format!(", {word} 1 tick"),
        ticks if ticks.is_multiple_of(TICKS_PER_SECOND) => format!(", {word} {}s", ticks / TICKS_PER_SECOND),
        ticks => format!(", {word} {ticks} ticks"),
    }
}
