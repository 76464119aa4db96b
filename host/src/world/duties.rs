//! What the host sees to itself, and what it leaves to a game. It is settled once, when the world is made.

use super::entity::Body;
use crate::model::action::Mirror;

#[derive(Clone, Copy)]
pub(super) struct Duties {
    /// Whether it walks entities along their paths, and lets them fall. If not, a game gets intents.
    pub(super) walks_entities: bool,
    /// Whether falls hurt, and lit fires go out.
    pub(super) runs_hazards: bool,
    /// Whether entities that no guest drives fall, ride, follow leads and drop what they hold.
    tends_undriven: bool,
}

impl Duties {
    pub(super) const ALL: Self = Self { walks_entities: true, runs_hazards: true, tends_undriven: true };

    pub(super) fn of_mirror(mode: Mirror) -> Self {
        Self { walks_entities: mode == Mirror::HostWalks, runs_hazards: false, tends_undriven: false }
    }

    pub(super) fn leaves_to_game(self, body: &Body) -> bool {
        !self.tends_undriven && body.driver.is_none()
    }
}
