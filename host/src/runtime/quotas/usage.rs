//! Each guest's limits, and what counts against them.

use std::collections::BTreeMap;
use std::time::Duration;

use super::profile::Profiler;
use super::{Limits, TimeLimit};
use crate::world::GuestId;

/// What a guest has used. It outlasts the guest's instance, so a fault wins no fresh quota.
#[derive(Default)]
pub(crate) struct Usage {
    pub(crate) tick: TickUsage,
    pub(crate) bytes_added_to_store: usize,
    /// When each refusal may next be logged.
    pub(crate) next_log: BTreeMap<String, u64>,
}

/// What it has used in this tick or action.
#[derive(Default)]
pub(crate) struct TickUsage {
    pub(crate) fuel: u64,
    /// What others burnt in serving its requests. That counts against it, and not against them.
    pub(crate) fuel_commissioned: u64,
    /// With what others took to serve its requests.
    pub(crate) time: Duration,
    /// How much of its standing work is in `time` and the profile already.
    pub(super) standing_work_recorded: u64,
    pub(crate) events: usize,
    pub(crate) event_text: usize,
    pub(crate) log_lines: usize,
    pub(crate) keys_watched: usize,
}

/// What one call may use.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// For its wasm, and as much again for the host's work in its imports.
    pub(crate) fuel: u64,
    /// Its limit, and how much of that is left.
    pub(crate) time: Option<(TimeLimit, Duration)>,
}

#[derive(Default)]
pub(crate) struct Quotas {
    pub(crate) profiler: Profiler,
    /// The first guest whose time limit decided anything. From then on, no replay is exact.
    pub(crate) first_out_of_time: Option<GuestId>,
    /// All the time that has been put down to guests.
    time_counted: Duration,
    limits: BTreeMap<GuestId, Limits>,
    /// `None` is a guest that is still declaring itself.
    usage: BTreeMap<Option<GuestId>, Usage>,
    entities_at_renewal: usize,
}

impl Quotas {
    pub(crate) fn set_limits(&mut self, guest: GuestId, limits: Limits) {
        self.limits.insert(guest, limits);
    }

    pub(crate) fn limits_of(&self, guest: GuestId) -> &Limits {
        self.limits.get(&guest).unwrap_or(Limits::usual())
    }

    pub(crate) fn usage(&mut self, guest: Option<GuestId>) -> &mut Usage {
        self.usage.entry(guest).or_default()
    }

    pub(crate) fn tick_usage(&mut self, guest: GuestId) -> &mut TickUsage {
        &mut self.usage(Some(guest)).tick
    }

    /// What is left of a guest's limits, for a call that wants this much fuel.
    pub(crate) fn budget_left(&mut self, guest: GuestId, wanted_fuel: u64) -> Budget {
        let TickUsage { fuel, time, .. } = *self.tick_usage(guest);
        self.budget_after(guest, wanted_fuel, fuel, time)
    }

    /// The whole of its limits, for a call that another guest pays for.
    pub(crate) fn whole_budget(&self, guest: GuestId, wanted_fuel: u64) -> Budget {
        self.budget_after(guest, wanted_fuel, 0, Duration::ZERO)
    }

    fn budget_after(&self, guest: GuestId, wanted_fuel: u64, fuel_spent: u64, time_spent: Duration) -> Budget {
        let limits = self.limits_of(guest);
        Budget {
            fuel: wanted_fuel.min(limits.fuel.saturating_sub(fuel_spent)),
            time: TimeLimit::of(limits).map(|limit| (limit, limit.length().saturating_sub(time_spent))),
        }
    }

    /// The time limit, if the guest has none of it left.
    pub(crate) fn spent_time_limit(&self, guest: GuestId) -> Option<TimeLimit> {
        let spent = self.usage.get(&Some(guest))?.tick.time;
        TimeLimit::of(self.limits_of(guest)).filter(|limit| spent >= limit.length())
    }

    pub(crate) fn note_out_of_time(&mut self, guest: GuestId) {
        self.first_out_of_time.get_or_insert(guest);
    }

    /// Says whether it has half left, and notes it if the time limit decided that.
    pub(crate) fn judge_half_left(&mut self, guest: GuestId) -> bool {
        let TickUsage { fuel, time, .. } = *self.tick_usage(guest);
        let limits = self.limits_of(guest);
        if fuel > limits.fuel / 2 {
            return false;
        }
        let has_time = TimeLimit::of(limits).is_none_or(|limit| time <= limit.length() / 2);
        if !has_time {
            self.note_out_of_time(guest);
        }
        has_time
    }

    pub(crate) fn time_counted(&self) -> Duration {
        self.time_counted
    }

    /// Counts time against a guest's limit, and adds all three to its profile.
    pub(crate) fn record_time_and_work(&mut self, guest: GuestId, time: Duration, fuel: u64, host_work: u64) {
        self.time_counted += time;
        self.tick_usage(guest).time += time;
        self.profiler.add_work(guest, time, fuel, host_work);
    }

    /// How many entities there were as this tick or action began, so that spawning wins no more quota.
    pub(crate) fn entities_at_renewal(&self) -> usize {
        self.entities_at_renewal
    }

    pub(crate) fn renew(&mut self, entity_count: usize) {
        self.entities_at_renewal = entity_count;
        for usage in self.usage.values_mut() {
            usage.tick =
                TickUsage { standing_work_recorded: usage.tick.standing_work_recorded, ..TickUsage::default() };
        }
    }

    /// Has each refusal logged again the next time that it happens.
    pub(crate) fn forget_logged_refusals(&mut self) {
        for usage in self.usage.values_mut() {
            usage.next_log.clear();
        }
    }
}

/// About how much memory a key and a value take in a map.
pub(crate) fn size_in_a_map(key: &str, value: &str) -> usize {
    key.len() + value.len() + 96
}
