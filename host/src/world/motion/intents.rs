//! Moving in a mirror: positions that the game reports, and journeys that it makes for the host.

use std::num::NonZeroU64;

use glam::DVec3;

use crate::action::Mirror;
use crate::event::fields;
use crate::json::{self, Json};
use crate::time::TICKS_PER_SECOND;
use crate::world::{Body, EntityId, Topic, World};

/// A game may hear from its players only a few times a second.
const MOVING_LASTS: u8 = 5;

impl World {
    /// Puts an entity where the game says it is. It keeps its goal, and finds a new way there.
    pub(in crate::world) fn carry(&mut self, id: EntityId, to: DVec3, yaw: f64) {
        let Body { realm, at, yaw: faced, .. } = self.entities[id];
        let motion = &mut self.entities.motions[id.slot()];
        if (to, yaw) != (at, faced) {
            motion.gaze = None;
        }
        if to != at {
            (motion.moving_for, motion.settled_at, motion.fall) = (MOVING_LASTS + 1, None, None);
            motion
                .journey
                .iter_mut()
                .filter(|journey| journey.planned_at.is_some())
                .for_each(|walk| walk.route.clear());
        }
        self.entities[id].yaw = yaw;
        self.relocate(id, realm, to);
    }

    /// Hands the journey that has just been set to the game, if the game does the walking. Returns whether it does.
    pub(super) fn hand_to_game(&mut self, id: EntityId) -> bool {
        let Some(mirror) = self.mirror.as_mut().filter(|mirror| mirror.mode == Mirror::GameWalks) else { return false };
        let Some(journey) = &mut self.entities.motions[id.slot()].journey else { return false };
        mirror.last_intent += 1;
        journey.intent = NonZeroU64::new(mirror.last_intent);
        let intent = fields!(
            "intent": mirror.last_intent,
            "to": json::position(journey.goal),
            "speed": json::rounded(journey.pace * TICKS_PER_SECOND as f64),
            "within": json::rounded(journey.within),
        );
        self.emit("intent", fields!("id": self.label(id)).into_iter().chain(intent).collect());
        true
    }

    /// Tells the game to stop, if it is walking this entity.
    pub(in crate::world) fn call_off(&mut self, id: EntityId) {
        let Some(mirror) = &mut self.mirror else { return };
        if self.entities.motions[id.slot()].journey.take_if(|journey| journey.intent.is_some()).is_some() {
            mirror.last_intent += 1;
            let intent = mirror.last_intent;
            self.emit("intent", fields!("id": self.label(id), "intent": intent, "to": Json::Null));
        }
    }

    pub(in crate::world) fn arrive(&mut self, id: EntityId, intent: Option<u64>, is_blocked: bool) {
        let motion = &mut self.entities.motions[id.slot()];
        let latest = motion.journey.as_ref().and_then(|journey| journey.intent);
        if latest.is_some_and(|latest| intent.is_none_or(|intent| intent == latest.get())) {
            motion.moving_for = 0;
            self.end_journey(id, if is_blocked { Topic::Blocked } else { Topic::Arrived });
        }
    }
}
