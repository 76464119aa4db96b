//! Finding a piece of furniture, getting to it, and noticing when it is no longer there to use.

use std::collections::BTreeMap;

use petwright_sdk::{Cell, Entity, Hazard, Result, Vec3};

use crate::furniture::{Furniture, Kind};
use crate::pet::Pet;
use crate::reservations::{Reservation, Thing};
use crate::trip::{Progress, Trip};
use crate::unmet::Lack;

/// How many blocks one search looks at, and how many of them it seeks a path to.
const MAX_SEEN: u32 = 1024;
const MAX_GOALS: usize = 64;
/// The same, for the kinds that another owner named. A search that finds many of those counts against its share.
const MAX_SEEN_OF_ADDED: u32 = 64;
const MANY_OF_ADDED: usize = 16;
const TALLEST_STACK: i32 = 6;

/// One piece of furniture.
pub struct Piece {
    pub kind: Kind,
    /// Its lowest block.
    pub cell: Cell,
    /// Where a pet is while it rests there.
    pub seat: Vec3,
    is_walked_into: bool,
}

impl Piece {
    fn holding(pet: &Pet, cell: Cell, kind: Kind) -> Result<Self> {
        let stacks = kind.role().is_some_and(Furniture::stacks);
        let end = |direction: i32| {
            let mut end = cell;
            while stacks
                && (end.y - cell.y).abs() < TALLEST_STACK
                && kind.is_at(pet.world, end.offset(0, direction, 0))?
            {
                end.y += direction;
            }
            Result::<Cell>::Ok(end)
        };
        let is_walked_into = match kind {
            Kind::BuiltIn(furniture) => furniture.is_walked_into(),
            // It may be of any shape.
            Kind::Added(_) => pet.id.foothold(cell.floor())?.is_some_and(|floor| is_in(cell, floor)),
            Kind::Toy(_) => false,
        };
        let seat = if is_walked_into { cell } else { end(1)?.offset(0, 1, 0) };
        Ok(Self { cell: end(-1)?, seat: seat.floor(), is_walked_into, kind })
    }

    /// The bed, perch or tree that a pet at this point would be resting on.
    pub fn under(pet: &Pet, at: Vec3) -> Result<Option<Self>> {
        let middle = cell_over(at);
        for cell in [middle, middle.offset(0, -1, 0)] {
            if let Some(kind) = Kind::of(&pet.world.block(cell)?, pet).filter(Kind::is_exclusive) {
                return Self::holding(pet, cell, kind).map(Some);
            }
        }
        Ok(None)
    }

    /// Where a pet heads for, and how near is near enough.
    fn approach(&self, pet: &Pet) -> (Vec3, f64) {
        let cells_wide = pet.size.width.ceil();
        if self.kind.is(Furniture::BirdPerch) || (self.is_walked_into && cells_wide <= 1.0) {
            (self.seat, 0.0)
        } else {
            (self.cell.floor(), 0.6 * (1.0 + cells_wide))
        }
    }

    /// Whether it is a tree, or a bed that is as solid as one.
    fn is_leapt_onto(&self) -> bool {
        !self.is_walked_into && (self.kind.is(Furniture::CatTree) || self.kind.is(Furniture::PetBed))
    }

    pub fn is_out_of_reach(&self, pet: &Pet) -> bool {
        pet.memory.out_of_reach.iter().any(|&(cell, when)| cell == self.cell && is_still_news(pet, when))
    }

    fn is_flooded(&self, pet: &Pet) -> Result<bool> {
        Ok(pet.id.hazard(self.approach(pet).0)? == Some(Hazard::Drowning))
    }

