//! What is kept about each entity's motion.

use std::ops::{Index, IndexMut};

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::coasting::Coast;
use super::gaze::Gaze;
use super::gravity::Fall;
use super::journey::Journey;
use super::routes::RecentSearch;
use super::searches::SearchQueues;
use crate::world::entity::{EntityId, NotedColumn};

#[derive(Debug, Default)]
pub(crate) struct Motion {
    /// Not boxed, since boxes end up scattered, and each is then a cache miss.
    pub(super) journey: Option<Journey>,
    pub(super) gaze: Option<Gaze>,
    /// Held in the air by `fly`.
    pub(super) is_hovering: bool,
    /// Whether it has reached its seat on what it rides.
    pub(super) is_seated: bool,
    /// The terrain's revision when it was last found to be standing.
    pub(super) settled_at: Option<u64>,
    /// Boxed, since few are falling.
    pub(super) fall: Option<Box<Fall>>,
    pub(super) is_queued_for_search: bool,
    /// It keeps that place when it is given a new goal, for which it gets a short search meanwhile.
    pub(super) is_queued_for_long_search: bool,
    pub(super) last_search: Option<Box<RecentSearch>>,
    /// Whether a guest was driving it when it was put away with its chunk.
    pub(crate) was_driven: bool,
}

/// To index this for writing drops the entity's [`Coast`], so that it is moved with care on the next tick.
#[derive(Default)]
pub(crate) struct Motions {
    pub(super) by_slot: NotedColumn<Motion, Coast>,
    /// By slot. A game has said that it moved, so it counts as moving until this has run down, by 1 a tick.
    pub(super) moving_for: Vec<u8>,
    pub(super) searches: SearchQueues,
    /// The worlds' total revision when entities last moved.
    pub(super) revision_coasted_over: u64,
    /// Those whose riders have yet to follow them.
    pub(super) just_teleported: FxHashSet<EntityId>,
    /// Those whose lead has just failed to pull them, and when it may next search for a way.
    pub(super) snagged_until: FxHashMap<EntityId, u64>,
    /// The number of the last intent that a game was given.
    pub(super) last_intent: u64,
    /// Whether `walk` steps come from players who are waiting, rather than from a file.
    pub(super) is_live: bool,
}

impl Motions {
    /// Has a `walk` step search no further than a guest does, so that it can't hold up the tick.
    pub(crate) fn limit_walk_searches(&mut self) {
        self.is_live = true;
    }

    pub(crate) fn reset_slot(&mut self, slot: usize) {
        self.by_slot.reset(slot);
        self.moving_for.resize(self.moving_for.len().max(slot + 1), 0);
        self.moving_for[slot] = 0;
    }

    pub(crate) fn is_moving(&self, id: EntityId) -> bool {
        if matches!(self.by_slot.note(id.slot()), Coast::Striding { .. }) || self.moving_for[id.slot()] > 0 {
            return true;
        }
        let motion = &self[id];
        motion.journey.is_some() || motion.fall.is_some()
    }

    /// The points ahead of it, the next first.
    pub(crate) fn waypoints(&self, id: EntityId) -> impl Iterator<Item = DVec3> {
        self[id].journey.iter().flat_map(|journey| journey.route.iter().rev().copied())
    }

    /// Has it check on the next tick whether it should fall.
    pub(crate) fn unsettle(&mut self, id: EntityId) {
        self[id].settled_at = None;
    }

    /// What was found for a body of another size no longer holds.
    pub(crate) fn note_resize(&mut self, id: EntityId) {
        self.unsettle(id);
        self[id].last_search = None;
    }

    pub(crate) fn note_new_mount(&mut self, id: EntityId) {
        self[id].is_seated = false;
    }

    pub(crate) fn is_hovering(&self, id: EntityId) -> bool {
        self[id].is_hovering
    }

    pub(crate) fn fall_of(&self, id: EntityId) -> Option<Fall> {
        self[id].fall.as_deref().copied()
    }

    /// Gives it all of its motion that a snapshot holds, and no more.
    pub(crate) fn restore(&mut self, slot: usize, is_hovering: bool, fall: Option<Fall>) {
        self.by_slot[slot] = Motion { is_hovering, fall: fall.map(Box::new), ..Motion::default() };
        self.moving_for[slot] = 0;
    }

    /// Keeps only what a snapshot does.
    pub(crate) fn restart(&mut self, slot_count: usize) {
        for slot in 0..slot_count {
            let motion = &self.by_slot[slot];
            self.restore(slot, motion.is_hovering, motion.fall.as_deref().copied());
        }
        self.searches = SearchQueues::default();
        self.just_teleported.clear();
        self.snagged_until.clear();
    }
}

impl Index<EntityId> for Motions {
    type Output = Motion;

    fn index(&self, id: EntityId) -> &Motion {
        &self.by_slot[id.slot()]
    }
}

impl IndexMut<EntityId> for Motions {
    fn index_mut(&mut self, id: EntityId) -> &mut Motion {
        &mut self.by_slot[id.slot()]
    }
}
