//! What the store's answers do: they change the cache, and the operator and the guest are told.

use super::Runtime;
use crate::error::Result;
use crate::model::event::{HostEvent, LogLevel};
use crate::model::name;
use crate::store::{StoreKey, VersionedValue};
use crate::world::{Details, SubscriptionEvent, SubscriptionKind};
use crate::{Stored, WriteOutcome};

impl Runtime {
    pub(super) fn take_stored(&mut self, answer: &Stored) -> Result<()> {
        let key = StoreKey::new(name::check("guest's name", &answer.guest)?, &answer.key)?;
        let saved = VersionedValue { value: answer.value.as_deref().map(Into::into), version: answer.version };
        let is_different = self.store_cache.apply_answer(&key, saved, answer.write.is_some());
        let guest = self.world.guest_names.intern(&answer.guest);
        let is_refused = answer.write == Some(WriteOutcome::Refused);
        match answer.write {
            Some(WriteOutcome::Saved) => {
                self.world.emit_as(Some(guest), HostEvent::Saved { key: answer.key.clone(), version: answer.version });
            }
            Some(WriteOutcome::Refused) => {
                // Only a guest that is running can make the write again.
                if !self.guests.is_ready(guest) {
                    self.writes_abandoned += 1;
                }
                let text = format!("a write to `{}` wasn't saved: another host changed it first", answer.key);
                self.world.log(Some(guest), LogLevel::Warn, &text);
            }
            None => {}
        }
        if is_different || is_refused {
            let details = Details::Stored { key: answer.key.clone(), refused: is_refused };
            self.world.journal.publish(SubscriptionEvent::general(SubscriptionKind::Stored).with(details).to(guest));
        }
        Ok(())
    }

    pub(super) fn log_database_state(&mut self, is_up: bool, cause: Option<&str>) {
        if is_up {
            self.world.log(None, LogLevel::Info, "the store is back, and the writes that waited have been made");
            return;
        }
        let cause = cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
        self.world.log(None, LogLevel::Warn, &format!("the store is unavailable{cause}; writes will wait for it"));
    }
}
