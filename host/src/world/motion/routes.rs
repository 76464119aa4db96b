//! Finding a journey its route: a straight line if that will do, and otherwise a search.

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::{Journey, NODES_FOR_A_STEP, THERE};
use crate::time::seconds;
use crate::world::footing::HORIZON;
use crate::world::path::NODES_PER_SEARCH;
use crate::world::{Body, EntityId, Topic, World};

const REMEMBER_SEARCH: u64 = seconds(2);

/// A search that needn't be made again just yet.
#[derive(Debug)]
pub(super) struct Search {
    from: DVec3,
    goal: DVec3,
    within: f64,
    revision: u64,
    until: u64,
    found: Option<Vec<DVec3>>,
}

impl World {
    /// Drops a route that the terrain no longer allows. One that it still allows is walked as if nothing had changed.
    pub(super) fn recheck_route(&mut self, id: EntityId) {
        let (Body { realm, at, .. }, footing) = (&self.entities[id], self.footing(id));
        let Some(journey) = &self.entities.motions[id.slot()].journey else { return };
        let starts = std::iter::once(at).chain(journey.route.iter().rev());
        let can_take = |(&from, &to): (&DVec3, &DVec3)| {
            if from.with_y(0.0) == to.with_y(0.0) { footing.can_sweep(from, to) } else { footing.is_clear(from, to) }
        };
        let is_open = self.moves_directly(id) || starts.zip(journey.route.iter().rev()).all(can_take);
        let revision = self[*realm].terrain.revision;
        if let Some(journey) = &mut self.entities.motions[id.slot()].journey {
            journey.planned_at = Some(revision);
            journey.route.retain(|_| is_open);
        }
    }

    /// Finds a new route if one is needed and a straight line will do, or else queues for a search.
    pub(super) fn plan(&mut self, id: EntityId) {
        let motion = &self.entities.motions[id.slot()];
        let Some(journey) = motion.journey.as_ref().filter(|journey| journey.is_outdated || journey.route.is_empty())
        else {
            return;
        };
        if let Some(route) = self.straight_route(id, journey) {
            self.set_route(id, route);
        } else if self.has_just_searched(id, journey) {
            match self.entities.motions[id.slot()].last_search.take_if(|search| search.found.is_some()) {
                Some(search) => self.set_route(id, search.found.unwrap_or_default().into()),
                None => self.end_journey(id, Topic::Blocked),
            }
        } else if !std::mem::replace(&mut self.entities.motions[id.slot()].is_queued, true) {
            self.searches.enqueue(id, self.entities[id].driver);
        }
    }

    pub(super) fn straight_route(&self, id: EntityId, journey: &Journey) -> Option<SmallVec<[DVec3; 2]>> {
        if self.moves_directly(id) {
            return Some(smallvec![journey.goal]);
        }
        let (footing, from) = (self.footing(id), self.entities[id].at);
        let level = if footing.is_airborne { journey.goal } else { journey.goal.with_y(from.y) };
        let distance = from.distance(level);
        // It may stop short by as much of `within` as the difference in height leaves over.
        let short = (journey.within * journey.within - level.distance_squared(journey.goal)).sqrt() - THERE;
        let end = match distance > HORIZON {
            true => from.move_towards(level, HORIZON),
            false if short.is_nan() => return None,
            false => level.move_towards(from, short.max(0.0)),
        };
        footing.is_clear(from, end).then(|| smallvec![end])
    }

    pub(super) fn searched_route(
        &self,
        id: EntityId,
        journey: &Journey,
        max_nodes: usize,
    ) -> (Option<SmallVec<[DVec3; 2]>>, usize) {
        let from = self.entities[id].at;
        // A long way is found a stretch at a time.
        let distance = from.distance(journey.goal);
        let within = if distance > 2.0 * HORIZON { (distance - HORIZON).max(journey.within) } else { journey.within };
        let (path, nodes) = self.footing(id).search(from, &[journey.goal], within, max_nodes);
        (path.map(|path| path.waypoints.into()), nodes)
    }

    /// Runs the search that an entity was queued for. Returns how many nodes it took.
    pub(in crate::world) fn search_for_journey(&mut self, id: EntityId) -> usize {
        // Even one that is away with its chunk, or it could never queue again.
        if self.entities[id].id == id {
            self.entities.motions[id.slot()].is_queued = false;
        }
        if !self.entities.is_here(id) {
            return 0;
        }
        let from = self.entities[id].at;
        let waiting = self.entities.motions[id.slot()]
            .journey
            .as_ref()
            .filter(|journey| journey.is_outdated || journey.route.is_empty());
        // One that has since begun a step up or down queues again when it is over.
        let Some(journey) = waiting.filter(|_| self.footing(id).is_airborne || self.footing(id).is_held_up(from))
        else {
            return 0;
        };
        let (route, nodes) = self.searched_route(
            id,
            journey,
            if journey.sender.is_some() { NODES_PER_SEARCH } else { NODES_FOR_A_STEP },
        );
        if let Some(route) = route {
            self.set_route(id, route);
        } else {
            self.remember_search(id, journey.goal, journey.within, None);
            self.end_journey(id, Topic::Blocked);
        }
        nodes + 1
    }

    pub(in crate::world) fn remember_search(
        &mut self,
        id: EntityId,
        goal: DVec3,
        within: f64,
        found: Option<Vec<DVec3>>,
    ) {
        let Body { realm, at: from, .. } = self.entities[id];
        let (revision, until) = (self[realm].terrain.revision, self.now + REMEMBER_SEARCH);
        self.entities.motions[id.slot()].last_search =
            Some(Search { from, goal, within, revision, until, found }.into());
    }

    fn has_just_searched(&self, id: EntityId, journey: &Journey) -> bool {
        let body = &self.entities[id];
        self.entities.motions[id.slot()].last_search.as_ref().is_some_and(|search| {
            let is_same_end = match search.found {
                Some(_) => search.goal == journey.goal && search.within.max(THERE) == journey.within,
                None => search.goal.distance(journey.goal) < 0.5 && search.within >= journey.within,
            };
            let is_fresh = search.until > self.now && search.revision == self[body.realm].terrain.revision;
            is_same_end && is_fresh && search.from == body.at
        })
    }

    pub(super) fn set_route(&mut self, id: EntityId, route: SmallVec<[DVec3; 2]>) {
        let revision = self[self.entities[id].realm].terrain.revision;
        if let Some(journey) = &mut self.entities.motions[id.slot()].journey {
            (journey.route, journey.planned_at, journey.is_outdated) = (route, Some(revision), false);
        }
    }
}
