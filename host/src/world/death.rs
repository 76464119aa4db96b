//! Death: what caused it, and what guests are told of it.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::control::ResolvedAttempt;
use super::entity::{AttributeId, AttributeValue, Body, EntityId};
use super::{Details, SubscriptionEvent, SubscriptionKind, World, lifetime, motion, sim, state};
use crate::model::event::{DeathSummary, HostEvent};
use crate::model::time::seconds;
use crate::work;

/// A game asks about a blow first, and may report the health that is left only in a later step.
const BLOW_COUNTS_FOR: u64 = seconds(1);
const WORK_PER_ATTRIBUTE: usize = 30;

/// The latest blow to each entity that may be about to die of it, by slot.
#[derive(Default)]
pub(super) struct Blows(BTreeMap<usize, Blow>);

struct Blow {
    tick: u64,
    target: EntityId,
    /// Its id as text too, since it may be gone before its victim is.
    striker: Option<(EntityId, SmolStr)>,
    cause: Option<String>,
}

impl Blows {
    pub(super) fn forget_old(&mut self, now: u64) {
        self.0.retain(|_, blow| now <= blow.tick + BLOW_COUNTS_FOR);
    }

    fn take(&mut self, target: EntityId) -> Option<Blow> {
        self.0.remove(&target.slot()).filter(|blow| blow.target == target)
    }
}

/// An entity as it was when it died, which is what a subscription's pattern is tested against.
pub(crate) struct Remains {
    pub(super) body: Body,
    /// By attribute.
    values: Vec<AttributeValue>,
}

impl Remains {
    fn of(world: &World, body: &Body) -> Self {
        let shown = |(attribute, _)| state::shown_value(world, body, attribute).cloned().unwrap_or_default();
        let values: Vec<_> = world.entities.attributes.iter().map(shown).collect();
        work::spend(WORK_PER_ATTRIBUTE * values.len());
        Self { body: body.clone(), values }
    }

    pub(super) fn value(&self, attribute: AttributeId) -> &AttributeValue {
        self.values.get(attribute.index()).unwrap_or(&AttributeValue::None)
    }
}

/// Has a death of the attempt's target, if one follows soon, put down to this attempt.
pub(super) fn note_blow(world: &mut World, attempt: &ResolvedAttempt) {
    let Some(target) = attempt.target else { return };
    let striker = attempt.who.map(|who| (who, world.entities.label(who).clone()));
    world.blows.0.insert(target.slot(), Blow { tick: world.now(), target, striker, cause: attempt.cause.clone() });
}

/// A dead player stays, until its health is set again.
pub(super) fn die(world: &mut World, id: EntityId) {
    motion::halt(world, id);
    announce(world, id);
    if world.entities[id].is_player() {
        return;
    }
    if !world.duties.leaves_to_game(&world.entities[id]) {
        sim::drop_everything(world, id);
    }
    lifetime::remove(world, id, "died");
}

fn announce(world: &mut World, id: EntityId) {
    let (striker, cause) = world.blows.take(id).map_or((None, None), |blow| (blow.striker, blow.cause));
    let (killer, killers_label) = striker.unzip();
    // Nothing can be read from the dead, and these are what it takes to tell its owner.
    let [name, owner] = [AttributeId::NAME, AttributeId::OWNER]
        .map(|attribute| world.entities.value(id, attribute).to_json().as_str().map(String::from));
    let death = Box::new(DeathSummary { entity: state::summary(world, id), name, owner, cause, killer: killers_label });
    let details = Details::Died { death: death.clone(), remains: Remains::of(world, &world.entities[id]) };
    world.emit(HostEvent::Died { death });
    world.journal.publish(SubscriptionEvent::about(id, SubscriptionKind::Died).involving(killer).with(details));
}
