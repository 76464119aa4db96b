//! Offering a player's click to the guests.

use crate::Grant;
use crate::error::Error;
use crate::model::event::LogLevel;
use crate::runtime::Runtime;
use crate::world::GuestId;
use crate::world::actions::Click;

impl Runtime {
    /// Offers a click to one guest after another, the driver of what was clicked first. Returns whether one consumed it.
    pub(crate) fn offer_click(&mut self, click: &Click) -> bool {
        let driver = click.entity.and_then(|id| self.world.entities[id].driver);
        let mut guests = self.guests.ids();
        guests.sort_by_key(|&id| Some(id) != driver);
        let events = [click.to_event()];
        for id in guests {
            // It may have called `consume` when there was no click.
            self.take_has_consumed(id);
            // This is judged first, so that the guest can't make the click its own while handling it.
            let permission =
                if click.involves_own_of(&self.world, id) { Ok(()) } else { self.check_grant(id, Grant::Clicks) };
            self.deliver_events(id, &events);
            if self.take_has_consumed(id) {
                match permission {
                    Ok(()) => return true,
                    Err(refusal) => self.warn_once_of_click(id, &refusal),
                }
            }
        }
        false
    }

    fn warn_once_of_click(&mut self, id: GuestId, refusal: &Error) {
        let guest = self.world.guest_name(id);
        let text = format!("the guest `{guest}` {refusal}, to consume a click that involves nothing of its own");
        if self.quotas.usage(Some(id)).next_log.insert(text.clone(), u64::MAX).is_none() {
            self.world.log(Some(id), LogLevel::Warn, &text);
        }
    }

    fn take_has_consumed(&mut self, id: GuestId) -> bool {
        self.guests.context_mut(id).is_some_and(|context| std::mem::take(&mut context.has_consumed))
    }
}
