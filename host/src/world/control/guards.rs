//! Guards: a guest's standing refusals of some kinds of attempt, by or on the entities that match a pattern.

use std::collections::BTreeMap;

use crate::model::action::Deed;
use crate::world::{EntityPattern, GuestId};

/// Which entity of an attempt a guard tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Actor,
    Target,
}

#[derive(Clone, Debug)]
pub(crate) struct Guard {
    pub(crate) kinds: Vec<Deed>,
    pub(crate) role: Role,
    pub(crate) pattern: EntityPattern,
    /// False from a reload until the guest sets it again.
    is_renewed: bool,
}

impl Guard {
    pub(crate) fn new(kinds: Vec<Deed>, role: Role, pattern: EntityPattern) -> Self {
        Self { kinds, role, pattern, is_renewed: true }
    }
}

/// By owner and key.
#[derive(Clone, Default)]
pub(crate) struct Guards(BTreeMap<(GuestId, String), Guard>);

impl Guards {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Guard> {
        self.0.values()
    }

    /// How many an owner has under other keys than this one.
    pub(crate) fn count_others(&self, owner: GuestId, key: &str) -> usize {
        self.0.keys().filter(|(other_owner, other_key)| *other_owner == owner && other_key != key).count()
    }

    pub(crate) fn set(&mut self, owner: GuestId, key: String, guard: Guard) {
        self.0.insert((owner, key), guard);
    }

    pub(crate) fn remove(&mut self, owner: GuestId, key: String) {
        self.0.remove(&(owner, key));
    }

    pub(crate) fn remove_all_of(&mut self, owner: GuestId) {
        self.0.retain(|(other, _), _| *other != owner);
    }

    /// They stay in force until [`Self::remove_unrenewed`].
    pub(crate) fn await_renewal(&mut self, owner: GuestId) {
        for ((other, _), guard) in &mut self.0 {
            if *other == owner {
                guard.is_renewed = false;
            }
        }
    }

    pub(crate) fn remove_unrenewed(&mut self) {
        self.0.retain(|_, guard| guard.is_renewed);
    }
}
