//! Cosmetic pets: a real mob that trails one player, and has no effect on anything.

mod catalogue;
mod commands;
mod config;
mod editor;
mod follow;
mod orbit;
mod presence;
mod profile;
mod safeguards;
mod zones;

use std::collections::BTreeMap;

use petwright_sdk::{
    Button, Call, Click, Entity, EntityMap, Event, Grant, Guest, Intents, Json, Manifest, On, Result, Start, StopCause,
    Table, Tick, attribute, json, log,
};

use crate::catalogue::Catalogue;
use crate::config::Config;
use crate::follow::{Mind, Pet, Turn};
use crate::presence::Player;
use crate::profile::Profile;
use crate::zones::NoPetZones;

const NAME: &str = "pets";

struct Pets {
    config: Config,
    catalogue: Catalogue,
    zones: NoPetZones,
    pets: Table<Pet>,
    /// Watched only if there are regions for them to walk into.
    players: Option<Table<Player>>,
    minds: EntityMap<Mind>,
    /// Players whose pet should be out but isn't, and when to try again.
    waiting: BTreeMap<Entity, u64>,
}

/// The pattern for the pets that are out.
fn ours() -> Json {
    json!({"driver": NAME})
}

impl Guest for Pets {
    fn declare() -> Manifest {
        commands::declare(
            Manifest::new(NAME)
                .version(env!("CARGO_PKG_VERSION"))
                .description(env!("CARGO_PKG_DESCRIPTION"))
                .config::<Config>()
                .grants(&[Grant::Spawn, Grant::Entities, Grant::Store])
                .fuel(50_000_000, 100_000),
        )
    }

    fn start(start: &Start) -> Result<Self> {
        let config: Config = start.config()?;
        let catalogue = Catalogue::new(&config)?;
        config.check(&catalogue)?;
        if !config.dialogs && start.cause() == petwright_sdk::StartCause::Load {
            log::warn("dialogs are off, so players can't open the pet editor");
        }

        let players = json!({"kind": "player"});
        for attribute in ["online", "health", "vanished", "mode", "permissions"] {
            start.listen(On::Changed(attribute), players.clone())?;
        }
        start.listen(On::Teleported, players.clone())?;
        for meddling in [On::Changed("owner"), On::Changed("team"), On::Teleported] {
            start.listen(meddling, ours())?;
        }
        start.listen(On::Changed("team"), json!({"team": config.team()}))?;
        start.listen(On::Appeared, json!({"any": [players, config.tagged(), {"team": config.team()}]}))?;
        for event in [On::Removed, On::Blocked, On::Used, On::Species, On::Sky, On::Stored] {
            start.listen(event, json!({}))?;
        }

        let mut pets = Self {
            zones: NoPetZones::new(&config)?,
            pets: start.table(ours())?,
            players: (!config.disabled_regions.is_empty()).then(|| start.table(json!({"online": true}))).transpose()?,
            minds: EntityMap::default(),
            waiting: BTreeMap::new(),
            config,
            catalogue,
        };
        safeguards::install(&pets.config)?;
        pets.reconcile_everyone()?;
        Ok(pets)
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        self.watch_regions(tick);
        self.retry_waiting(tick.now());
        let mut turn =
            Turn { config: &self.config.movement, zones: &self.zones, now: tick.now(), intents: Intents::new() };
        for pet in tick.rows(&self.pets) {
            let mind = self.minds.get_or_insert_with(pet.id, Mind::default);
            if let Some(species) = self.catalogue.species(pet.species) {
                log::unless_gone(follow::step(&pet, species, mind, &mut turn));
            }
        }
        // At the edge of an unloaded chunk, an orbiting pet waits for the circle to come round.
        let refusals = turn.intents.finish().into_iter().filter(|(_, error)| !error.is_unavailable());
        refusals.for_each(|(_, error)| log::unless_gone(Err(error)));
        Ok(())
    }

    fn event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Changed { entity: pet, .. } | Event::Teleported { entity: pet, .. } if pet.matches(&ours())? => {
                presence::player_of(&pet.label()?)?.map_or(Ok(()), |player| self.reconcile(player))
            }
            Event::Changed { entity: player, attribute: "online", .. }
            | Event::Teleported { entity: player, new_world: true, .. } => self.welcome(player),
            Event::Changed { entity, attribute: "team", .. } => safeguards::keep_team_for_pets(entity, &self.config),
            Event::Changed { entity: player, .. } | Event::Teleported { entity: player, .. } => self.reconcile(player),
            Event::Appeared { entity, with_chunk, .. } => self.on_appearance(entity, with_chunk),
            Event::Removed { label, .. } => self.on_removal(&label),
            Event::Blocked(pet) => {
                self.minds.get_mut(pet).map_or(Ok(()), |mind| follow::on_blocked(pet, mind, &self.config.movement))
            }
            Event::Stored { key, .. } => Profile::player_at(&key)?.map_or(Ok(()), |player| self.reconcile(player)),
            Event::Sky(_) => self.zones.locate(&self.config),
            Event::Species => {
                self.catalogue = Catalogue::new(&self.config)?;
                self.reconcile_everyone()
            }
            _ => Ok(()),
        }
    }

    fn used(&mut self, click: &Click) -> Result<bool> {
        let Some(pet) = click.entity.filter(|_| click.button != Button::Release) else { return Ok(false) };
        let is_their_pet = pet.get(&attribute::OWNER)? == Some(click.player) && pet.matches(&ours())?;
        if is_their_pet {
            editor::open(click.player, &self.config)?;
        }
        Ok(is_their_pet)
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        self.run(call)
    }

    fn stop(&mut self, cause: StopCause) -> Result<()> {
        if cause != StopCause::Reload {
            safeguards::remove_all(&self.config.tagged(), "stopped")?;
        }
        Ok(())
    }
}

petwright_sdk::export!(Pets);
