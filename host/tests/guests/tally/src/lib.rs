//! Petting leaves no trace in an entity's state, so `always` can't see it. This guest shows each player's open sessions
//! as an attribute, and logs an error unless each start is matched by exactly one end.

use petwright_sdk::petting::{self, Definition, Petting};
use petwright_sdk::{
    Attribute, Declared, Entity, Error, Grant, Guest, Manifest, Result, Start, StartCause, json, rows,
};

static OPEN: Attribute<f64> = Attribute::new("tally:open");

struct Tally;

impl Guest for Tally {
    fn declare() -> Manifest {
        let open = Declared::number(0.0..=1000.0, 0.0).on(json!({"kind": "player"}));
        Manifest::new("tally").grants(&[Grant::Entities]).attribute(&OPEN, open)
    }

    fn start(start: &Start) -> Result<Self> {
        petting::kind("cow", Definition::default(), petting::LOW)?;
        petting::hook("tally").on_start(Self::note_start)?;
        petting::hook("tally").on_end(Self::note_end)?;
        if start.cause() != StartCause::Reload {
            forget_sessions()?;
        }
        Ok(Self)
    }
}

impl Tally {
    fn note_start(&mut self, session: Petting) -> Result<()> {
        let key = key_of(&session);
        if rows::get::<bool>(&key)?.is_some() {
            return Err(Error::new("a session started twice"));
        }
        rows::set(&key, &true)?;
        show_count(&session.patter.label)
    }

    fn note_end(&mut self, session: Petting) -> Result<()> {
        let key = key_of(&session);
        // After a crash, the engine ends the sessions that this guest has just forgotten.
        if rows::get::<bool>(&key)?.is_none() && session.reason != Some(petting::Reason::WorldUnload) {
            return Err(Error::new("a session ended that wasn't open"));
        }
        rows::remove(&key)?;
        show_count(&session.patter.label)
    }
}

fn key_of(session: &Petting) -> String {
    format!("{}/{}", session.patter.label, session.target.id)
}

/// A host that is stopping or crashing may not deliver the last ends.
fn forget_sessions() -> Result<()> {
    for (key, _) in rows::scan::<bool>("")? {
        rows::remove(&key)?;
    }
    Entity::all(&json!({"kind": "player"}))?.into_iter().try_for_each(|player| player.set(&OPEN, 0.0))
}

fn show_count(patter: &str) -> Result<()> {
    match Entity::find(patter)? {
        Some(player) if player.kind()? == "player" => {
            player.set(&OPEN, rows::scan::<bool>(&format!("{patter}/"))?.len() as f64)
        }
        _ => Ok(()),
    }
}

petwright_sdk::export!(Tally);
