//! The one way to call into a guest.

use std::mem::swap;

use wasmtime::Store;

use super::instance::{Context, Exports, Fault, Instance, run_with_fuel};
use crate::runtime::Runtime;
use crate::world::GuestId;

impl Runtime {
    /// Calls into a guest, and reports a fault. `None` if it faulted, or isn't there to be called.
    pub(crate) fn call<T>(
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
    pub(crate) fn enter<T>(
        &mut self,
        client: Option<GuestId>,
        id: GuestId,
        call: impl FnOnce(&Exports, &mut Store<Context>) -> wasmtime::Result<T>,
    ) -> Option<Result<T, Fault>> {
        let fuel_spent = if client.is_some() { 0 } else { self.quotas.tick_usage(id).fuel };
        let limits = self.quotas.limits_of(id);
        let guest = self.guests.get_mut(id)?;
        let mut instance = guest.instance.take()?;
        let manifest = guest.plugin.manifest.clone();
        let fuel = manifest.fuel.for_one_call(self.world.entities.count()).min(limits.fuel.saturating_sub(fuel_spent));
        let journal_mark = self.world.journal.len();
        let events_before = self.world.journal.event_count();

        let Instance { store, exports } = &mut *instance;
        let context = store.data_mut();
        context.guest = Some(id);
        context.memory.limit_mib = limits.memory_mib;
        context.journal_mark = journal_mark;
        let caller = self.world.journal.replace_running_guest(Some(id));
        swap(self, &mut store.data_mut().runtime);
        let outcome = run_with_fuel(store, fuel, |store| call(exports, store));
        swap(self, &mut store.data_mut().runtime);
        self.world.journal.replace_running_guest(caller);

        let burnt = fuel - store.get_fuel().unwrap_or(0).min(store.data().allowance);
        let usage = self.quotas.tick_usage(client.unwrap_or(id));
        usage.events += self.world.journal.len().saturating_sub(journal_mark);
        if client.is_some() {
            usage.fuel_commissioned += burnt;
        } else {
            usage.fuel += burnt;
        }

        if outcome.is_ok() {
            self.rows.commit(id);
            self.broker.messages.post(id, store.data_mut().outbox.drain(..));
            self.guests.get_mut(id)?.instance = Some(instance);
        } else {
            self.rows.roll_back(id);
            let name = self.world.guest_name(id).clone();
            self.world.journal.erase_events_after(events_before, |event| {
                event.guest() == Some(&name) && manifest.events.contains_key(event.name())
            });
        }
        Some(outcome)
    }
}
