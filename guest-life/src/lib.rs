//! Living pets: owned animals that eat, sleep, play and need looking after.
//!
//! Each pet takes a turn four times a second. [`mind`] picks among the files of [`activity`], by the table
//! in [`species`] and the numbers in [`config`]. What players do for their pets is in [`care`].

mod activity;
mod berth;
mod care;
mod commands;
mod config;
mod doing;
mod furniture;
mod lending;
mod mess;
mod mimicry;
mod mind;
mod needs;
mod orders;
mod pet;
mod reservations;
mod species;
mod surroundings;
mod trip;
mod units;
mod visit;

use petwright_sdk::{
    Call, Click, Entity, EntityMap, Error, Event, Grant, Guest, Json, Manifest, On, Result, Start, StopCause, Table,
    Tick, Ticks, json, log, petting,
};

use crate::config::Config;
use crate::mind::{Mind, Will};
use crate::orders::{ORDER, Order, REST_SPOT};
use crate::pet::{Pet, Row};
use crate::reservations::Thing;
use crate::species::Nature;
use crate::surroundings::Surroundings;

const NAME: &str = "life";
/// Weak, so that any guest with a use for an animal of its own gets it.
const CLAIM_PRIORITY: i32 = 200;
/// The time between a pet's turns.
const TURN: Ticks = Ticks(5);

struct Life {
    config: Config,
    /// By the host's index of species.
    natures: Vec<Nature>,
    pets: Table<Row>,
    loans: lending::Loans,
    minds: EntityMap<Mind>,
    surroundings: Surroundings,
    /// The row whose turn comes first: the first that missed out when path searches last ran short.
    first_row: usize,
    /// Whether it has gained a pet since the last turn.
    has_newcomers: bool,
}

/// The pattern for living pets.
fn ours() -> Json {
    json!({"driver": NAME})
}

impl Guest for Life {
    fn declare() -> Manifest {
        let manifest = Manifest::new(NAME)
            .config::<Config>()
            .grants(&[Grant::Blocks, Grant::Spawn, Grant::Entities])
            .fuel(200_000_000, 500_000)
            .tick_every(TURN.0 as u32)
            .claim(json!({"animal": true, "not": {"owner": null}}), CLAIM_PRIORITY);
        let parts =
            [needs::declare, orders::declare, doing::declare, furniture::declare, care::declare, commands::declare];
        parts.into_iter().fold(manifest, |manifest, declare| declare(manifest))
    }

    fn start(start: &Start) -> Result<Self> {
        let config: Config = start.config()?;
        config.check()?;
        for attribute in ["order", "rest_spot", "owner", "kind", "leash", "tied_to"] {
            start.listen(On::Changed(attribute), ours())?;
        }
        start.listen(On::Teleported, ours())?;
        start.listen(On::Attempted("damage"), ours())?;
        start.listen(On::Attempted("target"), json!({"kind": "player"}))?;
        for event in [On::Gained, On::Lost, On::Used, On::Block, On::Sky, On::Species] {
            start.listen(event, json!({}))?;
        }
        care::stroking::install()?;
        Ok(Self {
            natures: Nature::of_all(&config.species)?,
            pets: start.table(ours())?,
            loans: lending::Loans::new(start)?,
            minds: EntityMap::default(),
            surroundings: Surroundings::new()?,
            first_row: 0,
            has_newcomers: false,
            config,
        })
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        if tick.now().is_multiple_of(Ticks::SECOND.0) {
            self.surroundings.forget_skies();
        }
        if tick.now().is_multiple_of(petting::REFRESH.0) {
            log::unless_gone(care::stroking::keep_stroking());
        }
        // Newcomers take back what they held before any other pet can choose it.
        if std::mem::take(&mut self.has_newcomers) {
            for row in tick.rows(&self.pets) {
                log::unless_gone(self.as_pet(&row, tick.now(), Will::come_to));
            }
        }
        let rows = || tick.rows(&self.pets).enumerate();
        let in_turn = rows().skip(self.first_row).chain(rows().take(self.first_row));
        let mut first_to_miss_out = None;
        for (index, row) in in_turn {
            match self.as_pet(&row, tick.now(), take_turn) {
                Err(error) if error.is_limit() => first_to_miss_out = first_to_miss_out.or(Some(index)),
                outcome => log::unless_gone(outcome),
            }
        }
        self.first_row = first_to_miss_out.unwrap_or(0);
        self.mind_loans(tick);
        mess::dry_puddles(&mut self.surroundings, tick.now())
    }

