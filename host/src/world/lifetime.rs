//! How entities come and go: spawning, death, chunks and restarts.

use glam::DVec3;

use super::entities::Presence;
use super::grid::chunk_at;
use super::motion::wrap_degrees;
use super::state::Changes;
use super::{AttributeId as A, Body, EntityId, GuestId, Notice, RealmId, SpeciesId, Topic, Value, World, cell_of};
use crate::error::{Result, bail};
use crate::event::fields;
use crate::name;

/// All that a new entity starts with.
#[derive(Default)]
pub(crate) struct Newcomer {
    pub(crate) label: String,
    pub(crate) species: SpeciesId,
    pub(crate) realm: RealmId,
    pub(crate) at: DVec3,
    pub(crate) yaw: f64,
    pub(crate) attributes: Changes,
    pub(crate) keeper: Option<GuestId>,
    pub(crate) bound_to: Option<GuestId>,
}

impl World {
    /// The entity may be gone again on return, if it was born dead or into an unloaded chunk.
    pub(crate) fn spawn(&mut self, newcomer: Newcomer) -> Result<EntityId> {
        let Newcomer { label, species, realm, at, yaw, attributes, keeper, bound_to } = newcomer;
        if self.entities.labels.bearer(name::check("id", &label)?).is_some() {
            bail!(Conflict, "there is already an entity `{label}`");
        }
        let label = self.entities.labels.intern(&label);
        let id = self.entities.insert(label, species, realm, at)?;
        let body = &mut self.entities[id];
        (body.yaw, body.keeper, body.bound_to) = (wrap_degrees(yaw), keeper, bound_to);
        self.write(id, A::HEALTH, self.species[species].health.into());
        if self.species[species].boss {
            self.entities.store(id, A::BOSS_BAR, true.into());
        }
        if species == SpeciesId::PLAYER {
            self.entities.store(id, A::TEMPERATURE, self[realm].temperature.into());
        }
        attributes.into_iter().for_each(|(attribute, value)| self.write(id, attribute, value));
        self.journal.acting.into_iter().for_each(|guest| self.entities.set_spawner(id, guest));
        self.supply_held_item(id);
        self.resize(id);
        self.enter_grid(id);
        self.learn_habits(id);
        self.appear(id, false);
        if self.health(id) <= 0.0 {
            self.die(id);
        }
        self.unload_if_stranded(id);
        Ok(id)
    }

    /// Spawns something of the world's own, such as an item, unless the world is full.
    pub(super) fn spawn_thing(
        &mut self,
        species: SpeciesId,
        realm: RealmId,
        at: DVec3,
        attributes: Changes,
    ) -> Option<EntityId> {
        let label = self.entities.labels.fresh(&self.species[species].id);
        let spawned = self.spawn(Newcomer { label, species, realm, at, attributes, ..Newcomer::default() });
        spawned.ok().filter(|&id| self.entities.is_here(id))
    }

    /// Frees a name held by an entity in an unloaded chunk, which a guest has no way to see or remove.
    pub(crate) fn rename_if_dormant(&mut self, label: &str) {
        if let Some(id) = self.entities.labels.bearer(label).filter(|&id| !self.entities.is_here(id)) {
            let fresh = self.entities.labels.fresh(label);
            let fresh = self.entities.labels.intern(&fresh);
            fresh.set_bearer(Some(id));
            std::mem::replace(&mut self.entities[id].label, fresh).set_bearer(None);
        }
    }

    pub(super) fn appear(&mut self, id: EntityId, with_chunk: bool) {
        self.emit("spawn", self.whereabouts(id));
        self.introduce_to_game(id);
        self.notify(Notice::about(id, Topic::Appeared).with(fields!("with_chunk": with_chunk)));
        self.choose_driver(id);
    }

    fn disappear(&mut self, id: EntityId, reason: &str) {
        self.call_off(id);
        let mut event = self.whereabouts(id);
        event.insert("reason".into(), reason.into());
        self.emit("remove", event);
        self.notify(Notice::about(id, Topic::Removed).with(fields!("id": self.label(id), "reason": reason)));
        self.claims.forget(id);
        self.hand_over(id, None);
    }

    pub(crate) fn remove(&mut self, id: EntityId, reason: &str) {
        if self.entities.is_here(id) {
            self.disappear(id, reason);
            self.discard(id);
        }
    }

