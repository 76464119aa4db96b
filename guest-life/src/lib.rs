//! Living pets: owned animals that eat, sleep, play and need looking after.
//!
//! Each pet takes a turn four times a second. [`mind`] picks among the files of [`activity`], by the table
//! in [`species`] and the numbers in [`config`]. What players do for their pets is in [`care`], and what other
//! guests add is in [`additions`].

mod activity;
mod additions;
mod alarms;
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
mod reasons;
mod reservations;
mod searches;
mod species;
mod surroundings;
mod trip;
mod turns;
mod units;
mod unmet;
mod visit;

use petwright_sdk::{
    Call, Click, Entity, EntityMap, Error, Event, Grant, Guest, Json, Manifest, On, Result, Start, StopCause, Table,
    Tick, Ticks, json, log, petting,
};

use crate::additions::Additions;
use crate::config::Config;
use crate::lending::Loans;
use crate::mind::Mind;
use crate::orders::{ORDER, Order, REST_SPOT};
use crate::pet::Row;
use crate::reservations::Thing;
use crate::species::Nature;
use crate::surroundings::Surroundings;
use crate::turns::TURN;

const NAME: &str = "life";
/// Weak, so that any guest with a use for an animal of its own gets it.
const CLAIM_PRIORITY: i32 = 200;

struct Life {
    config: Config,
    /// By the host's index of species.
    natures: Vec<Nature>,
    pets: Table<Row>,
    lent: Table<Row>,
    loans: Loans,
    additions: Additions,
    minds: EntityMap<Mind>,
    surroundings: Surroundings,
    queue: turns::Queue,
    /// Whether it has gained a pet since the last tick.
    has_newcomers: bool,
    /// Whether a command has changed the additions since they were last read.
    has_unread_additions: bool,
}

/// The pattern for living pets, lent or not.
fn living() -> Json {
    json!({"claimant": NAME})
}

/// The pattern for those that aren't lent.
fn ours() -> Json {
    json!({"driver": NAME})
}

impl Guest for Life {
    fn declare() -> Manifest {
        let manifest = Manifest::new(NAME)
            .version(env!("CARGO_PKG_VERSION"))
            .description(env!("CARGO_PKG_DESCRIPTION"))
            .config::<Config>()
            .grants(&[Grant::Blocks, Grant::Spawn, Grant::Entities])
            .fuel(200_000_000, 500_000)
            .claim(json!({"animal": true, "not": {"owner": null}}), CLAIM_PRIORITY);
        let parts = [
            needs::declare,
            orders::declare,
            doing::declare,
            furniture::declare,
            care::declare,
            commands::declare,
            additions::need::declare,
            additions::registering::declare,
        ];
        parts.into_iter().fold(manifest, |manifest, declare| declare(manifest))
    }

