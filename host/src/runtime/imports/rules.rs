use super::{Reply, cost};
use crate::error::Result;
use crate::runtime::bindings::wit::rules;
use crate::runtime::instance::Context;
use crate::world::{Guard, Role};
use crate::{json, name};

impl rules::Host for Context {
    fn guard(&mut self, key: String, attempts: Vec<String>, role: rules::Role, pattern: String) -> Reply<()> {
        let guest = self.change(cost::EVENT * attempts.len())?;
        name::check("key", &key)?;
        let guard = Guard {
            deeds: attempts.into_iter().map(|what| json::read(what.into())).collect::<Result<_>>()?,
            role: match role {
                rules::Role::Actor => Role::Actor,
                rules::Role::Target => Role::Target,
            },
            pattern: self.pattern(&pattern)?,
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
