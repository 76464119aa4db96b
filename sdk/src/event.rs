use std::cell::RefCell;

use serde::Deserialize;

use crate::bindings::exported::listener;
use crate::bindings::wit::events as wit;
use crate::world::Block;
use crate::{Cell, Entity, Error, Json, Result, World};

/// What a guest can [listen](crate::Start::listen) for. Each is described at the [`Event`] of the same name.
///
#[doc = example!("runner")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum On {
    Gained,
    Lost,
    Arrived,
    Blocked,
    Appeared,
    Removed,
    /// A change to the attribute of this name, or to `kind`.
    Changed(&'static str),
    Teleported,
    /// An allowed attempt of this kind, such as `damage`.
    Attempted(&'static str),
    /// A player's click, which goes to [`Guest::used`](crate::Guest::used).
    Used,
    Block,
    Sky,
    Species,
    Stored,
    /// The pattern is tested against the entity as it was when it died.
    Died,
    Entries,
    /// A guest's name, and an event that its manifest declares. That guest needn't be loaded yet.
    Emitted(&'static str, &'static str),
}

/// Something that happened.
///
/// A guest gets only what it listens for with [`On`]. It isn't told of what it did itself, except by `Gained`, `Lost` and
/// `Died`.
///
#[doc = example!("runner")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary explains its fields")]
pub enum Event {
    /// This guest now drives the entity. It is told again after each start.
    Gained(Entity),
    /// This guest no longer drives the entity, which may have gone.
    Lost(Entity),
    /// The entity got to where this guest sent it.
    Arrived(Entity),
    /// The entity found no way to where this guest sent it.
    Blocked(Entity),
    /// The entity was spawned, or loaded with its chunk.
    #[non_exhaustive]
    Appeared { entity: Entity, with_chunk: bool },
    /// The entity has gone, or was unloaded with its chunk. No pattern filters these.
    #[non_exhaustive]
    Removed { entity: Entity, label: String, reason: String },
    /// One of the entity's attributes changed.
    #[non_exhaustive]
    Changed { entity: Entity, attribute: &'static str },
    /// The entity was teleported.
    #[non_exhaustive]
    Teleported { entity: Entity, new_world: bool },
    /// An attempt was allowed. `subject` is its target, or if it has none, the entity that made it.
    #[non_exhaustive]
    Attempted { what: &'static str, subject: Entity, who: Option<Entity>, details: Json },
    /// The blocks from `at` to `to` changed. `was` is what stood at `at`.
    #[non_exhaustive]
    Block { world: World, at: Cell, to: Cell, was: Block, who: Option<Entity> },
    /// A world's time or weather was set.
    Sky(World),
    /// The species table changed.
    Species,
    /// A key of the [`store`](crate::store) has loaded, or another host changed it. If `refused`, the other
    /// host wrote first, and this guest's [`update`](crate::store::update) wasn't saved.
    #[non_exhaustive]
    Stored { key: String, refused: bool },
    /// The entity died. Unless it is a player, it has gone.
    #[non_exhaustive]
    Died {
        entity: Entity,
        label: String,
        kind: String,
        name: Option<String>,
        owner: Option<Entity>,
        cause: Option<String>,
        killer: Option<Entity>,
    },
    /// The [entries](crate::service::entries) under this guest's topics have changed.
    Entries,
    /// Another guest [emitted](emit) an event. Its manifest says which of the fields name `subject` and `other`.
    #[non_exhaustive]
    Emitted { guest: &'static str, event: &'static str, subject: Option<Entity>, other: Option<Entity>, fields: Json },
}

/// A player's right-click.
///
#[doc = example!("gardener")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Click {
    /// Who clicked.
    pub player: Entity,
    /// The entity clicked.
    pub entity: Option<Entity>,
    /// The block clicked.
    pub block: Option<Cell>,
    /// What the player is holding.
    pub item: Option<String>,
    /// What the button did.
    pub button: Button,
}

/// What the button did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Button {
    /// Down and up again.
    #[default]
    Click,
    /// Down, until a `Release`.
    Hold,
    /// Up.
    Release,
}

/// Adds an event that the manifest declares to the trace.
pub fn emit(event: &str, fields: &Json) -> Result<()> {
    Ok(wit::emit(event, &fields.to_string())?)
}

thread_local! {
    /// In the order of their handles.
    static SUBSCRIPTIONS: RefCell<Vec<On>> = const { RefCell::new(Vec::new()) };
}

impl On {
    pub(crate) fn subscribe(self, pattern: &Json) -> Result<()> {
        let name = match self {
            Self::Changed(attribute) => format!("changed:{attribute}"),
            Self::Attempted(what) => format!("attempted:{what}"),
            Self::Emitted(guest, event) => format!("emitted:{guest}/{event}"),
            Self::Died => "petwright:died".into(),
            Self::Entries => "petwright:entries".into(),
            plain => format!("{plain:?}").to_lowercase(),
        };
        wit::listen(&name, &pattern.to_string())?;
        SUBSCRIPTIONS.with_borrow_mut(|subscriptions| subscriptions.push(self));
        Ok(())
    }
}

pub(crate) enum Incoming {
    Event(Event),
    Click(Click),
}

/// Binds these keys of an event's details. It reads no others, so a later host may add any.
macro_rules! let_details {
    ($event:ident { $($key:ident: $type:ty),* }) => {
        let ($($key,)*) = {
            #[derive(Default, Deserialize)]
            #[serde(default)]
            struct Details { $($key: $type),* }
            serde_json::from_str(&$event.details).map(|Details { $($key),* }| ($($key,)*))?
        };
    };
}

pub(crate) fn decode(event: &listener::Event) -> Result<Incoming> {
    let on = SUBSCRIPTIONS.with_borrow(|subscriptions| subscriptions.get(event.subscription as usize).copied());
    let (entity, other) = (Entity(event.subject), (event.other != 0).then_some(Entity(event.other)));
    Ok(Incoming::Event(match on.ok_or_else(|| Error::new("the host sent an event that wasn't asked for"))? {
        On::Gained => Event::Gained(entity),
        On::Lost => Event::Lost(entity),
        On::Arrived => Event::Arrived(entity),
        On::Blocked => Event::Blocked(entity),
        On::Appeared => {
            let_details!(event { with_chunk: bool });
            Event::Appeared { entity, with_chunk }
        }
        On::Removed => {
            let_details!(event { id: String, reason: String });
            Event::Removed { entity, label: id, reason }
        }
        On::Changed(attribute) => Event::Changed { entity, attribute },
        On::Teleported => {
            let_details!(event { new_world: bool });
            Event::Teleported { entity, new_world }
        }
        On::Attempted(what) => {
            Event::Attempted { what, subject: entity, who: other, details: serde_json::from_str(&event.details)? }
        }
        On::Block => {
            let_details!(event { world: u32, at: Cell, to: Cell, was: Block });
            Event::Block { world: World(world), at, to, was, who: other }
        }
        On::Sky => {
            let_details!(event { world: u32 });
            Event::Sky(World(world))
        }
        On::Species => Event::Species,
        On::Stored => {
            let_details!(event { key: String, refused: bool });
            Event::Stored { key, refused }
        }
        On::Died => {
            let_details!(event { id: String, kind: String, name: Option<String>, owner: Option<String>, cause: Option<String> });
            let owner = owner.map(|label| Entity::find(&label)).transpose()?.flatten();
            Event::Died { entity, label: id, kind, name, owner, cause, killer: other }
        }
        On::Entries => Event::Entries,
        On::Emitted(guest, name) => {
            let subject = (event.subject != 0).then_some(entity);
            Event::Emitted { guest, event: name, subject, other, fields: serde_json::from_str(&event.details)? }
        }
        On::Used => {
            let_details!(event { at: Option<Cell>, item: Option<String>, button: Button });
            return Ok(Incoming::Click(Click { player: entity, entity: other, block: at, item, button }));
        }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_a_later_host_adds_is_passed_over_even_if_another_event_has_it() {
        SUBSCRIPTIONS.set(vec![On::Teleported]);
        let details = r#"{"new_world": true, "world": "nether", "to": [0.5, 0, 0.5]}"#.into();
        let decoded = decode(&listener::Event { subscription: 0, subject: 7, other: 0, details });
        assert!(matches!(decoded, Ok(Incoming::Event(Event::Teleported { entity: Entity(7), new_world: true }))));
    }
}
