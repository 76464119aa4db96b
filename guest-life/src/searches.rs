//! This tick's searches. Other owners' additions get a share each, so that none can use up this guest's fuel or paths.

use std::cell::RefCell;
use std::collections::BTreeMap;

use petwright_sdk::{Entity, Error, Result, Ticks, Vec3};

const LEAST_SHARE: usize = 32;
const GREATEST_SHARE: usize = 256;
/// How many shares there are for all owners together.
const SHARES: usize = 2;

#[derive(Default)]
pub struct Searches {
    /// The host's refusal, once the path searches are spent. Looking for furniture is then wasted work.
    shortage: RefCell<Option<Error>>,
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

    /// Fails as a path search now would.
    pub fn check_paths_are_left(&self) -> Result<()> {
        self.shortage.borrow().clone().map_or(Ok(()), Err)
    }

    /// The index of the goal with the shortest path. `owner` is whose activity this is for, if anyone's.
    pub fn nearest_reachable(
        &self,
        pet: Entity,
        goals: &[Vec3],
        within: f64,
        owner: Option<&str>,
    ) -> Result<Option<usize>> {
        let nearest = pet.nearest_reachable(goals, within);
        self.shortage.replace(nearest.clone().err().filter(Error::is_limit));
        if let (Ok(None), Some(owner)) = (&nearest, owner) {
            self.by_owner.borrow_mut().entry(owner.into()).or_default().has_missed_a_path = true;
        }
        nearest
    }
}
