//! What each guest costs, tick by tick.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::world::{GuestId, World};

/// What a guest cost in one tick, with the actions since the tick before. What other guests did at its request counts
/// as its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// Real time, in its wasm and in the host on its behalf.
    pub time: Duration,
    /// The fuel that its wasm burnt.
    pub fuel: u64,
    /// The host's work on its behalf, in units of fuel.
    pub host_work: u64,
    /// The size of its memories and tables, in bytes.
    pub memory: u64,
}

/// What one guest has cost over some ticks. Only the times differ from run to run.
///
/// ```
/// use petwright::{Compiler, Host};
/// use serde_json::json;
///
/// let pets = Compiler::new()?.built_in("pets")?;
/// let mut host = Host::builder().guest(pets, json!({})).build()?;
/// for _ in 0..20 {
///     host.tick();
/// }
/// let profile = &host.take_profiles()[0];
/// assert_eq!((profile.guest.as_str(), profile.ticks), ("pets", 20));
/// assert!(0 < profile.mean.fuel && profile.mean.fuel <= profile.worst.fuel);
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// Its name.
    pub guest: String,
    /// For how many of the ticks it was loaded. Actions after the last tick count as one more.
    pub ticks: u64,
    /// The mean over those ticks.
    pub mean: Cost,
    /// The most of each figure in any one of them.
    pub worst: Cost,
}

impl Cost {
    fn combine(&mut self, other: Self, pick: fn(u64, u64) -> u64) {
        self.time = Duration::from_nanos(pick(nanoseconds(self.time), nanoseconds(other.time)));
        self.fuel = pick(self.fuel, other.fuel);
        self.host_work = pick(self.host_work, other.host_work);
        self.memory = pick(self.memory, other.memory);
    }
}

fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

#[derive(Default)]
struct Tally {
    this_tick: Cost,
    ticks: u64,
    total: Cost,
    worst: Cost,
}

impl Tally {
    fn end_tick(&mut self) {
        let cost = std::mem::take(&mut self.this_tick);
        self.ticks += 1;
        self.total.combine(cost, u64::saturating_add);
        self.worst.combine(cost, u64::max);
    }
}

#[derive(Default)]
pub(crate) struct Profiler(BTreeMap<GuestId, Tally>);

impl Profiler {
    pub(crate) fn add_work(&mut self, guest: GuestId, time: Duration, fuel: u64, host_work: u64) {
        let cost = Cost { time, fuel, host_work, memory: 0 };
        self.0.entry(guest).or_default().this_tick.combine(cost, u64::saturating_add);
    }

    pub(crate) fn note_memory(&mut self, guest: GuestId, bytes: u64) {
        let cost = &mut self.0.entry(guest).or_default().this_tick;
        cost.memory = cost.memory.max(bytes);
    }

    pub(crate) fn end_tick(&mut self, guest: GuestId) {
        self.0.entry(guest).or_default().end_tick();
    }

    /// In order of name.
    pub(crate) fn take(&mut self, world: &World) -> Vec<Profile> {
        let mut profiles = Vec::new();
        for (guest, mut tally) in std::mem::take(&mut self.0) {
            if tally.this_tick != Cost::default() {
                tally.end_tick();
            }
            let Tally { ticks, total, worst, .. } = tally;
            let share = |total: u64| total / ticks.max(1);
            let mean = Cost {
                time: Duration::from_nanos(share(nanoseconds(total.time))),
                fuel: share(total.fuel),
                host_work: share(total.host_work),
                memory: share(total.memory),
            };
            profiles.push(Profile { guest: world.guest_name(guest).to_string(), ticks, mean, worst });
        }
        profiles.sort_by(|a, b| a.guest.cmp(&b.guest));
        profiles
    }
}
