//! What becomes of a guest that faults: a restart, and quarantine if it keeps on.

use super::instance::{Fault, FaultCause};
use super::loaded::LoadedGuest;
use crate::error::{Result, bail};
use crate::model::event::{GuestState, HostEvent};
use crate::model::time::seconds;
use crate::plain::plain;
use crate::runtime::Runtime;
use crate::runtime::quotas::standing_work;
use crate::world::GuestId;

const FAULTS_TO_QUARANTINE: usize = 3;
const WINDOW: u64 = seconds(60);
/// Each quarantine is twice as long as the one before, until the guest has had a quiet spell.
const FIRST_QUARANTINE: u64 = seconds(60);
const LONGEST_QUARANTINE: u64 = seconds(3600);

#[derive(Default)]
pub(crate) struct FaultRecord {
    /// When it faulted, within the window.
    recent: Vec<u64>,
    /// How long its last quarantine was, and when that ended.
    last_quarantine: Option<(u64, u64)>,
    /// When to start it again, if it is down.
    restart_at: Option<u64>,
    last_error: String,
}

impl FaultRecord {
    /// Returns whether this fault puts it in quarantine.
    fn record_fault(&mut self, now: u64) -> bool {
        self.recent.retain(|&at| now - at < WINDOW);
        self.recent.push(now);
        self.restart_at = Some(now);
        if self.recent.len() < FAULTS_TO_QUARANTINE {
            return false;
        }
        let length = match self.last_quarantine {
            Some((length, ended)) if now.saturating_sub(ended) < LONGEST_QUARANTINE => {
                (2 * length).min(LONGEST_QUARANTINE)
            }
            _ => FIRST_QUARANTINE,
        };
        self.last_quarantine = Some((length, now + length));
        self.restart_at = Some(now + length);
        true
    }
}

impl Runtime {
    pub(crate) fn report_fault(&mut self, id: GuestId, fault: &Fault) {
        let now = self.world.now();
        let error = fault.to_string();
        let Some(guest) = self.guests.get_mut(id) else { return };
        guest.instance = None;
        if fault.cause == FaultCause::Time {
            self.quotas.note_out_of_time(id);
        }
        guest.faults.last_error.clone_from(&error);
        let is_quarantined = guest.faults.record_fault(now);
        // The guest chose these words and its functions' names, and a terminal may be reading.
        let frames = fault.backtrace.iter().flat_map(|backtrace| backtrace.lines());
        let backtrace: String = frames.map(|frame| format!("\n  {}", plain(frame))).collect();
        tracing::warn!("the guest `{}` faulted on tick {now}: {}{backtrace}", guest.plugin.name(), plain(&error));
        self.world.emit_as(Some(id), HostEvent::Guest { state: GuestState::Faulted, error: Some(error.clone()) });
        if is_quarantined {
            self.world.emit_as(Some(id), HostEvent::Guest { state: GuestState::Quarantined, error: Some(error) });
        }
    }

    /// For a guest that has just been loaded. It is an error if a fault has left it down.
    pub(crate) fn check_started(&self, name: &str) -> Result<()> {
        let guest = self.guests.find(name)?;
        if guest.instance.is_none() {
            bail!(Failed, "the guest `{name}` faulted as it started: {}", guest.faults.last_error);
        }
        Ok(())
    }

    /// Starts each guest that is down and due. One that faults again is due at once, until it is quarantined.
    pub(crate) fn restart_faulted_guests(&mut self) {
        while let Some(id) = self.take_guest_due_to_restart() {
            self.start_again(id, "fault");
        }
    }

    /// One that has used over half of what it may in this tick or action waits for the next, or it would starve as it started.
    fn take_guest_due_to_restart(&mut self) -> Option<GuestId> {
        let now = self.world.now();
        let is_due = |guest: &&mut LoadedGuest| guest.faults.restart_at.is_some_and(|at| at <= now);
        let due: Vec<_> = self.guests.iter_mut().filter(is_due).map(|guest| guest.id).collect();
        let id =
            due.into_iter().find(|&id| self.quotas.judge_half_left(id) && standing_work::judge_half_left(self, id))?;
        let guest = self.guests.get_mut(id)?;
        guest.faults.restart_at = None;
        Some(guest.id)
    }
}
