//! Keeping up with its owner: along a path, or from far off, by snapping to their side.

use petwright_sdk::{Result, Ticks, Vec3};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::pet::{Owner, Pet};

pub const URGE: Urge = Urge::new("follow", Urgency::KeepingUp, wants);

/// Aiming to arrive a little after its next turn makes it match its owner's pace, rather than stop and start.
const ARRIVE_IN: Ticks = Ticks(7);
/// How long its owner must stand still before it takes them to have stopped.
const LINGER: Ticks = Ticks::seconds(2.0);
/// The space that it leaves between its hit box and its owner's.
const ELBOW_ROOM: f64 = 0.3;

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
        if let Some(goal) = self.goal.take_if(|_| !pet.is_moving) {
            self.note_way(pet, goal.distance(pet.at) < 1.0);
        }
        let gap = pet.gap_to(owner);
        let is_in_hand = !has_moved && gap <= config.snap_radius && (pet.is_moving || gap <= config.idle_radius);
        if is_in_hand || pet.now < self.rest_until {
            return Ok(());
        }

        let body = owner.id.body()?;
        let clear_of_them = std::f64::consts::SQRT_2 * (body.width + pet.size.width) / 2.0 + ELBOW_ROOM;
        let place = owner.at + Vec3::facing(body.yaw) * if ahead > 0.0 { ahead } else { -clear_of_them };
        match owner.id.spot_beside(place, pet.size)? {
            Some(spot) if gap > config.snap_radius => {
                let snapped = pet.id.teleport(owner.world, spot);
                self.note_way(pet, snapped.is_ok());
                snapped.or_else(|error| if error.is_unavailable() { Ok(()) } else { Err(error) })
            }
            Some(spot) => {
                self.goal = Some(spot);
                let speed = pet.at.distance(spot) / ARRIVE_IN.as_seconds();
                pet.id.go(spot, speed.max(pet.amble()).min(pet.top_speed()))
            }
            None => {
                self.note_way(pet, false);
                // With its owner overhead, it keeps beneath them while the ground is open.
                let beneath = place.with_y(pet.at.y);
                let is_open = owner.world == pet.world && pet.id.has_clear_way(beneath)?;
                if is_open { pet.id.go(beneath, pet.top_speed()) } else { Ok(()) }
            }
        }
    }

    /// With no way to its owner, it tries only once a second.
    fn note_way(&mut self, pet: &mut Pet, is_open: bool) {
        pet.memory.is_cut_off = !is_open;
        if !is_open {
            self.rest_until = pet.now + Ticks::SECOND;
        }
    }
}
