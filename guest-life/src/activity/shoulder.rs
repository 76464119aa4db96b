//! Riding on its owner's shoulder.

use petwright_sdk::attribute::RIDING;
use petwright_sdk::{Entity, Result, Ticks, Vec3, json, world};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::mimicry::Lookout;
use crate::orders::Order;
use crate::pet::{Owner, Pet};
use crate::reservations::{Reservation, Thing};
use crate::species::Habit;

pub const URGE: Urge = Urge::new("shoulder", Urgency::Riding, wants).resumed_by(resume);

const WHY: &str = "it is following, and its owner's shoulder is free";
/// From this close to the shoulder, it hops on.
const HOP: f64 = 1.5;
/// How long it tries to get there.
const PATIENCE: Ticks = Ticks::seconds(5.0);

fn willing_owner(pet: &Pet) -> Option<Owner> {
    let is_rider = pet.order == Order::Follow && pet.nature.does(Habit::Shoulder);
    pet.leader().filter(|leader| is_rider && !leader.is_sneaking && !leader.is_sleeping)
}

fn wants(pet: &Pet) -> Result<Want> {
    let is_ready = |owner: &Owner| {
        pet.gap_to(owner) <= pet.config.movement.idle_radius && pet.now >= pet.memory.off_shoulder_until
    };
    let Some(owner) = willing_owner(pet).filter(is_ready) else { return Ok(Want::No) };
    let Some(seat) = pet.reserve(Thing::Shoulder(owner.id)) else { return Ok(Want::No) };
    let shoulder = shoulder_of(&owner, pet)?;
    let can_get_there = pet.id.is_safe_at(shoulder)? && pet.can_reach(shoulder, 0.0)?;
    Ok(Want::if_able(can_get_there.then(|| Ride::on(seat)), WHY))
}

fn shoulder_of(owner: &Owner, pet: &Pet) -> Result<Vec3> {
    Ok(owner.at + Vec3::UP * (owner.id.body()?.height - pet.size.height).max(0.0))
}

fn resume(pet: &Pet) -> Result<Want> {
    let Some(owner) = willing_owner(pet).filter(|owner| pet.riding == Some(owner.id)) else { return Ok(Want::No) };
    let Some(seat) = pet.reserve(Thing::Shoulder(owner.id)) else { return Ok(Want::No) };
    let (lookout, has_begged) = (Lookout::resumed(pet, &owner)?, [pet.is_hungry(), pet.is_thirsty()]);
    Ok(Want::to(Ride { has_landed: true, lookout, has_begged, ..Ride::on(seat) }, WHY))
}

struct Ride {
    has_landed: bool,
    lookout: Lookout,
    /// For food, and for water, since it last had enough.
    has_begged: [bool; 2],
    _seat: Reservation,
}

impl Activity for Ride {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        let Some(owner) = willing_owner(pet).filter(|owner| !self.has_landed || pet.riding == Some(owner.id)) else {
            pet.memory.off_shoulder_until = pet.now + pet.config.parrots.stay_down;
            return Ok(Step::Done);
        };
        if !self.has_landed {
            return self.fly_up(pet, &owner);
        }
        self.beg(pet)?;
        self.lookout.watch(pet, &owner).map(|()| Step::Do(Doing::Shoulder))
    }

    fn let_go(&self, pet: Entity) -> Result<()> {
        if self.has_landed { pet.set(&RIDING, None) } else { Ok(()) }
    }
}

impl Ride {
    fn on(seat: Reservation) -> Self {
        Self { has_landed: false, lookout: Lookout::default(), has_begged: [false; 2], _seat: seat }
    }

    fn fly_up(&mut self, pet: &mut Pet, owner: &Owner) -> Result<Step> {
        pet.memory.hunters.clear();
        let shoulder = shoulder_of(owner, pet)?;
        if pet.gap_to(owner) > 2.0 * pet.config.movement.idle_radius || pet.now > pet.memory.began + PATIENCE {
            return Ok(Step::Stuck);
        }
        if pet.at.distance(shoulder) > HOP {
            pet.id.go(shoulder, pet.top_speed())?;
            return Ok(Step::Do(if pet.doing == Doing::Follow { Doing::Follow } else { Doing::Go }));
        }
        self.has_landed = world::attempt("ride", Some(pet.id), Some(owner.id), &json!({}))?;
        Ok(if self.has_landed { Step::Do(Doing::Shoulder) } else { Step::Stuck })
    }

    fn beg(&mut self, pet: &Pet) -> Result<()> {
        let pleas = [
            (pet.is_hungry(), "life.parrot-hungry", "is hungry."),
            (pet.is_thirsty(), "life.parrot-thirsty", "is thirsty."),
        ];
        for ((is_wanting, key, news), has_begged) in pleas.into_iter().zip(&mut self.has_begged) {
            if !std::mem::replace(has_begged, is_wanting) && is_wanting {
                pet.voice(pet.nature.sounds.begging.as_ref())?;
                pet.tell_owner(key, news)?;
            }
        }
        Ok(())
    }
}
