//! Finding a piece of furniture, getting to it, and noticing when it is no longer there to use.

use petwright_sdk::{Cell, Entity, Error, Result, Vec3, World};

use crate::furniture::Furniture;
use crate::pet::Pet;
use crate::reservations::{Reservation, Thing};
use crate::trip::{Progress, Trip};

/// How many blocks one search looks at, and how many of them it seeks a path to.
const MAX_SEEN: u32 = 1024;
const MAX_GOALS: usize = 64;
const TALLEST_STACK: i32 = 6;

/// One piece of furniture.
#[derive(Clone, Copy)]
pub struct Piece {
    pub furniture: Furniture,
    /// Its lowest block.
    pub cell: Cell,
    /// Where a pet is while it rests there.
    pub seat: Vec3,
}

impl Piece {
    fn holding(world: World, cell: Cell, furniture: Furniture) -> Result<Self> {
        let end = |direction: i32| {
            let mut end = cell;
            while furniture.stacks()
                && (end.y - cell.y).abs() < TALLEST_STACK
                && world.block(end.offset(0, direction, 0))?.kind == furniture.name()
            {
                end.y += direction;
            }
            Result::<Cell>::Ok(end)
        };
        let seat = if furniture.is_walked_into() { cell } else { end(1)?.offset(0, 1, 0) };
        Ok(Self { furniture, cell: end(-1)?, seat: seat.floor() })
    }

    /// The bed, perch or tree that a pet at this point would be resting on.
    pub fn under(world: World, at: Vec3) -> Result<Option<Self>> {
        for cell in [at.cell(), at.cell().offset(0, -1, 0)] {
            if let Some(furniture) = Furniture::of(&world.block(cell)?).filter(|furniture| furniture.is_exclusive()) {
                return Self::holding(world, cell, furniture).map(Some);
            }
        }
        Ok(None)
    }

    /// Where a pet heads for, and how near is near enough.
    fn approach(&self, pet: &Pet) -> (Vec3, f64) {
        let cells_wide = pet.size.width.ceil();
        match self.furniture {
            Furniture::BirdPerch => (self.seat, 0.0),
            furniture if furniture.is_walked_into() && cells_wide <= 1.0 => (self.seat, 0.0),
            _ => (self.cell.floor(), 0.6 * (1.0 + cells_wide)),
        }
    }

    pub fn is_out_of_reach(&self, pet: &Pet) -> bool {
        pet.memory.out_of_reach.iter().any(|&(cell, when)| cell == self.cell && is_still_news(pet, when))
    }

