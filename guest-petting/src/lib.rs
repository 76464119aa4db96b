//! The petting engine. It owns the rules, the sessions and the order of hooks. It reads no input and
//! makes no sound or particle: its consumers do.

mod args;
mod commands;
mod gates;
mod hooks;
mod registering;
mod rules;
mod sessions;
mod target;

use petwright_sdk::petting::Reason;
use petwright_sdk::petting::protocol::{ENGINE, SESSIONS};
use petwright_sdk::world::Species;
use petwright_sdk::{Call, Event, Guest, Json, Manifest, On, Result, Start, StartCause, StopCause, Tick, json};

use crate::sessions::Sessions;

struct Engine {
    sessions: Sessions,
    species: Vec<Species>,
}

impl Guest for Engine {
    fn declare() -> Manifest {
        commands::declare(Manifest::new(ENGINE))
            .version(env!("CARGO_PKG_VERSION"))
            .description(env!("CARGO_PKG_DESCRIPTION"))
            .fuel(200_000_000, 200_000)
            .publish(SESSIONS)
            .event("pet-start", &["patter", "target", "mode", "source"])
            .event("pet-hold", &["patter", "target", "source"])
            .event("pet-end", &["patter", "target", "reason", "source"])
            .event_parties("pet-start", "target", Some("patter"))
            .event_parties("pet-hold", "target", Some("patter"))
            .event_parties("pet-end", "target", Some("patter"))
            .event("hook", &["hook", "owner", "name", "target"])
            .event_parties("hook", "target", None)
    }

    fn start(start: &Start) -> Result<Self> {
        start.listen(On::Removed, json!({}))?;
        start.listen(On::Species, json!({}))?;
        let mut engine = Self { sessions: Sessions::restore()?, species: Species::all()? };
        match start.cause() {
            StartCause::Fault | StartCause::Reload => gates::sweep_cooldowns()?,
            // A crash, or a quarantine at shutdown, left no chance to end what was open.
            _ => engine.reset_world()?,
        }
        Ok(engine)
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        self.sessions.expire(tick.now())
    }

    fn event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Removed { entity, reason, .. } if reason != "unloaded" => gates::set_last_pet_tick(entity, None),
            Event::Species => Species::all().map(|species| self.species = species),
            _ => Ok(()),
        }
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        commands::run(self, call)
    }

    fn stop(&mut self, cause: StopCause) -> Result<()> {
        if cause == StopCause::Reload { Ok(()) } else { self.reset_world() }
    }
}

impl Engine {
    /// Ends every session and forgets every cooldown. Registrations stay.
    fn reset_world(&mut self) -> Result<()> {
        self.sessions.end_all(Reason::WorldUnload)?;
        gates::clear_cooldowns()
    }
}

petwright_sdk::export!(Engine);
