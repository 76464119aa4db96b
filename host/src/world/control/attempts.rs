//! Reading an attempt, and asking the guards about it. What an allowed one does is in `sim/effects.rs`.

use glam::DVec3;

use super::guards::Role;
use crate::error::{At, Result};
use crate::json;
use crate::model::action::{Attempt, Deed};
use crate::model::event::{AttemptSummary, HostEvent};
use crate::model::name;
use crate::world::entity::{AttributeId, Body, EntityId, SpeciesId};
use crate::world::terrain::WorldId;
use crate::world::{Details, SubscriptionEvent, SubscriptionKind, World};

/// An [`Attempt`] with its names looked up.
#[derive(Clone, Debug, Default)]
pub(crate) struct ResolvedAttempt {
    pub(crate) what: Deed,
    pub(crate) who: Option<EntityId>,
    pub(crate) target: Option<EntityId>,
    pub(crate) world: WorldId,
    pub(crate) at: Option<DVec3>,
    pub(crate) amount: Option<f64>,
    pub(crate) cause: Option<String>,
    pub(crate) item: Option<String>,
    pub(crate) block: Option<String>,
    pub(crate) into: Option<SpeciesId>,
}

impl ResolvedAttempt {
    /// Checks an attempt whose `who` and `target` have been looked up already.
    pub(crate) fn read(
        world: &World,
        attempt: &Attempt,
        who: Option<EntityId>,
        target: Option<EntityId>,
    ) -> Result<Self> {
        let read_name = |text: &Option<String>, key| match text {
            Some(text) => Ok(Some(name::check_and_fold(key, text).at(key)?.into_owned())),
            None => Result::<_>::Ok(None),
        };
        if let Some(cause) = &attempt.cause {
            name::refuse_nul("cause", cause).at("cause")?;
        }
        let usual_world = who.or(target).map(|id| world.entities[id].world);
        Ok(Self {
            what: attempt.what,
            who,
            target,
            world: world.worlds.find_or(attempt.world.as_deref(), usual_world)?,
            at: attempt.at.map(|at| at.point()).transpose().at("at")?,
            amount: attempt.amount.map(|amount| json::in_range(amount, 0.0, f64::MAX)).transpose().at("amount")?,
            cause: attempt.cause.clone(),
            item: read_name(&attempt.item, "item")?,
            block: read_name(&attempt.block, "block")?,
            into: attempt.into.as_deref().map(|into| world.entities.species.find(into)).transpose().at("into")?,
        })
    }

    pub(crate) fn by(who: &Body, what: Deed) -> Self {
        Self { what, who: Some(who.id), world: who.world, ..Self::default() }
    }

    /// One that has a cause, and nobody who acts.
    pub(crate) fn by_surroundings(target: &Body, what: Deed, cause: &str) -> Self {
        Self { what, world: target.world, ..Self::default() }.on(target.id).because(cause)
    }

    pub(crate) fn on(self, target: EntityId) -> Self {
        Self { target: Some(target), ..self }
    }

    pub(crate) fn at(self, at: DVec3) -> Self {
        Self { at: Some(at), ..self }
    }

    pub(crate) fn amount(self, amount: f64) -> Self {
        Self { amount: Some(amount), ..self }
    }

    pub(crate) fn item(self, item: &str) -> Self {
        Self { item: Some(item.into()), ..self }
    }

    pub(crate) fn because(self, cause: &str) -> Self {
        Self { cause: Some(cause.into()), ..self }
    }

    fn summary(&self, world: &World) -> AttemptSummary {
        let label = |id: EntityId| world.entities.label(id).clone();
        AttemptSummary {
            who: self.who.map(label),
            what: self.what,
            target: self.target.map(label),
            world: self.at.map(|_| world.worlds[self.world].name.clone()),
            at: self.at,
            amount: self.amount,
            cause: self.cause.clone(),
            item: self.item.clone(),
            block: self.block.clone(),
            into: self.into.map(|into| world.entities.species[into].id.clone()),
        }
    }
}

/// Asks the guards, and tells the trace and the guests. Returns whether it is allowed.
pub(crate) fn judge(world: &mut World, attempt: &ResolvedAttempt) -> bool {
    if [attempt.who, attempt.target].into_iter().flatten().any(|id| !world.entities.is_here(id)) {
        return false;
    }
    let allowed = !is_refused(world, attempt);
    let summary = Box::new(attempt.summary(world));
    if allowed {
        let event = SubscriptionEvent::general(SubscriptionKind::Attempted(attempt.what));
        let event = SubscriptionEvent { subject: attempt.target.or(attempt.who), ..event };
        world.journal.publish(event.involving(attempt.who).with(Details::Attempted(summary.clone())));
    }
    world.emit(HostEvent::Attempt { attempt: summary, allowed });
    allowed
}

pub(crate) fn is_refused(world: &World, attempt: &ResolvedAttempt) -> bool {
    let projectile = attempt.who.filter(|&who| world.entities[who].species.is_projectile());
    let shooter = projectile.and_then(|projectile| world.entities.linked(projectile, AttributeId::OWNER));
    world.guards.iter().filter(|(_, guard)| guard.kinds.contains(&attempt.what)).any(|(owner, guard)| {
        let involved = match guard.role {
            Role::Actor => [attempt.who, shooter],
            Role::Target => [attempt.target, None],
        };
        involved.into_iter().flatten().any(|id| guard.covers(world, owner, &world.entities[id]))
    })
}
