//! The activities that other owners add: when a pet wants one. Each rank of them is one urge among the built-in ones.

mod destination;
mod performance;
mod wish;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use petwright_sdk::{Entity, Json, Result, Ticks, json};

use self::destination::Destination;
use self::performance::Performance;
use super::{Plan, Urge, Urgency, Want};
use crate::additions::activity::{NewActivity, Rank};
use crate::additions::need::AddedNeeds;
use crate::additions::{Addition, Additions};
use crate::pet::Pet;

pub const PRESSING: Urge = Urge::new("added", Urgency::Pressing, |pet| wants(pet, Rank::Pressing));
pub const ERRAND: Urge = Urge::new("added", Urgency::Errand, |pet| wants(pet, Rank::Errand));
pub const PASTIME: Urge = Urge::new("added", Urgency::Pastime, |pet| wants(pet, Rank::Pastime));

/// An entity may come into range at any moment, and nothing announces that.
const LOOK_FOR_ENTITY_AFTER: Ticks = Ticks::seconds(2.0);

pub type Added = Rc<Addition<NewActivity>>;

/// The activities that a pet is leaving alone for now, by their entries' ids.
#[derive(Default)]
pub struct Pauses(RefCell<BTreeMap<u64, Pause>>);

#[derive(Clone, Copy)]
struct Pause {
    since: u64,
    until: u64,
    /// Whether it wanted to, and found nowhere to go.
    is_thwarted: bool,
}

impl Pauses {
    fn begin(&self, activity: &Added, now: u64, length: Ticks, is_thwarted: bool) {
        let mut pauses = self.0.borrow_mut();
        pauses.retain(|_, pause| now < pause.until + Ticks::SECOND);
        pauses.insert(activity.entry.id, Pause { since: now, until: now + length, is_thwarted });
    }

    /// Ends the pause if it is over. A change of blocks nearby cuts short one that is for want of somewhere to go.
    fn holds(&self, activity: &Added, pet: &Pet) -> bool {
        let mut pauses = self.0.borrow_mut();
        let is_on = |pause: &Pause| pet.now < pause.until && !(pause.is_thwarted && pet.changed_at >= pause.since);
        let holds = pauses.get(&activity.entry.id).is_some_and(is_on);
        if !holds {
            pauses.remove(&activity.entry.id);
        }
        holds
    }

    /// The activities that would meet a need, but for which it has found nowhere to go.
    pub fn frustrations<'a>(&self, additions: &'a Additions) -> Vec<&'a Added> {
        let pauses = self.0.borrow();
        let is_thwarted = |activity: &&Added| pauses.get(&activity.entry.id).is_some_and(|pause| pause.is_thwarted);
        let for_needs = additions.activities.iter().filter(|activity| activity.need.is_some());
        for_needs.filter(is_thwarted).collect()
    }
}

fn wants(pet: &Pet, rank: Rank) -> Result<Want> {
    if pet.additions.activities.is_empty() || !pet.is_new_second() {
        return Ok(Want::No);
    }
    let mut needs = None;
    for activity in pet.additions.activities.iter().filter(|activity| activity.urgency == rank) {
        if is_due(activity, pet, &mut needs)?
            && let Some(wish) = wish::ask(activity, pet)?
            && let Some(destination) = Destination::find(activity, pet, wish.entity)?
        {
            let why = wish.why.unwrap_or_else(|| activity.why()).into();
            return Ok(Want::To(Plan { activity: Box::new(Performance::new(activity, pet, destination)?), why }));
        }
    }
    Ok(Want::No)
}

/// All that can be told without calling its owner, the cheapest first.
fn is_due<'a>(activity: &Added, pet: &Pet<'a>, needs: &mut Option<AddedNeeds<'a>>) -> Result<bool> {
    let goes_somewhere = activity.block.is_some() || activity.entity.is_some();
    if pet.memory.pauses.holds(activity, pet)
        || (goes_somewhere && !may_leave_for(activity, pet))
        || activity.every.is_some_and(|every| !every.comes_round())
        || !pet.additions.activities.is_in_force(activity, pet.id)
        || !pet.additions.is_time_for(activity, pet.id)
    {
        return Ok(false);
    }
    let Some(need) = &activity.need else { return Ok(true) };
    let needs = match needs {
        Some(needs) => needs,
        None => needs.insert(AddedNeeds::of(pet.id, pet.additions)?),
    };
    Ok(needs.is_pressing(need))
}

/// A pet that is told to stay, led or tied leaves its place only as it would for a need.
fn may_leave_for(activity: &Added, pet: &Pet) -> bool {
    activity.urgency == Rank::Pressing || pet.may_wander()
}

/// An entity as a callback is told of it.
fn party(entity: Entity) -> Result<Json> {
    Ok(json!({"id": entity.to_bits(), "label": entity.label()?}))
}
