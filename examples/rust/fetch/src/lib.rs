//! A dog runs after its owner's thrown stick, and brings it back.

use std::collections::BTreeMap;

use petwright_sdk::attribute::{INVENTORY, OWNER};
use petwright_sdk::{Entity, Event, Grant, Guest, Manifest, On, Result, Start, Tick, Ticks, json, log, service, world};

/// The lowest wins: this outranks a living pet's idling (200), and not its hunger (50).
const PRIORITY: i32 = 100;
const PATIENCE: Ticks = Ticks::seconds(30.0);
const SPEED: f64 = 7.0;
const REACH: f64 = 1.5;

struct Game {
    player: Entity,
    /// Gone, once the dog has it.
    stick: Entity,
}

#[derive(Default)]
struct Fetch {
    /// By dog.
    games: BTreeMap<Entity, Game>,
}

impl Guest for Fetch {
    fn declare() -> Manifest {
        Manifest::new("fetch").grants(&[Grant::Entities, Grant::Spawn]).tick_every(5)
    }

    fn start(start: &Start) -> Result<Self> {
        let thrown = json!({"item": "stick", "not": {"owner": null}});
        let carrying = json!({"kind": "wolf", "inventory": {"stick": {"min": 1}}});
        start.listen(On::Appeared, json!({"any": [thrown, carrying]}))?;
        start.listen(On::Lost, json!({}))?;
        // No game outlasts a restart or a reload.
        Entity::all(&json!({"driver": "fetch"}))?.into_iter().try_for_each(Entity::give_back)?;
        Entity::all(&carrying)?.into_iter().try_for_each(drop_stick)?;
        Ok(Self::default())
    }

    fn event(&mut self, event: Event) -> Result<()> {
        match event {
            // Its chunk was unloaded in the middle of a game.
            Event::Appeared { entity: dog, .. } if has_stick(dog)? => drop_stick(dog),
            Event::Appeared { entity: stick, .. } => self.begin(stick),
            // The lease is over: the dog is hungry, or the game took too long.
            Event::Lost(dog) if self.games.remove(&dog).is_some() && has_stick(dog)? => drop_stick(dog),
            _ => Ok(()),
        }
    }

    fn tick(&mut self, _: &Tick) -> Result<()> {
        for (&dog, game) in &self.games {
            log::unless_gone(play(dog, game));
        }
        Ok(())
    }
}

impl Fetch {
    fn begin(&mut self, stick: Entity) -> Result<()> {
        let Some(player) = stick.get(&OWNER)? else { return Ok(()) };
        let from = player.body()?;
        for dog in from.world.nearest(from.at, 16.0, &json!({"kind": "wolf", "owner": player.label()?}), 4)? {
            if !self.games.contains_key(&dog) && dog.borrow(PRIORITY, PATIENCE)? {
                self.games.insert(dog, Game { player, stick });
                let doing = json!({"pet": dog.label()?, "activity": "fetching", "why": "its owner threw a stick"});
                service::send("life", "doing", &doing)?;
                return dog.sound("bark");
            }
        }
        Ok(())
    }
}

fn play(dog: Entity, game: &Game) -> Result<()> {
    let is_returning = has_stick(dog)?;
    let target = if is_returning { game.player } else { game.stick };
    let Ok(goal) = target.body() else { return dog.give_back() };
    if dog.body()?.at.distance(goal.at) > REACH {
        dog.go_within(goal.at, SPEED, 1.0)
    } else if is_returning {
        dog.give("stick", -1)?;
        game.player.give("stick", 1)?;
        dog.give_back()
    } else {
        world::attempt("pick-up", Some(dog), Some(game.stick), &json!({})).map(drop)
    }
}

fn has_stick(dog: Entity) -> Result<bool> {
    Ok(dog.get(&INVENTORY)?.contains_key("stick"))
}

fn drop_stick(dog: Entity) -> Result<()> {
    world::attempt("drop-item", Some(dog), None, &json!({"item": "stick"})).map(drop)
}

petwright_sdk::export!(Fetch);
