//! Waiting at a post.

use petwright_sdk::Result;
use petwright_sdk::attribute::TIED_TO;

use super::{Activity, Step, Urge, Urgency, Want};
use crate::care::lead::is_post;
use crate::doing::Doing;
use crate::orders;
use crate::pet::Pet;
use crate::trip::{Progress, Trip};

pub const URGE: Urge = Urge::new("tied", Urgency::Idle, wants);

/// How close to the post it sits.
const BESIDE: f64 = 3.0;

fn wants(pet: &Pet) -> Result<Want> {
    Ok(pet.tied_to.map_or(Want::No, |post| {
        Want::to(Tied(Some(Trip::new(pet, post, BESIDE).making_room())), "it is tied to a post")
    }))
}

/// Holds the way back to the post, until it is there.
struct Tied(Option<Trip>);

impl Activity for Tied {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if pet.tied_to.is_none() {
            return Ok(Step::Done);
        }
        if self.0.as_mut().map(|trip| trip.step(pet)).transpose()? == Some(Progress::Underway) {
            return Ok(Step::Do(Doing::Go));
        }
        self.0 = None;
        Ok(Step::Do(Doing::Tied))
    }
}

/// Frees a pet whose post has gone.
pub fn check_post(pet: &mut Pet) -> Result<()> {
    if let Some(post) = pet.tied_to
        && !is_post(pet.world, post.cell())?
    {
        pet.tied_to = None;
        pet.id.set(&TIED_TO, None)?;
        orders::leave_here(pet.id)?;
    }
    Ok(())
}
