//! What the game knows of each entity, because it was told or said so itself.

use glam::DVec3;

use crate::model::action::Mirror;
use crate::model::space::HitBox;
use crate::world::GuestId;
use crate::world::change_log::ChangeLog;
use crate::world::entity::{AttributeId, Body, Entities, EntityId, SpeciesId};
use crate::world::terrain::WorldId;

/// By slot. Places are kept apart, since most ticks change nothing else.
pub(in crate::world) struct GameKnowledge {
    mode: Mirror,
    places: Vec<Option<KnownPlace>>,
    details: Vec<Option<KnownDetails>>,
    /// Not by slot: the entities of the last `move`, in its order.
    last_moved: Vec<Option<EntityId>>,
}

#[derive(Clone, Copy)]
pub(super) struct KnownPlace {
    pub(super) world: WorldId,
    pub(super) at: DVec3,
    pub(super) yaw: f64,
}

#[derive(Clone)]
pub(super) struct KnownDetails {
    pub(super) outline: Outline,
    /// The attributes that applied to it, in order.
    pub(super) attributes: Vec<AttributeId>,
}

/// All that an `update` says of an entity but its place and attributes, and all else that decides which of those apply.
#[derive(Clone)]
pub(super) struct Outline {
    pub(super) species: SpeciesId,
    pub(super) world: WorldId,
    pub(super) size: HitBox,
    pub(super) driver: Option<GuestId>,
    pub(super) claimant: Option<GuestId>,
    pub(super) guarded: Guarded,
    pub(super) keep: bool,
}

/// Each has a bit for each kind of attempt that guards refuse.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Guarded {
    pub(super) as_actor: u64,
    pub(super) as_target: u64,
}

impl GameKnowledge {
    pub(in crate::world) fn new(mode: Mirror) -> Self {
        Self { mode, places: Vec::new(), details: Vec::new(), last_moved: Vec::new() }
    }

    pub(in crate::world) fn mode(&self) -> Mirror {
        self.mode
    }

    pub(super) fn make_room(&mut self, slot_count: usize) {
        self.places.resize(slot_count, None);
        self.details.resize(slot_count, None);
    }

    pub(super) fn forget(&mut self, id: EntityId) {
        self.places[id.slot()] = None;
        self.details[id.slot()] = None;
    }

    /// Returns the place that the game knew before.
    pub(super) fn replace_place(&mut self, body: &Body) -> Option<KnownPlace> {
        self.places[body.id.slot()].replace(KnownPlace { world: body.world, at: body.at, yaw: body.yaw })
    }

    pub(super) fn details_mut(&mut self, id: EntityId) -> &mut Option<KnownDetails> {
        &mut self.details[id.slot()]
    }

    /// The entity at this index of a `move`. A game mostly lists the same ones as last time, which spares a lookup.
    pub(super) fn find_moved(&mut self, entities: &Entities, index: usize, who: &str) -> Option<EntityId> {
        if self.last_moved.len() <= index {
            self.last_moved.resize(index + 1, None);
        }
        let last = &mut self.last_moved[index];
        *last = last.filter(|&id| entities.is_here(id) && entities.label(id) == who).or_else(|| entities.get(who));
        *last
    }

    /// The game has just said where this body is, and perhaps which way it faces.
    pub(super) fn note_reported_place(&mut self, body: &Body, yaw: Option<f64>) {
        if let Some(Some(known)) = self.places.get_mut(body.id.slot()) {
            *known = KnownPlace { world: body.world, at: body.at, yaw: yaw.unwrap_or(known.yaw) };
        }
    }

    /// Whether a guest has moved it since the game was last told where it is.
    pub(super) fn has_outdated_place(&self, body: &Body, changes: &ChangeLog) -> bool {
        let Some(Some(known)) = self.places.get(body.id.slot()) else { return false };
        (known.world != body.world || known.at != body.at) && !changes.has_appeared(body.id)
    }
}
