//! Where a pet sleeps.

use petwright_sdk::{Entity, Footprint, Result, Vec3};

use crate::furniture::Furniture;
use crate::orders::{self, Order};
use crate::pet::{Owner, Pet};
use crate::species::Bed;
use crate::trip::{Progress, Trip};
use crate::visit::{Piece, Visit};

pub enum Berth {
    Furniture(Visit),
    /// A place that it has been given, which it keeps trying for until it runs out of patience.
    Spot(Trip),
    /// A place that it can do without: if it fails to get there, it sleeps wherever it has got to.
    Anywhere(Trip),
    Here,
}

impl Berth {
    pub fn choose(pet: &Pet) -> Result<Self> {
        let berth = match pet.leader() {
            Some(leader) => Self::bed_beside(pet, &leader)?,
            None if pet.order == Order::Follow && pet.tied_to.is_none() => None,
            None => Self::rest_spot(pet)?.map_or_else(|| Self::bed_or_tree(pet), |berth| Ok(Some(berth)))?,
        };
        berth.map_or_else(|| Self::on_the_spot(pet), |berth| Ok(berth.with_patience(pet)))
    }

    /// A bed close to its owner, or else the floor beside them.
    pub fn beside(pet: &Pet, owner: &Owner) -> Result<Self> {
        let berth = match Self::bed_beside(pet, owner)? {
            Some(bed) => Some(bed),
            None => {
                let side = owner.at + Vec3::facing((pet.at - owner.at).yaw()) * (1.0 + pet.size.width / 2.0);
                let on_foot = Footprint { airborne: false, ..pet.size };
                owner.id.spot_beside(side, on_foot)?.map(|spot| Self::spot(pet, spot)).transpose()?.flatten()
            }
        };
        berth.map_or_else(|| Self::on_the_spot(pet), |berth| Ok(berth.with_patience(pet)))
    }

    pub fn close_by(pet: &Pet) -> Result<Self> {
        match pet.random_spot(pet.config.sleep.fallback_range)? {
            Some(spot) => Ok(Self::anywhere(pet, spot)),
            None => Self::on_the_spot(pet),
        }
    }

    fn spot(pet: &Pet, at: Vec3) -> Result<Option<Self>> {
        Ok(pet.id.hazard(at)?.is_none().then(|| Self::Spot(Trip::new(pet, at, 0.0).making_room())))
    }

    fn anywhere(pet: &Pet, at: Vec3) -> Self {
        Self::Anywhere(Trip::new(pet, at, 0.0).making_room()).with_patience(pet)
    }

    /// Where it is, or for one that flies, the floor beneath. It moves off a bed that another has, and out of water.
    fn on_the_spot(pet: &Pet) -> Result<Self> {
        let mut places = vec![pet.at];
        places.extend([0.0, 90.0, 180.0, 270.0].map(|yaw| pet.at + Vec3::facing(yaw)));
        for place in places {
            let Some(floor) = pet.dry_foothold(place)? else { continue };
            if Piece::under(pet, floor)?.is_none() {
                return Ok(Self::anywhere(pet, floor));
            }
        }
        if pet.id.hazard(pet.at)?.is_none() {
            return Ok(Self::Here);
        }
        let (centre, radius) = pet.range();
        Ok(pet.id.nearest_safe(centre, radius, false)?.map_or(Self::Here, |shore| Self::anywhere(pet, shore)))
    }

    /// Whatever is at this point: furniture, or the floor. `None` if another pet has it, or it is no place to sleep.
    pub fn at(pet: &Pet, point: Vec3) -> Result<Option<Self>> {
        Ok(match Piece::under(pet, point)? {
            Some(piece) => Visit::to(pet, piece).map(Self::Furniture),
            None => Self::spot(pet, pet.id.foothold(point)?.unwrap_or(point))?,
        })
    }

    fn rest_spot(pet: &Pet) -> Result<Option<Self>> {
        let (post, reach) = pet.range();
        let spot = orders::rest_spot(pet.id, pet.world)?;
        match spot.filter(|spot| pet.tied_to.is_none() || spot.distance(post) <= reach) {
            Some(spot) => Ok(match Self::at(pet, spot)? {
                // One that it has just failed to reach gives way to any other bed.
                Some(Self::Furniture(visit)) if visit.piece.is_out_of_reach(pet) => None,
                berth => berth,
            }),
            None => Ok(None),
        }
    }

    fn bed_beside(pet: &Pet, owner: &Owner) -> Result<Option<Self>> {
        let bedside = (owner.at, pet.config.sleep.bedside);
        let visit = if owner.world != pet.world {
            None
        } else if pet.nature.beds.contains(&Bed::PetBed) {
            Visit::nearest_in(pet, &[Furniture::PetBed], bedside)?
        } else {
            Visit::nearest_made_for(pet, |like| like == Furniture::PetBed, bedside)?
        };
        Ok(visit.map(Self::Furniture))
    }

    fn bed_or_tree(pet: &Pet) -> Result<Option<Self>> {
        if let Some(visit) = Visit::nearest_made_for(pet, Furniture::is_bed, pet.range())? {
            return Ok(Some(Self::Furniture(visit)));
        }
        let mut beds = pet.nature.beds.clone();
        if beds.contains(&Bed::CatTree) {
            let prefers_tree = pet.config.sleep.tree_chance.happens();
            beds.sort_by_key(|bed| (*bed == Bed::CatTree) != prefers_tree);
        }
        for bed in beds {
            if let Some(visit) = Visit::nearest(pet, &[bed.into()])? {
                return Ok(Some(Self::Furniture(visit)));
            }
        }
        Ok(None)
    }

    fn with_patience(mut self, pet: &Pet) -> Self {
        if let Self::Furniture(Visit { trip, .. }) | Self::Spot(trip) | Self::Anywhere(trip) = &mut self {
            trip.allow(pet, pet.config.sleep.patience.0);
        }
        self
    }

    /// `Blocked` means that it should choose again, and `Late` that it should make do.
    pub fn step(&mut self, pet: &mut Pet) -> Result<Progress> {
        Ok(match self {
            Self::Furniture(visit) => visit.step_to_seat(pet)?,
            Self::Spot(trip) => match trip.step(pet)? {
                Progress::Blocked => {
                    if pet.sees_change() {
                        trip.try_again();
                    }
                    Progress::Underway
                }
                progress => progress,
            },
            Self::Anywhere(trip) => match trip.step(pet)? {
                Progress::Blocked | Progress::Late => Progress::Arrived,
                progress => progress,
            },
            Self::Here => Progress::Arrived,
        })
    }

    pub fn is_spoilt(&self, pet: &Pet) -> Result<bool> {
        match self {
            Self::Furniture(visit) => visit.is_spoilt(pet),
            _ => Ok(pet.sees_change() && pet.id.hazard(pet.at)?.is_some()),
        }
    }

    pub fn leave(&self, pet: Entity) -> Result<()> {
        if let Self::Furniture(visit) = self { visit.piece.jump_down(pet) } else { Ok(()) }
    }
}
