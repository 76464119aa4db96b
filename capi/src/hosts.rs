//! The table of hosts. C holds a number and not a pointer, so a stale host or an overlapping call is only an error.

use std::collections::BTreeMap;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::session::Session;
use crate::status::{Failure, PetwrightStatus, Result};

/// A host, from `petwright_new` to `petwright_stop`. It is never 0.
pub type PetwrightHost = u64;

enum Slot {
    Idle(Box<Session>),
    /// A call has taken the session out, so that the table isn't locked while a host works.
    Busy,
    Panicked,
}

struct Table {
    last_number: PetwrightHost,
    slots: BTreeMap<PetwrightHost, Slot>,
}

fn table() -> MutexGuard<'static, Table> {
    static TABLE: Mutex<Table> = Mutex::new(Table { last_number: 0, slots: BTreeMap::new() });
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Table {
    fn take(&mut self, host: PetwrightHost) -> Result<Box<Session>> {
        let Some(slot) = self.slots.get_mut(&host) else {
            let cause = if (1..=self.last_number).contains(&host) { "has been stopped" } else { "was never made" };
            return Err(Failure::new(PetwrightStatus::NoHost, format!("host {host} {cause}")));
        };
        match mem::replace(slot, Slot::Busy) {
            Slot::Idle(session) => Ok(session),
            Slot::Busy => Err(Failure::new(PetwrightStatus::Busy, format!("host {host} is in another call"))),
            Slot::Panicked => {
                *slot = Slot::Panicked;
                Err(Failure::new(PetwrightStatus::Panicked, format!("host {host} was lost to an earlier panic")))
            }
        }
    }
}

pub(crate) fn add(session: Session) -> PetwrightHost {
    let mut table = table();
    table.last_number += 1;
    let host = table.last_number;
    table.slots.insert(host, Slot::Idle(session.into()));
    host
}

pub(crate) fn with<T>(host: PetwrightHost, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
    let mut session = table().take(host)?;
    match catch_unwind(AssertUnwindSafe(|| work(&mut session))) {
        Ok(result) => {
            table().slots.insert(host, Slot::Idle(session));
            result
        }
        Err(panic) => {
            table().slots.insert(host, Slot::Panicked);
            // Before unwinding goes on, since a second panic during that would abort the game.
            drop(session);
            resume_unwind(panic)
        }
    }
}

/// Ends the host's number, unless it is in another call.
pub(crate) fn remove(host: PetwrightHost) -> Result<Box<Session>> {
    let mut table = table();
    let is_busy = matches!(table.slots.get(&host), Some(Slot::Busy));
    let taken = table.take(host);
    if !is_busy {
        table.slots.remove(&host);
    }
    taken
}

/// These need a call that is held open, or one that panics. The other tests are in C.
#[cfg(test)]
mod tests {
    use std::{ptr, thread};

    use super::*;
    use crate::exports::petwright_tick;
    use crate::results::last_error;
    use crate::status::status_of;

    fn new_host() -> PetwrightHost {
        add(Session::start(r#"{"guests": []}"#).unwrap())
    }

    #[allow(unsafe_code, reason = "`report` may be null")]
    fn stop(host: PetwrightHost) -> PetwrightStatus {
        unsafe { crate::exports::petwright_stop(host, ptr::null_mut()) }
    }

    #[allow(unsafe_code, reason = "the pointer is to this thread's own text")]
    fn message() -> String {
        unsafe { std::ffi::CStr::from_ptr(last_error()) }.to_str().unwrap().into()
    }

    #[test]
    fn a_call_that_overlaps_another_is_refused_and_other_hosts_run_on() {
        let (host, other) = (new_host(), new_host());
        let overlap = move || [petwright_tick(host), stop(host), petwright_tick(other)];
        let statuses = with(host, |_| Ok(thread::spawn(overlap).join().unwrap())).unwrap();
        assert_eq!(statuses, [PetwrightStatus::Busy, PetwrightStatus::Busy, PetwrightStatus::Ok]);
        assert_eq!(with(host, |session| Ok(session.host.now())).unwrap(), 0);
        assert_eq!([stop(host), stop(other)], [PetwrightStatus::Ok; 2]);
    }

    #[test]
    fn a_panic_is_an_error_that_loses_only_its_own_host() {
        let (host, other) = (new_host(), new_host());
        assert_eq!(status_of(|| with(host, |_| panic!("the bowl is {}", host))), PetwrightStatus::Panicked);
        assert_eq!(message(), format!("petwright panicked: the bowl is {host}"));

        assert_eq!([petwright_tick(host), petwright_tick(host), stop(host)], [PetwrightStatus::Panicked; 3]);
        assert_eq!(stop(host), PetwrightStatus::NoHost);
        assert_eq!([petwright_tick(other), stop(other)], [PetwrightStatus::Ok; 2]);
    }
}
