//! Starting and ending journeys. A journey is a goal, a speed, and a route that is found along the way.

use std::mem::take;
use std::num::NonZeroU64;

use glam::DVec3;
use smallvec::SmallVec;

use super::intents::{cancel_intent, send_intent};
use super::links::note_snag;
use super::routes::{PausedSearch, searched_route, set_route, straight_route, take_remembered_route};
use super::{footing, moves_directly};
use crate::error::{Result, bail};
use crate::json;
use crate::model::event::LogLevel;
use crate::model::time::TICKS_PER_SECOND;
use crate::world::entity::{AttributeId, AttributeValue, EntityId};
use crate::world::{GuestId, SubscriptionEvent, SubscriptionKind, World, nav, sim, state};

/// Within this of its goal, an entity is there.
pub(super) const ARRIVAL_TOLERANCE: f64 = 1e-3;
/// In blocks a second.
const LEAP_SPEED: f64 = 8.0;

/// The points still to pass through, the last first.
pub(super) type Route = SmallVec<[DVec3; 1]>;

#[derive(Debug)]
pub(super) struct Journey {
    pub(super) goal: DVec3,
    pub(super) within: f64,
    /// In blocks a tick.
    pub(super) pace: f64,
    pub(super) route: Route,
    /// The terrain's revision when the route was planned, or `None` for a flight through anything.
    pub(super) planned_at: Option<u64>,
    /// Whether the route leads to an earlier goal. It is followed until there is a better one.
    pub(super) is_outdated: bool,
    /// Whether a short search has failed to find it a route.
    pub(super) needs_long_search: bool,
    pub(super) paused: Option<Box<PausedSearch>>,
    /// The guest to tell how it ends.
    pub(super) sender: Option<GuestId>,
    /// Whether a lead is dragging it there.
    pub(super) is_pulled: bool,
    /// What a projectile is meant to hit.
    aimed_at: Option<EntityId>,
    /// Its number, if a game makes it for the host.
    pub(super) intent: Option<NonZeroU64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JourneyEnd {
    Arrived,
    Blocked,
}

impl Journey {
    fn to(goal: DVec3, speed: f64, within: f64) -> Self {
        Self {
            goal,
            within: within.max(ARRIVAL_TOLERANCE),
            pace: speed / TICKS_PER_SECOND as f64,
            route: Route::new(),
            planned_at: Some(0),
            is_outdated: true,
            needs_long_search: false,
            paused: None,
            sender: None,
            is_pulled: false,
            aimed_at: None,
            intent: None,
        }
    }

    pub(super) fn set_route(&mut self, route: Route, revision: u64) {
        self.route = route;
        self.planned_at = Some(revision);
        self.is_outdated = false;
        self.needs_long_search = false;
        self.paused = None;
    }

    pub(super) fn needs_route(&self) -> bool {
        self.is_outdated || self.route.is_empty()
    }
}

pub(crate) fn halt(world: &mut World, id: EntityId) {
    cancel_intent(world, id);
    let motion = &mut world.motions[id];
    motion.journey = None;
    motion.settled_at = None;
}

/// Where a goal really is for this entity, or `None` if it could never get there.
pub(super) fn reachable_goal(world: &World, id: EntityId, goal: DVec3, within: f64) -> Option<DVec3> {
    if within >= 1.0 || moves_directly(world, id) { Some(goal) } else { footing(world, id).ground(goal) }
}

/// Sets off along a path. Whoever sent it is told when it arrives, or finds no way.
pub(crate) fn go(world: &mut World, id: EntityId, goal: DVec3, speed: f64, within: f64, sender: Option<GuestId>) {
    let reachable = reachable_goal(world, id, goal, within);
    let mut journey = Journey { sender, ..Journey::to(reachable.unwrap_or(goal), speed, within) };
    let motion = &mut world.motions[id];
    match &mut motion.journey {
        Some(old) => {
            journey.route = take(&mut old.route);
            journey.planned_at = old.planned_at.or(journey.planned_at);
            *old = journey;
        }
        None => motion.journey = Some(journey),
    }
    motion.is_hovering = false;
    motion.settled_at = None;

    if !world.duties.walks_entities {
        send_intent(world, id);
    } else if reachable.is_none() {
        end_journey(world, id, JourneyEnd::Blocked);
    } else {
        // At once, so that one whose floor has just gone can still jump clear.
        take_remembered_route(world, id);
    }
}

/// As [`go`], but says at once if there is no way.
pub(crate) fn walk(world: &mut World, id: EntityId, goal: DVec3, speed: f64) -> Result<()> {
    let Some(route) = route_for_walk(world, id, goal, speed) else {
        bail!(Conflict, "`{}` finds no path to {}", world.entities.label(id), json::position(goal))
    };
    state::set_attribute(world, id, AttributeId::RIDING, AttributeValue::None);
    go(world, id, goal, speed, 0.0, None);
    world.motions[id].gaze = None;
    set_route(world, id, route);
    Ok(())
}

fn route_for_walk(world: &World, id: EntityId, goal: DVec3, speed: f64) -> Option<Route> {
    let journey = Journey::to(reachable_goal(world, id, goal, 0.0)?, speed, 0.0);
    let footing = footing(world, id);
    if !moves_directly(world, id) && !footing.is_airborne && !footing.is_held_up(world.entities[id].at) {
        // One that is in the air finds its way when it has landed.
        return Some(Route::new());
    }
    straight_route(world, id, &journey).or_else(|| searched_route(world, id, &journey))
}

/// Sets off in a straight line, and stays in the air at the end of it.
pub(crate) fn fly(world: &mut World, id: EntityId, to: DVec3, speed: f64) {
    send_flying(world, id, &[to], speed, None);
    world.motions[id].is_hovering = true;
}

/// Sends an entity up, over and down to a point, which no path need reach. Returns whether there was room.
pub(crate) fn leap(world: &mut World, id: EntityId, to: DVec3) -> bool {
    let Some(arc) = nav::leap_arc(footing(world, id), world.entities[id].at, to) else { return false };
    send_flying(world, id, &arc, LEAP_SPEED, None);
    true
}

/// Sends it through these points, whatever is in the way.
pub(crate) fn send_flying(world: &mut World, id: EntityId, points: &[DVec3], speed: f64, aimed_at: Option<EntityId>) {
    cancel_intent(world, id);
    let route = points.iter().rev().copied().collect();
    let motion = &mut world.motions[id];
    motion.journey = points.last().map(|&goal| Journey {
        route,
        planned_at: None,
        is_outdated: false,
        aimed_at,
        ..Journey::to(goal, speed, 0.0)
    });
    motion.fall = None;
    motion.gaze = None;
}

pub(super) fn end_journey(world: &mut World, id: EntityId, end: JourneyEnd) {
    let Some(journey) = world.motions[id].journey.take() else { return };
    let body = &world.entities[id];
    if let Some(sender) = journey.sender {
        let kind = match end {
            JourneyEnd::Arrived => SubscriptionKind::Arrived,
            JourneyEnd::Blocked => SubscriptionKind::Blocked,
        };
        world.journal.publish(SubscriptionEvent::about(id, kind).to(sender));
    } else if journey.is_pulled {
        if end == JourneyEnd::Blocked {
            note_snag(world, id);
        }
    } else if body.species.is_projectile() {
        sim::land_projectile(world, id, journey.aimed_at);
    } else if end == JourneyEnd::Blocked && body.is_player() {
        let text = format!("`{}` stopped: there is no path to {}", body.label.as_str(), json::position(journey.goal));
        world.log(None, LogLevel::Warn, &text);
    }
}
