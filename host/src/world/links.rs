//! Riders and leads.

use glam::DVec3;

use super::{AttributeId as A, Body, EntityId, Value, World};

/// How far a lead reaches, in blocks.
const LEAD_LENGTH: f64 = 6.0;
/// Farther than this from whoever holds it, a lead slips.
const LEAD_SLIPS_AT: f64 = 12.0;
/// In blocks a second.
const PULL_SPEED: f64 = 6.0;
/// To mount something from farther than this is to teleport.
const MOUNTING_REACH: f64 = 8.0;
const TALLEST_PILE: usize = 16;

impl World {
    pub(super) fn hold_links(&mut self) {
        // From the bottom of each pile up, so that no rider trails a tick behind.
        let mut riders = self.linked_by(A::RIDING);
        riders.sort_by_key(|&rider| self.pile_under(rider).take(TALLEST_PILE).count());
        for rider in riders {
            match self.partner(rider, A::RIDING).filter(|&mount| !self.carries(rider, mount)) {
                Some(mount) => self.seat(rider, mount),
                None => self.unlink(rider, A::RIDING),
            }
        }
        self.just_teleported.clear();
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

    fn seat(&mut self, rider: EntityId, mount: EntityId) {
        let Body { realm, at, yaw, size, .. } = self.entities[mount];
        self.entities[rider].yaw = yaw;
        // Under a low ceiling it ducks, rather than be carried with its head in a block.
        let own_size = self.entities[rider].size;
        let upright = at + DVec3::Y * size.height * 0.8;
        let ducked = upright.min(at + DVec3::Y * (size.height - own_size.height).max(0.0));
        let seat = if self.footing_for(realm, own_size, true).fits(upright) { upright } else { ducked };

        let body = &self.entities[rider];
        let is_mounting = !self.entities.motions[rider.slot()].is_seated;
        let is_out_of_reach = is_mounting && body.at.distance(at).min(body.at.distance(seat)) > MOUNTING_REACH;
        let is_teleport = body.realm != realm || is_out_of_reach || self.just_teleported.contains(&mount);
        if is_teleport {
            self.announce_teleport(rider, realm, seat);
            self.displace(rider, realm, seat);
        } else {
            self.relocate(rider, realm, seat);
        }
        if is_mounting || is_teleport {
            self.entities.motions[rider.slot()].is_seated = true;
        }
    }

    /// The entity, its mount, and so on down. It has no end if they ride each other.
    fn pile_under(&self, top: EntityId) -> impl Iterator<Item = EntityId> {
        std::iter::successors(Some(top), |&rider| self.entities.linked(rider, A::RIDING))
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
        self.pile_under(mount).enumerate().any(|(depth, under)| under == rider || depth > TALLEST_PILE)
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
