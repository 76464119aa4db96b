//! Changes to needs, built-in or added, by name.

use std::collections::BTreeMap;

use petwright_sdk::{Entity, Result, fold_name};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Additions;
use super::need::AddedNeeds;
use super::words::{check_name, check_number, nearest, require, unknown};
use crate::needs::{self, Needs};
use crate::pet::Pet;

const MOST_EFFECTS: usize = 32;

/// What is added to each need, by its name. Levels stay between 0 and 100.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(from = "BTreeMap<String, f64>")]
pub struct Effects(BTreeMap<String, f64>);

impl From<BTreeMap<String, f64>> for Effects {
    fn from(changes: BTreeMap<String, f64>) -> Self {
        Self(changes.into_iter().map(|(name, change)| (fold_name(&name), change)).collect())
    }
}

impl Effects {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn change_to(&self, need: &str) -> Option<f64> {
        self.0.get(need).copied()
    }

    pub fn check_names(&self) -> Result<()> {
        require(self.0.len() <= MOST_EFFECTS, format_args!("`needs` may have {MOST_EFFECTS} names at most"))?;
        self.names().try_for_each(|name| check_name("needs", name))
    }

    pub fn check(&self) -> Result<()> {
        self.check_names()?;
        for (name, &change) in &self.0 {
            check_number(&format!("needs.{name}"), change, -100.0..=100.0)?;
        }
        Ok(())
    }

    /// Applies this share of them, during the pet's turn.
    pub fn apply(&self, pet: &mut Pet, share: f64) -> Result<()> {
        self.apply_to(pet.id, &mut pet.needs, pet.nature.has_bladder(), pet.additions, share)
    }

    pub fn apply_between_turns(&self, pet: Entity, has_bladder: bool, additions: &Additions) -> Result<()> {
        let as_read = Needs::read(pet)?;
        let mut needs = as_read;
        self.apply_to(pet, &mut needs, has_bladder, additions, 1.0)?;
        needs.save(&as_read, pet)
    }

    fn apply_to(
        &self,
        pet: Entity,
        needs: &mut Needs,
        has_bladder: bool,
        additions: &Additions,
        share: f64,
    ) -> Result<()> {
        for (name, level) in needs.by_name(has_bladder) {
            level.0 = (level.0 + self.change_to(name).unwrap_or(0.0) * share).clamp(0.0, 100.0);
        }
        if self.names().all(|name| needs::NAMES.contains(&name)) {
            return Ok(());
        }
        let mut added = AddedNeeds::of(pet, additions)?;
        for (name, change) in &self.0 {
            added.add(name, change * share);
        }
        added.save()
    }
}

/// Refuses a need that nobody has added. One with another owner's prefix may yet be, so it passes unless it is a slip.
pub fn check_known(need: &str, owner: &str, additions: &Additions) -> Result<()> {
    let added = additions.needs.iter().map(|need| need.key.as_str());
    let known: Vec<_> = needs::NAMES.into_iter().chain(added).collect();
    let is_slip = |prefix: &str, bare: &str| {
        let siblings: Vec<_> = known.iter().filter_map(|known| known.strip_prefix(prefix)?.strip_prefix(':')).collect();
        !nearest(bare, &siblings).is_empty()
    };
    let may_come =
        need.split_once(':').is_some_and(|(prefix, bare)| prefix != fold_name(owner) && !is_slip(prefix, bare));
    if known.contains(&need) || may_come { Ok(()) } else { Err(unknown("need", need, &known)) }
}
