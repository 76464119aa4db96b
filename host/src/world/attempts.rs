//! Attempts, and the guards that may refuse them.

use std::collections::BTreeMap;

use glam::DVec3;

use super::{AttributeId, EntityId, GuestId, Notice, Predicate, RealmId, SpeciesId, Topic, World};
use crate::action::{Attempt, Deed};
use crate::error::{At, Result};
use crate::json::{self, Json, Object};
use crate::name;

/// An [`Attempt`] with its names looked up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Try {
    pub(crate) what: Deed,
    pub(crate) who: Option<EntityId>,
    pub(crate) target: Option<EntityId>,
    pub(crate) realm: RealmId,
    pub(crate) at: Option<DVec3>,
    pub(crate) amount: Option<f64>,
    pub(crate) cause: Option<String>,
    pub(crate) item: Option<String>,
    pub(crate) block: Option<String>,
    pub(crate) into: Option<SpeciesId>,
}

impl Try {
    pub(super) fn on(self, target: EntityId) -> Self {
        Self { target: Some(target), ..self }
    }

    pub(super) fn at(self, at: DVec3) -> Self {
        Self { at: Some(at), ..self }
    }

    pub(super) fn amount(self, amount: f64) -> Self {
        Self { amount: Some(amount), ..self }
    }

    pub(super) fn because(self, cause: &str) -> Self {
        Self { cause: Some(cause.into()), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Actor,
    Target,
}

#[derive(Clone, Debug)]
pub(crate) struct Guard {
    pub(crate) deeds: Vec<Deed>,
    pub(crate) role: Role,
    pub(crate) pattern: Predicate,
    /// False from a reload until the guest registers it again.
    pub(crate) is_renewed: bool,
}

/// By owner and key.
pub(crate) type Guards = BTreeMap<(GuestId, String), Guard>;

impl World {
    pub(super) fn try_by(&self, who: EntityId, what: Deed) -> Try {
        Try { what, who: Some(who), realm: self.entities[who].realm, ..Try::default() }
    }

    /// Harm from the surroundings.
    pub(super) fn try_on(&self, target: EntityId, what: Deed, cause: &str) -> Try {
        Try { what, realm: self.entities[target].realm, ..Try::default() }.on(target).because(cause)
    }

    pub(crate) fn read_attempt(
        &self,
        attempt: &Attempt,
        who: Option<EntityId>,
        target: Option<EntityId>,
    ) -> Result<Try> {
        let word = |text: &Option<String>, key| {
            text.as_deref()
                .map(|text| name::check_and_fold(key, text).map(|text| text.into_owned()))
                .transpose()
                .at(key)
        };
        Ok(Try {
            what: attempt.what,
            who,
            target,
            realm: self.realm_or(attempt.world.as_deref(), who.or(target).map(|id| self.entities[id].realm))?,
            at: attempt.at.map(|at| at.point()).transpose().at("at")?,
            amount: attempt.amount.map(|amount| json::in_range(amount, 0.0, f64::MAX)).transpose().at("amount")?,
            cause: attempt.cause.clone(),
            item: word(&attempt.item, "item")?,
            block: word(&attempt.block, "block")?,
            into: attempt.into.as_deref().map(|into| self.species.find(into)).transpose().at("into")?,
        })
    }

    /// Asks the guards, and carries it out if none refuses. Returns whether it was allowed.
    pub(crate) fn attempt(&mut self, attempt: Try) -> bool {
        let allowed = self.judge(&attempt);
        if allowed {
            self.carry_out(attempt);
        }
        allowed
    }

    /// Asks the guards, and tells the trace and the guests.
    pub(super) fn judge(&mut self, attempt: &Try) -> bool {
        if attempt.who.into_iter().chain(attempt.target).any(|id| !self.entities.is_here(id)) {
            return false;
        }
        let allowed = !self.is_refused(attempt);
        let mut event = self.describe_attempt(attempt);
        if allowed {
            let notice =
                Notice { subject: attempt.target.or(attempt.who), ..Notice::general(Topic::Attempted(attempt.what)) };
            self.notify(notice.involving(attempt.who).with(event.clone()));
        }
        event.insert("allowed".into(), allowed.into());
        self.emit("attempt", event);
        allowed
    }

    pub(crate) fn is_refused(&self, attempt: &Try) -> bool {
        let projectile = attempt.who.filter(|&who| self.entities[who].species.is_projectile());
        let shooter = projectile.and_then(|projectile| self.entities.linked(projectile, AttributeId::OWNER));
        self.guards.values().filter(|guard| guard.deeds.contains(&attempt.what)).any(|guard| {
            let involved = match guard.role {
                Role::Actor => [attempt.who, shooter],
                Role::Target => [attempt.target, None],
            };
            involved.into_iter().flatten().any(|id| guard.pattern.matches(self, &self.entities[id]))
        })
    }

    fn describe_attempt(&self, attempt: &Try) -> Object {
        let label = |id: Option<EntityId>| id.map(|id| Json::from(self.label(id)));
        let keys = [
            ("who", label(attempt.who)),
            ("what", serde_json::to_value(attempt.what).ok()),
            ("target", label(attempt.target)),
            ("world", attempt.at.map(|_| self[attempt.realm].name.as_str().into())),
            ("at", attempt.at.map(json::position)),
            ("amount", attempt.amount.map(json::number)),
            ("cause", attempt.cause.as_deref().map(Json::from)),
            ("item", attempt.item.as_deref().map(Json::from)),
            ("block", attempt.block.as_deref().map(Json::from)),
            ("into", attempt.into.map(|into| self.species[into].id.as_str().into())),
        ];
        keys.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }
}
