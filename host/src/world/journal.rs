//! What the world has to tell: events for whoever drives the host, and notices for guests.

use std::borrow::Cow;

use super::{AttributeId, EntityId, GuestId, World};
use crate::action::Deed;
use crate::event::{Event, fields};
use crate::json::{self, Object};

#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) events: Vec<Event>,
    pub(crate) notices: Vec<Notice>,
    /// The guest whose doing it all is, while one is running.
    pub(crate) acting: Option<GuestId>,
}

impl Journal {
    pub(crate) fn len(&self) -> usize {
        self.events.len() + self.notices.len()
    }
}

/// What a guest can subscribe to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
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
}

#[derive(Clone, Debug)]
pub(crate) struct Notice {
    pub(crate) topic: Topic,
    pub(crate) subject: Option<EntityId>,
    pub(crate) other: Option<EntityId>,
    pub(crate) details: Option<Box<Object>>,
    /// The one guest that it is for, if it isn't for all.
    pub(crate) addressee: Option<GuestId>,
    pub(crate) cause: Option<GuestId>,
}

impl Notice {
    pub(crate) fn general(topic: Topic) -> Self {
        Self { topic, subject: None, other: None, details: None, addressee: None, cause: None }
    }

    pub(crate) fn about(subject: EntityId, topic: Topic) -> Self {
        Self { subject: Some(subject), ..Self::general(topic) }
    }

    pub(crate) fn involving(self, other: Option<EntityId>) -> Self {
        Self { other, ..self }
    }

    pub(crate) fn with(self, details: Object) -> Self {
        Self { details: Some(details.into()), ..self }
    }

    pub(crate) fn to(self, guest: GuestId) -> Self {
        Self { addressee: Some(guest), ..self }
    }

    pub(crate) fn is_for(&self, guest: GuestId) -> bool {
        self.addressee.map_or(self.cause != Some(guest), |addressee| addressee == guest)
    }
}

impl World {
    pub(crate) fn emit(&mut self, name: impl Into<Cow<'static, str>>, fields: Object) {
        self.emit_as(self.journal.acting, name, fields);
    }

    pub(crate) fn emit_as(&mut self, guest: Option<GuestId>, name: impl Into<Cow<'static, str>>, fields: Object) {
        let guest = guest.map(|guest| self.guest_name(guest).clone());
        self.journal.events.push(Event { tick: self.now, name: name.into(), guest, fields });
    }

    pub(crate) fn log(&mut self, guest: Option<GuestId>, level: &str, text: &str) {
        self.emit_as(guest, "log", fields!("level": level, "text": text));
    }

    pub(crate) fn notify(&mut self, notice: Notice) {
        self.journal.notices.push(Notice { cause: self.journal.acting, ..notice });
    }

    /// The keys that `spawn`, `remove`, `teleport` and `state` start with.
    pub(super) fn whereabouts(&self, id: EntityId) -> Object {
        let body = &self.entities[id];
        fields!(
            "id": body.label.as_str(),
            "kind": self.species[body.species].id.as_str(),
            "world": self[body.realm].name.as_str(),
            "at": json::position(body.at),
        )
    }
}
