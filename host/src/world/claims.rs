//! Which one guest drives each entity: its claimant, unless another has borrowed it.

use std::collections::BTreeMap;

use super::{AttributeId, EntityId, GuestId, Notice, Predicate, Topic, World};

/// A guest's hold on an entity. The lowest priority wins.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hold {
    pub(super) guest: GuestId,
    pub(super) priority: i32,
}

#[derive(Default)]
pub(super) struct Claims {
    /// The strongest first.
    ranked: Vec<(Hold, Predicate)>,
    /// Entities that changed in a way that some claim looks at.
    unsure: Vec<EntityId>,
    /// Where a claimant holds on at another priority than its claim's.
    insisted: BTreeMap<EntityId, Hold>,
    /// Each with the tick on which it ends.
    leases: BTreeMap<EntityId, (Hold, u64)>,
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

    pub(super) fn end_leases(&mut self) {
        self.insisted.clear();
        self.unsure.extend(std::mem::take(&mut self.leases).into_keys());
    }

    pub(super) fn forget(&mut self, id: EntityId) {
        self.insisted.remove(&id);
        self.leases.remove(&id);
    }
}

impl World {
    pub(super) fn set_claims(&mut self, ranked: Vec<(Hold, Predicate)>) {
        (self.claims.ranked, self.claims.unsure) = (ranked, self.entities.ids_where(|_| true));
    }

    pub(super) fn expire_leases(&mut self) {
        let expired = self.claims.leases.extract_if(.., |_, (_, until)| *until <= self.now);
        self.claims.unsure.extend(expired.map(|(id, _)| id));
    }

    pub(crate) fn settle_claims(&mut self) {
        for id in std::mem::take(&mut self.claims.unsure) {
            if self.entities.is_here(id) {
                self.choose_driver(id);
            }
        }
    }

    /// The guest with the best claim. One that spawned the entity to drive it can't be outranked.
    fn claimant(&self, id: EntityId) -> Option<Hold> {
        let body = &self.entities[id];
        let keeper = body
            .keeper
            .filter(|guest| self.additions.contains_key(guest))
            .map(|guest| Hold { guest, priority: i32::MIN });
        let best = keeper.or_else(|| {
            self.claims.ranked.iter().find(|(_, pattern)| pattern.matches(self, body)).map(|(hold, _)| *hold)
        })?;
        Some(self.claims.insisted.get(&id).copied().filter(|hold| hold.guest == best.guest).unwrap_or(best))
    }

    pub(super) fn choose_driver(&mut self, id: EntityId) {
        if self.entities[id].is_player() {
            return;
        }
        let claimant = self.claimant(id);
        let prevails = |lease: &Hold| {
            self.additions.contains_key(&lease.guest) && claimant.is_none_or(|hold| lease.priority < hold.priority)
        };
        let borrower = self.claims.leases.get(&id).map(|(lease, _)| *lease).filter(prevails);
        if borrower.is_none() {
            self.claims.leases.remove(&id);
        }
        self.entities[id].claimant = claimant.map(|hold| hold.guest);
        let driver = borrower.or(claimant).map(|hold| hold.guest);
        if driver != self.entities[id].driver {
            self.hand_over(id, driver);
        }
    }

    /// Returns whether the guest now drives it.
    pub(crate) fn lend(&mut self, id: EntityId, guest: GuestId, priority: i32, ticks: u64) -> bool {
        let is_free =
            self.claims.leases.get(&id).is_none_or(|(lease, _)| lease.guest == guest || priority < lease.priority);
        if is_free && !self.entities[id].is_player() {
            self.claims.leases.insert(id, (Hold { guest, priority }, self.now + ticks));
            self.choose_driver(id);
        }
        self.entities[id].driver == Some(guest)
    }

    pub(crate) fn end_lease(&mut self, id: EntityId, guest: GuestId) {
        if self.claims.leases.get(&id).is_some_and(|(lease, _)| lease.guest == guest) {
            self.claims.leases.remove(&id);
            self.choose_driver(id);
        }
    }

    pub(crate) fn insist(&mut self, id: EntityId, guest: GuestId, priority: Option<i32>) {
        match priority {
            Some(priority) => self.claims.insisted.insert(id, Hold { guest, priority }),
            None => self.claims.insisted.remove(&id),
        };
        self.choose_driver(id);
    }

    /// Changes the driver. The old one's intents end with it.
    pub(super) fn hand_over(&mut self, id: EntityId, driver: Option<GuestId>) {
        self.entities.skips[id.slot()] = driver.map(|driver| (driver, 0));
        if let Some(old) = std::mem::replace(&mut self.entities[id].driver, driver) {
            self.halt(id);
            self.notify(Notice::about(id, Topic::Lost).to(old));
        }
        if let Some(new) = driver {
            // In a mirror, it may have weight now.
            self.entities.motions[id.slot()].unsettle();
            self.notify(Notice::about(id, Topic::Gained).to(new));
        }
    }

    /// Tells a new instance of a guest what it drives. It knows nothing of what the last one borrowed or insisted on.
    pub(crate) fn remind_driver(&mut self, guest: GuestId) {
        self.claims.insisted.retain(|_, hold| hold.guest != guest);
        let returned = self.claims.leases.extract_if(.., |_, (lease, _)| lease.guest == guest);
        self.claims.unsure.extend(returned.map(|(id, _)| id));
        self.settle_claims();
        self.journal
            .notices
            .retain(|notice| notice.addressee != Some(guest) || !matches!(notice.topic, Topic::Gained | Topic::Lost));
        for id in self.entities.ids_where(|body| body.driver == Some(guest)) {
            self.entities.skips[id.slot()] = Some((guest, 0));
            self.notify(Notice::about(id, Topic::Gained).to(guest));
        }
    }
}
