//! Standing work: what the host does for a guest outside its calls, such as testing its guards and claims.
//!
//! The guest that asked for the work pays. What another guest sets off is kept apart, with a share for each such
//! guest, so that a flood can neither fault the owner nor use up what the rest need.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::entity::Body;
use super::{EntityPattern, GuestId, World};
use crate::work;

/// A test that takes no more than this is always finished, so no flood can switch an ordinary guard off.
const ALWAYS_AFFORDED: u64 = 500;
const WORK_PER_TEST: usize = 30;
/// Each other guest's share is the owner's allowance, divided by this.
const SHARES: u64 = 4;

/// For one tick or action: `base`, and `per_entity` for each entity, up to `most`.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) base: u64,
    pub(crate) per_entity: u64,
    /// The operator's limit. It also caps the allowance and all the shares together.
    pub(crate) most: u64,
}

/// Where a piece of work is charged.
#[derive(Clone, Copy)]
pub(crate) struct Bill {
    owner: GuestId,
    /// Never the owner.
    set_off_by: Option<GuestId>,
}

impl Bill {
    pub(crate) fn new(owner: GuestId, set_off_by: Option<GuestId>) -> Self {
        Self { owner, set_off_by: set_off_by.filter(|&guest| guest != owner) }
    }

    /// For what the running guest sets off, if there is one.
    pub(crate) fn now(world: &World, owner: GuestId) -> Self {
        Self::new(owner, world.journal.running_guest())
    }

    pub(crate) fn is_set_off_by_another(self) -> bool {
        self.set_off_by.is_some()
    }
}

#[derive(Default)]
struct Spending {
    own: u64,
    by_share: BTreeMap<GuestId, u64>,
    in_all: u64,
}

struct Account {
    guest: GuestId,
    allowance: Allowance,
    /// Locked only so that a world can be both read and shared. One thread writes it.
    spending: Mutex<Spending>,
}

impl Account {
    fn spending(&self) -> MutexGuard<'_, Spending> {
        self.spending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It goes by slots, so that an action which adds or removes a crowd pays for telling of each.
    fn allowance_in(&self, world: &World) -> u64 {
        let for_entities = self.allowance.per_entity.saturating_mul(world.entities.slot_count() as u64);
        self.allowance.base.saturating_add(for_entities).min(self.allowance.most)
    }
}

#[derive(Default)]
pub(crate) struct StandingWork(Vec<Account>);

impl StandingWork {
    fn account(&self, guest: GuestId) -> Option<&Account> {
        self.0.iter().find(|account| account.guest == guest)
    }

    /// Starts a guest's account afresh.
    pub(crate) fn renew(&mut self, guest: GuestId, allowance: Allowance) {
        self.0.retain(|account| account.guest != guest);
        self.0.push(Account { guest, allowance, spending: Mutex::default() });
    }

    pub(crate) fn spent_in_all(&self, guest: GuestId) -> u64 {
        self.account(guest).map_or(0, |account| account.spending().in_all)
    }

    pub(crate) fn add(&self, bill: Bill, units: u64) {
        let Some(account) = self.account(bill.owner) else { return };
        let mut spending = account.spending();
        spending.in_all = spending.in_all.saturating_add(units);
        let spent = match bill.set_off_by {
            Some(guest) => spending.by_share.entry(guest).or_default(),
            None => &mut spending.own,
        };
        *spent = spent.saturating_add(units);
    }
}

pub(crate) fn allowance(world: &World, guest: GuestId) -> u64 {
    world.standing_work.account(guest).map_or(u64::MAX, |account| account.allowance_in(world))
}

pub(crate) fn left(world: &World, bill: Bill) -> u64 {
    let Some(account) = world.standing_work.account(bill.owner) else { return u64::MAX };
    let spending = account.spending();
    let left = match bill.set_off_by {
        Some(guest) => {
            let spent = spending.by_share.get(&guest).copied().unwrap_or(0);
            (account.allowance_in(world) / SHARES).saturating_sub(spent)
        }
        None => account.allowance_in(world).saturating_sub(spending.own),
    };
    left.min(account.allowance.most.saturating_sub(spending.in_all))
}

pub(crate) fn has_spent_a_share(world: &World, guest: GuestId) -> bool {
    let Some(account) = world.standing_work.account(guest) else { return false };
    account.spending().by_share.values().any(|&spent| spent > account.allowance_in(world) / SHARES)
}

/// The limit of which the guest has spent more than this fraction, if there is one.
pub(crate) fn limit_passed(world: &World, guest: GuestId, fraction: f64) -> Option<u64> {
    let account = world.standing_work.account(guest)?;
    let spending = account.spending();
    let limits = [(spending.own, account.allowance_in(world)), (spending.in_all, account.allowance.most)];
    let (_, limit) = limits.into_iter().find(|&(spent, limit)| spent as f64 > fraction * limit as f64)?;
    Some(limit)
}

/// Does the whole of a job whose size has a limit, at its owner's expense.
pub(crate) fn finish<T>(world: &World, bill: Bill, job: impl FnOnce() -> T) -> T {
    let (outcome, spent) = work::measure(u64::MAX, job);
    world.standing_work.add(bill, spent);
    outcome
}

/// Does a test at its owner's expense. There is no answer if the owner can't pay for the whole of it.
pub(crate) fn test(world: &World, bill: Bill, test: impl FnOnce() -> bool) -> Option<bool> {
    let allowance = left(world, bill).max(ALWAYS_AFFORDED);
    let (passes, spent) = work::measure(allowance, test);
    world.standing_work.add(bill, spent);
    (spent <= allowance).then_some(passes)
}

/// As [`test`], for a pattern.
pub(crate) fn matches(world: &World, bill: Bill, pattern: &EntityPattern, body: &Body) -> Option<bool> {
    test(world, bill, || {
        work::spend(WORK_PER_TEST);
        pattern.matches(world, body)
    })
}
