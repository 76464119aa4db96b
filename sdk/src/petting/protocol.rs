//! What passes between the engine and its consumers: topics, entries, hooks and rows.
//!
//! It is public for the engine's sake, and only what the parent module re-exports is stable Rust. The JSON is frozen
//! whole, since compiled guests read and write it: a new field or case needs a new [`VERSION`].

use serde::{Deserialize, Serialize};

use crate::service::{self, Registration, Whose};
use crate::{Entity, Error, Json, Result, fold_name, json};

/// The engine's name as a guest.
pub const ENGINE: &str = "petting";
/// The version of its commands.
pub const VERSION: u32 = 2;
/// The prefix of its published rows, which go on `<target>/<patter>` and hold a [`Session`].
pub const SESSIONS: &str = "session/";

macro_rules! numbered {
    ($($(#[$meta:meta])* $name:ident { $($(#[$case_meta:meta])* $case:ident),* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
        #[non_exhaustive]
        pub enum $name { $($(#[$case_meta])* $case),* }

        impl $name {
            /// Every case with its name, in the order of their numbers.
            #[doc(hidden)]
            pub const ALL: &[(Self, &str)] = &[$((Self::$case, stringify!($case))),*];
        }
    )*};
}

numbered! {
    /// How a pet is given.
    Mode {
        /// Once.
        Tap,
        /// For as long as it is refreshed.
        Hold
    }
    /// Where a pet came from.
    Source {
        /// A player here.
        Local,
        /// Another host, which has checked it already.
        Synced,
        /// A script.
        Manual
    }
    /// Why a session ended.
    Reason {
        /// The patter let go.
        Released,
        /// It wasn't refreshed.
        Timeout,
        /// The target died or went.
        TargetLost,
        /// The patter tapped again.
        Replaced,
        /// The world was reset, or the engine stopped.
        WorldUnload,
        /// A script ended it.
        Manual
    }
    /// What sort of thing a target is.
    TargetKind {
        /// A player.
        Player,
        /// Any other entity.
        Npc
    }
    /// What a handler can subscribe to.
    Hook {
        /// Asked before a local tap. The first refusal stops it.
        CanPet,
        /// A session opened.
        PetStart,
        /// A session was refreshed.
        PetHold,
        /// A session ended.
        PetEnd,
        /// Asked for the arm's angle. The first answer counts.
        ReachAngle
    }
    /// What came of applying a pet.
    Code {
        /// A session was opened or refreshed.
        Applied,
        /// The target is unknown or dead.
        RejectedTarget,
        /// The target isn't pettable.
        RejectedRegistry,
        /// The target is too far away.
        RejectedRange,
        /// A `CanPet` handler refused.
        RejectedCancelled,
        /// The target was tapped a moment ago.
        RejectedCooldown,
        /// The target's kind is neither player nor NPC.
        RejectedUnsupported
    }
}

/// The result of `ApplyPet`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Outcome {
    /// Whether the code is `Applied`.
    pub applied: bool,
    /// What came of it.
    pub code: Code,
    /// Why a handler refused, if it said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// How a pettable NPC is offered. The winning entry's definition is used whole.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Definition {
    /// The default is the entity's own name.
    pub display_name: Option<String>,
    /// Whether clicking it in the world pets it.
    pub allow_world_pet: bool,
    /// Whether its chat window has a button for petting.
    pub show_chat_button: bool,
    /// What that button says. Blank means the default.
    pub button_text: String,
}

impl Default for Definition {
    fn default() -> Self {
        Self { display_name: None, allow_world_pet: true, show_chat_button: true, button_text: "pet <3".into() }
    }
}

/// A patter or a target. It keeps its label after the entity has gone.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Party {
    /// What scenarios and traces call it.
    pub label: String,
    /// The entity's id.
    pub id: u64,
    /// What sort of thing it is.
    pub kind: TargetKind,
}

impl Party {
    /// The entity as a party.
    #[doc(hidden)]
    pub fn of(entity: Entity) -> Result<Self> {
        let kind = if entity.kind()? == "player" { TargetKind::Player } else { TargetKind::Npc };
        Ok(Self { label: entity.label()?, id: entity.to_bits(), kind })
    }

    /// The entity, if it is still there.
    pub fn entity(&self) -> Result<Entity> {
        let entity = Entity::from_bits(self.id);
        entity.body().map(|_| entity)
    }
}

/// What a hook's handler sees.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Petting {
    /// Who pets. `GetReachAngle` names nobody, and gives the target here too.
    pub patter: Party,
    /// Who is petted.
    pub target: Party,
    /// Where the pet came from.
    pub source: Source,
    /// The clock.
    pub tick: u64,
    /// The owner that applied the pet.
    pub issuer: String,
    /// For `PetStart`.
    pub mode: Option<Mode>,
    /// For `PetEnd`.
    pub reason: Option<Reason>,
}

/// One patter petting one target.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Session {
    /// Who pets.
    pub patter: Party,
    /// Who is petted.
    pub target: Party,
    /// The source that opened it.
    pub source: Source,
    /// The owner that opened it.
    pub issuer: String,
    /// When it opened.
    pub started_tick: u64,
    /// When it was last opened or refreshed.
    pub last_refresh_tick: u64,
}

