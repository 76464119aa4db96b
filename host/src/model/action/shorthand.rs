//! Short ways to make the actions that a game makes most.

use serde_json::Value;

use super::{Action, Attempt, Declare, Deed, Move, Place, Position, Sky, Spawn, Target, Terrain};

impl Action {
    /// Removes an entity.
    pub fn remove(who: impl Into<String>) -> Self {
        Self::Remove { who: who.into() }
    }

    /// Sets one attribute.
    pub fn set(who: impl Into<String>, attribute: impl Into<String>, value: impl Into<Value>) -> Self {
        Self::Set { who: who.into(), to: [(attribute.into(), value.into())].into_iter().collect() }
    }

    /// Has the host walk an entity somewhere, at a player's pace.
    pub fn walk(who: impl Into<String>, to: impl Into<Position>) -> Self {
        Self::Walk { who: who.into(), to: to.into(), speed: None }
    }

    /// Moves an entity at once, within its world.
    pub fn teleport(who: impl Into<String>, to: impl Into<Position>) -> Self {
        Self::Teleport { who: who.into(), to: to.into(), world: None }
    }

    /// Moves an entity at once, to another world.
    pub fn change_world(who: impl Into<String>, world: impl Into<String>, to: impl Into<Position>) -> Self {
        Self::Teleport { who: who.into(), to: to.into(), world: Some(world.into()) }
    }

    /// Starts a player's session.
    pub fn join(who: impl Into<String>) -> Self {
        Self::Join { who: who.into() }
    }

    /// Ends a player's session.
    pub fn quit(who: impl Into<String>) -> Self {
        Self::Quit { who: who.into() }
    }

    /// Right-clicks something, once.
    pub fn use_on(who: impl Into<String>, on: Target) -> Self {
        Self::Use { who: who.into(), on: Some(on), hold: None }
    }

    /// Right-clicks something, and keeps the button down.
    pub fn hold_on(who: impl Into<String>, on: Target) -> Self {
        Self::Use { who: who.into(), on: Some(on), hold: Some(true) }
    }

    /// Lets the button go.
    pub fn let_go(who: impl Into<String>) -> Self {
        Self::Use { who: who.into(), on: None, hold: Some(false) }
    }

    /// Says where a game's entities are now.
    pub fn moves(entities: impl IntoIterator<Item = Move>) -> Self {
        Self::Move { entities: entities.into_iter().collect() }
    }

    /// Says that an entity has carried out the intent with this number.
    pub fn arrived(who: impl Into<String>, intent: u64) -> Self {
        Self::Arrive { who: who.into(), intent: Some(intent), blocked: false }
    }

    /// Says that an entity has found no way to carry out the intent with this number.
    pub fn blocked(who: impl Into<String>, intent: u64) -> Self {
        Self::Arrive { who: who.into(), intent: Some(intent), blocked: true }
    }

    /// Empties a mirror, for a game that is loading a save made at this `clock`.
    pub fn reset(clock: u64) -> Self {
        Self::Reset { clock }
    }
}

impl Spawn {
    /// An entity in the first world, with the usual attributes.
    pub fn new(id: impl Into<String>, kind: impl Into<String>, at: impl Into<Position>) -> Self {
        Self { id: id.into(), kind: kind.into(), at: at.into(), ..Self::default() }
    }

    /// Gives it an attribute.
    #[must_use]
    pub fn with(mut self, attribute: impl Into<String>, value: impl Into<Value>) -> Self {
        self.attributes.insert(attribute.into(), value.into());
        self
    }
}

impl Place {
    /// One block in the first world.
    pub fn new(block: impl Into<String>, at: impl Into<Position>) -> Self {
        Self { block: block.into(), at: at.into(), ..Self::default() }
    }
}

impl Attempt {
    /// An attempt with no other keys yet.
    pub fn new(what: Deed) -> Self {
        Self { what, ..Self::default() }
    }

    /// Says who acts.
    #[must_use]
    pub fn by(self, who: impl Into<String>) -> Self {
        Self { who: Some(who.into()), ..self }
    }

    /// Says who suffers.
    #[must_use]
    pub fn on(self, target: impl Into<String>) -> Self {
        Self { target: Some(target.into()), ..self }
    }
}

macro_rules! actions_from {
    ($($details:ident => $variant:ident),*) => {$(
        impl From<$details> for Action {
            fn from(details: $details) -> Self {
                Self::$variant(details)
            }
        }
    )*};
}

actions_from!(Spawn => Spawn, Place => Place, Attempt => Attempt, Sky => World, Declare => Declare, Terrain => Terrain);
