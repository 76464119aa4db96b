//! Where a pet goes for an added activity, and getting there.

use petwright_sdk::{Entity, Json, Result, Vec3};

use super::{Added, LOOK_FOR_ENTITY_AFTER, may_leave_for};
use crate::activity::idle;
use crate::additions::activity::Target;
use crate::furniture::Kind;
use crate::pet::{Pet, is_in_view};
use crate::reservations::{Reservation, Thing};
use crate::trip::{Progress, SLACK, Trip};
use crate::visit::Visit;

/// How many entities one search looks at.
const MAX_SEEN: u32 = 16;
/// The gap between two hit boxes across which a pet can touch the other.
const PAWS_LENGTH: f64 = 0.8;
/// How far an entity may stray before the pet aims again.
const LEEWAY: f64 = 1.0;
/// How far out of reach an entity may get before a pet that has started breaks off.
const LOST_BEYOND: f64 = 4.0;

pub enum Destination {
    Here,
    Block(Visit),
    Entity(Chase),
}

impl Destination {
    /// `None` if it has nowhere to go just now. `chosen` is the entity that a callback named.
    pub fn find(activity: &Added, pet: &Pet, chosen: Option<String>) -> Result<Option<Self>> {
        if activity.block.is_none() && activity.entity.is_none() && chosen.is_none() {
            return Ok(Some(Self::Here));
        }
        let (searches, owner) = (&pet.surroundings.searches, &activity.entry.owner);
        if !may_leave_for(activity, pet) || !searches.has_room_for(owner) {
            return Ok(None);
        }
        let candidates = match (chosen, &activity.entity) {
            (Some(label), _) => Some(Vec::from_iter(Entity::find(&label)?)),
            (None, Some(Target::Owner)) => Some(Vec::from_iter(pet.owner.map(|owner| owner.id))),
            (None, Some(Target::Matching(pattern))) => Some(nearby(pet, pattern)),
            (None, None) => None,
        };
        let pause = if candidates.is_some() { LOOK_FOR_ENTITY_AFTER } else { pet.config.search.retry.0 };
        let found = match candidates {
            Some(candidates) => Chase::nearest(activity, pet, candidates).map(|chase| chase.map(Self::Entity)),
            None => Visit::nearest_of(pet, &[Kind::Toy(activity.clone())], pet.range()).map(|it| it.map(Self::Block)),
        };
        searches.count_for(owner);
        match found {
            Ok(None) => pet.memory.pauses.begin(activity, pet.now, pause, true),
            // The tick's path searches are spent, which needn't keep it from an activity that takes none.
            Err(error) if error.is_limit() => {}
            found => return found,
        }
        Ok(None)
    }

    pub fn step(&mut self, pet: &mut Pet) -> Result<Progress> {
        match self {
            Self::Here if pet.nature.flies => idle::land(pet).map(|()| Progress::Arrived),
            Self::Here => Ok(Progress::Arrived),
            Self::Block(visit) => visit.step(pet),
            Self::Entity(chase) => chase.step(pet),
        }
    }

    /// For a pet that has arrived. Returns whether what it came to is still there.
    pub fn stay_with(&self, pet: &Pet) -> Result<bool> {
        match self {
            Self::Here => Ok(true),
            Self::Block(visit) => Ok(!visit.is_spoilt(pet)?),
            Self::Entity(chase) => chase.keep_up(pet),
        }
    }
}

/// A pattern that the host can't read matches nothing. Only an entry that was made without the command can have one.
fn nearby(pet: &Pet, pattern: &Json) -> Vec<Entity> {
    let (centre, radius) = pet.range();
    pet.world.nearest(centre, radius, pattern, MAX_SEEN).unwrap_or_default()
}

/// Going to an entity, which may be on the move.
pub struct Chase {
    pub quarry: Entity,
    reach: f64,
    aimed_at: Vec3,
    trip: Trip,
    _reservation: Option<Reservation>,
}

impl Chase {
    /// Of those that are free and in its range, the one that it has the shortest path to.
    fn nearest(activity: &Added, pet: &Pet, candidates: Vec<Entity>) -> Result<Option<Self>> {
        let mut options = Vec::new();
        for quarry in candidates {
            options.extend(Self::if_free(activity, pet, quarry)?);
        }
        let Some(first) = options.first() else { return Ok(None) };
        if pet.id.has_clear_way(first.aimed_at)? {
            return Ok(Some(options.swap_remove(0)));
        }
        let goals: Vec<_> = options.iter().map(|chase| chase.aimed_at).collect();
        let nearest =
            pet.surroundings.searches.nearest_reachable(pet, &goals, first.reach, Some(&activity.entry.owner));
        Ok(nearest?.map(|index| options.swap_remove(index)))
    }

    fn if_free(activity: &Added, pet: &Pet, quarry: Entity) -> Result<Option<Self>> {
        let body = quarry.body()?;
        let (centre, radius) = pet.range();
        let is_in_range = body.world == pet.world && body.at.distance(centre) <= radius;
        if quarry == pet.id || !is_in_range || !is_in_view(quarry)? {
            return Ok(None);
        }
        let is_shared = activity.shared || pet.owner.is_some_and(|owner| owner.id == quarry);
        let reservation = if is_shared { None } else { pet.reserve(Thing::Toy(quarry)) };
        if !is_shared && reservation.is_none() {
            return Ok(None);
        }
        let reach = (body.width + pet.size.width) / 2.0 + PAWS_LENGTH;
        Ok(Some(Self {
            quarry,
            reach,
            aimed_at: body.at,
            trip: Trip::new(pet, body.at, reach),
            _reservation: reservation,
        }))
    }

    fn locate(&self, pet: &Pet) -> Option<Vec3> {
        let body = self.quarry.body().ok().filter(|body| body.world == pet.world)?;
        (is_in_view(self.quarry) == Ok(true)).then_some(body.at)
    }

    fn keep_up(&self, pet: &Pet) -> Result<bool> {
        let Some(at) = self.locate(pet).filter(|at| at.distance(pet.at) <= self.reach + LOST_BEYOND) else {
            return Ok(false);
        };
        if at.distance(pet.at) > self.reach + SLACK {
            pet.id.go_within(at, pet.top_speed(), self.reach)?;
        }
        Ok(true)
    }

    fn step(&mut self, pet: &Pet) -> Result<Progress> {
        let Some(at) = self.locate(pet) else { return Ok(Progress::Blocked) };
        if at.distance(pet.at) <= self.reach {
            pet.id.halt()?;
            return pet.id.look(at).map(|()| Progress::Arrived);
        }
        if at.distance(self.aimed_at) > LEEWAY {
            self.aimed_at = at;
            self.trip.aim_at(at);
        }
        let progress = self.trip.step(pet)?;
        if progress == Progress::Arrived {
            pet.id.look(at)?;
        }
        Ok(progress)
    }
}
