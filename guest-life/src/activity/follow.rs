//! Keeping up with its owner: along a path, or from far off, by snapping to their side.

use petwright_sdk::{Body, Entity, Footprint, Hazard, Result, Ticks, Vec3};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::pet::{Owner, Pet};
use crate::reservations::{Reservation, Thing};

pub const URGE: Urge = Urge::new("follow", Urgency::KeepingUp, wants);

/// Aiming to arrive a little after its next turn makes it match its owner's pace, rather than stop and start.
const ARRIVE_IN: Ticks = Ticks(7);
/// How long its owner must stand still before it takes them to have stopped.
const LINGER: Ticks = Ticks::seconds(2.0);
/// The space that it leaves between its hit box and its owner's.
const ELBOW_ROOM: f64 = 0.3;
/// Followers keep to rows of three, and so many have a place of their own.
const PLACES: usize = 9;
/// How far above a diving owner it looks for the surface.
const DEEPEST_DIVE: i32 = 16;

fn wants(pet: &Pet) -> Result<Want> {
    let radius = pet.config.movement.idle_radius;
    let is_behind =
        pet.is_left_behind(radius) || (pet.is_idle && pet.leader().is_some_and(|leader| pet.gap_to(&leader) > radius));
    Ok(if is_behind { Want::to(Follow(Pursuit::default()), "it is keeping up with its owner") } else { Want::No })
}

struct Follow(Pursuit);

impl Activity for Follow {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        let Some(leader) = pet.leader() else { return Ok(Step::Done) };
        self.0.step(pet, &leader, 0.0)?;
        let has_caught_up = pet.gap_to(&leader) <= pet.config.movement.idle_radius && !pet.is_moving;
        Ok(if has_caught_up && self.0.has_owner_stopped(pet) { Step::Done } else { Step::Do(Doing::Follow) })
    }
}

/// Holding a place beside someone who may be on the move.
#[derive(Default)]
pub struct Pursuit {
    /// Where they were last seen, and when they got there.
    sighting: Option<(Vec3, u64)>,
    /// Where the pet was sent on its last turn.
    goal: Option<Vec3>,
    rest_until: u64,
    cut_off_since: Option<u64>,
    /// Which of the places round the owner it has.
    rank: Option<(usize, Reservation)>,
}

impl Pursuit {
    pub fn has_owner_stopped(&self, pet: &Pet) -> bool {
        self.sighting.is_some_and(|(_, since)| pet.now >= since + LINGER)
    }

    /// Makes for a place this far `ahead` of the owner, or with none, just at their back.
    pub fn step(&mut self, pet: &mut Pet, owner: &Owner, ahead: f64) -> Result<()> {
        let config = &pet.config.movement;
        let has_moved = self.sighting.is_none_or(|(at, _)| at != owner.at);
        if has_moved {
            self.sighting = Some((owner.at, pet.now));
        }
        let gap = pet.gap_to(owner);
        match self.goal.take_if(|_| !pet.is_moving) {
            Some(goal) if goal.distance(pet.at) >= 1.0 => self.note_way(pet, false),
            Some(_) => {
                self.note_way(pet, true);
                if !has_moved && gap <= config.idle_radius {
                    return pet.step_aside(true).map(drop);
                }
            }
            None if self.goal.is_some() => self.cut_off_since = None,
            None => {}
        }
        let is_in_hand = !has_moved && gap <= config.snap_radius && (pet.is_moving || gap <= config.idle_radius);
        if is_in_hand || pet.now < self.rest_until {
            return Ok(());
        }

        let rank = self.rank(pet, owner);
        let place = place_by(&owner.id.body()?, pet.size.width, rank, ahead, config.idle_radius);
        let has_lost_hope = self.cut_off_since.is_some_and(|since| pet.now >= since + config.cut_off_time);
        let must_snap = gap > config.snap_radius || (has_lost_hope && gap > config.cut_off_radius);
        self.goal = spot_with_air(pet.id, pet.size, owner.id, owner.world == pet.world, place)?;
        match self.goal {
            Some(spot) if must_snap => {
                let snapped = pet.id.teleport(owner.world, spot);
                self.note_way(pet, snapped.is_ok());
                snapped.or_else(|error| if error.is_unavailable() { Ok(()) } else { Err(error) })
            }
            Some(spot) => {
                let speed = pet.at.distance(spot) / ARRIVE_IN.as_seconds();
                pet.id.go(spot, speed.max(pet.amble()).min(pet.top_speed()))
            }
            None => {
                self.note_way(pet, false);
                // With its owner overhead, it keeps beneath them while the ground is open.
                let beneath = place.with_y(pet.at.y);
                let is_open =
                    owner.world == pet.world && pet.id.has_clear_way(beneath)? && pet.id.is_safe_at(beneath)?;
                if is_open { pet.id.go(beneath, pet.top_speed()) } else { Ok(()) }
            }
        }
    }

    fn rank(&mut self, pet: &Pet, owner: &Owner) -> usize {
        if self.rank.is_none() {
            self.rank = (0..PLACES).find_map(|rank| Some((rank, pet.reserve(Thing::Heel(owner.id, rank))?)));
        }
        self.rank.as_ref().map_or(PLACES - 1, |(rank, _)| *rank)
    }

    /// With no way to its owner, it tries only once a second.
    fn note_way(&mut self, pet: &mut Pet, is_open: bool) {
        pet.memory.is_cut_off = !is_open;
        if is_open {
            self.cut_off_since = None;
        } else {
            self.cut_off_since.get_or_insert(pet.now);
            self.rest_until = pet.now + Ticks::SECOND;
        }
    }
}

/// Where a follower belongs. The first is straight behind its owner, or `ahead` of them, and the rest fan out.
pub fn place_by(owner: &Body, width: f64, rank: usize, ahead: f64, idle_radius: f64) -> Vec3 {
    let clear_of_them = std::f64::consts::SQRT_2 * (owner.width + width) / 2.0 + ELBOW_ROOM;
    let (row, side) = ((rank % PLACES / 3 + 1) as f64, [0.0, 1.0, -1.0][rank % 3]);
    let behind = (clear_of_them * row).min(clear_of_them.max(idle_radius - ELBOW_ROOM));
    let distance = if ahead > 0.0 { ahead } else { -behind };
    // A turn of 60 degrees in the first row keeps neighbours as far from each other as from their owner.
    owner.at + Vec3::facing(owner.yaw + side * 60.0 * clear_of_them / distance.abs()) * distance
}

/// Room near a place by its owner, or if they have dived, at the surface above it.
pub fn spot_with_air(
    pet: Entity,
    size: Footprint,
    owner: Entity,
    is_one_world: bool,
    place: Vec3,
) -> Result<Option<Vec3>> {
    let Some(spot) = owner.spot_beside(place, size)? else { return Ok(None) };
    // The host judges a place in an entity's own world, so from another the owner stands in for the pet.
    let judge = if is_one_world { pet } else { owner };
    for rise in 0..=DEEPEST_DIVE {
        let above = spot + Vec3::UP * f64::from(rise);
        match judge.hazard(above)? {
            Some(Hazard::Drowning) => {}
            None | Some(Hazard::Swimming) => return Ok(Some(above)),
            // The pet fits there, though its owner wouldn't.
            Some(_) if rise == 0 => return Ok(Some(above)),
            Some(_) => break,
        }
    }
    Ok(None)
}
