//! Holds a guest to its allowance for the work that is done outside its calls.

use std::time::Duration;

use super::{Stopwatch, TimeLimit};
use crate::runtime::Runtime;
use crate::runtime::guests::{Fault, FuelRequest};
use crate::work;
use crate::world::GuestId;
use crate::world::standing_work::{self, Allowance, Bill};

/// Guards and claims are tested too often to time, so their time is reckoned from their work.
const WORK_PER_MILLISECOND: u64 = 1_000_000;

fn most_in_time(limit: TimeLimit) -> u64 {
    (limit.length().as_millis() as u64).saturating_mul(WORK_PER_MILLISECOND)
}

/// Starts a guest's account afresh. What it asks for can only raise the usual allowance.
pub(crate) fn renew(runtime: &mut Runtime, id: GuestId) {
    record_untimed(runtime, id);
    let Some(guest) = runtime.guests.get(id) else { return };
    let asked = &guest.plugin.manifest.fuel;
    let usual = FuelRequest::default();
    let limits = runtime.quotas.limits_of(id);
    let allowance = Allowance {
        base: asked.base.max(usual.base),
        per_entity: asked.per_entity.max(usual.per_entity),
        most: limits.fuel.min(TimeLimit::of(limits).map_or(u64::MAX, most_in_time)),
    };
    runtime.world.standing_work.renew(id, allowance);
    runtime.quotas.tick_usage(id).standing_work_recorded = 0;
}

/// Adds to a guest's figures what the world has done for it since this was last called.
pub(crate) fn record_untimed(runtime: &mut Runtime, id: GuestId) {
    let spent = runtime.world.standing_work.spent_in_all(id);
    let recorded = std::mem::replace(&mut runtime.quotas.tick_usage(id).standing_work_recorded, spent);
    if spent > recorded {
        runtime.quotas.record_time_and_work(id, Duration::from_nanos(spent - recorded), 0, spent - recorded);
    }
}

/// Does a job at a guest's expense. If it can't pay, the guest faults and the job's result is thrown away.
pub(crate) fn run<T>(runtime: &mut Runtime, id: GuestId, job: impl FnOnce(&mut Runtime) -> T) -> Option<T> {
    let bill = Bill::new(id, None);
    let spent_before = runtime.world.standing_work.spent_in_all(id);
    let stopwatch = Stopwatch::start(runtime.quotas.time_counted());
    let (outcome, own) = work::measure(standing_work::left(&runtime.world, bill), || job(runtime));
    let time = stopwatch.read(runtime.quotas.time_counted());
    runtime.world.standing_work.add(bill, own);

    let spent = runtime.world.standing_work.spent_in_all(id) - spent_before;
    runtime.quotas.record_time_and_work(id, time, 0, spent);
    runtime.quotas.tick_usage(id).standing_work_recorded += spent;
    if let Some(limit) = standing_work::limit_passed(&runtime.world, id, 1.0) {
        fault(runtime, id, limit);
        return None;
    }
    Some(outcome)
}

/// Faults each running guest whose guards, claims or conditions have cost more than it can pay.
pub(crate) fn fault_overspenders(runtime: &mut Runtime) {
    for id in runtime.guests.ids() {
        // A share that has run out faults nobody, but a replay with no time limit would have a larger one.
        if standing_work::has_spent_a_share(&runtime.world, id) {
            note_if_time_decided(runtime, id, standing_work::allowance(&runtime.world, id));
        }
        let Some(limit) = standing_work::limit_passed(&runtime.world, id, 1.0) else { continue };
        if runtime.guests.is_ready(id) {
            fault(runtime, id, limit);
        } else {
            note_if_time_decided(runtime, id, limit);
        }
    }
}

/// Says whether it has half left, and notes it if the time limit decided that.
pub(crate) fn judge_half_left(runtime: &mut Runtime, id: GuestId) -> bool {
    let Some(limit) = standing_work::limit_passed(&runtime.world, id, 0.5) else { return true };
    note_if_time_decided(runtime, id, limit);
    false
}

/// The guest's time limit, if this limit on its work comes from that.
fn time_limit_behind(runtime: &Runtime, id: GuestId, limit: u64) -> Option<TimeLimit> {
    TimeLimit::of(runtime.quotas.limits_of(id)).filter(|&time_limit| most_in_time(time_limit) == limit)
}

fn note_if_time_decided(runtime: &mut Runtime, id: GuestId, limit: u64) {
    if time_limit_behind(runtime, id, limit).is_some() {
        runtime.quotas.note_out_of_time(id);
    }
}

fn fault(runtime: &mut Runtime, id: GuestId, limit: u64) {
    let fault = match time_limit_behind(runtime, id, limit) {
        Some(time_limit) => Fault::out_of_time(time_limit),
        None => Fault::new(format!(
            "its tables, subscriptions, guards, claims and conditions used up its fuel limit of {limit}"
        )),
    };
    runtime.report_fault(id, &fault);
}
