//! Damage, projectiles and explosions.

use glam::DVec3;

use super::effects::attempt;
use super::minecraft::{FIRE, LAVA};
use crate::model::action::{Deed, Difficulty};
use crate::model::shape::Shape;
use crate::model::space::{Region, cell_of};
use crate::model::species::Habit;
use crate::world::control::ResolvedAttempt;
use crate::world::entity::{AttributeId, Body, EntityId, SpeciesId};
use crate::world::terrain::WorldId;
use crate::world::{World, death, lifetime, motion, state};

const FUSE_TICKS: u64 = 30;
const BLAST_RADIUS: f64 = 3.0;
const MAX_BLAST_RADIUS: f64 = 8.0;
/// In blocks a second.
const PROJECTILE_SPEED: f64 = 20.0;
const PROJECTILE_DAMAGE: f64 = 4.0;
/// A projectile misses a target whose middle is this far from where it lands.
const MISSING_DISTANCE: f64 = 1.5;

pub(super) fn scaled_by_difficulty(world: &World, world_id: WorldId, damage: f64) -> f64 {
    match world.worlds[world_id].weather.difficulty {
        Difficulty::Peaceful => 0.0,
        Difficulty::Easy => damage / 2.0,
        Difficulty::Normal => damage,
        Difficulty::Hard => damage * 1.5,
    }
}

pub(super) fn damage(world: &mut World, target: EntityId, amount: f64, attempt: &ResolvedAttempt) {
    let entities = &world.entities;
    let is_fire = |cause: &str| [FIRE, LAVA].iter().any(|fire| fire.eq_ignore_ascii_case(cause));
    let is_immune = match attempt.cause.as_deref() {
        Some("void") => false,
        Some(cause) if is_fire(cause) && entities.species_of(target).fireproof => true,
        _ => entities.is_invulnerable(target),
    };
    if !is_immune && entities.is_active(target) {
        let health = (entities.health(target) - amount).max(0.0);
        if health <= 0.0 {
            death::note_blow(world, attempt);
        }
        state::set_attribute(world, target, AttributeId::HEALTH, health);
    }
}

pub(super) fn launch(
    world: &mut World,
    who: EntityId,
    target: Option<EntityId>,
    at: Option<DVec3>,
    item: Option<&str>,
) {
    let named = item.and_then(|item| world.entities.species.get(item));
    let species = named.filter(|species| species.is_projectile()).unwrap_or(SpeciesId::ARROW);
    let aim = match (target, at) {
        (Some(target), _) => world.entities[target].centre(),
        (None, Some(at)) => at,
        (None, None) => motion::gaze_point(world, who),
    };
    let world_id = world.entities[who].world;
    let from = world.entities[who].eyes();
    let attributes = vec![(AttributeId::OWNER, world.entities.link_to(who)), (AttributeId::PERSISTENT, false.into())];
    if let Some(projectile) = lifetime::spawn_unnamed(world, species, world_id, from, attributes) {
        motion::send_flying(world, projectile, &[aim], PROJECTILE_SPEED, target);
    }
}

/// A projectile at the end of its flight hurts what it was aimed at, if that hasn't moved away.
pub(crate) fn land_projectile(world: &mut World, projectile: EntityId, aimed_at: Option<EntityId>) {
    let entities = &world.entities;
    let body = &entities[projectile];
    if let Some(target) = aimed_at
        && entities[target].world == body.world
        && entities[target].centre().distance(body.at) < MISSING_DISTANCE
    {
        let shooter = entities.linked(projectile, AttributeId::OWNER).unwrap_or(projectile);
        let hit = ResolvedAttempt::by(&entities[shooter], Deed::Damage)
            .on(target)
            .amount(scaled_by_difficulty(world, body.world, PROJECTILE_DAMAGE))
            .because(&entities.species_of(projectile).id);
        attempt(world, hit);
    }
    lifetime::remove(world, projectile, "landed");
}

/// A fuse that is lit already burns on as it was.
pub(super) fn light_fuse(world: &mut World, id: EntityId) {
    let explodes_at = world.now() + FUSE_TICKS;
    world.sim.timers[id.slot()].explodes_at.get_or_insert(explodes_at);
}

pub(super) fn explode(world: &mut World, explosion: &ResolvedAttempt, site: DVec3) {
    let ResolvedAttempt { who, world: world_id, .. } = *explosion;
    let radius = explosion.amount.unwrap_or(BLAST_RADIUS).min(MAX_BLAST_RADIUS);
    let by_blast =
        |what| ResolvedAttempt { what, who, world: world_id, ..ResolvedAttempt::default() }.because("explosion");

    let reach = 2.0 * radius;
    let is_exposed = |body: &Body| Some(body.id) != who && world.entities.is_active(body.id);
    for victim in world.entities.nearest(world_id, site, reach, usize::MAX, is_exposed) {
        let closeness = 1.0 - world.entities[victim].at.distance(site) / reach.max(f64::EPSILON);
        let harm = scaled_by_difficulty(world, world_id, 7.0 * radius * closeness * closeness).ceil();
        attempt(world, by_blast(Deed::Damage).on(victim).amount(harm));
    }

    for cell in Region::around(cell_of(site), radius as i32).cells() {
        let terrain = world.worlds.terrain(world_id);
        let is_breakable = !terrain.is_air(cell) && terrain.shape_at(cell) != Shape::Water;
        if is_breakable && (cell.as_dvec3() + 0.5).distance(site + DVec3::Y) <= radius {
            attempt(world, by_blast(Deed::BreakBlock).at(cell.as_dvec3()));
        }
    }

    if let Some(who) = who
        && world.entities.species_of(who).habits.iter().any(|habit| matches!(habit, Habit::Fuse { .. }))
    {
        lifetime::remove(world, who, "exploded");
    }
}
