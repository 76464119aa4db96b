//! What the store's answers do: they change the shelf, and the operator and the guest are told.

use super::Runtime;
use crate::error::Result;
use crate::event::fields;
use crate::store::{Entry, Key};
use crate::world::{Notice, Topic};
use crate::{Stored, WriteOutcome, name};

impl Runtime {
    pub(super) fn hear_stored(&mut self, news: &Stored) -> Result<()> {
        let key = Key::new(name::check("guest's name", &news.guest)?, &news.key)?;
        let entry = Entry { value: news.value.as_deref().map(Into::into), version: news.version };
        let is_different = self.shelf.hear(&key, entry, news.write.is_some());
        let (guest, is_refused) = (self.world.intern_guest(&news.guest), news.write == Some(WriteOutcome::Refused));
        match news.write {
            Some(WriteOutcome::Saved) => {
                self.world.emit_as(Some(guest), "saved", fields!("key": &*news.key, "version": news.version));
            }
            Some(WriteOutcome::Refused) => {
                self.writes_abandoned += usize::from(!self.is_running(guest));
                let text = format!("a write to `{}` wasn't saved: another host changed it first", news.key);
                self.world.log(Some(guest), "warn", &text);
            }
            None => {}
        }
        if is_different || is_refused {
            let details = fields!("key": &*news.key, "refused": is_refused);
            self.world.notify(Notice::general(Topic::Stored).with(details).to(guest));
        }
        Ok(())
    }

    pub(super) fn hear_of_database(&mut self, is_up: bool, cause: Option<&str>) {
        if is_up {
            return self.world.log(None, "info", "the store is back, and the writes that waited have been made");
        }
        let cause = cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
        self.world.log(None, "warn", &format!("the store is unavailable{cause}; writes will wait for it"));
    }
}
