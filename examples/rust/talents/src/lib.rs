//! Pets gain levels from pats and from defending their owner, and a player spends the points in a form.
//!
//! It shows most of what a mod can use: another guest's events, deaths, an activity with callbacks, a treat, commands, a
//! form, looks, a pet's own speed and health, and the store.

mod commands;
mod defence;
mod record;

use petwright_sdk::{Call, Entity, Event, Grant, Guest, Json, Manifest, On, Result, Start, json, life};

use crate::defence::Threats;
use crate::record::Record;

const EXPERIENCE_FOR_A_PAT: u32 = 1;
const EXPERIENCE_FOR_A_DEFENCE: u32 = 5;

struct Talents {
    threats: Threats,
}

/// The pattern for living pets.
fn pets() -> Json {
    json!({"claimant": "life"})
}

impl Guest for Talents {
    fn declare() -> Manifest {
        let manifest = Manifest::new("talents")
            .version("1.0.0")
            .description(env!("CARGO_PKG_DESCRIPTION"))
            .requires("life", "*")
            .grants(&[Grant::Entities, Grant::Store])
            .species("talents:corgi", json!({"like": "wolf", "height": 0.6}))
            .species("talents:drake", json!({"like": "cat", "width": 0.8, "height": 0.9, "fireproof": true}))
            .items(&["talents:biscuit"])
            .looks(looks());
        commands::declare(record::declare(manifest))
    }

    fn start(start: &Start) -> Result<Self> {
        start.listen(On::Emitted("petting", "pet-start"), pets())?;
        start.listen(On::Attempted("damage"), json!({"kind": "player"}))?;
        start.listen(On::Died, json!({"hostile": true}))?;
        start.listen(On::Appeared, pets())?;
        start.listen(On::Changed("owner"), pets())?;
        start.listen(On::Stored, json!({}))?;
        life::add_food(json!({"item": "talents:biscuit", "servings": 0, "needs": {"mood": 15, "hunger": 5}}))?;
        defence::add_activity()?;
        Entity::all(&pets())?.into_iter().try_for_each(record::show)?;
        Ok(Self { threats: Threats::default() })
    }

    fn event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Emitted { subject: Some(pet), .. } => Record::gain(pet, EXPERIENCE_FOR_A_PAT),
            Event::Attempted { subject: player, who: Some(attacker), .. } => self.threats.note(player, attacker),
            Event::Died { entity: foe, killer: Some(pet), .. } if self.threats.was_defence(pet, foe)? => {
                Record::gain(pet, EXPERIENCE_FOR_A_DEFENCE)
            }
            Event::Appeared { entity: pet, .. } | Event::Changed { entity: pet, .. } => record::show(pet),
            Event::Stored { key, .. } => record::pet_of(&key)?.map_or(Ok(()), record::show),
            _ => Ok(()),
        }
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        commands::run(call)
    }
}

fn looks() -> Json {
    json!({
        "species": {
            "talents:corgi": {
                "colours": {"coat": "#e09a4c", "belly": "#ffffff", "paws": "#ffffff"},
                "markings": [{"kind": "blaze", "colour": "#ffffff"}],
                "legs": "short", "ears": "pointed", "tail": "stub",
            },
            "talents:drake": {
                "plan": "beast",
                "colours": {"coat": "#3f9b6b", "accent": "#e8c547"},
                "ears": "none", "tail": "thick", "extras": ["wings", "horns", "spines"],
            },
        },
        "items": {"talents:biscuit": {"label": "Biscuit", "colour": "#c98f4e", "shape": "slab"}},
    })
}

petwright_sdk::export!(Talents);
