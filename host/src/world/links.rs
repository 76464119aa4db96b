//! Riders and leads.

use glam::DVec3;

use super::{AttributeId as A, Body, EntityId, Value, World};

/// How far a lead reaches, in blocks.
const LEAD_LENGTH: f64 = 6.0;
/// Farther than this from whoever holds it, a lead slips.
const LEAD_SLIPS_AT: f64 = 12.0;
/// In blocks a second.
const PULL_SPEED: f64 = 6.0;

impl World {
    pub(super) fn hold_links(&mut self) {
        for rider in self.linked_by(A::RIDING) {
            match self.partner(rider, A::RIDING).filter(|&mount| !self.carries(rider, mount)) {
                Some(mount) => {
                    let Body { realm, at, yaw, size, .. } = self.entities[mount];
                    self.entities[rider].yaw = yaw;
                    // Under a low ceiling it ducks, rather than be carried with its head in a block.
                    let (own, seat) = (self.entities[rider].size, at + DVec3::Y * size.height * 0.8);
                    let ducked = seat.min(at + DVec3::Y * (size.height - own.height).max(0.0));
                    let has_headroom = self.footing_for(realm, own, true).fits(seat);
                    self.relocate(rider, realm, if has_headroom { seat } else { ducked });
                }
                None => self.unlink(rider, A::RIDING),
            }
        }
        for led in self.linked_by(A::LEASH) {
            let body = &self.entities[led];
            let holder = self.partner(led, A::LEASH).map(|holder| &self.entities[holder]);
            match holder
                .filter(|holder| holder.realm == body.realm)
                .map(|holder| (holder.at, holder.at.distance(body.at)))
            {
                Some((_, distance))
                    if distance <= LEAD_LENGTH || (distance <= LEAD_SLIPS_AT && self.is_moving(led)) => {}
                Some((at, distance)) if distance <= LEAD_SLIPS_AT => {
                    self.go(led, at, PULL_SPEED, LEAD_LENGTH / 2.0, None)
                }
                _ => self.unlink(led, A::LEASH),
            }
        }
    }

    fn linked_by(&self, link: A) -> Vec<EntityId> {
        self.entities.having(link).into_iter().filter(|&id| !self.is_left_to_game(id)).collect()
    }

    fn partner(&self, id: EntityId, link: A) -> Option<EntityId> {
        self.entities.linked(id, link).filter(|&other| self.is_active(other) && self.is_active(id))
    }

    fn unlink(&mut self, id: EntityId, link: A) {
        if self.entities.is_here(id) {
            self.set(id, link, Value::None);
        }
    }

    /// Whether `mount` is somewhere on top of `rider`, or the pile is too tall to tell.
    fn carries(&self, rider: EntityId, mount: EntityId) -> bool {
        const TALLEST_PILE: usize = 16;
        let pile = std::iter::successors(Some(mount), |&under| self.entities.linked(under, A::RIDING));
        pile.enumerate().any(|(depth, under)| under == rider || depth > TALLEST_PILE)
    }

    /// Whether a lead stops it going there. It can always move closer to what holds it.
    pub(super) fn is_held_back(&self, id: EntityId, to: DVec3) -> bool {
        let anchor = match self.entities.stored(id, A::TIED_TO) {
            Value::Position(post) => Some(**post),
            _ => self
                .entities
                .linked(id, A::LEASH)
                .filter(|&holder| !self.is_moving(holder))
                .map(|holder| self.entities[holder].at),
        };
        anchor.is_some_and(|anchor| to.distance(anchor) > LEAD_LENGTH.max(self.entities[id].at.distance(anchor)) + 1e-9)
    }
}
