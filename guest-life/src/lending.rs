//! Another guest may borrow a pet that has nothing pressing to do. Its needs run on meanwhile, and win it back.

use std::collections::BTreeMap;

use petwright_sdk::{Call, Entity, Error, Result, Start, Table, Tick, json, log, rows};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::additions::activity::LONGEST_SENTENCE;
use crate::additions::words::{check_name, check_text};
use crate::commands::Which;
use crate::doing::{self, Doing};
use crate::orders::Order;
use crate::pet::{Memory, Pet, Row};
use crate::turns::{TURN, turn_from};
use crate::{Life, NAME, mind, needs, ours};

/// How strongly a pet that can't be spared is held. The lowest number wins.
const PRESSED: i32 = 50;
const ROW_PREFIX: &str = "loan/";
const UNEXPLAINED: &str = "another guest has borrowed it";

/// What a borrower says that a pet is doing.
#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Report {
    #[serde(flatten)]
    _which: Which,
    activity: String,
    why: Option<String>,
    pose: Option<String>,
    /// How a timeline tells it, after the pet's id.
    story: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Loan {
    pet: u64,
    borrower: String,
    why: String,
}

impl Loan {
    fn is_current(&self) -> bool {
        Entity::from_bits(self.pet).matches(&json!({"driver": self.borrower})) == Ok(true)
    }
}

/// The loans that their borrowers have explained. Each is a row as well, so that a reload doesn't lose track of it.
pub struct Loans(BTreeMap<Entity, Loan>);

fn row_key(pet: Entity) -> String {
    format!("{ROW_PREFIX}{}", pet.to_bits())
}

impl Loans {
    pub fn load() -> Result<Self> {
        let loans = rows::scan::<Loan>(ROW_PREFIX)?.into_iter();
        Ok(Self(loans.map(|(_, loan)| (Entity::from_bits(loan.pet), loan)).collect()))
    }

    pub fn has(&self, pet: Entity) -> bool {
        self.0.contains_key(&pet)
    }

    /// For a pet that is lent.
    pub fn why(&self, pet: Entity) -> &str {
        self.0.get(&pet).map_or(UNEXPLAINED, |loan| &loan.why)
    }

    /// Forgets what was said of a pet, if whoever said it no longer has the pet.
    pub fn end_if_over(&mut self, pet: Entity) -> Result<()> {
        if self.0.get(&pet).is_none_or(Loan::is_current) {
            return Ok(());
        }
        self.0.remove(&pet);
        rows::remove(&row_key(pet))?;
        mind::stand_up(pet)
    }
}

pub fn table_of_lent(start: &Start) -> Result<Table<Row>> {
    start.table(json!({"claimant": NAME, "not": ours()}))
}

/// Ends a loan as a pressing need would. The pet's next turn lets it be borrowed again.
pub fn call_back(pet: Entity) -> Result<()> {
    pet.insist(Some(PRESSED))
}

pub fn hold_if_pressed(pet: &mut Pet, is_in_peril: bool) -> Result<()> {
    let is_bound = pet.order == Order::Stay || pet.is_led || pet.tied_to.is_some() || pet.doing == Doing::Sleep;
    let is_pressed = is_bound || is_in_peril || pet.is_hungry() || pet.is_thirsty() || pet.needs_toilet();
    let is_news = pet.memory.is_held.replace(is_pressed) != Some(is_pressed);
    if is_news { pet.id.insist(is_pressed.then_some(PRESSED)) } else { Ok(()) }
}

impl Life {
    /// Takes a borrower's word for what a pet is doing.
    pub fn take_report(&mut self, pet: Entity, call: &Call) -> Result<()> {
        let Report { activity, why, pose, story, .. } = call.args()?;
        let why = why.unwrap_or(UNEXPLAINED.into());
        let loan = Loan { pet: pet.to_bits(), borrower: call.owner().into(), why };
        if !call.is_from_guest() || !loan.is_current() {
            return Err(Error::denied(format!(
                "only the guest that has borrowed `{}` can say what it is doing",
                pet.label()?
            )));
        }
        check_name("activity", &activity)?;
        pose.iter().try_for_each(|pose| check_name("pose", pose))?;
        check_text("why", Some(&loan.why), LONGEST_SENTENCE)?;
        check_text("story", story.as_deref(), LONGEST_SENTENCE)?;

        // A request comes before the news that the pet was lost, if one call made both.
        if !self.loans.has(pet) {
            self.let_go_of(pet)?;
        }
        let story = story.unwrap_or_else(|| format!("starts {activity}"));
        doing::show_other(pet, &activity, pose.as_deref(), &story, &loan.why)?;
        rows::set(&row_key(pet), &loan)?;
        self.loans.0.insert(pet, loan);
        Ok(())
    }

    /// Forgets a pet that this guest no longer drives.
    pub fn let_go_of(&mut self, pet: Entity) -> Result<()> {
        self.minds.remove(pet);
        self.loans.end_if_over(pet)?;
        if self.loans.has(pet) { Ok(()) } else { mind::stand_up(pet) }
    }

    pub fn mind_loans(&mut self, tick: &Tick) {
        // Nothing announces that a pet has gone from one borrower to another, or has died on loan.
        if tick.now().is_multiple_of(TURN.0) {
            for pet in Vec::from_iter(self.loans.0.keys().copied()) {
                log::unless_gone(self.loans.end_if_over(pet));
            }
        }
        for row in tick.rows(&self.lent).filter(|row| turn_from(tick.now(), row.id) == tick.now()) {
            let Some(nature) = self.natures.get(row.species.0) else { continue };
            let memory = &mut Memory::default();
            let pet =
                &mut Pet::new(&row, tick.now(), nature, &self.config, &self.additions, memory, &mut self.surroundings);
            if pet.is_new_second() {
                let as_read = pet.needs;
                needs::pass_a_second(pet);
                log::unless_gone(pet.needs.save(&as_read, pet.id));
            }
            log::unless_gone(pet.id.is_safe_at(pet.at).and_then(|is_safe| hold_if_pressed(pet, !is_safe)));
        }
    }
}
