//! Guards: a guest's standing refusals of some kinds of attempt, by or on the entities that match a pattern.

use std::collections::BTreeMap;

use crate::model::action::Deed;
use crate::world::entity::Body;
use crate::world::standing_work::{self, Bill};
use crate::world::{EntityPattern, GuestId, World};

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
    pattern: EntityPattern,
    /// False from a reload until the guest sets it again.
    is_renewed: bool,
}

impl Guard {
    pub(crate) fn new(mut kinds: Vec<Deed>, role: Role, pattern: EntityPattern) -> Self {
        kinds.sort_by_key(|&kind| kind as u32);
        kinds.dedup();
        Self { kinds, role, pattern, is_renewed: true }
    }

    /// Another guest that has used up its share of the owner's allowance is refused, so it can't wear a guard out.
    pub(crate) fn covers(&self, world: &World, owner: GuestId, body: &Body) -> bool {
        self.test(world, owner, body).unwrap_or_else(|| Bill::now(world, owner).is_set_off_by_another())
    }

    /// There is no answer if it can't be paid for.
    pub(crate) fn test(&self, world: &World, owner: GuestId, body: &Body) -> Option<bool> {
        standing_work::matches(world, Bill::now(world, owner), &self.pattern, body)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Guards {
    /// By owner and key.
    by_key: BTreeMap<(GuestId, String), Guard>,
    has_changed: bool,
}

impl Guards {
    /// Each with its owner.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (GuestId, &Guard)> {
        self.by_key.iter().map(|((owner, _), guard)| (*owner, guard))
    }

    /// How many an owner has under other keys than this one.
    pub(crate) fn count_others(&self, owner: GuestId, key: &str) -> usize {
        self.by_key.keys().filter(|(other_owner, other_key)| *other_owner == owner && other_key != key).count()
    }

    /// Whether an entity could come under one just by moving or turning.
    pub(crate) fn read_poses(&self) -> bool {
        self.by_key.values().any(|guard| guard.pattern.reads_pose())
    }

    /// Whether any may have changed since this was last asked.
    pub(crate) fn take_has_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    fn edit(&mut self) -> &mut BTreeMap<(GuestId, String), Guard> {
        self.has_changed = true;
        &mut self.by_key
    }

    pub(crate) fn set(&mut self, owner: GuestId, key: String, guard: Guard) {
        self.edit().insert((owner, key), guard);
    }

    pub(crate) fn remove(&mut self, owner: GuestId, key: String) {
        self.edit().remove(&(owner, key));
    }

    pub(crate) fn remove_all_of(&mut self, owner: GuestId) {
        self.edit().retain(|(other, _), _| *other != owner);
    }

    /// Makes an owner's guards what they would be had it set them without the grant `entities`.
    pub(crate) fn confine_to_driven(&mut self, owner: GuestId) {
        for ((other, _), guard) in self.edit() {
            if *other == owner && !guard.pattern.needs_driver(owner) {
                guard.pattern = std::mem::take(&mut guard.pattern).and_driven_by(owner);
            }
        }
    }

    /// They stay in force until [`Self::remove_unrenewed`].
    pub(crate) fn await_renewal(&mut self, owner: GuestId) {
        for ((other, _), guard) in &mut self.by_key {
            if *other == owner {
                guard.is_renewed = false;
            }
        }
    }

    pub(crate) fn remove_unrenewed(&mut self) {
        self.edit().retain(|_, guard| guard.is_renewed);
    }
}
