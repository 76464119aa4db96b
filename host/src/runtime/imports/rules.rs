use super::{Reply, cost};
use crate::error::Result;
use crate::runtime::bindings::wit::rules;
use crate::runtime::instance::Context;
use crate::world::{Guard, Role};
use crate::{Grant, json, name};

const MAX_GUARDS: usize = 64;

impl rules::Host for Context {
    fn guard(&mut self, key: String, attempts: Vec<String>, role: rules::Role, pattern: String) -> Reply<()> {
        let guest = self.change(cost::EVENT * attempts.len())?;
        name::check("key", &key)?;
        self.quota(attempts.len(), 64, "attempts in a guard")?;
        let others = self.runtime.world.guards.keys().filter(|(owner, other)| *owner == guest && *other != key).count();
        self.quota(others + 1, MAX_GUARDS, "guards")?;
        let pattern = self.pattern(&pattern)?;
        let guard = Guard {
            deeds: attempts.into_iter().map(|what| json::read(what.into())).collect::<Result<_>>()?,
            role: match role {
                rules::Role::Actor => Role::Actor,
                rules::Role::Target => Role::Target,
            },
            pattern: if self.has(Grant::Entities) { pattern } else { pattern.and_driven_by(guest) },
            is_renewed: true,
        };
        self.world().guards.insert((guest, key), guard);
        Ok(())
    }

    fn unguard(&mut self, key: String) -> Reply<()> {
        let guest = self.change(cost::WRITE)?;
        self.world().guards.remove(&(guest, key));
        Ok(())
    }
}
