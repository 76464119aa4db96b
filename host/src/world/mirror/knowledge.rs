//! What the game knows of each entity, because it was told or said so itself.

use glam::DVec3;

use crate::model::action::Mirror;
use crate::model::space::HitBox;
use crate::world::GuestId;
use crate::world::change_log::ChangeLog;
use crate::world::entity::{AttributeId, Body, EntityId, SpeciesId};
use crate::world::terrain::WorldId;

pub(in crate::world) struct GameKnowledge {
    mode: Mirror,
    by_slot: Vec<Option<KnownEntity>>,
}

#[derive(Clone)]
pub(super) struct KnownEntity {
    pub(super) outline: Outline,
    /// The attributes that applied to it, in order.
    pub(super) attributes: Vec<AttributeId>,
}

/// All that an `update` says of an entity but its attributes, and all else that decides which of those apply.
#[derive(Clone)]
pub(super) struct Outline {
    pub(super) species: SpeciesId,
    pub(super) world: WorldId,
    pub(super) at: DVec3,
    pub(super) yaw: f64,
    pub(super) size: HitBox,
    pub(super) driver: Option<GuestId>,
    pub(super) claimant: Option<GuestId>,
    /// These two have a bit for each kind of attempt that guards refuse.
    pub(super) guarded_as_actor: u64,
    pub(super) guarded_as_target: u64,
    pub(super) keep: bool,
}

impl GameKnowledge {
    pub(in crate::world) fn new(mode: Mirror) -> Self {
        Self { mode, by_slot: Vec::new() }
    }

    pub(in crate::world) fn mode(&self) -> Mirror {
        self.mode
    }

    /// What it knows, unless the entity has appeared since. That must be put back with [`Self::remember`].
    pub(super) fn take(&mut self, id: EntityId, changes: &ChangeLog) -> Option<KnownEntity> {
        let known = self.by_slot.get_mut(id.slot())?.take();
        if changes.has_appeared(id) { None } else { known }
    }

    pub(super) fn remember(&mut self, id: EntityId, known: KnownEntity) {
        if self.by_slot.len() <= id.slot() {
            self.by_slot.resize(id.slot() + 1, None);
        }
        self.by_slot[id.slot()] = Some(known);
    }

    /// The game has just said where this body is, and perhaps which way it faces.
    pub(super) fn note_reported_place(&mut self, body: &Body, yaw: Option<f64>) {
        if let Some(Some(KnownEntity { outline, .. })) = self.by_slot.get_mut(body.id.slot()) {
            outline.world = body.world;
            outline.at = body.at;
            outline.yaw = yaw.unwrap_or(outline.yaw);
        }
    }

    /// Whether a guest has moved it since the game was last told where it is.
    pub(super) fn has_outdated_place(&self, body: &Body, changes: &ChangeLog) -> bool {
        let Some(Some(KnownEntity { outline, .. })) = self.by_slot.get(body.id.slot()) else { return false };
        (outline.world != body.world || outline.at != body.at) && !changes.has_appeared(body.id)
    }
}
