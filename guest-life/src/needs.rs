//! A pet's needs, and how they change as time passes. They live in attributes, which outlast this guest.

use petwright_sdk::{Attribute, Declared, Entity, Json, Manifest, Result, Ticks, json, log, world};

use crate::additions::Additions;
use crate::additions::need::AddedNeeds;
use crate::doing::Doing;
use crate::pet::Pet;
use crate::units::{Percent, Share};
use crate::{NAME, species};

static ENERGY: Attribute<f64> = Attribute::new("energy");
static HUNGER: Attribute<f64> = Attribute::new("hunger");
static THIRST: Attribute<f64> = Attribute::new("thirst");
static MOOD: Attribute<f64> = Attribute::new("mood");
static HYGIENE: Attribute<f64> = Attribute::new("hygiene");
static BLADDER: Attribute<f64> = Attribute::new("bladder");
static RELIEVED_FOR: Attribute<f64> = Attribute::new("relieved_for");
/// The tick until which it stays up after waking.
static AWAKE_UNTIL: Attribute<f64> = Attribute::new("awake_until");

pub const NAMES: [&str; 6] = ["energy", "hunger", "thirst", "mood", "hygiene", "bladder"];

/// Those that are best at 100.
static LEVELS: [&Attribute<f64>; 5] = [&ENERGY, &HUNGER, &THIRST, &MOOD, &HYGIENE];

#[derive(Clone, Copy)]
pub struct Needs {
    pub energy: Percent,
    pub hunger: Percent,
    pub thirst: Percent,
    pub mood: Percent,
    pub hygiene: Percent,
    pub bladder: Percent,
    /// For how many more seconds a walk slows the bladder.
    pub relieved_for: f64,
}

pub fn declare(manifest: Manifest) -> Manifest {
    let kinds: Vec<_> = species::with_bladders().map(|kind| json!({"kind": kind})).collect();
    let has_bladder = json!({"claimant": NAME, "any": kinds});
    (LEVELS.iter())
        .fold(manifest, |manifest, need| manifest.attribute(need, Declared::number(0.0..=100.0, 100.0)))
        .attribute(&AWAKE_UNTIL, Declared::number(0.0..=1e15, 0.0))
        .attribute(&BLADDER, Declared::number(0.0..=100.0, 0.0).on(has_bladder.clone()))
        .attribute(&RELIEVED_FOR, Declared::number(0.0..=1e9, 0.0).on(has_bladder))
}

impl Needs {
    pub fn read(pet: Entity) -> Result<Self> {
        let level = |attribute| pet.get(attribute).map(Percent);
        Ok(Self {
            energy: level(&ENERGY)?,
            hunger: level(&HUNGER)?,
            thirst: level(&THIRST)?,
            mood: level(&MOOD)?,
            hygiene: level(&HYGIENE)?,
            bladder: level(&BLADDER)?,
            relieved_for: pet.get(&RELIEVED_FOR)?,
        })
    }

    pub fn by_name(&mut self, has_bladder: bool) -> impl Iterator<Item = (&'static str, &mut Percent)> {
        let Self { energy, hunger, thirst, mood, hygiene, bladder, .. } = self;
        NAMES.into_iter().zip([energy, hunger, thirst, mood, hygiene].into_iter().chain(has_bladder.then_some(bladder)))
    }

    /// Writes those that differ from what was read.
    pub fn save(&self, read: &Self, pet: Entity) -> Result<()> {
        let save = |attribute, now: f64, before: f64| if now == before { Ok(()) } else { pet.set(attribute, now) };
        save(&ENERGY, self.energy.0, read.energy.0)?;
        save(&HUNGER, self.hunger.0, read.hunger.0)?;
        save(&THIRST, self.thirst.0, read.thirst.0)?;
        save(&MOOD, self.mood.0, read.mood.0)?;
        save(&HYGIENE, self.hygiene.0, read.hygiene.0)?;
        save(&BLADDER, self.bladder.0, read.bladder.0)?;
        save(&RELIEVED_FOR, self.relieved_for, read.relieved_for)
    }
}

/// Each need's level, by name.
pub fn describe(pet: Entity, has_bladder: bool, additions: &Additions) -> Result<Json> {
    let mut levels: Json = Needs::read(pet)?.by_name(has_bladder).map(|(name, level)| (name, level.0)).collect();
    for (name, level) in AddedNeeds::of(pet, additions)?.levels() {
        levels[name] = level.into();
    }
    Ok(levels)
}

/// Changes a pet's mood between its turns.
pub fn change_mood(pet: Entity, change: impl FnOnce(&mut Percent)) -> Result<()> {
    let mut mood = Percent(pet.get(&MOOD)?);
    change(&mut mood);
    pet.set(&MOOD, mood.0)
}

pub fn stay_up(pet: Entity, time: Ticks) -> Result<()> {
    pet.set(&AWAKE_UNTIL, (world::now() + time) as f64)
}

impl Pet<'_> {
    pub fn is_staying_up(&self) -> Result<bool> {
        Ok(self.id.get(&AWAKE_UNTIL)? > self.now as f64)
    }

    pub fn is_hungry(&self) -> bool {
        self.needs.hunger <= self.config.needs.hungry
    }

    pub fn is_thirsty(&self) -> bool {
        self.needs.thirst <= self.config.needs.thirsty
    }

    pub fn is_tired(&self) -> bool {
        self.needs.energy <= self.config.needs.tired
    }

    pub fn needs_toilet(&self) -> bool {
        self.needs.bladder >= self.config.toilet.urge && self.nature.has_bladder()
    }
}

pub fn pass_a_second(pet: &mut Pet) {
    const SECOND: Ticks = Ticks::SECOND;
    let is_miserable = pet.is_hungry() || pet.is_thirsty();
    let (needs, config, rates) = (&mut pet.needs, pet.config, &pet.config.needs);
    let pace = match pet.doing {
        Doing::Sleep => {
            needs.energy += config.sleep.rest_rate.over(SECOND);
            config.sleep.needs_pace
        }
        Doing::Shoulder => {
            needs.energy += config.parrots.shoulder_rate.over(SECOND);
            needs.mood += config.parrots.shoulder_rate.over(SECOND);
            config.parrots.needs_pace
        }
        _ => {
            needs.energy -= rates.energy_rate.over(SECOND);
            if is_miserable || needs.mood > rates.content {
                needs.mood -= rates.mood_rate.over(SECOND);
            }
            Share::ALL
        }
    };
    needs.hunger -= (rates.hunger_rate * pace).over(SECOND);
    needs.thirst -= (rates.thirst_rate * pace).over(SECOND);
    needs.hygiene += rates.hygiene_rate.over(SECOND);
    if pet.nature.has_bladder() {
        let relief = if needs.relieved_for > 0.0 { config.walks.relief_pace } else { Share::ALL };
        needs.bladder += (rates.bladder_rate * pace * relief).over(SECOND);
        needs.relieved_for = (needs.relieved_for - 1.0).max(0.0);
    }
    // Trouble with another owner's needs mustn't cost the pet its turn.
    log::unless_gone(pass_a_second_of_added(pet, pace));
}

fn pass_a_second_of_added(pet: &mut Pet, pace: Share) -> Result<()> {
    let is_any_registered = !pet.additions.needs.is_empty();
    if !is_any_registered && pet.memory.is_without_added_needs {
        return Ok(());
    }
    pet.memory.is_without_added_needs = !is_any_registered;
    let mut needs = AddedNeeds::of(pet.id, pet.additions)?;
    needs.pass_a_second(pace);
    needs.save()
}
