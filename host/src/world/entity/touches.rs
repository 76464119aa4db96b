//! Which entities may have changed, so that a mirror needn't look at the rest.

use super::{Entities, EntityId};

/// How much of an entity may have changed. Each includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Touch {
    #[default]
    Nothing,
    /// Its pose, by the game's own word.
    Reported,
    /// Where it is in its world, and its yaw.
    Pose,
    Body,
    Attributes,
}

impl Entities {
    #[inline]
    pub(crate) fn touch(&mut self, id: EntityId, touch: Touch) {
        let so_far = &mut self.touches[id.slot()];
        *so_far = touch.max(*so_far);
    }

    pub(crate) fn touch_all(&mut self, touch: Touch) {
        for so_far in &mut self.touches {
            *so_far = touch.max(*so_far);
        }
    }

    pub(crate) fn touch_of(&self, id: EntityId) -> Touch {
        self.touches[id.slot()]
    }

    /// Its pose is all that has changed, and the game knows that.
    pub(crate) fn note_only_reported(&mut self, id: EntityId) {
        self.touches[id.slot()] = Touch::Reported;
    }

    /// What may have changed in this slot since this was last asked.
    pub(crate) fn take_touch(&mut self, slot: usize) -> Touch {
        std::mem::take(&mut self.touches[slot])
    }
}