    /// Has a pet that is on top of a tree jump off it.
    pub fn jump_down(&self, pet: Entity) -> Result<()> {
        if self.is_leapt_onto() && pet.body()?.at.distance(self.seat) < 0.5 {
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
    _reservations: [Option<Reservation>; 2],
}

pub type Found = std::result::Result<Visit, Lack>;

impl Visit {
    /// `None` if another pet has the piece.
    pub fn to(pet: &Pet, piece: Piece) -> Option<Self> {
        let place = Thing::Place(pet.world, piece.cell);
        let reservation = if piece.kind.is_exclusive() { Some(pet.reserve(place)?) } else { None };
        let in_use = match &piece.kind {
            Kind::Added(added) => pet.reserve(Thing::UseOf(added.entry.id, pet.id)),
            Kind::BuiltIn(_) | Kind::Toy(_) => None,
        };
        let (goal, within) = piece.approach(pet);
        Some(Self { piece, trip: Trip::new(pet, goal, within), has_leapt: false, _reservations: [reservation, in_use] })
    }

    /// For a piece that several may use at once, standing round it.
    pub fn making_room(self) -> Self {
        Self { trip: self.trip.making_room(), ..self }
    }

    /// The usable piece that is, or is like, one of these, within its range, that it has the shortest path to.
    pub fn nearest(pet: &Pet, kinds: &[Furniture]) -> Result<Option<Self>> {
        Self::nearest_in(pet, kinds, pet.range())
    }

    /// As [`Self::nearest`], with the reason if there is none.
    pub fn nearest_or_lack(pet: &Pet, roles: &[Furniture]) -> Result<Found> {
        Self::search(pet, &kinds_like(pet, roles), pet.range())
    }

    pub fn nearest_in(pet: &Pet, roles: &[Furniture], range: (Vec3, f64)) -> Result<Option<Self>> {
        Self::nearest_of(pet, &kinds_like(pet, roles), range)
    }

    /// As [`Self::nearest_in`], of the added furniture that names this pet, though its species has no use for the like.
    pub fn nearest_made_for(pet: &Pet, is_role: fn(Furniture) -> bool, range: (Vec3, f64)) -> Result<Option<Self>> {
        let kinds =
            Kind::added_for(pet, |added| added.pets.is_some() && is_role(added.like) && !pet.nature.uses(added.like));
        if kinds.is_empty() { Ok(None) } else { Self::nearest_of(pet, &kinds, range) }
    }

    pub fn nearest_of(pet: &Pet, kinds: &[Kind], range: (Vec3, f64)) -> Result<Option<Self>> {
        Ok(Self::search(pet, kinds, range)?.ok())
    }

    fn search(pet: &Pet, kinds: &[Kind], (centre, radius): (Vec3, f64)) -> Result<Found> {
        let searches = &pet.surroundings.searches;
        searches.check_paths_are_left(pet)?;
        let mut cells = find_blocks(pet, kinds, centre, radius)?;
        let toy = kinds.iter().find(|kind| kind.role().is_none());
        if toy.is_some() {
            // A search finds only placed blocks, and a pet may want to graze or dig in the world's own ground.
            cells.push(pet.floor());
        }
        cells.sort_by(|a, b| a.floor().distance(pet.at).total_cmp(&b.floor().distance(pet.at)));
        let mut options = Vec::new();
        let mut lack = if cells.is_empty() { Lack::NoneNearby } else { Lack::UsedUp };
        for cell in cells {
            let block = pet.world.block(cell)?;
            let Some(kind) = kinds.iter().find(|kind| kind.is_usable(pet, cell, &block)) else { continue };
            lack = Lack::OutOfReach;
            let Some(visit) = Self::if_free(pet, cell, kind)? else { continue };
            // The closest, with nothing in the way, can't be beaten.
            if options.is_empty() && pet.id.has_clear_way(visit.piece.approach(pet).0)? {
                return Ok(Ok(visit));
            }
            options.push(visit);
            if options.len() == MAX_GOALS {
                break;
            }
        }
        let (goals, withins): (Vec<_>, Vec<_>) = options.iter().map(|visit| visit.piece.approach(pet)).unzip();
        let Some(within) = withins.into_iter().reduce(f64::max) else { return Ok(Err(lack)) };
        let nearest = searches.nearest_reachable(pet, &goals, within, toy.and_then(Kind::owner))?;
        Ok(nearest.map(|index| options.swap_remove(index)).ok_or(lack))
    }

    fn if_free(pet: &Pet, cell: Cell, kind: &Kind) -> Result<Option<Self>> {
        let piece = Piece::holding(pet, cell, kind.clone())?;
        Ok(if piece.is_out_of_reach(pet) || piece.is_flooded(pet)? { None } else { Self::to(pet, piece) })
    }

    /// Whether the piece has been broken, rebuilt or used up.
    pub fn is_spoilt(&self, pet: &Pet) -> Result<bool> {
        Ok(pet.sees_change() && !self.is_usable(pet)?)
    }

    fn is_usable(&self, pet: &Pet) -> Result<bool> {
        let Piece { ref kind, cell, seat, .. } = self.piece;
        Ok(kind.is_usable(pet, cell, &pet.world.block(cell)?)
            && !self.piece.is_flooded(pet)?
            && Piece::holding(pet, cell, kind.clone())?.seat == seat)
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
        if progress != Progress::Arrived || !self.piece.is_leapt_onto() {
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

/// The built-in furniture of these roles, and what has been added like it.
fn kinds_like(pet: &Pet, roles: &[Furniture]) -> Vec<Kind> {
    let mut kinds = Kind::added_for(pet, |added| roles.contains(&added.like));
    kinds.extend(roles.iter().copied().map(Kind::BuiltIn));
    kinds
}

/// Another owner may name a block that is everywhere. So each owner's kinds have a search of their own, where they
/// can't crowd out the rest.
fn find_blocks(pet: &Pet, kinds: &[Kind], centre: Vec3, radius: f64) -> Result<Vec<Cell>> {
    let mut by_owner = BTreeMap::<_, Vec<String>>::new();
    for kind in kinds {
        by_owner.entry(kind.owner()).or_default().push(kind.block().into());
    }
    let (mut cells, searches) = (Vec::new(), &pet.surroundings.searches);
    for (owner, blocks) in by_owner {
        match owner {
            None => cells = pet.world.find_blocks(centre, radius, &blocks, MAX_SEEN)?,
            Some(owner) if searches.has_room_for(owner) => {
                let found = pet.world.find_blocks(centre, radius, &blocks, MAX_SEEN_OF_ADDED)?;
                if found.len() >= MANY_OF_ADDED {
                    searches.count_for(owner);
                }
                cells.extend(found);
            }
            Some(_) => {}
        }
    }
    Ok(cells)
}

/// Whether something that stands here has its feet in a cell, or on the slab or the like beneath it.
pub fn is_in(cell: Cell, floor: Vec3) -> bool {
    cell_over(floor) == cell
}

/// Where a block that is put on a floor goes. Over a slab, that is the cell above a pet's feet.
fn cell_over(floor: Vec3) -> Cell {
    floor.with_y(floor.y.ceil()).cell()
}

/// Whether a failure to get somewhere still says anything about now.
fn is_still_news(pet: &Pet, when: u64) -> bool {
    pet.changed_at <= when && pet.now < when + pet.config.search.give_up.0
}
