//! Saying what can be petted, and with what.

use serde::Deserialize;

use super::protocol::{self, Definition, ENGINE, KIND_KEY, Party, Terms};
use crate::service::{self, Registration, Whose};
use crate::{Entity, Guest, Json, Result, json};

/// Makes a species pettable, and any species that is `like` it.
pub fn kind(kind: &str, definition: Definition, priority: i32) -> Result<()> {
    protocol::put_kind(Whose::Own, None, kind, definition, priority)
}

/// Takes back this guest's entry for a species. Returns whether it had one.
pub fn forget_kind(kind: &str) -> Result<bool> {
    service::remove(Whose::Own, &protocol::kind_topic(kind), KIND_KEY)
}

type Install = Box<dyn FnOnce(&str)>;

/// A test of a target or a held item: a pattern, which costs no call, or a closure.
pub struct Predicate {
    pattern: Option<Json>,
    closure: Option<Install>,
}

impl std::fmt::Debug for Predicate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Predicate").field("pattern", &self.pattern).finish_non_exhaustive()
    }
}

impl From<Json> for Predicate {
    fn from(pattern: Json) -> Self {
        Self { pattern: Some(pattern), closure: None }
    }
}

impl Predicate {
    /// A closure over the target. It can only read.
    pub fn target<G: Guest>(test: impl Fn(&G, Entity) -> Result<bool> + 'static) -> Self {
        Self::closure(move |guest, target: Party| test(guest, target.entity()?))
    }

    /// A closure over the name of the held item, for [`Rule::Hand`]. It can only read.
    pub fn item<G: Guest>(test: impl Fn(&G, &str) -> Result<bool> + 'static) -> Self {
        #[derive(Deserialize)]
        struct Held {
            item: String,
        }
        Self::closure(move |guest, held: Held| test(guest, &held.item))
    }

    fn closure<G: Guest, M: serde::de::DeserializeOwned>(test: impl Fn(&G, M) -> Result<bool> + 'static) -> Self {
        let install =
            move |name: &str| service::callback(ENGINE, name, move |guest: &mut G, subject| test(guest, subject));
        Self { pattern: None, closure: Some(Box::new(install)) }
    }
}

/// Makes one of this guest's entries, with its predicate as the entry's condition or as a callback.
pub(super) fn put(
    topic: String,
    key: &str,
    priority: i32,
    predicate: Option<Predicate>,
    mut terms: Terms,
) -> Result<()> {
    let (condition, closure) = predicate.map_or((None, None), |predicate| (predicate.pattern, predicate.closure));
    if let Some(install) = closure {
        install(terms.predicate.insert(format!("{topic} {key} predicate")));
    }
    Registration { topic, key: key.into(), priority, condition, data: json!(terms) }.put(Whose::Own)
}

/// The sorts of rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// An NPC that passes is pettable. Any such rule beats every kind.
    Npc,
    /// A player must pass to be pettable.
    Player,
    /// As `Player`, but in a list of its own, so that removing one sort leaves the other.
    PlayerRequirement,
    /// An item that passes can be petted with.
    Hand,
}

impl Rule {
    /// Where rules of this sort are registered.
    #[doc(hidden)]
    pub fn topic(self) -> String {
        format!("{ENGINE}/rule/{self:?}")
    }

    /// Adds a rule. Using a key again replaces it.
    pub fn add(self, key: &str, predicate: impl Into<Predicate>) -> Result<()> {
        self.add_with(key, predicate, Definition::default(), super::NORMAL)
    }

    /// As [`Self::add`], with the definition and priority that an NPC rule may have.
    pub fn add_with(
        self,
        key: &str,
        predicate: impl Into<Predicate>,
        definition: Definition,
        priority: i32,
    ) -> Result<()> {
        put(
            self.topic(),
            key,
            priority,
            Some(predicate.into()),
            Terms { definition: Some(definition), ..Terms::default() },
        )
    }

    /// Takes back this guest's rule with this key. Returns whether it had one.
    pub fn remove(self, key: &str) -> Result<bool> {
        service::remove(Whose::Own, &self.topic(), key)
    }
}
