//! Where entities are kept: generational ids over dense columns.

use std::ops::Index;

use glam::DVec3;
use smol_str::SmolStr;

use super::attributes::Attributes;
use super::id::{EntityId, LAST_GENERATION};
use super::labels::{Label, Labels};
use super::ledger::{Account, Ledger};
use super::spatial::SpatialIndex;
use super::species::{Species, SpeciesId, SpeciesTable};
use super::touches::Touch;
use super::value::AttributeValue;
use crate::error::{Result, bail, error};
use crate::model::name;
use crate::model::space::HitBox;
use crate::world::GuestId;
use crate::world::terrain::WorldId;

pub(crate) const MAX_ENTITIES: usize = 1_000_000;
/// How many ids are compared with a mistyped one.
const MAX_IDS_TO_SUGGEST_FROM: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    Here,
    /// Kept with an unloaded chunk.
    Dormant,
    Gone,
}

/// What most passes over the entities need. Only [`Entities`] can change one.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub(crate) id: EntityId,
    presence: Presence,
    pub(crate) label: Label,
    pub(crate) species: SpeciesId,
    pub(crate) world: WorldId,
    pub(crate) at: DVec3,
    pub(crate) yaw: f64,
    pub(crate) size: HitBox,
    pub(crate) driver: Option<GuestId>,
    /// Its driver, unless it is out on a lease.
    pub(crate) claimant: Option<GuestId>,
    /// The guest whose quota it counts against.
    pub(crate) spawner: Option<GuestId>,
    /// The guest that spawned it to drive it, which outranks every claim.
    pub(crate) fixed_claimant: Option<GuestId>,
    /// The guest that it can't outlast.
    pub(crate) bound_to: Option<GuestId>,
    /// Whether a guest without `spawn` has added to its inventory, which is then lost when it dies.
    pub(crate) drops_nothing: bool,
    /// Where it stands in its chunk's list in the spatial index.
    pub(super) index_in_chunk: u32,
}

impl Body {
    pub(crate) fn is_player(&self) -> bool {
        self.species == SpeciesId::PLAYER
    }

    pub(crate) fn is_dormant(&self) -> bool {
        self.presence == Presence::Dormant
    }

    pub(crate) fn centre(&self) -> DVec3 {
        self.at + DVec3::Y * (self.size.height / 2.0)
    }

    pub(crate) fn eyes(&self) -> DVec3 {
        self.at + DVec3::Y * self.size.eye_height()
    }
}

/// What a body starts with.
#[derive(Default)]
pub(crate) struct NewBody {
    pub(crate) label: String,
    pub(crate) species: SpeciesId,
    pub(crate) world: WorldId,
    pub(crate) at: DVec3,
    pub(crate) yaw: f64,
    pub(crate) fixed_claimant: Option<GuestId>,
    pub(crate) bound_to: Option<GuestId>,
}

/// Slots are never given back, so indexing with a stale id reads a stale body rather than panicking.
/// Ids from outside are checked once, by [`Entities::resolve`] or [`Entities::find`].
pub(crate) struct Entities {
    pub(crate) species: SpeciesTable,
    pub(crate) attributes: Attributes,
    pub(crate) labels: Labels,
    pub(super) bodies: Vec<Body>,
    /// By attribute, then slot. A column reaches only as far as the last slot written.
    pub(super) columns: Vec<Vec<AttributeValue>>,
    pub(super) spatial_index: SpatialIndex,
    pub(super) ledger: Ledger,
    /// By slot: a copy of its label's text, which a mirror's step reads in order, and so with few cache misses.
    label_texts: Vec<SmolStr>,
    /// By slot.
    pub(super) touches: Vec<Touch>,
    /// By slot: its driver, and the tick until which that wants it left out of its tables.
    skips: Vec<Option<(GuestId, u64)>>,
    free_slots: Vec<usize>,
    suggests_ids: bool,
}

impl Entities {
    pub(crate) fn new(species: SpeciesTable, attributes: Attributes) -> Self {
        Self {
            species,
            attributes,
            labels: Labels::default(),
            bodies: Vec::new(),
            columns: Vec::new(),
            spatial_index: SpatialIndex::default(),
            ledger: Ledger::default(),
            label_texts: Vec::new(),
            touches: Vec::new(),
            skips: Vec::new(),
            free_slots: Vec::new(),
            suggests_ids: true,
        }
    }

    /// Leaves "did you mean" out of the error for an id that isn't there.
    pub(crate) fn stop_suggesting_ids(&mut self) {
        self.suggests_ids = false;
    }

    pub(crate) fn insert(&mut self, body: NewBody) -> Result<EntityId> {
        if self.count() >= MAX_ENTITIES {
            bail!(Limit, "the world is at its limit of a million entities");
        }
        let slot = self.free_slots.pop().unwrap_or(self.bodies.len());
        let generation = self.bodies.get(slot).map_or(1, |last| last.id.generation() % LAST_GENERATION + 1);
        Ok(self.occupy(EntityId::new(slot, generation), body))
    }

