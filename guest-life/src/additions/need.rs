//! A need that another owner adds, and the levels of such needs on a pet.

use std::collections::BTreeMap;

use petwright_sdk::{Attribute, Declared, Entity, Json, Manifest, Result, Ticks, fold_name, json};
use schemars::JsonSchema;
use serde::Deserialize;

use super::words::{Pattern, check_name, check_number, check_text, require};
use super::{Addable, Addition, Additions};
use crate::needs;
use crate::units::{Percent, Share};

/// A manifest can't name these needs, so one attribute holds them all.
pub static LEVELS: Attribute<BTreeMap<String, f64>> = Attribute::new("life:needs");
/// For whatever shows a pet: which of those it has now, and how to show each.
static LEGEND: Attribute<Option<String>> = Attribute::new("life:legend");

const MOST_PER_PET: usize = 16;
/// The level of a need whose owner has gone is kept for its return, while there is room.
const MOST_KEPT: usize = 2 * MOST_PER_PET;

pub fn declare(manifest: Manifest) -> Manifest {
    manifest.attribute(&LEVELS, Declared::numbers(0.0..=100.0)).attribute(&LEGEND, Declared::text(None))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewNeed {
    name: String,
    /// What players see. The default is its name.
    label: Option<String>,
    /// The default is every living pet.
    pub pets: Option<Pattern>,
    /// In points a minute. With a positive rate it rises from 0, and with a negative one it falls from 100.
    rate: f64,
    /// The level from which the pet wants to do something about it.
    threshold: Percent,
    /// The level of a pet that hasn't had it before. The default is its best.
    start: Option<Percent>,
    /// Of several needs with one name, a pet has the one with the lowest number. The default is 100.
    pub priority: Option<i32>,
}

impl Addable for NewNeed {
    const NOUN: &str = "need";
    const MOST_PER_OWNER: usize = 8;

    fn name(&self) -> &str {
        &self.name
    }

    fn check(&self) -> Result<()> {
        check_name("name", &self.name)?;
        require(!needs::NAMES.contains(&&*fold_name(&self.name)), "a built-in need has that name")?;
        check_text("label", self.label.as_deref(), 32)?;
        check_number("rate", self.rate, -6000.0..=6000.0)?;
        check_number("threshold", self.threshold.0, 0.0..=100.0)?;
        check_number("start", self.start.map_or(0.0, |start| start.0), 0.0..=100.0)?;
        let best = self.best();
        let problem =
            format!("with this `rate` it is best at {best}, so a `threshold` there would leave no pet content");
        require(self.threshold.0 != best, problem)
    }
}

impl NewNeed {
    pub fn best(&self) -> f64 {
        if self.rate < 0.0 { 100.0 } else { 0.0 }
    }

    fn is_pressing_at(&self, level: f64) -> bool {
        if self.rate < 0.0 { level <= self.threshold.0 } else { level >= self.threshold.0 }
    }

    fn label(&self) -> String {
        let from_name = || self.name.rsplit(':').next().unwrap_or_default().replace(['_', '-'], " ");
        self.label.clone().filter(|label| !label.trim().is_empty()).unwrap_or_else(from_name)
    }
}

/// The added needs that one pet has, and their levels. Changes count once it is saved.
pub struct AddedNeeds<'a> {
    pet: Entity,
    needs: Vec<&'a Addition<NewNeed>>,
    /// Each of `needs` has one.
    levels: BTreeMap<String, f64>,
}

impl<'a> AddedNeeds<'a> {
    pub fn of(pet: Entity, additions: &'a Additions) -> Result<Self> {
        let needs: Vec<_> =
            additions.needs.in_force_for(pet).into_iter().take(MOST_PER_PET).map(|need| &**need).collect();
        let mut levels = if needs.is_empty() { BTreeMap::new() } else { pet.get(&LEVELS)? };
        for need in &needs {
            if !levels.contains_key(&need.key) {
                levels.insert(need.key.clone(), need.start.map_or(need.best(), |start| start.0));
            }
        }
        if levels.len() > MOST_KEPT {
            levels.retain(|name, _| needs.iter().any(|need| need.key == *name));
        }
        Ok(Self { pet, needs, levels })
    }

    pub fn levels(&self) -> impl Iterator<Item = (&str, f64)> {
        self.needs.iter().map(|need| (need.key.as_str(), self.levels[&need.key]))
    }

    /// False for a need that the pet doesn't have.
    pub fn is_pressing(&self, name: &str) -> bool {
        self.needs.iter().any(|need| need.key == name && need.is_pressing_at(self.levels[name]))
    }

    /// Passes over a need that the pet doesn't have.
    pub fn add(&mut self, name: &str, change: f64) {
        if self.needs.iter().any(|need| need.key == name)
            && let Some(level) = self.levels.get_mut(name)
        {
            *level = (*level + change).clamp(0.0, 100.0);
        }
    }

    pub fn pass_a_second(&mut self, pace: Share) {
        for need in self.needs.clone() {
            self.add(&need.key, need.rate * pace.0 * Ticks::SECOND.as_seconds() / 60.0);
        }
    }

    pub fn save(self) -> Result<()> {
        let legend =
            self.needs.iter().map(|need| (&need.key, json!({"label": need.label(), "best": need.best() as u8})));
        let legend = (!self.needs.is_empty()).then(|| legend.collect::<Json>().to_string());
        if self.pet.get(&LEGEND)? != legend {
            self.pet.set(&LEGEND, legend)?;
        }
        if self.needs.is_empty() { Ok(()) } else { self.pet.set(&LEVELS, self.levels) }
    }
}
