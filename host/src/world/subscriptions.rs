//! The events that a guest can subscribe to. `wit/subscriptions.wit` lists them as a guest sees them.

use glam::IVec3;
use serde_json::json;
use smol_str::SmolStr;

use super::GuestId;
use super::death::Remains;
use super::entity::{AttributeId, EntityId};
use super::terrain::WorldId;
use crate::json::{Json, Object};
use crate::model::action::Deed;
use crate::model::event::{AttemptSummary, BlockSummary, DeathSummary, Event};
use crate::model::space::Region;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SubscriptionKind {
    Gained,
    Lost,
    Arrived,
    Blocked,
    Appeared,
    Removed,
    Changed(AttributeId),
    Transformed,
    Teleported,
    Attempted(Deed),
    Used,
    Block,
    Sky,
    Species,
    Stored,
    Died,
    /// The entries under a provider's topics have changed.
    Entries,
    /// Any guest's own event. Its details say whose, and which.
    Emitted,
}

/// One of a guest's own events, with the entities that its fields name.
pub(crate) struct GuestEvent {
    pub(crate) name: String,
    pub(crate) fields: Object,
    pub(crate) subject: Option<EntityId>,
    pub(crate) other: Option<EntityId>,
}

pub(crate) struct SubscriptionEvent {
    pub(crate) kind: SubscriptionKind,
    pub(crate) subject: Option<EntityId>,
    pub(crate) other: Option<EntityId>,
    pub(crate) details: Option<Box<Details>>,
    /// The one guest that it is for, if it isn't for all.
    pub(super) addressee: Option<GuestId>,
    /// A guest isn't told of what it did itself.
    pub(crate) caused_by: Option<GuestId>,
}

impl SubscriptionEvent {
    pub(crate) fn general(kind: SubscriptionKind) -> Self {
        Self { kind, subject: None, other: None, details: None, addressee: None, caused_by: None }
    }

    pub(crate) fn about(subject: EntityId, kind: SubscriptionKind) -> Self {
        Self { subject: Some(subject), ..Self::general(kind) }
    }

    pub(crate) fn involving(self, other: Option<EntityId>) -> Self {
        Self { other, ..self }
    }

    pub(crate) fn with(self, details: Details) -> Self {
        Self { details: Some(Box::new(details)), ..self }
    }

    pub(crate) fn to(self, guest: GuestId) -> Self {
        Self { addressee: Some(guest), ..self }
    }

    /// The guest's own event that this tells of, if it tells of one.
    pub(crate) fn emitted(&self) -> Option<&Event> {
        if let Details::Emitted(event) = self.details.as_deref()? { Some(event) } else { None }
    }

    pub(crate) fn is_for(&self, guest: GuestId) -> bool {
        match self.addressee {
            Some(addressee) => addressee == guest,
            // A guest that strikes doesn't know whether the blow will kill.
            None => self.caused_by != Some(guest) || self.kind == SubscriptionKind::Died,
        }
    }
}

/// What else a guest is told. It becomes JSON only for a guest that subscribed.
pub(crate) enum Details {
    Appeared { with_chunk: bool },
    Removed { id: SmolStr, reason: String },
    Teleported { new_world: bool },
    Attempted(Box<AttemptSummary>),
    Used { at: Option<IVec3>, item: Option<String>, button: &'static str },
    Block { world: WorldId, region: Region, was: BlockSummary },
    Sky { world: WorldId },
    Stored { key: String, refused: bool },
    Died { death: Box<DeathSummary>, remains: Remains },
    Emitted(Event),
}

impl Details {
    pub(crate) fn to_json(&self) -> Json {
        match self {
            Self::Appeared { with_chunk } => json!({"with_chunk": with_chunk}),
            Self::Removed { id, reason } => json!({"id": id.as_str(), "reason": reason}),
            Self::Teleported { new_world } => json!({"new_world": new_world}),
            Self::Attempted(attempt) => attempt.to_object().into(),
            Self::Used { at, item, button } => {
                json!({"at": at.map(|at| at.to_array()), "item": item, "button": button})
            }
            Self::Block { world, region, was } => json!({
                "world": world.number(),
                "at": region.min.to_array(),
                "to": region.max.to_array(),
                "was": was.to_object(),
            }),
            Self::Sky { world } => json!({"world": world.number()}),
            Self::Stored { key, refused } => json!({"key": key, "refused": refused}),
            Self::Died { death, .. } => death.to_object().into(),
            Self::Emitted(event) => event.fields().clone().into(),
        }
    }
}
