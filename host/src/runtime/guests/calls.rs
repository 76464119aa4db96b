//! The one way to call into a guest.

use std::mem::swap;
use std::time::Duration;

use wasmtime::Store;

use super::instance::{Context, Exports, Fault, Instance, Spent, run_within};
use super::manifest::FuelRequest;
use crate::runtime::Runtime;
use crate::runtime::imports::Weight;
use crate::runtime::quotas::standing_work;
use crate::work;
use crate::world::GuestId;

/// Entering a guest and leaving it, besides its result.
const WORK_PER_CALL: usize = 1500;

impl Runtime {
    /// Gives a guest a new instance. Only a start that the operator asked for has fresh fuel and time.
    pub(super) fn instantiate(&mut self, id: GuestId, is_after_fault: bool) -> Result<(), Fault> {
        if !is_after_fault {
            standing_work::renew(self, id);
            let usage = self.quotas.tick_usage(id);
            usage.fuel = 0;
            usage.time = Duration::ZERO;
        }
        let budget = self.quotas.budget_left(id, FuelRequest::default().base);
        let Some(guest) = self.guests.get(id) else { return Ok(()) };
        let (instance, spent) = Instance::new(&guest.plugin.code, self.quotas.limits_of(id).memory_mib, budget);
        self.record_call(None, id, spent);
        if let Some(guest) = self.guests.get_mut(id) {
            guest.instance = Some(Box::new(instance?));
        }
        Ok(())
    }

    fn record_call(&mut self, client: Option<GuestId>, id: GuestId, spent: Spent) {
        let payer = client.unwrap_or(id);
        self.quotas.record_time_and_work(payer, spent.time, spent.fuel, spent.host_work);
        let usage = self.quotas.tick_usage(payer);
        let fuel = spent.fuel.max(spent.host_work);
        if client.is_some() {
            usage.fuel_commissioned = usage.fuel_commissioned.saturating_add(fuel);
        } else {
            usage.fuel = usage.fuel.saturating_add(fuel);
        }
    }

    /// Calls into a guest, and reports a fault. `None` if it faulted, or isn't there to be called.
    pub(crate) fn call<T: Weight>(
        &mut self,
        id: GuestId,
        call: impl FnOnce(&Exports, &mut Store<Context>) -> wasmtime::Result<T>,
    ) -> Option<T> {
        match self.enter(None, id, call)? {
            Ok(result) => Some(result),
            Err(fault) => {
                self.report_fault(id, &fault);
                None
            }
        }
    }

    /// Calls into a guest, lending it the whole runtime. `None` if the guest isn't there to be called.
    /// With a `client`, the work counts against that guest's quotas for the tick.
    ///
    /// After a fault its instance is gone, and its rows, messages and own events are undone. Reporting
    /// the fault is up to the caller.
    pub(crate) fn enter<T: Weight>(
        &mut self,
        client: Option<GuestId>,
        id: GuestId,
        call: impl FnOnce(&Exports, &mut Store<Context>) -> wasmtime::Result<T>,
    ) -> Option<Result<T, Fault>> {
        let guest = self.guests.get_mut(id)?;
        let mut instance = guest.instance.take()?;
        let manifest = guest.plugin.manifest.clone();
        let wanted_fuel = manifest.fuel.for_one_call(self.world.entities.count());
        let budget = match client {
            Some(_) => self.quotas.whole_budget(id, wanted_fuel),
            None => self.quotas.budget_left(id, wanted_fuel),
        };
        let journal_mark = self.world.journal.len();
        let before_call = self.world.journal.mark();

        let Instance { store, exports } = &mut *instance;
        let context = store.data_mut();
        context.guest = Some(id);
        context.memory.limit_mib = self.quotas.limits_of(id).memory_mib;
        context.journal_mark = journal_mark;
        context.bytes_to_hold = 0;
        let caller = self.world.journal.replace_running_guest(Some(id));
        swap(self, &mut store.data_mut().runtime);
        let (outcome, spent) = run_within(store, budget, |store| {
            let result = call(exports, store)?;
            work::spend(WORK_PER_CALL + result.weight());
            Ok(result)
        });
        swap(self, &mut store.data_mut().runtime);
        self.world.journal.replace_running_guest(caller);

        self.record_call(client, id, spent);
        self.quotas.profiler.note_memory(id, store.data().memory.bytes());
        self.quotas.tick_usage(client.unwrap_or(id)).events += self.world.journal.len().saturating_sub(journal_mark);

        if outcome.is_ok() {
            self.rows.commit(id);
            self.broker.messages.post(id, store.data_mut().outbox.drain(..));
            self.guests.get_mut(id)?.instance = Some(instance);
        } else {
            self.rows.roll_back(id);
            let name = self.world.guest_name(id).clone();
            self.world.journal.erase_emitted_after(before_call, |event| {
                event.guest() == Some(&name) && manifest.events.contains_key(event.name())
            });
        }
        Some(outcome)
    }
}