/// A `CanPet` handler's answer. In JSON it is `true`, `false`, or `{"cancel": reason}`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(untagged)]
pub enum Verdict {
    /// Yes, or no with no reason.
    Plain(bool),
    /// No.
    Refusal {
        /// Why not.
        cancel: String,
    },
}

impl From<bool> for Verdict {
    fn from(allows: bool) -> Self {
        Self::Plain(allows)
    }
}

/// The data of an entry under any of the engine's topics. A pattern goes in the entry's condition.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terms {
    /// The callback that is the rule's predicate, or the handler's filter.
    pub predicate: Option<String>,
    /// For a kind, or an NPC rule.
    pub definition: Option<Definition>,
    /// For a hook.
    pub handler: Handler,
    /// Limits a handler to players, or to NPCs.
    pub target_kind: Option<TargetKind>,
    /// A handler that came in a bundle can be removed only by clearing.
    pub is_bundled: bool,
}

/// What a hook runs: a callback, or data.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Handler {
    /// The callback to run.
    pub callback: Option<String>,
    /// Adds a `hook` event of this name to the trace.
    pub name: Option<String>,
    /// For `CanPet`: refuses, with this reason.
    pub cancel: Option<String>,
    /// For `ReachAngle`: answers with this.
    pub angle: Option<f64>,
}

impl Hook {
    /// Where its handlers are registered.
    #[doc(hidden)]
    pub fn topic(self) -> String {
        format!("{ENGINE}/hook/{self:?}")
    }
}

/// Where a species' definitions are registered: a topic each, so that many kinds cost no more than one.
pub fn kind_topic(kind: &str) -> String {
    format!("{ENGINE}/kind/{}", fold_name(kind))
}

/// The key of an owner's one entry under a [`kind_topic`].
pub const KIND_KEY: &str = "definition";

/// Registers a kind for an owner. Doing so again changes the definition, and keeps the priority.
pub fn put_kind(whose: Whose, owner: Option<&str>, kind: &str, definition: Definition, priority: i32) -> Result<()> {
    if fold_name(kind).is_empty() {
        return Err(Error::new("the kind is empty"));
    }
    let topic = kind_topic(kind);
    let earlier =
        service::entries::<Json>(&topic)?.into_iter().find(|entry| owner.is_none_or(|owner| entry.owner == owner));
    let data = json!(Terms { definition: Some(definition), ..Terms::default() });
    Registration {
        topic,
        key: KIND_KEY.into(),
        priority: earlier.map_or(priority, |entry| entry.priority),
        condition: None,
        data,
    }
    .put(whose)
}
