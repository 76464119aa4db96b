//! Most entities do on this tick just what they did on the last: stand, or take one more equal stride.

use glam::DVec3;

use crate::world::sight::Gaze;
use crate::world::{AttributeId as A, Body, EntityId, Value, World};

/// What an entity is sure to do next, unless its motion or the terrain is changed.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::world) enum Coast {
    #[default]
    Unsure,
    Still,
    Striding {
        stride: DVec3,
        ticks: u32,
    },
}

impl World {
    pub(in crate::world) fn move_entities(&mut self) {
        let revisions = self.realms.values().map(|realm| realm.terrain.revision).sum();
        if std::mem::replace(&mut self.terrain_coasted_over, revisions) != revisions {
            self.entities.motions.notes.fill(Coast::Unsure);
        }
        for slot in 0..self.entities.slots() {
            match &mut self.entities.motions.notes[slot] {
                Coast::Still => {}
                Coast::Striding { stride, ticks: ticks @ 1.. } => {
                    *ticks -= 1;
                    let stride = *stride;
                    if let Some(id) = self.entities.in_slot(slot) {
                        let Body { realm, at, .. } = self.entities[id];
                        self.relocate(id, realm, at + stride);
                    }
                }
                _ => {
                    let coast = self.entities.in_slot(slot).map_or(Coast::Still, |id| self.move_with_care(id));
                    self.entities.motions.notes[slot] = coast;
                }
            }
        }
    }

    fn move_with_care(&mut self, id: EntityId) -> Coast {
        if let Some(left) = self.entities.motions[id.slot()].moving_for.checked_sub(1) {
            self.entities.motions[id.slot()].moving_for = left;
        }
        let is_settled = |world: &Self| {
            world.entities.motions[id.slot()].settled_at == Some(world[world.entities[id].realm].terrain.revision)
        };
        let is_en_route =
            self.entities.motions[id.slot()].journey.as_ref().is_some_and(|journey| !journey.route.is_empty());
        if (!is_en_route && !is_settled(self) && self.fall(id)) || !self.entities.is_here(id) {
            return Coast::Unsure;
        }
        let stride = self.travel(id);
        self.turn_to_gaze(id);

        let motion = &self.entities.motions[id.slot()];
        match (&motion.journey, stride) {
            _ if !self.entities.is_here(id) || motion.moving_for > 0 => Coast::Unsure,
            (None, _) if is_settled(self) && !matches!(motion.gaze, Some(Gaze::Entity(_))) => Coast::Still,
            (Some(journey), Some(stride)) if !journey.is_outdated && !self.is_attached(id) => {
                let at = self.entities[id].at;
                let to_turn = journey.route.last().map_or(0.0, |next| at.distance(*next));
                let clear_run = to_turn.min(at.distance(journey.goal) - journey.within);
                // The last stride is left to be taken with care, so that rounding can't carry it past.
                Coast::Striding { stride, ticks: (clear_run / journey.pace - 0.01) as u32 }
            }
            _ => Coast::Unsure,
        }
    }

    fn is_attached(&self, id: EntityId) -> bool {
        [A::RIDING, A::LEASH, A::TIED_TO].iter().any(|&link| !matches!(self.entities.stored(id, link), Value::None))
    }

    pub(crate) fn is_moving(&self, id: EntityId) -> bool {
        match self.entities.motions.notes[id.slot()] {
            Coast::Striding { .. } => true,
            _ => {
                let motion = &self.entities.motions[id.slot()];
                motion.journey.is_some() || motion.fall.is_some() || motion.moving_for > 0
            }
        }
    }
}
