//! Another guest may borrow a pet that has nothing pressing to do. Its needs run on meanwhile, and win it back.

use petwright_sdk::{EntityMap, Result, Start, Table, Tick, json, log};

use crate::doing::Doing;
use crate::orders::Order;
use crate::pet::{Memory, Pet, Row};
use crate::{Life, NAME, needs, ours};

/// How strongly a pet that can't be spared is held. The lowest number wins.
const PRESSED: i32 = 50;

pub struct Loans {
    lent: Table<Row>,
    /// Whether the host has been told to hold on to each pet.
    is_held: EntityMap<bool>,
}

impl Loans {
    pub fn new(start: &Start) -> Result<Self> {
        Ok(Self { lent: start.table(json!({"claimant": NAME, "not": ours()}))?, is_held: EntityMap::default() })
    }

    fn hold_if_pressed(&mut self, pet: &Pet, is_lent: bool) -> Result<()> {
        let is_bound = pet.order == Order::Stay || pet.is_led || pet.tied_to.is_some() || pet.doing == Doing::Sleep;
        let is_pressed = is_bound || pet.is_hungry() || pet.is_thirsty() || pet.needs_toilet();
        let was_held = std::mem::replace(self.is_held.get_or_insert_with(pet.id, || false), is_pressed);
        if was_held != is_pressed || (is_lent && is_pressed) {
            pet.id.insist(is_pressed.then_some(PRESSED))
        } else {
            Ok(())
        }
    }
}

impl Life {
    pub fn mind_loans(&mut self, tick: &Tick) {
        let at_home = tick.rows(&self.pets).map(|row| (row, false));
        for (row, is_lent) in at_home.chain(tick.rows(&self.loans.lent).map(|row| (row, true))) {
            let Some(nature) = self.natures.get(row.species.0) else { continue };
            let memory = &mut Memory::default();
            let pet = &mut Pet::new(&row, tick.now(), nature, &self.config, memory, &mut self.surroundings);
            if is_lent && pet.is_new_second() {
                let as_read = pet.needs;
                needs::pass_a_second(pet);
                log::unless_gone(pet.needs.save(&as_read, pet.id));
            }
            log::unless_gone(self.loans.hold_if_pressed(pet, is_lent));
        }
    }
}