    /// Has a pet that is on top of a tree jump off it.
    pub fn jump_down(&self, pet: Entity) -> Result<()> {
        if self.furniture == Furniture::CatTree && pet.body()?.at.distance(self.seat) < 0.5 {
            for (x, z) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                if let Some(floor) = pet.foothold(self.cell.offset(x, 0, z).floor())?
                    && pet.leap(floor)?
                {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// A pet's use of a piece. One that holds a single pet is reserved for as long as this lasts.
pub struct Visit {
    pub piece: Piece,
    pub trip: Trip,
    has_leapt: bool,
    _reservation: Option<Reservation>,
}

impl Visit {
    /// `None` if another pet has the piece.
    pub fn to(pet: &Pet, piece: Piece) -> Option<Self> {
        let place = Thing::Place(pet.world, piece.cell);
        let reservation = if piece.furniture.is_exclusive() { Some(pet.reserve(place)?) } else { None };
        let (goal, within) = piece.approach(pet);
        Some(Self { piece, trip: Trip::new(pet, goal, within), has_leapt: false, _reservation: reservation })
    }

    /// The usable piece of these kinds, within its range, that it has the shortest path to.
    pub fn nearest(pet: &Pet, kinds: &[Furniture]) -> Result<Option<Self>> {
        Self::nearest_in(pet, kinds, pet.range())
    }

    pub fn nearest_in(pet: &Pet, kinds: &[Furniture], (centre, radius): (Vec3, f64)) -> Result<Option<Self>> {
        let shortage = &pet.surroundings.shortage;
        shortage.borrow().clone().map_or(Ok(()), Err)?;
        let names: Vec<_> = kinds.iter().map(|kind| kind.name().into()).collect();
        let mut cells = pet.world.find_blocks(centre, radius, &names, MAX_SEEN)?;
        cells.sort_by(|a, b| a.floor().distance(pet.at).total_cmp(&b.floor().distance(pet.at)));
        let mut options = Vec::new();
        for cell in cells {
            let Some(visit) = Self::if_usable(pet, cell)? else { continue };
            // The closest, with nothing in the way, can't be beaten.
            if options.is_empty() && pet.id.has_clear_way(visit.piece.approach(pet).0)? {
                return Ok(Some(visit));
            }
            options.push(visit);
            if options.len() == MAX_GOALS {
                break;
            }
        }
        let (goals, withins): (Vec<_>, Vec<_>) = options.iter().map(|visit| visit.piece.approach(pet)).unzip();
        let Some(within) = withins.into_iter().reduce(f64::max) else { return Ok(None) };
        let nearest = pet.id.nearest_reachable(&goals, within);
        shortage.replace(nearest.clone().err().filter(Error::is_limit));
        Ok(nearest?.map(|index| options.swap_remove(index)))
    }

    fn if_usable(pet: &Pet, cell: Cell) -> Result<Option<Self>> {
        let block = pet.world.block(cell)?;
        let Some(furniture) = Furniture::of(&block).filter(|furniture| furniture.is_usable(&block, pet.config)) else {
            return Ok(None);
        };
        let piece = Piece::holding(pet.world, cell, furniture)?;
        Ok(if piece.is_out_of_reach(pet) { None } else { Self::to(pet, piece) })
    }

    /// Whether the piece has been broken, rebuilt or used up.
    pub fn is_spoilt(&self, pet: &Pet) -> Result<bool> {
        Ok(pet.sees_change() && !self.is_usable(pet)?)
    }

    fn is_usable(&self, pet: &Pet) -> Result<bool> {
        let Piece { furniture, cell, seat } = self.piece;
        Ok(furniture.is_usable(&pet.world.block(cell)?, pet.config)
            && Piece::holding(pet.world, cell, furniture)?.seat == seat)
    }

    /// Heads for the piece. It has arrived only if the piece is usable at that moment.
    pub fn step(&mut self, pet: &mut Pet) -> Result<Progress> {
        if self.is_spoilt(pet)? {
            return Ok(Progress::Blocked);
        }
        match self.trip.step(pet)? {
            Progress::Arrived if !self.is_usable(pet)? => Ok(Progress::Blocked),
            Progress::Arrived => pet.id.look(self.piece.cell.floor()).map(|()| Progress::Arrived),
            Progress::Underway => Ok(Progress::Underway),
            failure => Ok(self.give_up(pet, failure)),
        }
    }

    /// As [`Self::step`], and then leaps on top if the piece is a tree.
    pub fn step_to_seat(&mut self, pet: &mut Pet) -> Result<Progress> {
        let progress = if !self.has_leapt {
            self.step(pet)?
        } else if pet.is_moving {
            Progress::Underway
        } else if pet.at.distance(self.piece.seat) < 0.5 && self.is_usable(pet)? {
            return Ok(Progress::Arrived);
        } else {
            self.give_up(pet, Progress::Blocked)
        };
        if progress != Progress::Arrived || self.piece.furniture != Furniture::CatTree {
            return Ok(progress);
        }
        self.has_leapt = true;
        Ok(if pet.id.leap(self.piece.seat)? { Progress::Underway } else { self.give_up(pet, Progress::Blocked) })
    }

    /// Passes the piece over for a while, so that the pet tries another.
    fn give_up(&self, pet: &mut Pet, failure: Progress) -> Progress {
        let mut cells = std::mem::take(&mut pet.memory.out_of_reach);
        cells.retain(|&(_, when)| is_still_news(pet, when));
        cells.push((self.piece.cell, pet.now));
        pet.memory.out_of_reach = cells;
        failure
    }
}

/// Whether a failure to get somewhere still says anything about now.
fn is_still_news(pet: &Pet, when: u64) -> bool {
    pet.changed_at <= when && pet.now < when + pet.config.search.give_up.0
}
