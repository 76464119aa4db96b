//! Every event that the host reports. To add one, or a key, add it here and to the table in `docs/scenarios.md`.

use std::sync::Arc;

use glam::{DVec3, IVec3};
use serde::Serialize;
use smol_str::SmolStr;

use super::keys::{EventPart, KeyWriter, Nullable, Rounded, host_events, key_group, single_values};
use crate::json::{Json, Object};
use crate::model::action::Deed;
use crate::model::space::HitBox;

host_events! {
    Spawn "spawn" { entity: EntitySummary }
    Remove "remove" { entity: EntitySummary, reason: String }
    Died "petwright:died" { death: Box<DeathSummary> }
    Teleport "teleport" { entity: EntitySummary }
    Attempt "attempt" { attempt: Box<AttemptSummary>, allowed: bool }
    /// `to` is there for a fill of more than one block.
    Block "block" { world: Arc<str>, at: IVec3, to: Option<IVec3>, block: BlockSummary }
    Item "item" { who: SmolStr, item: String, count: i64 }
    Sound "sound" { id: SmolStr, sound: String }
    Particle "particle" { id: SmolStr, particle: String }
    Message "message" { to: SmolStr, key: String, text: String }
    Dialog "dialog" { to: SmolStr, fields: Json }
    Form "petwright:form" { to: SmolStr, form: Box<FormSummary> }
    Call "call" { command: String, result: Option<Json>, error: Option<String> }
    Guest "guest" { state: GuestState, error: Option<String> }
    Log "log" { level: LogLevel, text: String }
    Saved "saved" { key: String, version: u64 }
    Update "update" { id: SmolStr, at: Option<DVec3>, yaw: Option<Rounded>, changes: Option<Box<EntityChanges>> }
    /// With no `to`, it means stop.
    Intent "intent" { id: SmolStr, intent: u64, to: Nullable<DVec3>, speed: Option<Rounded>, within: Option<Rounded> }
}

key_group! {
    /// What an entity is, and where.
    EntitySummary { id: SmolStr, kind: Arc<str>, world: Arc<str>, at: DVec3 }
}

key_group! {
    /// Who died, of what, and at whose hand.
    DeathSummary { entity: EntitySummary, name: Option<String>, owner: Option<String>, cause: Option<String>, killer: Option<SmolStr> }
}

key_group! {
    /// A form that has been checked.
    FormSummary {
        title: Option<String>,
        fields: Json,
        command: Option<String>,
        submit: Option<String>,
        context: Option<Json>,
    }
}

key_group! {
    /// An attempt, with names in place of ids. `world` is there only with `at`.
    AttemptSummary {
        who: Option<SmolStr>,
        what: Deed,
        target: Option<SmolStr>,
        world: Option<Arc<str>>,
        at: Option<DVec3>,
        amount: Option<f64>,
        cause: Option<String>,
        item: Option<String>,
        block: Option<String>,
        into: Option<Arc<str>>,
    }
}

key_group! {
    /// What a game doesn't know yet about an entity, apart from its pose.
    #[derive(Default)]
    EntityChanges {
        kind: Option<Arc<str>>,
        world: Option<Arc<str>>,
        size: Option<HitBox>,
        driver: Option<Nullable<Arc<str>>>,
        guarded: Option<GuardedAttempts>,
        keep: Option<bool>,
        attributes: Option<Object>,
    }
}

/// A block's kind and state. The state's keys stand beside the event's own.
#[derive(Clone)]
pub(crate) struct BlockSummary {
    pub(crate) kind: Arc<str>,
    pub(crate) defaults: Arc<Object>,
    pub(crate) given: Arc<Object>,
}

impl EventPart for BlockSummary {
    fn write<W: KeyWriter>(&self, name: &str, writer: &mut W) -> Result<(), W::Error> {
        self.kind.write(name, writer)?;
        for (key, default) in &*self.defaults {
            writer.write_key(key, self.given.get(key).unwrap_or(default))?;
        }
        for (key, value) in self.given.iter().filter(|(key, _)| !self.defaults.contains_key(*key)) {
            writer.write_key(key, value)?;
        }
        Ok(())
    }
}

/// The kinds of attempt that guards would refuse, if an entity made them and if it suffered them.
#[derive(Clone, Serialize)]
pub(crate) struct GuardedAttempts {
    pub(crate) actor: Vec<Deed>,
    pub(crate) target: Vec<Deed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GuestState {
    Loaded,
    Unloaded,
    Reloaded,
    Faulted,
    Restarted,
    Quarantined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogLevel {
    Debug,
    Info,
    Warn,
    Error,
}

single_values! {
    GuardedAttempts => |attempts| attempts;
    GuestState => |state| state;
    LogLevel => |level| level;
}
