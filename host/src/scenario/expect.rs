//! The `expect` step: a claim about an entity or a block.

use glam::{DVec3, IVec3};

use super::format::{Expect, Who};
use crate::Target;
use crate::error::{At, Result, bail, error};
use crate::json::{self, Json, Object};
use crate::pattern::{self, Pattern};
use crate::world::{Author, Body, Predicate, RealmId, World};

pub(super) struct Expectation<'a> {
    source: &'a Expect,
    subject: Subject<'a>,
    realm: Option<RealmId>,
    distance: Pattern,
}

enum Subject<'a> {
    Entity { id: Option<&'a str>, who: Predicate, has: Predicate },
    Block { at: IVec3, has: Pattern },
}

impl<'a> Expectation<'a> {
    pub(super) fn new(source: &'a Expect, world: &World) -> Result<Self> {
        let has = Json::from(source.has.clone().unwrap_or_default());
        let entity =
            |id, who| Ok(Subject::Entity { id, who, has: Predicate::new(&has, Author::Scenario, world).at("has")? });
        let subject = match (&source.who, source.at) {
            (Some(Who::Id(id)), None) => entity(Some(id.as_str()), Predicate::default()),
            (Some(Who::Pattern(who)), None) => {
                entity(None, Predicate::new(&who.clone().into(), Author::Scenario, world).at("who")?)
            }
            (None, Some(at)) => Ok(Subject::Block { at: at.cell()?, has: Pattern::new(&has) }),
            (Some(_), Some(_)) => {
                Err(error!(Invalid, "`expect` takes `who` or `at`, not both; for an entity's place use `near`")
                    .at_key("at"))
            }
            (None, None) => bail!(Invalid, "`expect` needs `who` (an entity) or `at` (a block)"),
        }?;
        if source.distance.is_some() && source.near.is_none() {
            return Err(error!(Invalid, "`distance` needs `near`, to measure from").at_key("distance"));
        }
        let distance = Pattern::new(source.distance.as_ref().unwrap_or(&serde_json::json!({"max": 1})));
        distance.check_numeric().at("distance")?;
        let realm = source.world.as_deref().map(|name| world.find_realm(name)).transpose().at("world")?;
        Ok(Self { source, subject, realm, distance })
    }

    pub(super) fn holds(&self, world: &World) -> bool {
        let is_there = match &self.subject {
            Subject::Entity { .. } => self.candidates(world).any(|body| self.fits(world, body)),
            Subject::Block { at, has } => {
                let realm = self.realm.unwrap_or_default();
                let block = world.blocks.describe(world.block_at(realm, *at));
                // Air is no block, unless the question is what the block is.
                let counts = block["block"] != "air" || (self.source.has.is_some() && self.source.exists.is_none());
                counts && self.is_near(world, realm, at.as_dvec3()) && has.matches(&block.into())
            }
        };
        is_there == self.source.exists.unwrap_or(true)
    }

