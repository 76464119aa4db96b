//! The petting engine, typed. Everything here works whether or not the engine is loaded yet.
//!
#![doc = example!("bunnies")]

mod hooks;
#[doc(hidden)]
pub mod protocol;
mod rules;

use serde::de::DeserializeOwned;

pub use self::hooks::{Subscription, hook, refuse};
pub use self::protocol::{
    Code, Definition, Hook, Mode, Outcome, Party, Petting, Reason, Session, Source, TargetKind, Verdict,
};
use self::protocol::{ENGINE, SESSIONS, VERSION};
pub use self::rules::{Predicate, Rule, forget_kind, kind};
use crate::service::{self, Whose};
use crate::{Entity, Guest, Json, Result, Ticks, json};

/// How far apart the centres of the hit boxes may be for a tap.
pub const RANGE: f64 = 3.0;
/// How long after a tap its target refuses another.
pub const TAP_COOLDOWN: Ticks = Ticks(20);
/// How long a session lasts past its last refresh.
pub const TIMEOUT: Ticks = Ticks(20);
/// How often a consumer should apply a hold again.
pub const REFRESH: Ticks = Ticks(10);
/// How long a consumer should show the arm.
pub const REACH: Ticks = Ticks(30);
/// The arm's angle when no handler gives one.
pub const ARM_ANGLE: f64 = 0.37;
/// The angle for handlers to give for a morphed target.
pub const MORPHED_ARM_ANGLE: f64 = 0.27;

/// A priority that goes before most.
pub const HIGH: i32 = 0;
/// The usual priority.
pub const NORMAL: i32 = 100;
/// A priority that goes after most.
pub const LOW: i32 = 200;

/// Runs one of the engine's commands, with the version put in front of `args`.
pub fn request<G: Guest, R: DeserializeOwned>(
    command: &str,
    args: &[Json],
    then: impl FnOnce(&mut G, Result<R>) -> Result<()> + 'static,
) -> Result<()> {
    service::request(ENGINE, command, &versioned(args), then)
}

fn versioned(args: &[Json]) -> Json {
    [&[VERSION.into()], args].concat().into()
}

/// Pets a target. `then` is told whether it was applied.
pub fn apply<G: Guest>(
    patter: Entity,
    target: Entity,
    mode: Mode,
    source: Source,
    then: impl FnOnce(&mut G, Result<Outcome>) -> Result<()> + 'static,
) -> Result<()> {
    request("ApplyPet", &[patter.label()?.into(), target.label()?.into(), json!(mode), json!(source)], then)
}

/// Opens a local session, or keeps it open. It checks only that the target is alive: ask [`may_hold`] first.
pub fn hold(patter: Entity, target: Entity) -> Result<()> {
    service::send(ENGINE, "ApplyPet", &versioned(&[patter.label()?.into(), target.label()?.into(), json!(Mode::Hold)]))
}

/// Ends a session as `Released`, if it is open.
pub fn release(patter: Entity, target: Entity, source: Source) -> Result<()> {
    service::send(
        ENGINE,
        "EndPet",
        &versioned(&[patter.label()?.into(), target.label()?.into(), json!(Reason::Released), json!(source)]),
    )
}

/// Runs `then` if the patter can pet with what they hold, and the target's definition has `allow_world_pet`. The engine
/// leaves both checks to its consumers. With no engine loaded, nothing runs.
pub fn may_touch<G: Guest>(
    patter: Entity,
    target: Entity,
    then: impl FnOnce(&mut G) -> Result<()> + 'static,
) -> Result<()> {
    let target = target.label()?;
    request("IsPetHand", &[patter.label()?.into()], move |_: &mut G, is_pet_hand| {
        if is_pet_hand != Ok(true) {
            return Ok(());
        }
        request("GetDefinition", &[target.into()], |guest, definition: Result<Option<Definition>>| match definition? {
            Some(definition) if definition.allow_world_pet => then(guest),
            _ => Ok(()),
        })
    })
}

/// As [`may_touch`], but it must also pass every check that the engine makes of a tap, except the cooldown.
pub fn may_hold<G: Guest>(
    patter: Entity,
    target: Entity,
    then: impl FnOnce(&mut G) -> Result<()> + 'static,
) -> Result<()> {
    may_touch(patter, target, move |_: &mut G| {
        request(
            "CanPet",
            &[patter.label()?.into(), target.label()?.into()],
            |guest, can| if can? { then(guest) } else { Ok(()) },
        )
    })
}

/// A target's open sessions. It needs no request, so it works inside a hook too.
pub fn sessions(target: Entity) -> Result<Vec<Session>> {
    let found = service::query(ENGINE, &format!("{SESSIONS}{}/", target.to_bits()));
    found.or_else(|error| if error.is_unavailable() { Ok(Vec::new()) } else { Err(error) })
}

/// Removes all of this guest's entries and handlers. Returns how many there were.
pub fn clear() -> Result<u32> {
    service::clear(Whose::Own, ENGINE)
}
