//! This tick's searches. Other owners' additions get a share each, so that none can use up this guest's fuel or paths.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use petwright_sdk::{Error, Result, Ticks, Vec3};

use crate::pet::Pet;

const LEAST_SHARE: usize = 32;
const GREATEST_SHARE: usize = 256;
/// How many shares there are for all owners together.
const SHARES: usize = 2;
/// The host has room in a tick for about this many short searches that come to nothing.
const MOST_REFUSALS: usize = 32;

#[derive(Default)]
pub struct Searches {
    /// The host's refusal, once it has no room for a long path search. It may still have some for short ones.
    shortage: RefCell<Option<Error>>,
    refusals: Cell<usize>,
    share: usize,
    by_owner: RefCell<BTreeMap<String, Usage>>,
}

#[derive(Default)]
struct Usage {
    count: usize,
    /// A search that finds no path takes most of a tick's allowance, so an owner gets one.
    has_missed_a_path: bool,
}

impl Searches {
    /// A share grows with the crowd, as fuel does, so that each pet can search once a second.
    pub fn new(pets: usize) -> Self {
        Self { share: (LEAST_SHARE + pets / Ticks::SECOND.0 as usize).min(GREATEST_SHARE), ..Self::default() }
    }

    pub fn has_room_for(&self, owner: &str) -> bool {
        let by_owner = self.by_owner.borrow();
        by_owner.get(owner).is_none_or(|usage| usage.count < self.share && !usage.has_missed_a_path)
            && by_owner.values().map(|usage| usage.count).sum::<usize>() < SHARES * self.share
    }

    pub fn count_for(&self, owner: &str) {
        self.by_owner.borrow_mut().entry(owner.into()).or_default().count += 1;
    }

    /// Fails if this pet's path search is likely to be refused. Looking for furniture is then wasted work.
    pub fn check_paths_are_left(&self, pet: &Pet) -> Result<()> {
        match &*self.shortage.borrow() {
            Some(refusal) if pet.memory.was_refused_a_path.get() || self.refusals.get() >= MOST_REFUSALS => {
                Err(refusal.clone())
            }
            _ => Ok(()),
        }
    }

    /// The index of the goal with the shortest path. `owner` is whose activity this is for, if anyone's.
    pub fn nearest_reachable(
        &self,
        pet: &Pet,
        goals: &[Vec3],
        within: f64,
        owner: Option<&str>,
    ) -> Result<Option<usize>> {
        self.check_paths_are_left(pet)?;
        let nearest = pet.id.nearest_reachable(goals, within);
        let refusal = nearest.clone().err().filter(Error::is_limit);
        pet.memory.was_refused_a_path.set(refusal.is_some());
        if refusal.is_some() {
            self.shortage.replace(refusal);
            self.refusals.update(|count| count + 1);
        }
        if let (Ok(None), Some(owner)) = (&nearest, owner) {
            self.by_owner.borrow_mut().entry(owner.into()).or_default().has_missed_a_path = true;
        }
        nearest
    }
}
