//! What becomes of a guest that faults: a restart, and quarantine if it keeps on.

use super::Runtime;
use super::instance::Fault;
use crate::event::fields;
use crate::plain::plain;
use crate::time::seconds;
use crate::world::GuestId;

const FAULTS_TO_QUARANTINE: usize = 3;
const WINDOW: u64 = seconds(60);
/// Each quarantine is twice as long as the one before, until the guest has had a quiet spell.
const FIRST_QUARANTINE: u64 = seconds(60);
const LONGEST_QUARANTINE: u64 = seconds(3600);

#[derive(Default)]
pub(super) struct Health {
    /// When it faulted, within the window.
    recent: Vec<u64>,
    /// How long its last quarantine was, and when that ended.
    last_quarantine: Option<(u64, u64)>,
    /// When to start it again, if it is down.
    restart_at: Option<u64>,
}

impl Health {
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
        (self.last_quarantine, self.restart_at) = (Some((length, now + length)), Some(now + length));
        true
    }
}

impl Runtime {
    pub(super) fn report_fault(&mut self, id: GuestId, fault: &Fault) {
        let (now, error) = (self.world.now, fault.to_string());
        let Some(guest) = self.guest_mut(id) else { return };
        guest.instance = None;
        let is_quarantined = guest.health.record_fault(now);
        // The guest chose these words and its functions' names, and a terminal may be reading.
        let frames = fault.backtrace.iter().flat_map(|backtrace| backtrace.lines());
        let backtrace: String = frames.map(|frame| format!("\n  {}", plain(frame))).collect();
        tracing::warn!("the guest `{}` faulted on tick {now}: {}{backtrace}", guest.plugin.name(), plain(&error));
        self.world.emit_as(Some(id), "guest", fields!("state": "faulted", "error": error.as_str()));
        if is_quarantined {
            self.world.emit_as(Some(id), "guest", fields!("state": "quarantined", "error": error));
        }
    }

    /// Starts each guest that is down and due. One that faults again is due at once, until it is quarantined.
    pub(super) fn revive(&mut self) {
        let now = self.world.now;
        while let Some(id) =
            self.guests.iter_mut().find_map(|guest| guest.health.restart_at.take_if(|at| *at <= now).map(|_| guest.id))
        {
            self.start_again(id, "fault");
        }
    }
}
