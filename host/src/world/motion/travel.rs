//! One tick of a journey.

use glam::DVec3;

use super::gaze::face;
use super::journey::{Journey, JourneyEnd, end_journey};
use super::links::is_held_back;
use super::placement::relocate;
use super::routes::{plan_route, recheck_route};
use super::terrain_revision;
use crate::world::World;
use crate::world::entity::{Body, EntityId};

/// The slowest that a step up or down is taken, in blocks a tick.
const CLIMBING_PACE: f64 = 0.5;

/// Where one tick's distance along a route leads.
struct Progress {
    at: DVec3,
    /// The way of the last leg that wasn't a step up or down.
    heading: Option<DVec3>,
    /// A tick's stride along the leg that it is partway through, unless that is a step up or down.
    stride: Option<DVec3>,
}

/// Moves it on, if it has a journey that the host walks. Returns the stride that it could keep taking.
pub(super) fn travel(world: &mut World, id: EntityId) -> Option<DVec3> {
    let at = world.entities[id].at;
    let journey = world.motions[id].journey.as_ref().filter(|journey| journey.intent.is_none())?;
    let is_climbing = journey.route.last().is_some_and(|&next| next.y != at.y && is_upright(at, next));
    if at.distance(journey.goal) <= journey.within && !is_climbing {
        end_journey(world, id, JourneyEnd::Arrived);
        return None;
    }
    if journey.planned_at.is_some_and(|revision| revision != terrain_revision(world, id)) {
        recheck_route(world, id);
    }
    if !is_climbing {
        plan_route(world, id);
    }
    advance(world, id)
}

fn advance(world: &mut World, id: EntityId) -> Option<DVec3> {
    let Body { world: world_id, at: start, .. } = world.entities[id];
    let journey = world.motions[id].journey.as_mut()?;
    let Progress { at, heading, stride } = follow_route(journey, start);
    let has_arrived = journey.route.is_empty() && at.distance(journey.goal) <= journey.within;
    if at == start {
        return None;
    }
    if is_held_back(world, id, at) {
        end_journey(world, id, JourneyEnd::Blocked);
        return None;
    }
    if let Some(heading) = heading {
        face(&mut world.entities, id, start + heading);
    }
    world.motions.unsettle(id);
    relocate(world, id, world_id, at);
    if has_arrived && world.entities.is_here(id) {
        end_journey(world, id, JourneyEnd::Arrived);
    }
    stride
}

/// Drops the points that it passes from the route.
fn follow_route(journey: &mut Journey, start: DVec3) -> Progress {
    let mut progress = Progress { at: start, heading: None, stride: None };
    let mut time_left = 1.0;
    while time_left > 0.0
        && let Some(&next) = journey.route.last()
    {
        let leg = next - progress.at;
        let is_step = is_upright(progress.at, next);
        let pace = if is_step && journey.planned_at.is_some() { journey.pace.max(CLIMBING_PACE) } else { journey.pace };
        let time_needed = leg.length() / pace;
        if !is_step {
            progress.heading = Some(leg);
        }
        progress.stride = (!is_step && time_needed > time_left).then(|| leg / time_needed);
        progress.at = if time_needed <= time_left { next } else { progress.at + leg * (time_left / time_needed) };
        time_left -= time_needed;
        if progress.at == next {
            journey.route.pop();
            progress.stride = None;
        }
    }
    progress
}

/// Whether one point is straight above the other, or they are the same.
pub(super) fn is_upright(from: DVec3, to: DVec3) -> bool {
    from.with_y(0.0) == to.with_y(0.0)
}
