//! Journeys: how entities move from tick to tick.

mod coasting;
mod intents;
mod routes;

use std::mem::take;
use std::num::NonZeroU64;

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

pub(super) use self::coasting::Coast;
use self::routes::Search;
use super::sight::{Gaze, face};
use super::species::Movement;
use super::{AttributeId, Body, EntityId, GuestId, Notice, RealmId, Topic, World};
use crate::action::WORLD_EDGE;
use crate::error::{Result, bail};
use crate::event::fields;
use crate::json;
use crate::time::TICKS_PER_SECOND;

/// Within this of its goal, an entity is there.
const THERE: f64 = 1e-3;
/// In blocks a tick.
const CLIMB: f64 = 0.5;
/// A scenario's `walk` is rare, and may be a long way round. A live one mustn't hold up the tick.
const NODES_FOR_A_STEP: usize = 200_000;

#[derive(Debug, Default)]
pub(super) struct Motion {
    journey: Option<Box<Journey>>,
    pub(super) gaze: Option<Gaze>,
    /// Held in the air by `fly`.
    pub(super) is_hovering: bool,
    /// Whether it has reached its seat on what it rides.
    pub(super) is_seated: bool,
    /// The terrain's revision when it was last found to be standing.
    pub(super) settled_at: Option<u64>,
    /// The height it fell from, and its speed. Boxed, since few are falling.
    pub(super) fall: Option<Box<(f64, f64)>>,
    /// A game has said that it moved, so it counts as moving until this has run down, by 1 a tick.
    moving_for: u8,
    is_queued: bool,
    last_search: Option<Box<Search>>,
}

impl Motion {
    pub(super) fn is_travelling(&self) -> bool {
        self.journey.is_some()
    }

    pub(super) fn unsettle(&mut self) {
        self.settled_at = None;
    }

    /// Keeps only what a snapshot does: whether it hovers, and how it is falling.
    pub(super) fn restart(&mut self) {
        *self = Self { is_hovering: self.is_hovering, fall: self.fall.take(), ..Self::default() };
    }

    /// For a body of another size.
    pub(super) fn forget_search(&mut self) {
        self.last_search = None;
    }
}

#[derive(Debug)]
struct Journey {
    goal: DVec3,
    within: f64,
    /// In blocks a tick.
    pace: f64,
    /// The points still to pass through, the last first.
    route: SmallVec<[DVec3; 2]>,
    /// The terrain's revision when the route was planned, or `None` for a flight through anything.
    planned_at: Option<u64>,
    /// Whether the route leads to an earlier goal. It is followed until there is a better one.
    is_outdated: bool,
    sender: Option<GuestId>,
    aimed_at: Option<EntityId>,
    /// Its number, if a game makes it for the host.
    intent: Option<NonZeroU64>,
}

impl Journey {
    fn to(goal: DVec3, speed: f64, within: f64) -> Self {
        let pace = speed / TICKS_PER_SECOND as f64;
        Self {
            goal,
            within: within.max(THERE),
            pace,
            route: smallvec![],
            planned_at: Some(0),
            is_outdated: true,
            sender: None,
            aimed_at: None,
            intent: None,
        }
    }
}

pub(super) fn wrap_degrees(yaw: f64) -> f64 {
    if (-360.0..=360.0).contains(&yaw) { yaw } else { (yaw + 180.0).rem_euclid(360.0) - 180.0 }
}

impl World {
    pub(crate) fn waypoints(&self, id: EntityId) -> impl Iterator<Item = DVec3> {
        self.entities.motions[id.slot()].journey.iter().flat_map(|journey| journey.route.iter().rev().copied())
    }

    pub(super) fn moves_directly(&self, id: EntityId) -> bool {
        self.species_of(id).movement == Movement::Direct || self.footing(id).is_giant()
    }

    pub(crate) fn halt(&mut self, id: EntityId) {
        self.call_off(id);
        let motion = &mut self.entities.motions[id.slot()];
        (motion.journey, motion.settled_at) = (None, None);
    }