    fn event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Changed { entity: pet, attribute: "rest_spot" } => {
                orders::set_rest_spot(pet, pet.body()?.world, pet.get(&REST_SPOT)?)
            }
            Event::Changed { entity: pet, .. } | Event::Teleported { entity: pet, .. } => self.start_afresh(pet),
            Event::Attempted { what: "damage", subject: pet, who, .. } => self.hurt(pet, who),
            Event::Attempted { subject: player, who: Some(hunter), .. } => self.warn_of(hunter, player),
            Event::Gained(_) => {
                self.has_newcomers = true;
                Ok(())
            }
            Event::Lost(pet) => {
                self.minds.remove(pet);
                mind::stand_up(pet)
            }
            Event::Block { world, at, to, was, who } => {
                self.surroundings.note_change(at, to);
                self.surroundings.puddles.watch(world, at, &self.config)?;
                if at == to { care::pad::salvage(world, at, &was, who) } else { Ok(()) }
            }
            Event::Sky(_) => {
                self.surroundings.forget_skies();
                Ok(())
            }
            Event::Species => Nature::of_all(&self.config.species).map(|natures| self.natures = natures),
            _ => Ok(()),
        }
    }

    fn used(&mut self, click: &Click) -> Result<bool> {
        self.on_click(click)
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        self.run(call)
    }

    fn stop(&mut self, cause: StopCause) -> Result<()> {
        if cause == StopCause::Unload { Entity::all(&ours())?.into_iter().try_for_each(mind::stand_up) } else { Ok(()) }
    }
}

impl Life {
    fn as_pet(&mut self, row: &Row, now: u64, act: impl FnOnce(&mut Will, &mut Pet) -> Result<()>) -> Result<()> {
        let Some(nature) = self.natures.get(row.species.0) else { return Ok(()) };
        let Mind { memory, will } = self.minds.get_or_insert_with(row.id, Mind::default);
        let pet = &mut Pet::new(row, now, nature, &self.config, memory, &mut self.surroundings);
        let as_read = pet.needs;
        let outcome = act(will, pet);
        pet.needs.save(&as_read, pet.id).and(outcome)
    }

    fn nature_of(&self, pet: Entity) -> Result<&Nature> {
        let kind = pet.kind()?;
        self.natures.iter().find(|nature| nature.id == kind).ok_or_else(|| Error::new(format!("unknown kind `{kind}`")))
    }

    fn give_order(&mut self, pet: Entity, order: Order) -> Result<()> {
        pet.set(&ORDER, order.name())?;
        self.start_afresh(pet)
    }

    /// Has a pet drop what it is doing, and take where it is as where it was left.
    fn start_afresh(&mut self, pet: Entity) -> Result<()> {
        orders::leave_here(pet)?;
        self.minds.get_or_insert_with(pet, Mind::default).rouse(pet, &self.config)
    }

    fn hurt(&mut self, pet: Entity, by: Option<Entity>) -> Result<()> {
        needs::change_mood(pet, |mood| *mood -= self.config.needs.hurt_mood)?;
        let mind = self.minds.get_or_insert_with(pet, Mind::default);
        if mind.is_flinching() {
            return Ok(());
        }
        mind.memory.hurt_from = Some(by.filter(|by| by.exists()).unwrap_or(pet).body()?.at);
        mind.rouse(pet, &self.config)
    }

    /// Tells the parrot on a player's shoulder, if there is one, that they have been targeted.
    fn warn_of(&mut self, hunter: Entity, player: Entity) -> Result<()> {
        let parrot = self.surroundings.reservations.holder(Thing::Shoulder(player));
        if let Some(mind) = parrot.and_then(|parrot| self.minds.get_mut(parrot))
            && hunter.matches(&mimicry::threats())?
        {
            mind.memory.hunters.push(hunter);
        }
        Ok(())
    }
}

fn take_turn(will: &mut Will, pet: &mut Pet) -> Result<()> {
    let outcome = notice_things(pet).and_then(|()| will.take_turn(pet));
    if pet.is_new_second() {
        needs::pass_a_second(pet);
    }
    outcome
}

/// What goes on whatever a pet is doing.
fn notice_things(pet: &mut Pet) -> Result<()> {
    mess::watch_step(pet)?;
    if pet.sees_change() {
        activity::tied::check_post(pet)?;
    }
    if pet.is_new_second() { mimicry::chatter(pet) } else { Ok(()) }
}

petwright_sdk::export!(Life);
