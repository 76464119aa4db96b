//! Who has a claim on what. An activity owns its reservations, so none can outlast the activity.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use petwright_sdk::{Cell, Entity, World};

/// Something that only one pet can have at a time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    Place(World, Cell),
    /// A litter box or a pad, for the length of one use.
    Toilet(World, Cell),
    Shoulder(Entity),
    /// One of the places round an owner that their followers keep to.
    Heel(Entity, usize),
    Playmate(Entity),
    Toy(Entity),
    /// One pet's use of the addition with this entry id, so that it can be stopped if the addition goes.
    UseOf(u64, Entity),
}

#[derive(Clone, Default)]
pub struct Reservations(Rc<RefCell<BTreeMap<Thing, Weak<Claim>>>>);

/// Dropping it frees the thing. A pet that goes from one use of a thing to another briefly has two.
pub type Reservation = Rc<Claim>;

pub struct Claim {
    thing: Thing,
    holder: Entity,
    book: Reservations,
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.book.0.borrow_mut().remove(&self.thing);
    }
}

impl Reservations {
    fn claim_on(&self, thing: Thing) -> Option<Reservation> {
        self.0.borrow().get(&thing)?.upgrade()
    }

    pub fn holder(&self, thing: Thing) -> Option<Entity> {
        self.claim_on(thing).map(|claim| claim.holder)
    }

    /// `None` if another pet has it.
    pub fn reserve(&self, thing: Thing, holder: Entity) -> Option<Reservation> {
        if let Some(claim) = self.claim_on(thing) {
            return (claim.holder == holder).then_some(claim);
        }
        let claim = Rc::new(Claim { thing, holder, book: self.clone() });
        self.0.borrow_mut().insert(thing, Rc::downgrade(&claim));
        Some(claim)
    }

    /// The pets that are using the addition with this entry id.
    pub fn users_of(&self, addition: u64) -> Vec<Entity> {
        let uses = Thing::UseOf(addition, Entity::from_bits(0))..=Thing::UseOf(addition, Entity::from_bits(u64::MAX));
        self.0.borrow().range(uses).filter_map(|(_, claim)| Some(claim.upgrade()?.holder)).collect()
    }

    pub fn place_held_by(&self, pet: Entity) -> Option<Cell> {
        self.0.borrow().keys().find_map(|&thing| match thing {
            Thing::Place(_, cell) if self.holder(thing) == Some(pet) => Some(cell),
            _ => None,
        })
    }
}