    /// Puts an entity somewhere in its world, with no event.
    pub(crate) fn put(&mut self, id: EntityId, at: DVec3, yaw: f64) {
        self.entities[id].yaw = wrap_degrees(yaw);
        self.displace(id, self.entities[id].realm, at);
    }

    pub(super) fn displace(&mut self, id: EntityId, realm: RealmId, at: DVec3) {
        self.halt(id);
        let motion = &mut self.entities.motions[id.slot()];
        (motion.fall, motion.gaze, motion.last_search) = (None, None, None);
        self.relocate(id, realm, at.clamp(DVec3::splat(-WORLD_EDGE), DVec3::splat(WORLD_EDGE)));
    }

    pub(crate) fn teleport(&mut self, id: EntityId, realm: RealmId, to: DVec3) {
        self.announce_teleport(id, realm, to);
        self.set(id, AttributeId::RIDING, super::Value::None);
        self.displace(id, realm, to);
    }

    /// Tells the trace, the guests, the claims and its riders that an entity is about to be moved at once.
    pub(super) fn announce_teleport(&mut self, id: EntityId, realm: RealmId, to: DVec3) {
        let is_new_world = self.entities[id].realm != realm;
        let mut event = self.whereabouts(id);
        event.extend(fields!("world": self[realm].name.as_str(), "at": json::position(to)));
        self.emit("teleport", event);
        self.notify(Notice::about(id, Topic::Teleported).with(fields!("new_world": is_new_world)));
        self.claims.note_move(id);
        self.just_teleported.insert(id);
    }

    /// Where a goal really is for this entity, or `None` if it could never get there.
    pub(super) fn aim(&self, id: EntityId, goal: DVec3, within: f64) -> Option<DVec3> {
        if within >= 1.0 || self.moves_directly(id) { Some(goal) } else { self.footing(id).ground(goal) }
    }

    /// Sets off along a path. Whoever sent it is told when it arrives, or finds no way.
    pub(crate) fn go(&mut self, id: EntityId, goal: DVec3, speed: f64, within: f64, sender: Option<GuestId>) {
        let aim = self.aim(id, goal, within);
        let mut journey = Journey { sender, ..Journey::to(aim.unwrap_or(goal), speed, within) };
        let motion = &mut self.entities.motions[id.slot()];
        match &mut motion.journey {
            Some(old) => {
                (journey.route, journey.planned_at) = (take(&mut old.route), old.planned_at.or(journey.planned_at));
                **old = journey;
            }
            None => motion.journey = Some(journey.into()),
        }
        (motion.is_hovering, motion.settled_at) = (false, None);
        if !self.hand_to_game(id) && aim.is_none() {
            self.end_journey(id, Topic::Blocked);
        }
    }

    /// As [`Self::go`], but says at once if there is no way.
    pub(super) fn walk(&mut self, id: EntityId, goal: DVec3, speed: f64) -> Result<()> {
        let from = self.entities[id].at;
        let route = self.aim(id, goal, 0.0).and_then(|aim| {
            let journey = Journey::to(aim, speed, 0.0);
            // One that is in the air finds its way when it has landed.
            let is_aloft =
                !self.moves_directly(id) && !self.footing(id).is_airborne && !self.footing(id).is_held_up(from);
            let nodes = if self.is_live { super::path::NODES_PER_SEARCH } else { NODES_FOR_A_STEP };
            let found = || self.straight_route(id, &journey).or_else(|| self.searched_route(id, &journey, nodes).0);
            if is_aloft { Some(smallvec![]) } else { found() }
        });
        let Some(route) = route else {
            bail!(Conflict, "`{}` finds no path to {}", self.label(id), json::position(goal))
        };
        self.set(id, AttributeId::RIDING, super::Value::None);
        self.go(id, goal, speed, 0.0, None);
        self.entities.motions[id.slot()].gaze = None;
        self.set_route(id, route);
        Ok(())
    }

