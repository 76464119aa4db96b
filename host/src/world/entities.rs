//! Where entities are kept: generational ids over dense columns.

use std::num::NonZeroU64;
use std::ops::{Index, IndexMut};

use glam::DVec3;

use super::annotated::Annotated;
use super::habits::Urges;
use super::labels::{Label, Labels};
use super::ledger::Ledger;
use super::motion::{Coast, Motion};
use super::{AttributeId, GuestId, RealmId, SpeciesId, Value};
use crate::error::{Result, bail};
use crate::name;

pub(crate) const MAX_ENTITIES: usize = 1_000_000;

const SLOT_BITS: u32 = 24;
/// With the slot that makes 53 bits, which an `f64` holds exactly.
const LAST_GENERATION: u64 = (1 << 29) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntityId(NonZeroU64);

impl EntityId {
    fn new(slot: usize, generation: u64) -> Self {
        Self(NonZeroU64::new(generation << SLOT_BITS | slot as u64).expect("generations start at 1"))
    }

    pub(super) fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }

    pub(crate) fn bits(self) -> u64 {
        self.0.get()
    }

    pub(crate) fn slot(self) -> usize {
        (self.bits() & ((1 << SLOT_BITS) - 1)) as usize
    }

    pub(super) fn generation(self) -> u64 {
        self.bits() >> SLOT_BITS
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Here,
    /// Kept with an unloaded chunk.
    Dormant,
    Gone,
}

/// A hit box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Size {
    pub(crate) width: f64,
    pub(crate) height: f64,
}

/// What most passes over the entities need.
#[derive(Debug)]
pub(crate) struct Body {
    pub(crate) id: EntityId,
    pub(super) presence: Presence,
    pub(crate) label: Label,
    pub(crate) species: SpeciesId,
    pub(crate) realm: RealmId,
    pub(crate) at: DVec3,
    pub(crate) yaw: f64,
    pub(crate) size: Size,
    pub(crate) driver: Option<GuestId>,
    /// Its driver, unless it is out on a lease.
    pub(crate) claimant: Option<GuestId>,
    /// The guest whose quota it counts against.
    pub(super) spawner: Option<GuestId>,
    /// The guest that spawned it to drive it, which outranks every claim.
    pub(crate) keeper: Option<GuestId>,
    /// The guest that it can't outlast.
    pub(crate) bound_to: Option<GuestId>,
    /// Where it stands in its cell of the spatial index.
    pub(super) grid_index: u32,
}

impl Body {
    pub(crate) fn is_player(&self) -> bool {
        self.species == SpeciesId::PLAYER
    }

    pub(crate) fn centre(&self) -> DVec3 {
        self.at + DVec3::Y * (self.size.height / 2.0)
    }

    pub(crate) fn eyes(&self) -> DVec3 {
        self.at + DVec3::Y * (self.size.height * 0.9)
    }
}

/// Slots are never given back, so indexing with a stale id reads a stale body rather than panicking.
/// Ids from outside are checked once, by [`Entities::resolve`] or [`Entities::find`].
#[derive(Default)]
pub(crate) struct Entities {
    bodies: Vec<Body>,
    pub(super) motions: Annotated<Motion, Coast>,
    /// Each with the first tick on which any of its timers is due.
    pub(super) urges: Annotated<Urges, u64>,
    /// Its driver, and the tick until which that wants no row for it.
    pub(crate) skips: Vec<Option<(GuestId, u64)>>,
    /// By attribute, then slot. A column reaches only as far as the last slot written.
    columns: Vec<Vec<Value>>,
    free: Vec<usize>,
    pub(crate) labels: Labels,
    pub(super) gives_no_hints: bool,
    ledger: Ledger,
}

