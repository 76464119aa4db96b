//! The Lavae: a small fire companion that gives light and warmth for as long as it is fed.

mod attributes;
mod commands;
mod config;
mod fetch;
mod food;
mod fright;
mod glow;
mod home;
mod hunger;
mod lavae;
mod movement;
mod skies;
mod sleep;
mod spread;
mod warmth;

use petwright_sdk::petting::{self, Definition, Mode, Source};
use petwright_sdk::{
    Button, Call, Click, Entity, EntityMap, Event, Grant, Guest, Json, Manifest, On, Result, Start, StopCause, Table,
    Tick, Ticks, attribute, json, log,
};

use crate::attributes::{ASLEEP, HUNGER};
use crate::config::Config;
use crate::lavae::Lavae;
use crate::movement::Mind;
use crate::skies::Skies;
use crate::spread::HotBlocks;

const NAME: &str = "lavae";

struct Keeper {
    config: Config,
    pets: Table<Lavae>,
    minds: EntityMap<Mind>,
    hot_blocks: HotBlocks,
}

/// The pattern for a real Lavae. A cosmetic one has another driver.
fn ours() -> Json {
    json!({"driver": NAME})
}

impl Guest for Keeper {
    fn declare() -> Manifest {
        let manifest = Manifest::new(NAME)
            .version(env!("CARGO_PKG_VERSION"))
            .description(env!("CARGO_PKG_DESCRIPTION"))
            .config::<Config>()
            .grants(&[Grant::Blocks, Grant::Spawn, Grant::Entities])
            .fuel(50_000_000, 2_000_000)
            .species(lavae::SPECIES, lavae::traits())
            .claim(json!({"kind": lavae::SPECIES}), 100)
            .items(config::BURNT_FOODS)
            .event("offer", &["id", "item", "accepted", "reason", "who", "text"])
            .event("haunted", &["id", "success"]);
        commands::declare(attributes::declare(manifest))
    }

    fn start(start: &Start) -> Result<Self> {
        let config: Config = start.config()?;
        config.check()?;
        for event in [On::Gained, On::Blocked] {
            start.listen(event, ours())?;
        }
        for attribute in ["hunger", "asleep", "panicking"] {
            start.listen(On::Changed(attribute), ours())?;
        }
        for what in ["damage", "target", "haunt"] {
            start.listen(On::Attempted(what), ours())?;
        }
        for event in [On::Used, On::Block] {
            start.listen(event, json!({}))?;
        }
        petting::kind(lavae::SPECIES, Definition::default(), petting::NORMAL)?;
        let hot_blocks = HotBlocks::recall(&config.heating)?;
        Ok(Self { pets: start.table(ours())?, minds: EntityMap::default(), hot_blocks, config })
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        let mut skies = Skies::default();
        if tick.now().is_multiple_of(Ticks::SECOND.0) {
            let sources = tick.rows(&self.pets).filter(|_| self.config.spread);
            log::unless_gone(self.hot_blocks.pass_second(sources, &self.config.heating));
            log::unless_gone(warmth::pass_second(tick.rows(&self.pets).len() > 0, &mut skies, &self.config.warmth));
        }
        for pet in tick.rows(&self.pets).filter(Lavae::is_adopted) {
            log::unless_gone(self.live(pet, &mut skies, tick.now()));
        }
        Ok(())
    }

    fn event(&mut self, event: Event) -> Result<()> {
        let config = &self.config;
        match event {
            Event::Gained(pet) => {
                self.minds.remove(pet);
                lavae::adopt(pet, config)
            }
            Event::Blocked(pet) => {
                self.minds.get_mut(pet).into_iter().for_each(|mind| mind.on_blocked(&config.movement));
                Ok(())
            }
            Event::Changed { entity, attribute: "hunger", .. } => glow::show(entity, entity.get(&HUNGER)?, config),
            Event::Changed { entity, attribute: "asleep", .. } => sleep::set(entity, entity.get(&ASLEEP)?),
            Event::Changed { entity, attribute: "panicking", .. } => fright::time_panic(entity, &config.fright),
            // With no target, the subject is the one who made the attempt.
            Event::Attempted { what, subject, details, .. } if details.get("target").is_some() => match what {
                "damage" => fright::on_damage(subject, &details, &config.fright),
                "target" => fright::start_fighting(subject, &config.fright),
                _ => fright::on_haunt(subject, config),
            },
            Event::Block { world, at, to, .. } => self.hot_blocks.forget_between(world, at, to),
            _ => Ok(()),
        }
    }

    fn used(&mut self, click: &Click) -> Result<bool> {
        match (click.entity, &click.item) {
            (Some(pet), Some(item)) if click.button != Button::Release && is_ours(pet)? => {
                food::offer(pet, click.player, item, &self.config.food).map(|()| true)
            }
            // The click isn't taken, so that a guest which shows petting sees it too.
            (Some(pet), None) if click.button == Button::Click && is_ours(pet)? => {
                Self::tap(click.player, pet).map(|()| false)
            }
            _ => Ok(false),
        }
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        commands::run(call, &self.config)
    }

    /// Otherwise it would lie there for ever, and players stay warm. Its own attributes are kept for its next load.
    fn stop(&mut self, cause: StopCause) -> Result<()> {
        if cause != StopCause::Unload {
            return Ok(());
        }
        Entity::all(&ours())?.into_iter().try_for_each(|pet| pet.set(&attribute::POSE, "stand"))?;
        warmth::cool_everyone()
    }
}

impl Keeper {
    /// Nothing comes of it if the petting engine refuses, or isn't loaded.
    fn tap(player: Entity, pet: Entity) -> Result<()> {
        petting::may_touch(player, pet, move |_: &mut Self| {
            petting::apply(player, pet, Mode::Tap, Source::Local, |_: &mut Self, _| Ok(()))
        })
    }

    /// One tick of one Lavae's life. Each step keeps `pet` up to date for the next.
    fn live(&mut self, mut pet: Lavae, skies: &mut Skies, now: u64) -> Result<()> {
        let config = &self.config;
        if pet.is_due(Ticks::SECOND, now) {
            hunger::pass_second(&mut pet, config)?;
        }
        if pet.is_due(config.food.eat_every, now) {
            food::eat_if_room(&mut pet, config)?;
        }
        fright::calm_down_when_due(&mut pet, now)?;
        if pet.is_due(pet.sleep_period(), now) {
            let sky = skies.of(pet.world)?;
            sleep::test(&mut pet, sky, config, now)?;
        }
        self.minds.get_or_insert_with(pet.id, || Mind::of(&pet)).step(&pet, config, now)
    }
}

fn is_ours(entity: Entity) -> Result<bool> {
    entity.matches(&ours())
}

petwright_sdk::export!(Keeper);