    pub(super) fn fly(&mut self, id: EntityId, to: DVec3, speed: f64) {
        self.send_flying(id, &[to], speed, None);
        self.entities.motions[id.slot()].is_hovering = true;
    }

    /// Sends it through these points, whatever is in the way.
    pub(super) fn send_flying(&mut self, id: EntityId, points: &[DVec3], speed: f64, aimed_at: Option<EntityId>) {
        self.call_off(id);
        let route: SmallVec<_> = points.iter().rev().copied().collect();
        let journey = route.first().map(|&goal| Journey::to(goal, speed, 0.0));
        let motion = &mut self.entities.motions[id.slot()];
        motion.journey =
            journey.map(|journey| Journey { route, planned_at: None, is_outdated: false, aimed_at, ..journey }.into());
        (motion.fall, motion.gaze) = (None, None);
    }

    /// Returns as [`Self::advance`] does.
    fn travel(&mut self, id: EntityId) -> Option<DVec3> {
        let Body { realm, at, .. } = self.entities[id];
        let journey = self.entities.motions[id.slot()].journey.as_ref().filter(|journey| journey.intent.is_none())?;
        let is_climbing = journey.route.last().is_some_and(|next| next.y != at.y && next.with_y(0.0) == at.with_y(0.0));
        if at.distance(journey.goal) <= journey.within && !is_climbing {
            self.end_journey(id, Topic::Arrived);
            return None;
        }
        if journey.planned_at.is_some_and(|revision| revision != self[realm].terrain.revision) {
            self.recheck_route(id);
        }
        if !is_climbing {
            self.plan(id);
        }
        self.advance(id)
    }

    /// Covers one tick's distance along the route. If that leaves it partway along a leg that isn't a step up or
    /// down, returns a tick's stride along that leg.
    fn advance(&mut self, id: EntityId) -> Option<DVec3> {
        let Body { realm, at: start, .. } = self.entities[id];
        let journey = self.entities.motions[id.slot()].journey.as_mut()?;
        let (mut at, mut time_left, mut heading, mut stride) = (start, 1.0, None, None);
        while let Some(&next) = journey.route.last().filter(|_| time_left > 0.0) {
            let is_upright = next.with_y(0.0) == at.with_y(0.0);
            let pace = if is_upright && journey.planned_at.is_some() { journey.pace.max(CLIMB) } else { journey.pace };
            let time_needed = at.distance(next) / pace;
            heading = if is_upright { heading } else { Some(next - at) };
            stride = (!is_upright && time_needed > time_left).then(|| (next - at) / time_needed);
            at = if time_needed <= time_left { next } else { at + (next - at) * (time_left / time_needed) };
            time_left -= time_needed;
            if at == next {
                (_, stride) = (journey.route.pop(), None);
            }
        }
        let has_arrived = journey.route.is_empty() && at.distance(journey.goal) <= journey.within;
        if at == start {
            return None;
        }
        if self.is_held_back(id, at) {
            self.end_journey(id, Topic::Blocked);
            return None;
        }
        heading.into_iter().for_each(|heading| face(&mut self.entities[id], start + heading));
        self.entities.motions[id.slot()].unsettle();
        self.relocate(id, realm, at);
        if has_arrived && self.entities.is_here(id) {
            self.end_journey(id, Topic::Arrived);
        }
        stride
    }

    fn end_journey(&mut self, id: EntityId, outcome: Topic) {
        let Some(journey) = self.entities.motions[id.slot()].journey.take() else { return };
        match journey.sender {
            Some(sender) => self.notify(Notice::about(id, outcome).to(sender)),
            None if self.entities[id].species.is_projectile() => self.strike(id, journey.aimed_at),
            None if outcome == Topic::Blocked && self.entities[id].is_player() => {
                self.log(
                    None,
                    "warn",
                    &format!("`{}` stopped: there is no path to {}", self.label(id), json::position(journey.goal)),
                );
            }
            None => {}
        }
    }
}