impl Entities {
    pub(super) fn insert(&mut self, label: Label, species: SpeciesId, realm: RealmId, at: DVec3) -> Result<EntityId> {
        if self.count() >= MAX_ENTITIES {
            bail!(Limit, "the world is at its limit of a million entities");
        }
        let slot = self.free.pop().unwrap_or(self.bodies.len());
        let generation = self.bodies.get(slot).map_or(1, |last| last.id.generation() % LAST_GENERATION + 1);
        Ok(self.occupy(EntityId::new(slot, generation), label, species, realm, at))
    }

    /// Fills the next slot with an entity of this generation, as a snapshot has it.
    pub(super) fn push(
        &mut self,
        generation: u32,
        label: Label,
        species: SpeciesId,
        realm: RealmId,
        at: DVec3,
    ) -> Result<EntityId> {
        if self.slots() >= MAX_ENTITIES || !(1..=LAST_GENERATION).contains(&generation.into()) {
            bail!(Invalid, "there can be no slot {} of generation {generation}", self.slots());
        }
        Ok(self.occupy(EntityId::new(self.slots(), generation.into()), label, species, realm, at))
    }

    /// As [`Self::push`], for a slot whose entity has gone.
    pub(super) fn push_vacancy(&mut self, generation: u32) -> Result<()> {
        let nobody = self.labels.intern("");
        self.push(generation, nobody, SpeciesId::ITEM, RealmId::default(), DVec3::ZERO).map(|id| self.free(id))
    }

    fn occupy(&mut self, id: EntityId, label: Label, species: SpeciesId, realm: RealmId, at: DVec3) -> EntityId {
        let slot = id.slot();
        label.set_bearer(Some(id));
        let body = Body {
            id,
            presence: Presence::Here,
            label,
            species,
            realm,
            at,
            yaw: 0.0,
            size: Size::default(),
            driver: None,
            claimant: None,
            spawner: None,
            keeper: None,
            bound_to: None,
            grid_index: 0,
        };
        put(&mut self.bodies, slot, body);
        put(&mut self.skips, slot, None);
        self.motions.reset(slot);
        self.urges.reset(slot);
        id
    }

    pub(super) fn free(&mut self, id: EntityId) {
        self[id].presence = Presence::Gone;
        self[id].label.set_bearer(None);
        for (attribute, column) in self.columns.iter_mut().enumerate() {
            if let Some(value) = column.get_mut(id.slot()) {
                self.ledger.release(id, attribute, &std::mem::take(value));
            }
        }
        if let Some(guest) = self[id].spawner {
            self.ledger.account(guest).entities -= 1;
        }
        self.free.push(id.slot());
    }

    /// Forgets the order in which slots were freed, which decides who gets which next.
    pub(super) fn reuse_slots_in_order(&mut self) {
        self.free.sort_unstable();
    }

    pub(super) fn set_spawner(&mut self, id: EntityId, guest: GuestId) {
        self[id].spawner = Some(guest);
        self.ledger.account(guest).entities += 1;
    }

    /// Counts the value that was just written against the guest that wrote it.
    pub(super) fn bill(&mut self, id: EntityId, attribute: AttributeId, guest: GuestId) {
        self.ledger.bill(id, attribute.index(), self.stored(id, attribute).heap_bytes(), guest);
    }

    pub(crate) fn spawned_by(&mut self, guest: GuestId) -> usize {
        self.ledger.account(guest).entities
    }

    pub(crate) fn text_kept_for(&mut self, guest: GuestId) -> usize {
        self.ledger.account(guest).bytes
    }

    pub(crate) fn count(&self) -> usize {
        self.bodies.len() - self.free.len()
    }

    pub(super) fn slots(&self) -> usize {
        self.bodies.len()
    }

    pub(super) fn in_slot(&self, slot: usize) -> Option<EntityId> {
        self.bodies.get(slot).filter(|body| body.presence == Presence::Here).map(|body| body.id)
    }