    /// Fills the next slot with an entity of this generation, as a snapshot has it.
    pub(crate) fn push(&mut self, generation: u32, body: NewBody) -> Result<EntityId> {
        let slot = self.slot_count();
        if slot >= MAX_ENTITIES || !(1..=LAST_GENERATION).contains(&generation.into()) {
            bail!(Invalid, "there can be no slot {slot} of generation {generation}");
        }
        Ok(self.occupy(EntityId::new(slot, generation.into()), body))
    }

    /// As [`Self::push`], for a slot whose entity has gone.
    pub(crate) fn push_vacancy(&mut self, generation: u32) -> Result<()> {
        let id = self.push(generation, NewBody { species: SpeciesId::ITEM, ..NewBody::default() })?;
        self.free(id);
        Ok(())
    }

    fn occupy(&mut self, id: EntityId, new: NewBody) -> EntityId {
        let label = self.labels.intern(&new.label);
        label.set_bearer(Some(id));
        let text = label.text().clone();
        let body = Body {
            id,
            presence: Presence::Here,
            label,
            species: new.species,
            world: new.world,
            at: new.at,
            yaw: new.yaw,
            size: HitBox::default(),
            driver: None,
            claimant: None,
            spawner: None,
            fixed_claimant: new.fixed_claimant,
            bound_to: new.bound_to,
            drops_nothing: false,
            index_in_chunk: 0,
        };
        if id.slot() == self.bodies.len() {
            self.bodies.push(body);
            self.label_texts.push(text);
            self.touches.push(Touch::Attributes);
            self.skips.push(None);
        } else {
            self.bodies[id.slot()] = body;
            self.label_texts[id.slot()] = text;
            self.touches[id.slot()] = Touch::Attributes;
            self.skips[id.slot()] = None;
        }
        self.enter_spatial_index(id);
        id
    }

    /// Frees its slot, its name and its attributes.
    pub(crate) fn free(&mut self, id: EntityId) {
        self.leave_spatial_index(id);
        self.body_mut(id).presence = Presence::Gone;
        self[id].label.set_bearer(None);
        self.clear_attributes(id);
        if let Some(guest) = self[id].spawner {
            self.ledger.account_mut(guest).entities -= 1;
        }
        self.free_slots.push(id.slot());
    }

    /// Forgets the order in which slots were freed, which decides who gets which next.
    pub(crate) fn reuse_slots_in_order(&mut self) {
        self.free_slots.sort_unstable();
    }

    pub(super) fn body_mut(&mut self, id: EntityId) -> &mut Body {
        self.touch(id, Touch::Body);
        &mut self.bodies[id.slot()]
    }

    /// For a change to `at` or `yaw` alone.
    #[inline]
    pub(super) fn pose_mut(&mut self, id: EntityId) -> &mut Body {
        self.touch(id, Touch::Pose);
        &mut self.bodies[id.slot()]
    }

    pub(crate) fn set_dormant(&mut self, id: EntityId, is_dormant: bool) {
        self.body_mut(id).presence = if is_dormant { Presence::Dormant } else { Presence::Here };
    }

    pub(crate) fn set_yaw(&mut self, id: EntityId, yaw: f64) {
        self.pose_mut(id).yaw = yaw;
    }

    pub(crate) fn set_species(&mut self, id: EntityId, species: SpeciesId) {
        self.body_mut(id).species = species;
    }

    pub(crate) fn set_claimant(&mut self, id: EntityId, claimant: Option<GuestId>) {
        self.body_mut(id).claimant = claimant;
    }

    pub(crate) fn set_drops_nothing(&mut self, id: EntityId, drops_nothing: bool) {
        self.body_mut(id).drops_nothing = drops_nothing;
    }

    pub(crate) fn clear_fixed_claimant(&mut self, id: EntityId) {
        self.body_mut(id).fixed_claimant = None;
    }

    /// Returns the driver that it had.
    pub(crate) fn replace_driver(&mut self, id: EntityId, driver: Option<GuestId>) -> Option<GuestId> {
        self.skips[id.slot()] = driver.map(|driver| (driver, 0));
        std::mem::replace(&mut self.body_mut(id).driver, driver)
    }

    /// Leaves it out of its driver's tables until this tick.
    pub(crate) fn skip_until(&mut self, id: EntityId, tick: u64) {
        if let Some((_, until)) = &mut self.skips[id.slot()] {
            *until = tick;
        }
    }

    pub(crate) fn set_spawner(&mut self, id: EntityId, guest: GuestId) {
        self.body_mut(id).spawner = Some(guest);
        self.ledger.account_mut(guest).entities += 1;
    }