    fn start(start: &Start) -> Result<Self> {
        let config: Config = start.config()?;
        config.check()?;
        for attribute in ["order", "rest_spot", "leash", "tied_to"] {
            start.listen(On::Changed(attribute), living())?;
        }
        for event in [On::Changed("owner"), On::Changed("kind"), On::Teleported] {
            start.listen(event, ours())?;
        }
        start.listen(On::Changed("burning"), ours())?;
        for event in [On::Teleported, On::Changed("vanished"), On::Changed("mode")] {
            start.listen(event, json!({"kind": "player"}))?;
        }
        start.listen(On::Attempted("damage"), living())?;
        start.listen(On::Attempted("target"), json!({"kind": "player"}))?;
        for event in [On::Gained, On::Lost, On::Used, On::Block, On::Sky, On::Species, On::Entries] {
            start.listen(event, json!({}))?;
        }
        care::stroking::install()?;
        let mut additions = Additions::default();
        additions.refresh()?;
        Ok(Self {
            additions,
            loans: Loans::load()?,
            natures: Nature::of_all(&config.species)?,
            pets: start.table(ours())?,
            lent: lending::table_of_lent(start)?,
            minds: EntityMap::default(),
            surroundings: Surroundings::new()?,
            queue: turns::Queue::default(),
            has_newcomers: false,
            has_unread_additions: false,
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
        self.give_turns(tick);
        self.mind_loans(tick);
        mess::dry_puddles(&mut self.surroundings, tick.now())
    }

    fn event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Changed { entity: pet, attribute: "rest_spot", .. } => {
                orders::set_rest_spot(pet, pet.body()?.world, pet.get(&REST_SPOT)?)
            }
            Event::Changed { entity: pet, attribute: "burning", .. } => self.note_burning(pet),
            Event::Changed { entity: player, attribute: "vanished" | "mode", .. } => self.let_go_if_hidden(player),
            Event::Changed { entity: pet, .. } => self.start_afresh(pet),
            Event::Teleported { entity: player, .. } if player.kind()? == "player" => self.bring_followers(player),
            Event::Teleported { entity: pet, .. } => self.start_afresh(pet),
            Event::Attempted { what: "damage", subject: pet, who, .. } => self.hurt(pet, who),
            Event::Attempted { subject: player, who: Some(hunter), .. } => self.warn_of(hunter, player),
            Event::Gained(pet) => {
                self.has_newcomers = true;
                self.loans.end_if_over(pet)?;
                self.get_off_if_bound_for_danger(pet)
            }
            Event::Lost(pet) => self.let_go_of(pet),
            Event::Entries => self.refresh_additions(),
            Event::Block { world, at, to, was, who, .. } => {
                self.surroundings.note_change(at, to);
                self.alert_between(world, at, to)?;
                self.surroundings.puddles.watch_between(world, at, to, &self.config)?;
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
        // Dropping an added activity tells its owner that it has ended.
        self.minds = EntityMap::default();
        if cause != StopCause::Unload {
            return Ok(());
        }
        let is_shown_busy = |pet: &Entity| self.loans.has(*pet) || pet.matches(&ours()) == Ok(true);
        Entity::all(&living())?.into_iter().filter(is_shown_busy).try_for_each(mind::stand_up)
    }
}

impl Life {
    fn nature_of(&self, pet: Entity) -> Result<&Nature> {
        let kind = pet.kind()?;
        self.natures.iter().find(|nature| nature.id == kind).ok_or_else(|| Error::new(format!("unknown kind `{kind}`")))
    }

    /// Reads what has been added, and frees the pets that were using what has gone.
    fn refresh_additions(&mut self) -> Result<()> {
        self.has_unread_additions = false;
        for addition in self.additions.refresh()? {
            self.free_users_of(addition);
        }
        Ok(())
    }

    fn free_users_of(&mut self, addition: u64) {
        for pet in self.surroundings.reservations.users_of(addition) {
            if let Some(mind) = self.minds.get_mut(pet) {
                log::unless_gone(mind.rouse(pet, &self.config));
            }
        }
    }

    fn give_order(&mut self, pet: Entity, order: Order) -> Result<()> {
        pet.set(&ORDER, order.name())?;
        self.start_afresh(pet)
    }

    /// Has a pet drop what it is doing, and take where it is as where it was left.
    fn start_afresh(&mut self, pet: Entity) -> Result<()> {
        orders::leave_here(pet)?;
        if !pet.matches(&ours())? {
            return lending::call_back(pet);
        }
        self.minds.get_or_insert_with(pet, Mind::default).rouse(pet, &self.config)?;
        self.bolt_if_in_peril(pet)
    }

    fn hurt(&mut self, pet: Entity, by: Option<Entity>) -> Result<()> {
        needs::change_mood(pet, |mood| *mood -= self.config.needs.hurt_mood)?;
        if !pet.matches(&ours())? {
            return Ok(());
        }
        let mind = self.minds.get_or_insert_with(pet, Mind::default);
        if mind.is_escaping() {
            return Ok(());
        }
        if !mind.is_flinching() {
            mind.memory.hurt_from = Some(by.filter(|by| by.exists()).unwrap_or(pet).body()?.at);
            mind.rouse(pet, &self.config)?;
        }
        self.bolt_if_in_peril(pet)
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

petwright_sdk::export!(Life);