    /// Frees the slot of one that has disappeared.
    pub(super) fn discard(&mut self, id: EntityId) {
        self.leave_grid(id);
        self.entities.free(id);
    }

    /// Whether it belongs in a saved game. What is bound to a guest is that guest's to make again.
    pub(super) fn lasts(&self, body: &Body) -> bool {
        body.is_player() || (body.bound_to.is_none() && self.is(body.id, A::PERSISTENT))
    }

    /// A dead player stays, until its health is set again.
    pub(super) fn die(&mut self, id: EntityId) {
        self.halt(id);
        if !self.entities[id].is_player() {
            if !self.is_left_to_game(id) {
                self.drop_everything(id);
            }
            self.remove(id, "died");
        }
    }

    pub(super) fn transform(&mut self, id: EntityId, into: SpeciesId) {
        let mut event = self.whereabouts(id);
        event.insert("reason".into(), "transformed".into());
        self.emit("remove", event);
        self.entities[id].species = into;
        self.emit("spawn", self.whereabouts(id));
        self.introduce_to_game(id);
        self.resize(id);
        self.learn_habits(id);
        self.notify(Notice::about(id, Topic::Transformed));
        self.choose_driver(id);
    }

    pub(super) fn set_chunk_loaded(&mut self, realm: RealmId, at: DVec3, loaded: bool) {
        let (terrain, chunk) = (&mut self[realm].terrain, chunk_at(at));
        let changed = if loaded { terrain.unloaded.remove(&chunk) } else { terrain.unloaded.insert(chunk) };
        if !changed {
            return;
        }
        terrain.revision += 1;
        let mut residents = self[realm].grid.in_chunk(chunk).to_vec();
        residents.sort_by_key(|id| id.slot());
        for id in residents {
            if loaded { self.wake(id) } else { self.unload_if_stranded(id) }
        }
    }

    /// Puts an entity away with its chunk, if that is unloaded. Players belong to no chunk.
    pub(super) fn unload_if_stranded(&mut self, id: EntityId) {
        let body = &self.entities[id];
        if body.presence != Presence::Here || body.is_player() || self[body.realm].terrain.is_loaded(cell_of(body.at)) {
            return;
        }
        if self.is(id, A::PERSISTENT) {
            self.disappear(id, "unloaded");
            self.entities[id].presence = Presence::Dormant;
        } else {
            self.remove(id, "unloaded");
        }
    }

    fn wake(&mut self, id: EntityId) {
        let Body { presence, bound_to, .. } = self.entities[id];
        if presence != Presence::Dormant {
            return;
        }
        if bound_to.is_some_and(|guest| !self.additions.contains_key(&guest)) {
            self.discard(id);
        } else {
            self.entities[id].presence = Presence::Here;
            self.entities.motions[id.slot()].unsettle();
            self.appear(id, true);
        }
    }

    pub(crate) fn remove_bound_to(&mut self, guest: GuestId) {
        for id in self.entities.ids_where(|body| body.bound_to == Some(guest)) {
            self.remove(id, "unbound");
        }
    }

    /// Leaves what a restart leaves. A crash has no chance to drop what isn't persistent.
    pub(crate) fn restart(&mut self, crash: bool) {
        for id in self.entities.ids_where(|_| true) {
            self.halt(id);
            if self.entities[id].is_player() {
                self.set(id, A::ONLINE, Value::Flag(false));
            } else if !self.is(id, A::PERSISTENT) {
                self.entities[id].keeper = None;
                if crash { self.choose_driver(id) } else { self.remove(id, "restart") }
            }
        }
        if !crash {
            let is_lost = |body: &&Body| body.presence == Presence::Dormant && !self.lasts(body);
            for id in self.entities.every_slot().filter(is_lost).map(|body| body.id).collect::<Vec<_>>() {
                self.discard(id);
            }
        }
        self.forget_what_no_snapshot_holds();
        self.journal.notices.clear();
    }

    /// After this the world goes on just as one that was saved now, and restored.
    fn forget_what_no_snapshot_holds(&mut self) {
        for slot in 0..self.entities.slots() {
            self.entities.motions[slot].restart();
            self.entities.urges[slot].prey = None;
        }
        self.entities.reuse_slots_in_order();
        self.claims.end_leases();
        self.settle_claims();
        self.searches = Default::default();
        self.just_teleported.clear();
        self.fires.make_contiguous().sort_by_key(|&(until, realm, _)| (until, realm.0));
    }
}
