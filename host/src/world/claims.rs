//! Which one guest drives each entity.

use super::{AttributeId, EntityId, GuestId, Notice, Predicate, Topic, World};

#[derive(Default)]
pub(super) struct Claims {
    /// The strongest first.
    ranked: Vec<(GuestId, Predicate)>,
    /// Entities that changed in a way that some claim looks at.
    unsure: Vec<EntityId>,
}

impl Claims {
    pub(super) fn note_change(&mut self, id: EntityId, attribute: AttributeId) {
        if self.ranked.iter().any(|(_, pattern)| pattern.reads(attribute)) {
            self.unsure.push(id);
        }
    }

    pub(super) fn note_move(&mut self, id: EntityId) {
        self.unsure.push(id);
    }
}

impl World {
    pub(super) fn set_claims(&mut self, ranked: Vec<(GuestId, Predicate)>) {
        self.claims = Claims { ranked, unsure: self.entities.ids_where(|_| true) };
    }

    pub(crate) fn settle_claims(&mut self) {
        for id in std::mem::take(&mut self.claims.unsure) {
            if self.entities.is_here(id) {
                self.choose_driver(id);
            }
        }
    }

    pub(super) fn choose_driver(&mut self, id: EntityId) {
        let body = &self.entities[id];
        let keeper = body.keeper.filter(|guest| self.additions.contains_key(guest));
        let claimant =
            || self.claims.ranked.iter().find(|(_, pattern)| pattern.matches(self, body)).map(|(guest, _)| *guest);
        let driver = if body.is_player() { None } else { keeper.or_else(claimant) };
        if driver != body.driver {
            self.hand_over(id, driver);
        }
    }

    /// Changes the driver. The old one's intents end with it.
    pub(super) fn hand_over(&mut self, id: EntityId, driver: Option<GuestId>) {
        if let Some(old) = std::mem::replace(&mut self.entities[id].driver, driver) {
            self.halt(id);
            self.notify(Notice::about(id, Topic::Lost).to(old));
        }
        if let Some(new) = driver {
            self.notify(Notice::about(id, Topic::Gained).to(new));
        }
    }

    /// Tells a new instance of a guest what it drives.
    pub(crate) fn remind_driver(&mut self, guest: GuestId) {
        self.settle_claims();
        self.journal
            .notices
            .retain(|notice| notice.addressee != Some(guest) || !matches!(notice.topic, Topic::Gained | Topic::Lost));
        for id in self.entities.ids_where(|body| body.driver == Some(guest)) {
            self.notify(Notice::about(id, Topic::Gained).to(guest));
        }
    }
}