    fn candidates<'w>(&'w self, world: &'w World) -> Box<dyn Iterator<Item = &'w Body> + 'w> {
        match &self.subject {
            Subject::Entity { id: Some(id), .. } => {
                Box::new(world.entities.get(id).map(|id| &world.entities[id]).into_iter())
            }
            Subject::Entity { who, .. } => Box::new(world.entities.iter().filter(|body| who.matches(world, body))),
            Subject::Block { .. } => Box::new(std::iter::empty()),
        }
    }

    fn fits(&self, world: &World, body: &Body) -> bool {
        matches!(&self.subject, Subject::Entity { has, .. } if has.matches(world, body))
            && self.realm.is_none_or(|realm| realm == body.realm)
            && self.is_near(world, body.realm, body.at)
    }

    fn is_near(&self, world: &World, realm: RealmId, at: DVec3) -> bool {
        self.source
            .near
            .as_ref()
            .is_none_or(|near| distance(world, realm, at, near).is_ok_and(|apart| self.distance.matches_number(apart)))
    }

    /// What there is instead, for the report of a failure.
    pub(super) fn found(&self, world: &World) -> String {
        let first =
            || self.candidates(world).find(|body| self.fits(world, body)).or_else(|| self.candidates(world).next());
        let body = match (&self.subject, first()) {
            (Subject::Block { at, .. }, _) => {
                let block = world.blocks.describe(world.block_at(self.realm.unwrap_or_default(), *at));
                return without_noise(&block.into()).to_string();
            }
            (Subject::Entity { id: Some(id), .. }, None) => {
                return world.entities.find(id).err().map(|error| error.to_string()).unwrap_or_default();
            }
            (_, None) => return "no such entity".into(),
            (_, Some(body)) => body,
        };
        let shown = self.keys_asked_about(&world.describe_for_patterns(body));
        let mut found = format!("{} at {} in {}", body.label.as_str(), json::position(body.at), world[body.realm].name);
        if !shown.is_empty() {
            found += &format!(", with {}", without_noise(&shown.into()));
        }
        match self.source.near.as_ref().map(|near| distance(world, body.realm, body.at, near)) {
            Some(Ok(apart)) => format!("{found}, {} away", json::rounded(apart)),
            Some(Err(error)) => format!("{found}; {error}"),
            None => found,
        }
    }

    fn keys_asked_about(&self, state: &Object) -> Object {
        let mut shown = Object::new();
        let has = Pattern::parse(&self.source.has.clone().unwrap_or_default().into());
        // Its shape was checked before the run.
        let _ = has.check_keys(|key, _| {
            shown.insert(key.into(), state.get(key).cloned().unwrap_or_default());
            Ok(())
        });
        shown
    }
}

/// What was found, with no more digits than a pattern compares.
pub(super) fn without_noise(found: &Json) -> Json {
    match found {
        Json::Array(items) => items.iter().map(without_noise).collect(),
        Json::Object(object) => object.iter().map(|(key, value)| (key, without_noise(value))).collect(),
        _ => found.as_f64().filter(|number| number.fract() != 0.0).map_or_else(|| found.clone(), json::rounded),
    }
}

fn distance(world: &World, realm: RealmId, at: DVec3, near: &Target) -> Result<f64> {
    match near {
        Target::Position(point) => Ok(at.distance(point.0.into())),
        Target::Entity(id) => match world.entities.get(id).map(|other| &world.entities[other]) {
            Some(other) if other.realm == realm => Ok(at.distance(other.at)),
            Some(other) => bail!(Gone, "`{id}` is in {}", world[other.realm].name),
            None => bail!(Gone, "`{id}` isn't there"),
        },
    }
}

impl Expect {
    pub(super) fn describe(&self) -> String {
        let mut words = vec![match (&self.who, self.at) {
            (Some(Who::Id(id)), _) => id.clone(),
            (Some(Who::Pattern(who)), _) => format!("something with {}", describe_keys(who)),
            (None, at) => format!("the block at {}", json::position(at.unwrap_or_default().0.into())),
        }];
        words.extend(self.world.iter().map(|world| format!("in {world}")));
        let mut claims: Vec<_> = self.has.iter().map(|has| format!("has {}", describe_keys(has))).collect();
        claims.extend(self.near.iter().map(|near| {
            let near = match near {
                Target::Entity(id) => id.clone(),
                Target::Position(at) => json::position(at.0.into()).to_string(),
            };
            format!("is {} from {near}", self.distance.as_ref().map_or("at most 1".into(), describe_pattern))
        }));
        words.push(match (self.exists, claims.is_empty()) {
            (Some(false), true) => "isn't there".into(),
            (Some(false), false) => format!("is not such that it {}", claims.join(" and ")),
            (_, true) => "is there".into(),
            (_, false) => claims.join(" and "),
        });
        words.join(" ")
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
