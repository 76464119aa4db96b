//! Counts the host's work where it is done, so that the guest which caused it can be charged.
//!
//! A unit is at most about a nanosecond, and is worth one unit of fuel. The count follows from the inputs alone, never
//! from a clock. It is kept for each thread, so that a loop over cells or names needs no meter passed down to it.

use std::cell::Cell;
use std::time::Instant;

const WORK_BETWEEN_LOOKS_AT_THE_CLOCK: i64 = 1_000_000;

thread_local! {
    /// What the innermost [`measure`] has left. Outside of any, it never runs out.
    static LEFT: Cell<i64> = const { Cell::new(i64::MAX) };
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    /// The clock is next read when less than this is left. It is 0 if there is no deadline.
    static NEXT_LOOK: Cell<i64> = const { Cell::new(0) };
}

#[inline]
pub(crate) fn spend(units: usize) {
    LEFT.set(LEFT.get().saturating_sub_unsigned(units as u64));
}

/// Pays for work that can be left out. If it can't be paid for, the allowance is overspent by as little as can be.
pub(crate) fn can_pay(units: usize) -> bool {
    spend(units.min(left().max(0) as usize + 1));
    left() >= 0
}

/// Pays for sorting this many small items.
pub(crate) fn spend_on_sort(count: usize) {
    spend(count * 6 * (count.max(1).ilog2() as usize + 1));
}

#[inline]
pub(crate) fn left() -> i64 {
    LEFT.get()
}

/// Has the innermost [`measure`] count as overspent from this time on, whatever it has left.
pub(crate) fn set_deadline(deadline: Instant) {
    DEADLINE.set(Some(deadline));
    NEXT_LOOK.set(i64::MAX);
}

/// Once this is true, a search may give up with a wrong answer, so whoever is measuring must throw the answer away.
#[inline]
pub(crate) fn is_overspent() -> bool {
    left() < NEXT_LOOK.get() && (left() < 0 || is_past_deadline())
}

#[cold]
fn is_past_deadline() -> bool {
    let is_past = DEADLINE.get().is_some_and(|deadline| Instant::now() >= deadline);
    if !is_past {
        NEXT_LOOK.set((left() - WORK_BETWEEN_LOOKS_AT_THE_CLOCK).max(0));
    }
    is_past
}

/// Runs a job on an allowance of its own, and returns what it spent, which may be more. An outer job pays none of it.
#[inline]
pub(crate) fn measure<T>(allowance: u64, job: impl FnOnce() -> T) -> (T, u64) {
    struct Outer {
        left: i64,
        deadline: Option<Instant>,
        next_look: i64,
    }
    impl Drop for Outer {
        fn drop(&mut self) {
            LEFT.set(self.left);
            DEADLINE.set(self.deadline);
            NEXT_LOOK.set(self.next_look);
        }
    }

    let allowance = i64::try_from(allowance).unwrap_or(i64::MAX);
    let _outer = Outer { left: LEFT.replace(allowance), deadline: DEADLINE.take(), next_look: NEXT_LOOK.take() };
    let outcome = job();
    (outcome, allowance.abs_diff(left()))
}