    /// Frees a name held by an entity in an unloaded chunk, which a guest has no way to see or remove.
    pub(crate) fn rename_if_dormant(&mut self, label: &str) {
        if let Some(id) = self.labels.bearer(label).filter(|&id| !self.is_here(id)) {
            let fresh = self.labels.fresh(label);
            let fresh = self.labels.intern(&fresh);
            fresh.set_bearer(Some(id));
            self.label_texts[id.slot()] = fresh.text().clone();
            std::mem::replace(&mut self.body_mut(id).label, fresh).set_bearer(None);
        }
    }

    pub(crate) fn account_of(&self, guest: GuestId) -> Account {
        self.ledger.account(guest)
    }

    /// Its id, as actions and events spell it.
    pub(crate) fn label(&self, id: EntityId) -> &SmolStr {
        &self.label_texts[id.slot()]
    }

    pub(crate) fn species_of(&self, id: EntityId) -> &Species {
        &self.species[self[id].species]
    }

    /// With those that are dormant.
    pub(crate) fn count(&self) -> usize {
        self.bodies.len() - self.free_slots.len()
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.bodies.len()
    }

    /// The entity that is here in this slot, if one is.
    pub(crate) fn in_slot(&self, slot: usize) -> Option<EntityId> {
        self.bodies.get(slot).filter(|body| body.presence == Presence::Here).map(|body| body.id)
    }

    pub(crate) fn is_here(&self, id: EntityId) -> bool {
        self.in_slot(id.slot()) == Some(id)
    }

    /// Those that are here, in order of slot.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(|body| body.presence == Presence::Here)
    }

    pub(crate) fn iter_with_dormant(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(|body| body.presence != Presence::Gone)
    }

    /// Each slot's latest generation, whether or not its entity has gone.
    pub(crate) fn generations(&self) -> impl Iterator<Item = u64> {
        self.bodies.iter().map(|body| body.id.generation())
    }

    /// Those that a guest drives and hasn't asked to skip, and perhaps those that it doesn't drive. The rest
    /// aren't so much as read.
    pub(crate) fn unskipped(&self, guest: GuestId, now: u64, with_others: bool) -> impl Iterator<Item = &Body> {
        let wanted = self.skips.iter().zip(&self.bodies).filter(move |(skip, _)| match **skip {
            Some((driver, until)) if driver == guest => until <= now,
            _ => with_others,
        });
        wanted.map(|(_, body)| body).filter(|body| body.presence == Presence::Here)
    }

    pub(crate) fn ids(&self) -> Vec<EntityId> {
        self.ids_where(|_| true)
    }

    pub(crate) fn ids_where(&self, test: impl Fn(&Body) -> bool) -> Vec<EntityId> {
        self.iter().filter(|body| test(body)).map(|body| body.id).collect()
    }

    pub(crate) fn ids_with_dormant_where(&self, test: impl Fn(&Body) -> bool) -> Vec<EntityId> {
        self.iter_with_dormant().filter(|body| test(body)).map(|body| body.id).collect()
    }

    /// Checks an id that a guest gave.
    pub(crate) fn resolve(&self, bits: u64) -> Result<EntityId> {
        self.with_number(bits).ok_or_else(|| error!(Gone, "the entity isn't there"))
    }

    pub(crate) fn with_number(&self, bits: u64) -> Option<EntityId> {
        EntityId::from_bits(bits).filter(|&id| self.is_here(id))
    }

    pub(crate) fn get(&self, label: &str) -> Option<EntityId> {
        self.labels.bearer(label).filter(|&id| self.is_here(id))
    }

    /// As [`Self::get`], with an error that says why it isn't there.
    pub(crate) fn find(&self, label: &str) -> Result<EntityId> {
        match self.labels.bearer(label) {
            Some(id) if self.is_here(id) => return Ok(id),
            Some(_) => bail!(Gone, "`{label}` isn't there: its chunk is unloaded"),
            None => {}
        }
        let candidates = self.iter().take(MAX_IDS_TO_SUGGEST_FROM).map(|body| body.label.as_str());
        if self.suggests_ids
            && let Some(similar) = name::nearest(label, candidates)
        {
            bail!(Gone, "`{label}` isn't there; did you mean `{similar}`?");
        }
        bail!(Gone, "`{}` isn't there", name::shorten(label, 60))
    }

    pub(crate) fn find_player(&self, label: &str) -> Result<EntityId> {
        let id = self.find(label)?;
        if !self[id].is_player() {
            bail!(Invalid, "`{label}` is not a player");
        }
        Ok(id)
    }
}

impl Index<EntityId> for Entities {
    type Output = Body;

    fn index(&self, id: EntityId) -> &Body {
        &self.bodies[id.slot()]
    }
}
