//! What a mob does by itself. Each habit only makes attempts, so a guard can stop any of them.

use glam::{DVec3, IVec3};

use super::combat::scaled_by_difficulty;
use super::effects::attempt;
use super::minecraft::is_nether;
use super::surroundings::{is_rained_on, is_submerged};
use crate::model::action::Deed;
use crate::model::name;
use crate::model::shape::Shape;
use crate::model::space::{Region, cell_of};
use crate::model::species::{Condition, Habit};
use crate::model::time::seconds;
use crate::random::Random;
use crate::world::control::ResolvedAttempt;
use crate::world::entity::{AttributeId, Body, EntityId, SpeciesId};
use crate::world::{World, motion, nav};

/// How often a mob looks for a chance to follow a habit.
pub(super) const LOOK_EVERY: u64 = 5;
pub(super) const PAUSE_AFTER_REFUSAL: u64 = seconds(10);
/// These two are in blocks.
const SIGHT: f64 = 16.0;
const REACH: f64 = 2.0;

/// Returns how long to leave the habit before considering it again.
pub(super) fn follow_habit(world: &mut World, id: EntityId, habit: &Habit) -> u64 {
    let (chance, pause) = match habit {
        Habit::Hit { .. } | Habit::Shoot { .. } => return hunt(world, id, habit),
        Habit::Drop { item, every } => {
            attempt(world, ResolvedAttempt::by(&world.entities[id], Deed::DropItem).item(item));
            return ticks_until_next_drop(&mut world.sim.random, *every);
        }
        Habit::Fuse { range } => (chance_to_light_fuse(world, id, *range), LOOK_EVERY),
        Habit::PickUp {} => (chance_to_pick_up(world, id), LOOK_EVERY),
        Habit::Trail { block } => (chance_to_leave_trail(world, id, block), 1),
        Habit::Break { only } => (chance_to_break(world, id, only.as_deref()), seconds(1)),
        Habit::FleeRain {} => (chance_to_flee_rain(world, id), seconds(2)),
        Habit::Transform { into, when, after } => (chance_to_transform(world, id, into, *when, *after), LOOK_EVERY),
        Habit::BurnByDay {} => (chance_to_catch_fire(world, id), seconds(1)),
    };
    let Some(chance) = chance else { return LOOK_EVERY };
    if attempt(world, chance) { pause } else { PAUSE_AFTER_REFUSAL }
}

pub(super) fn ticks_until_next_drop(random: &mut Random, every: u32) -> u64 {
    random.between(f64::from(every) / 2.0, f64::from(every)) as u64
}

fn hunt(world: &mut World, id: EntityId, habit: &Habit) -> u64 {
    let seen = prey_within(world, id, SIGHT);
    let is_new = std::mem::replace(&mut world.sim.timers[id.slot()].prey, seen) != seen;
    let Some(prey) = seen else { return 2 * LOOK_EVERY };
    if is_new && !attempt(world, ResolvedAttempt::by(&world.entities[id], Deed::Target).on(prey)) {
        world.sim.timers[id.slot()].prey = None;
        return PAUSE_AFTER_REFUSAL;
    }
    let body = &world.entities[id];
    let is_in_reach = body.at.distance(world.entities[prey].at) <= REACH + body.size.width / 2.0;
    let (attack, pause) = match habit {
        Habit::Shoot { projectile } => (ResolvedAttempt::by(body, Deed::Launch).item(projectile), seconds(2)),
        Habit::Hit { damage } if is_in_reach => {
            let damage = scaled_by_difficulty(world, body.world, *damage);
            (ResolvedAttempt::by(body, Deed::Damage).amount(damage).because("melee"), seconds(1))
        }
        _ => return LOOK_EVERY,
    };
    if attempt(world, attack.on(prey)) { pause } else { PAUSE_AFTER_REFUSAL }
}

/// The nearest player that it can see and harm.
fn prey_within(world: &World, id: EntityId, range: f64) -> Option<EntityId> {
    let entities = &world.entities;
    let hunter = &entities[id];
    let is_prey = |body: &Body| {
        body.is_player()
            && entities.is_active(body.id)
            && !entities.is_invulnerable(body.id)
            && !entities.is(body.id, AttributeId::VANISHED)
    };
    let terrain = world.worlds.terrain(hunter.world);
    let candidates = entities.nearest(hunter.world, hunter.at, range, 4, is_prey);
    candidates.into_iter().find(|&prey| nav::can_see(terrain, hunter.eyes(), entities[prey].eyes()))
}

