//! What the surroundings do to an entity each second: fire, water, walls, the void and peace.

use glam::DVec3;

use super::blocks::Shape;
use super::{AttributeId as A, Body, EntityId, World, cell_of};
use crate::action::{Deed, Difficulty};
use crate::time::seconds;

const BREATH_SECONDS: u32 = 15;
/// How far under the lowest block the void begins.
const VOID_DEPTH: f64 = 64.0;

impl World {
    pub(super) fn suffer_surroundings(&mut self, id: EntityId) {
        let Body { realm, at, .. } = self.entities[id];
        let is_in_void = self.is_in_void(realm, at);
        let species = self.species_of(id);
        if !species.mob && !self.entities[id].is_player() {
            return if is_in_void {
                self.remove(id, "void")
            };
        }
        if !self.is_active(id) || (self.is_untouchable(id) && !is_in_void) {
            return;
        }
        let (hostile, drowns, fireproof) = (species.hostile, species.drowns, species.fireproof);
        let is_grounded = species.movement != super::species::Movement::Direct;
        if hostile
            && self[realm].difficulty == Difficulty::Peaceful
            && self.entities.urges[id.slot()].spared_until <= self.now
        {
            self.entities.urges[id.slot()].spared_until = self.now + seconds(10);
            self.attempt(self.try_by(id, Deed::Despawn).because("peaceful"));
        }
        if is_in_void {
            self.harm(id, "void", 4.0);
        }
        if is_grounded && self.shape_at(realm, cell_of(self.entities[id].eyes())) == Shape::Solid {
            self.harm(id, "suffocation", 1.0);
        }
        let is_holding_breath = drowns && self.is_submerged(id);
        let before = self.entities.urges[id.slot()].seconds_submerged;
        let submerged = if is_holding_breath { before.saturating_add(1) } else { 0 };
        if submerged != before {
            self.entities.urges[id.slot()].seconds_submerged = submerged;
        }
        if submerged > BREATH_SECONDS {
            self.harm(id, "drowning", 2.0);
        }
        self.suffer_fire(id, fireproof);
    }

    fn suffer_fire(&mut self, id: EntityId, fireproof: bool) {
        let Body { realm, at, .. } = self.entities[id];
        let standing_in = &self.blocks[self.block_at(realm, cell_of(at))];
        let (shape, cause) = (standing_in.shape, if &*standing_in.kind == "lava" { "lava" } else { "fire" });
        if shape == Shape::Burning && !fireproof {
            self.attempt(self.try_on(id, Deed::Ignite, cause));
            self.harm(id, cause, if cause == "lava" { 4.0 } else { 1.0 });
        } else if self.entities.is_here(id) && self.is(id, A::BURNING) {
            let has_burnt_out = self.entities.urges[id.slot()].burns_until.is_some_and(|until| until <= self.now);
            if has_burnt_out || shape == Shape::Water || self.is_rained_on(id) {
                self.set(id, A::BURNING, false);
            } else if !fireproof {
                self.harm(id, "fire", 1.0);
            }
        }
    }

    pub(super) fn harm(&mut self, id: EntityId, cause: &str, amount: f64) {
        self.attempt(self.try_on(id, Deed::Damage, cause).amount(amount));
    }

    pub(super) fn is_in_void(&self, realm: super::RealmId, at: DVec3) -> bool {
        let terrain = &self[realm].terrain;
        at.y <= f64::from(terrain.lowest) - VOID_DEPTH && self.blocks[terrain.ground()].shape != Shape::Water
    }

    /// A swimmer keeps its head above the top block of water, however short it is.
    pub(super) fn is_submerged(&self, id: EntityId) -> bool {
        let body = &self.entities[id];
        self.shape_at(body.realm, cell_of(body.eyes().max(body.at + DVec3::Y))) == Shape::Water
    }

    pub(super) fn is_rained_on(&self, id: EntityId) -> bool {
        let body = &self.entities[id];
        self[body.realm].rain && self.is_under_sky(body.realm, cell_of(body.eyes()))
    }
}
