//! A pet's experience and talents. The store holds them, so they outlast the world, and attributes only show them.

use petwright_sdk::attribute::{MAX_HEALTH, NAME, OWNER, SPEED};
use petwright_sdk::store::{self, Stored};
use petwright_sdk::world::Species;
use petwright_sdk::{Attribute, Declared, Entity, Error, Manifest, Result, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

static LEVEL: Attribute<f64> = Attribute::new("talents:level");
static POINTS: Attribute<f64> = Attribute::new("talents:points");

const KEY_PREFIX: &str = "pet/";
const TOP_LEVEL: u32 = 20;
/// What each rank adds, as a share of the species' own.
const SPEED_PER_RANK: f64 = 0.1;
const HEALTH_PER_RANK: f64 = 0.25;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Talent {
    Swift,
    Tough,
    Fierce,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Record {
    experience: u32,
    pub swift: u32,
    pub tough: u32,
    pub fierce: u32,
}

pub fn declare(manifest: Manifest) -> Manifest {
    let count = || Declared::number(0.0..=TOP_LEVEL.into(), 0.0).on(crate::pets());
    manifest.attribute(&LEVEL, count()).attribute(&POINTS, count())
}

fn key_of(pet: Entity) -> Result<String> {
    Ok(format!("{KEY_PREFIX}{}", pet.label()?))
}

pub fn pet_of(key: &str) -> Result<Option<Entity>> {
    key.strip_prefix(KEY_PREFIX).map_or(Ok(None), Entity::find)
}

pub fn name_of(pet: Entity) -> Result<String> {
    pet.get(&NAME)?.map_or_else(|| pet.label(), Ok)
}

impl Record {
    /// `None` until the database has answered. The event `Stored` then follows.
    pub fn of(pet: Entity) -> Result<Option<Self>> {
        Ok(match store::get(&key_of(pet)?)? {
            Stored::Loaded(record) => Some(record.unwrap_or_default()),
            Stored::Loading(_) => None,
        })
    }

    /// Each level takes more experience than the last.
    pub fn level(&self) -> u32 {
        self.experience.isqrt().min(TOP_LEVEL)
    }

    pub fn points(&self) -> u32 {
        self.level().saturating_sub(self.swift + self.tough + self.fierce)
    }

    pub fn gain(pet: Entity, experience: u32) -> Result<()> {
        let Some(mut record) = Self::of(pet)? else { return Ok(()) };
        let level_before = record.level();
        record.experience = record.experience.saturating_add(experience);
        if let Some(owner) = pet.get(&OWNER)?.filter(|_| record.level() > level_before) {
            owner.message("talents.level", &format!("{} has reached level {}.", name_of(pet)?, record.level()))?;
        }
        record.save(pet)
    }

    pub fn spend(&mut self, pet: Entity, talent: Talent) -> Result<()> {
        if self.points() == 0 {
            return Err(Error::new(format!("{} has no point to spend", name_of(pet)?)));
        }
        match talent {
            Talent::Swift => self.swift += 1,
            Talent::Tough => self.tough += 1,
            Talent::Fierce => self.fierce += 1,
        }
        self.save(pet)
    }

    fn save(&self, pet: Entity) -> Result<()> {
        store::merge(&key_of(pet)?, &json!(self))?;
        show(pet)
    }
}

/// Gives a pet the attributes that its record calls for.
pub fn show(pet: Entity) -> Result<()> {
    let Some(record) = Record::of(pet)? else { return Ok(()) };
    pet.set(&LEVEL, record.level())?;
    pet.set(&POINTS, record.points())?;
    if record.swift + record.tough == 0 {
        return Ok(());
    }
    let kind = pet.kind()?;
    let Some(species) = Species::all()?.into_iter().find(|species| species.id == kind) else { return Ok(()) };
    // With no rank, each is left as it is: another mod may have set it.
    if record.swift > 0 {
        pet.set(&SPEED, Some(species.speed * (1.0 + SPEED_PER_RANK * f64::from(record.swift))))?;
    }
    if record.tough > 0 {
        pet.set(&MAX_HEALTH, Some(species.health * (1.0 + HEALTH_PER_RANK * f64::from(record.tough))))?;
    }
    Ok(())
}