fn chance_to_light_fuse(world: &World, id: EntityId, range: f64) -> Option<ResolvedAttempt> {
    let is_unlit = world.sim.timers[id.slot()].explodes_at.is_none();
    (is_unlit && prey_within(world, id, range).is_some()).then(|| ResolvedAttempt::by(&world.entities[id], Deed::Fuse))
}

fn chance_to_pick_up(world: &World, id: EntityId) -> Option<ResolvedAttempt> {
    let body = &world.entities[id];
    let is_lying = |other: &Body| other.species == SpeciesId::ITEM && !world.motions.is_moving(other.id);
    let item = world.entities.nearest(body.world, body.at, REACH, 1, is_lying).pop()?;
    Some(ResolvedAttempt::by(body, Deed::PickUp).on(item))
}

fn chance_to_leave_trail(world: &World, id: EntityId, block: &str) -> Option<ResolvedAttempt> {
    let body = &world.entities[id];
    let terrain = world.worlds.terrain(body.world);
    let cell = cell_of(body.at);
    if !terrain.is_air(cell) || terrain.shape_at(cell - IVec3::Y) != Shape::Solid {
        return None;
    }
    Some(ResolvedAttempt {
        block: Some(block.into()),
        ..ResolvedAttempt::by(body, Deed::PlaceBlock).at(cell.as_dvec3())
    })
}

fn chance_to_break(world: &World, id: EntityId, only: Option<&[String]>) -> Option<ResolvedAttempt> {
    let body = &world.entities[id];
    let margin = (body.size.width / 2.0 + 1.0).min(4.0);
    let touching = Region::between(
        cell_of(body.at + DVec3::new(-margin, 0.0, -margin)),
        cell_of(body.at + DVec3::new(margin, body.size.height.min(8.0), margin)),
    );
    let found = world.worlds.terrain(body.world).find_in(touching, |block| match only {
        Some(kinds) => kinds.iter().any(|wanted| name::same(wanted, &block.kind)),
        None => block.shape.obstructs(),
    });
    Some(ResolvedAttempt::by(body, Deed::BreakBlock).at(found.first()?.as_dvec3()))
}

fn chance_to_flee_rain(world: &mut World, id: EntityId) -> Option<ResolvedAttempt> {
    if !is_rained_on(world, id) {
        return None;
    }
    let offset = DVec3::new(world.sim.random.between(-8.0, 8.0), 0.0, world.sim.random.between(-8.0, 8.0));
    let body = &world.entities[id];
    let refuge = motion::footing(world, id).ground(body.at + offset)?;
    Some(ResolvedAttempt::by(body, Deed::Teleport).at(refuge))
}

fn chance_to_transform(
    world: &mut World,
    id: EntityId,
    into: &str,
    when: Condition,
    after: u32,
) -> Option<ResolvedAttempt> {
    let into = world.entities.species.get(into)?;
    let holds = match when {
        Condition::Always => true,
        Condition::Submerged => is_submerged(world, id),
        Condition::OutsideNether => !is_nether(&world.worlds[world.entities[id].world].name),
    };
    let now = world.now();
    let changing_since = &mut world.sim.timers[id.slot()].changing_since;
    if !holds {
        *changing_since = None;
        return None;
    }
    if now.saturating_sub(*changing_since.get_or_insert(now)) < u64::from(after) {
        return None;
    }
    Some(ResolvedAttempt { into: Some(into), ..ResolvedAttempt::by(&world.entities[id], Deed::Transform) })
}

fn chance_to_catch_fire(world: &World, id: EntityId) -> Option<ResolvedAttempt> {
    let body = &world.entities[id];
    let weather = &world.worlds[body.world].weather;
    let terrain = world.worlds.terrain(body.world);
    let is_dry = !weather.rain && terrain.shape_at(cell_of(body.at)) != Shape::Water;
    let is_sunlit = !weather.is_night() && is_dry && terrain.is_under_sky(cell_of(body.eyes()));
    (is_sunlit && !world.entities.is(id, AttributeId::BURNING))
        .then(|| ResolvedAttempt::by_surroundings(body, Deed::Ignite, "sun"))
}