    pub(crate) fn is_here(&self, id: EntityId) -> bool {
        self.in_slot(id.slot()) == Some(id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(|body| body.presence == Presence::Here)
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

    pub(super) fn every_slot(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter()
    }

    pub(crate) fn ids_where(&self, test: impl Fn(&Body) -> bool) -> Vec<EntityId> {
        self.iter().filter(|body| test(body)).map(|body| body.id).collect()
    }

    /// Checks an id that a guest gave.
    pub(crate) fn resolve(&self, bits: u64) -> Result<EntityId> {
        match EntityId::from_bits(bits) {
            Some(id) if self.is_here(id) => Ok(id),
            _ => bail!(Gone, "the entity isn't there"),
        }
    }

    pub(crate) fn get(&self, label: &str) -> Option<EntityId> {
        self.labels.bearer(label).filter(|&id| self.is_here(id))
    }

    pub(crate) fn find(&self, label: &str) -> Result<EntityId> {
        match self.labels.bearer(label) {
            Some(id) if self.is_here(id) => Ok(id),
            Some(_) => bail!(Gone, "`{label}` isn't there: its chunk is unloaded"),
            None => match name::nearest(
                label,
                self.iter().take(if self.gives_no_hints { 0 } else { 10_000 }).map(|body| body.label.as_str()),
            ) {
                Some(similar) => bail!(Gone, "`{label}` isn't there; did you mean `{similar}`?"),
                None => bail!(Gone, "`{}` isn't there", name::shorten(label, 60)),
            },
        }
    }

    /// The value that was written, or `Value::None`.
    pub(crate) fn stored(&self, id: EntityId, attribute: AttributeId) -> &Value {
        self.columns.get(attribute.index()).and_then(|column| column.get(id.slot())).unwrap_or(&Value::None)
    }

    /// The entity that an attribute such as `owner` names, if it is there.
    pub(crate) fn linked(&self, id: EntityId, attribute: AttributeId) -> Option<EntityId> {
        match self.stored(id, attribute) {
            Value::Entity(label) => label.bearer().filter(|&other| self.is_here(other)),
            _ => None,
        }
    }

    /// The entities for which this attribute was written.
    pub(super) fn having(&self, attribute: AttributeId) -> Vec<EntityId> {
        let column = self.columns.get(attribute.index()).into_iter().flatten().enumerate();
        column.filter(|(_, value)| !matches!(value, Value::None)).filter_map(|(slot, _)| self.in_slot(slot)).collect()
    }

    pub(super) fn store(&mut self, id: EntityId, attribute: AttributeId, value: Value) {
        if matches!((&value, self.stored(id, attribute)), (Value::None, Value::None)) {
            return;
        }
        if self.columns.len() <= attribute.index() {
            self.columns.resize_with(attribute.index() + 1, Vec::new);
        }
        let column = &mut self.columns[attribute.index()];
        if column.len() <= id.slot() {
            column.resize(id.slot() + 1, Value::None);
        }
        // A crowd that is spawned together shares one copy of a tag or a team's name.
        let neighbour = id.slot().checked_sub(1).map(|slot| &column[slot]);
        let value = neighbour.filter(|&same| value.heap_bytes() > 0 && *same == value).cloned().unwrap_or(value);
        self.ledger.release(id, attribute.index(), &std::mem::replace(&mut column[id.slot()], value));
    }

    pub(super) fn column_mut(&mut self, attribute: AttributeId) -> &mut [Value] {
        self.columns.get_mut(attribute.index()).map_or(&mut [], Vec::as_mut_slice)
    }
}

fn put<T>(column: &mut Vec<T>, slot: usize, item: T) {
    match column.get_mut(slot) {
        Some(place) => *place = item,
        None => column.push(item),
    }
}

impl Index<EntityId> for Entities {
    type Output = Body;

    fn index(&self, id: EntityId) -> &Body {
        &self.bodies[id.slot()]
    }
}

impl IndexMut<EntityId> for Entities {
    fn index_mut(&mut self, id: EntityId) -> &mut Body {
        &mut self.bodies[id.slot()]
    }
}
