//! Falling, and landing.

use glam::DVec3;

use super::{AttributeId, Body, EntityId, SpeciesId, World};
use crate::action::Mirror;

/// These two are in blocks a tick.
const GRAVITY: f64 = 0.08;
pub(super) const TERMINAL_SPEED: f64 = 3.0;
const SAFE_FALL: f64 = 3.0;

impl World {
    /// Lets gravity act. Returns whether the entity is in the air.
    pub(super) fn fall(&mut self, id: EntityId) -> bool {
        let Body { realm, at, species, .. } = self.entities[id];
        let (footing, motion) = (self.footing(id), &self.entities.motions[id.slot()]);
        let is_carried = self.entities.linked(id, AttributeId::RIDING).is_some();
        let is_weightless = footing.is_airborne
            || motion.is_hovering
            || is_carried
            || self.is_left_to_game(id)
            || self.mirror_mode() == Some(Mirror::GameWalks)
            || species.is_projectile()
            || self.is_untouchable(id);
        let stops_at = |at: DVec3| footing.is_held_up(at) || self.is_in_void(realm, at);
        if is_weightless || stops_at(at) || !self.is_active(id) {
            let revision = self[realm].terrain.revision;
            let motion = &mut self.entities.motions[id.slot()];
            (motion.settled_at, motion.fall) = (Some(revision), None);
            return false;
        }
        let (height, speed) = motion
            .fall
            .as_deref()
            .map_or((at.y, GRAVITY), |&(height, speed)| (height, (speed + GRAVITY).min(TERMINAL_SPEED)));
        let levels = ((at.y - speed).ceil() as i32..=at.y.floor() as i32).rev();
        let landing = levels.map(|level| at.with_y(level.into())).find(|&at| stops_at(at));
        let is_soft = landing.is_some_and(|at| footing.is_swimming(at) || self.is_in_void(realm, at))
            || species == SpeciesId::ITEM
            || self.mirror.is_some();
        self.entities.motions[id.slot()].fall = landing.is_none().then(|| (height, speed).into());
        self.relocate(id, realm, landing.unwrap_or(at - DVec3::Y * speed));
        if let Some(landing) = landing.filter(|landing| height - landing.y > SAFE_FALL && !is_soft) {
            self.harm(id, "fall", (height - landing.y - SAFE_FALL).ceil());
        }
        true
    }
}
