//! Subscribing to the engine's hooks.

use serde::Serialize;

use super::protocol::{ENGINE, Handler, Hook, Petting, TargetKind, Terms, Verdict};
use super::rules::{Predicate, put};
use crate::service::{self, Whose};
use crate::{Guest, Result};

/// Starts a subscription. Using a key again for the same hook replaces it.
pub fn hook(key: &str) -> Subscription<'_> {
    Subscription { key, priority: super::NORMAL, target_kind: None, filter: None }
}

/// Refuses taps on the targets that match. It needs no callback, so it holds while this guest is faulted.
pub fn refuse(key: &str, targets: crate::Json, reason: &str) -> Result<()> {
    hook(key)
        .priority(super::HIGH)
        .filter(targets)
        .put(Hook::CanPet, Handler { cancel: Some(reason.into()), ..Handler::default() })
}

/// A handler that is being set up. Start one with [`hook`].
#[derive(Debug)]
#[must_use]
pub struct Subscription<'a> {
    key: &'a str,
    priority: i32,
    target_kind: Option<TargetKind>,
    filter: Option<Predicate>,
}

impl Subscription<'_> {
    /// Handlers run lowest priority first, then oldest first.
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Limits it to players, or to NPCs.
    pub fn only(self, kind: TargetKind) -> Self {
        Self { target_kind: Some(kind), ..self }
    }

    /// Limits it to the targets that pass.
    pub fn filter(self, predicate: impl Into<Predicate>) -> Self {
        Self { filter: Some(predicate.into()), ..self }
    }

    /// Decides whether a local tap may go ahead. The closure can only read, and answers with a `bool` or a [`Verdict`].
    pub fn can_pet<G: Guest, V: Into<Verdict>>(
        self,
        decide: impl Fn(&G, Petting) -> Result<V> + 'static,
    ) -> Result<()> {
        self.call_back(Hook::CanPet, move |guest: &mut G, petting| decide(guest, petting).map(V::into))
    }

    /// Gives the arm's angle, or leaves it to the next handler. The closure can only read.
    pub fn reach_angle<G: Guest>(self, angle: impl Fn(&G, Petting) -> Result<Option<f64>> + 'static) -> Result<()> {
        self.call_back(Hook::ReachAngle, move |guest: &mut G, petting| angle(guest, petting))
    }

    /// Runs when a session opens.
    pub fn on_start<G: Guest>(self, react: impl Fn(&mut G, Petting) -> Result<()> + 'static) -> Result<()> {
        self.call_back(Hook::PetStart, react)
    }

    /// Runs when a session is refreshed.
    pub fn on_hold<G: Guest>(self, react: impl Fn(&mut G, Petting) -> Result<()> + 'static) -> Result<()> {
        self.call_back(Hook::PetHold, react)
    }

    /// Runs when a session ends, once for each that opened. The target may have gone.
    pub fn on_end<G: Guest>(self, react: impl Fn(&mut G, Petting) -> Result<()> + 'static) -> Result<()> {
        self.call_back(Hook::PetEnd, react)
    }

    /// Takes back this guest's handler with this key. Returns whether it had one.
    pub fn remove(self, hook: Hook) -> Result<bool> {
        service::remove(Whose::Own, &hook.topic(), self.key)
    }

    fn call_back<G: Guest, A: Serialize>(
        self,
        hook: Hook,
        run: impl Fn(&mut G, Petting) -> Result<A> + 'static,
    ) -> Result<()> {
        let name = format!("{hook:?} {}", self.key);
        service::callback(ENGINE, &name, run);
        self.put(hook, Handler { callback: Some(name), ..Handler::default() })
    }

    fn put(self, hook: Hook, handler: Handler) -> Result<()> {
        put(
            hook.topic(),
            self.key,
            self.priority,
            self.filter,
            Terms { handler, target_kind: self.target_kind, ..Terms::default() },
        )
    }
}
