//! Guards, which the host enforces with no call to the guest, so they hold while it is faulted.
//!
//! Without [`Grant::Entities`](crate::Grant), a guard covers only the entities that this guest drives.
//!
#![doc = example!("guardian")]

use crate::bindings::wit::rules as wit;
use crate::{Json, Result};

/// Refuses these attempts by any entity that matches, or by its projectiles. Using a key again replaces its guard.
pub fn forbid(key: &str, attempts: &[&str], pattern: &Json) -> Result<()> {
    guard(key, attempts, wit::Role::Actor, pattern)
}

/// Refuses these attempts on any entity that matches. Using a key again replaces its guard.
pub fn protect(key: &str, attempts: &[&str], pattern: &Json) -> Result<()> {
    guard(key, attempts, wit::Role::Target, pattern)
}

/// Removes the guard with this key.
pub fn lift(key: &str) -> Result<()> {
    Ok(wit::unguard(key)?)
}

fn guard(key: &str, attempts: &[&str], role: wit::Role, pattern: &Json) -> Result<()> {
    let attempts: Vec<_> = attempts.iter().map(ToString::to_string).collect();
    Ok(wit::guard(key, &attempts, role, &pattern.to_string())?)
}
