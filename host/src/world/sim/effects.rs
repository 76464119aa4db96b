//! What each kind of attempt does once it is allowed. One that lacks what it needs does nothing.

use glam::DVec3;

use super::combat::{damage, explode, launch, light_fuse};
use super::fire::{light_fire, set_alight};
use super::items::{give, lay_item, pick_up, use_up};
use super::minecraft;
use crate::model::action::Deed;
use crate::model::event::HostEvent;
use crate::model::space::cell_of;
use crate::model::species::Habit;
use crate::world::control::{self, ResolvedAttempt};
use crate::world::entity::{AttributeId, EntityId, SpeciesId};
use crate::world::{World, lifetime, motion, state, terrain};

const LONGEST_PUSH: f64 = 16.0;
/// Only something as small as a fish goes into a bucket.
const TALLEST_IN_A_BUCKET: f64 = 0.7;

/// Asks the guards, and carries it out if none refuses. Returns whether it was allowed.
pub(crate) fn attempt(world: &mut World, attempt: ResolvedAttempt) -> bool {
    let allowed = control::judge(world, &attempt);
    if allowed {
        carry_out(world, &attempt);
    }
    allowed
}

/// Returns `None` if the attempt lacks something that it needs.
fn carry_out(world: &mut World, attempt: &ResolvedAttempt) -> Option<()> {
    let ResolvedAttempt { who, target, world: world_id, at, amount, .. } = *attempt;
    let item = attempt.item.as_deref();
    let cause = attempt.cause.as_deref();
    let count = amount.map_or(1, |amount| amount.clamp(1.0, 1e6) as u32);
    let actor = who.or(target);
    let site = at.or(actor.map(|id| world.entities[id].at));
    // No attempt removes or transforms a player.
    let victim = target.or(who).filter(|&id| !world.entities[id].is_player());

    match attempt.what {
        // These are only for guests to hear of.
        Deed::Target | Deed::Haunt => {}
        Deed::Damage => damage(world, target?, amount.unwrap_or(1.0), attempt),
        Deed::Ignite => match target {
            Some(target) => set_alight(world, target),
            None => light_fire(world, world_id, cell_of(at?), who),
        },
        Deed::Launch => launch(world, who?, target, at, item),
        Deed::Fuse => light_fuse(world, actor?),
        Deed::Explode => explode(world, attempt, site?),
        Deed::Push => push(world, target?, who, amount.unwrap_or(1.0)),
        Deed::BreakBlock => terrain::break_block(world, world_id, cell_of(at?), who),
        Deed::PlaceBlock => terrain::place_default(world, world_id, cell_of(site?), attempt.block.as_deref()?, who),
        Deed::DropItem => {
            lay_item(world, world_id, site?, item?, count)?;
            use_up(world, who?, item?, count);
        }
        Deed::PickUp if target.is_some() => pick_up(world, who?, victim?, amount.map(|_| count)),
        Deed::PickUp | Deed::Trade => give(world, who?, item?, count.into()).ok()?,
        Deed::Teleport => motion::teleport(world, actor?, world_id, at?),
        Deed::Transform => transform_mob(world, victim?, attempt.into),
        Deed::Despawn => lifetime::remove(world, victim?, "despawned"),
        Deed::Sound => play_sound(world, who?, cause.unwrap_or("ambient")),
        Deed::Ride => link(world, who?, AttributeId::RIDING, target?),
        Deed::Leash => link(world, target?, AttributeId::LEASH, who?),
        Deed::Shear => {
            lay_item(world, world_id, world.entities[target?].at, minecraft::WOOL, count);
        }
        Deed::Bucket => scoop_up(world, who?, target?),
        Deed::Dye => dye(world, who, target?, item?),
        Deed::Feed => feed(world, who, target?, item, amount.unwrap_or(2.0)),
    }
    Some(())
}

/// Plays a sound that no guard has refused.
pub(crate) fn play_sound(world: &mut World, id: EntityId, sound: &str) {
    if !world.entities.is(id, AttributeId::SILENT) {
        world.emit(HostEvent::Sound { id: world.entities.label(id).clone(), sound: sound.into() });
    }
}

fn link(world: &mut World, id: EntityId, attribute: AttributeId, other: EntityId) {
    if id != other {
        state::set_attribute(world, id, attribute, world.entities.link_to(other));
    }
}

fn push(world: &mut World, target: EntityId, pusher: Option<EntityId>, distance: f64) {
    let body = &world.entities[target];
    let away = pusher.and_then(|pusher| (body.at - world.entities[pusher].at).with_y(0.0).try_normalize());
    let to = body.at + away.unwrap_or(DVec3::X) * distance.min(LONGEST_PUSH);
    if world.entities.is(target, AttributeId::COLLIDES) && motion::footing(world, target).can_sweep(body.at, to) {
        let yaw = body.yaw;
        motion::put(world, target, to, yaw);
    }
}

/// With no `into`, it becomes what its habit would make it.
fn transform_mob(world: &mut World, id: EntityId, into: Option<SpeciesId>) {
    let species = world.entities.species_of(id);
    let usual = species.habits.iter().find_map(|habit| match habit {
        Habit::Transform { into, .. } => world.entities.species.get(into),
        _ => None,
    });
    if let Some(into) = into.or(usual)
        && species.mob
        && world.entities.species[into].mob
    {
        lifetime::transform(world, id, into);
    }
}

fn scoop_up(world: &mut World, who: EntityId, target: EntityId) {
    let species = world.entities.species_of(target);
    let fits = species.mob && !species.drowns && species.height <= TALLEST_IN_A_BUCKET;
    let full_bucket = minecraft::bucket_of(&species.id);
    if fits && give(world, who, &full_bucket, 1).is_ok() {
        lifetime::remove(world, target, "bucketed");
    }
}

fn dye(world: &mut World, who: Option<EntityId>, target: EntityId, dye: &str) {
    if let Some(who) = who {
        use_up(world, who, dye, 1);
    }
    state::set_attribute(world, target, AttributeId::DYE, dye);
}

fn feed(world: &mut World, who: Option<EntityId>, target: EntityId, food: Option<&str>, amount: f64) {
    if let (Some(who), Some(food)) = (who, food) {
        use_up(world, who, food, 1);
    }
    let health = world.entities.health(target);
    let full_health = world.entities.max_health(target);
    state::set_attribute(world, target, AttributeId::HEALTH, (health + amount).min(full_health).max(health));
}
