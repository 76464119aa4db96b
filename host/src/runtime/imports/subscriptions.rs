//! `wit/subscriptions.wit`: the interfaces `tables`, `events`, `rules` and `log`.

use super::{ImportResult, cost};
use crate::error::{Result, bail};
use crate::json::{self, Json, Object};
use crate::model::action::Deed;
use crate::model::event::{COMMON_KEYS, HostEvent, LogLevel};
use crate::model::form;
use crate::model::name::{self, shorten};
use crate::runtime::MAX_LOG_CHARS;
use crate::runtime::bindings::wit::log::{self, Level};
use crate::runtime::bindings::wit::{events, rules, tables};
use crate::runtime::broker::Subscription;
use crate::runtime::guests::Context;
use crate::runtime::tables::Table;
use crate::world::control::{self, Guard, ResolvedAttempt, Role};
use crate::world::entity::EntityId;
use crate::world::{GuestEvent, sim};
use crate::{Grant, work};

const MAX_TABLES: usize = 8;
const MAX_COLUMNS: usize = 64;
const MAX_SUBSCRIPTIONS: usize = 64;
const MAX_GUARDS: usize = 64;
const MAX_FORM: usize = 64 << 10;
const WORK_TO_COMPARE_KEYS: usize = 6;
const WORK_TO_CHECK_A_VALUE: usize = 2_000;

impl tables::Host for Context {
    fn open(&mut self, pattern: String, columns: Vec<String>) -> ImportResult<u32> {
        self.charge(cost::WRITE * columns.len())?;
        self.quota(self.tables.len() + 1, MAX_TABLES, "tables")?;
        self.quota(columns.len(), MAX_COLUMNS, "columns in a table")?;
        let table = Table::new(self.pattern(&pattern)?, &columns, self.world())?;
        self.tables.push(table);
        Ok(self.tables.len() as u32 - 1)
    }

    fn skip(&mut self, id: u64, until: u64) -> ImportResult<()> {
        let id = self.driven(id, cost::LOOKUP)?;
        self.world().entities.skip_until(id, until);
        Ok(())
    }
}

impl events::Host for Context {
    fn listen(&mut self, event: String, pattern: String) -> ImportResult<u32> {
        let subscription = Subscription::new(&event, self.pattern(&pattern)?, self.world())?;
        self.quota(self.subscriptions.len() + 1, MAX_SUBSCRIPTIONS, "subscriptions")?;
        if let Some(source) = &subscription.source {
            let guest = self.charge(0)?;
            self.runtime.warn_if_undeclared(guest, source);
        }
        self.subscriptions.push(subscription);
        Ok(self.subscriptions.len() as u32 - 1)
    }

    fn consume(&mut self) -> wasmtime::Result<()> {
        self.charge(cost::LOOKUP)?;
        self.has_consumed = true;
        Ok(())
    }

    fn emit(&mut self, event: String, fields: String) -> ImportResult<()> {
        let event = self.own_event(event, &fields)?;
        let guest = self.charge(0)?;
        self.world().emit_guests_own(guest, event);
        Ok(())
    }

    fn sound(&mut self, id: u64, sound: String) -> ImportResult<()> {
        let id = self.entity_to_change(id, cost::EVENT)?;
        let sound = name::check("sound", &sound)?;
        let world = self.world();
        if control::is_refused(world, &ResolvedAttempt::by(&world.entities[id], Deed::Sound)) {
            self.count_as_event();
        } else {
            sim::play_sound(world, id, sound);
        }
        Ok(())
    }

    fn particle(&mut self, id: u64, particle: String) -> ImportResult<()> {
        let id = self.entity_to_change(id, cost::EVENT)?;
        let world = self.world();
        name::check("particle", &particle)?;
        world.emit(HostEvent::Particle { id: world.entities.label(id).clone(), particle });
        Ok(())
    }

    fn message(&mut self, to: u64, key: String, text: String) -> ImportResult<()> {
        let to = self.entity_to_change(to, cost::EVENT + text.len())?;
        self.make_room_for_events(text.len())?;
        let world = self.world();
        name::check("key", &key)?;
        world.emit(HostEvent::Message { to: world.entities.label(to).clone(), key, text });
        Ok(())
    }

    fn dialog(&mut self, to: u64, fields: String) -> ImportResult<()> {
        let to = self.entity_to_change(to, cost::EVENT)?;
        self.make_room_for_json(&fields)?;
        let text = fields;
        let fields = json::parse(&text)?;
        if let Json::Object(form) = fields {
            self.quota(text.len(), MAX_FORM, "bytes in a form")?;
            self.charge(WORK_TO_CHECK_A_VALUE * json::most_values_in(&text))?;
            return self.show_form(to, form);
        }
        let is_field = |field: &Json| field["key"].is_string() && field.get("value").is_some();
        if !fields.as_array().is_some_and(|fields| fields.iter().all(is_field)) {
            bail!(
                Invalid,
                "a dialog is a form, which is an object, or a list of objects that each have `key` and `value`"
            );
        }
        let world = self.world();
        world.emit(HostEvent::Dialog { to: world.entities.label(to).clone(), fields });
        Ok(())
    }
}

impl Context {
    fn show_form(&mut self, to: EntityId, source: Object) -> ImportResult<()> {
        let guest = self.charge(0)?;
        let mut form = form::read(source).map_err(|error| error.with_path_spelt_out().context("the form"))?;
        if let Some(command) = &mut form.command
            && let Some(guest) = self.runtime.guests.get(guest)
        {
            *command = guest.plugin.manifest.find_command(command)?.0.into();
        }
        let world = self.world();
        world.emit(HostEvent::Form { to: world.entities.label(to).clone(), form: form.into() });
        Ok(())
    }

    /// Checks one of the guest's own events against its manifest.
    pub(super) fn own_event(&mut self, event: String, fields: &str) -> ImportResult<GuestEvent> {
        let guest = self.charge(cost::EVENT)?;
        self.make_room_for_json(fields)?;
        let Some(declared) = self.runtime.guests.get(guest).and_then(|guest| guest.plugin.manifest.events.get(&event))
        else {
            bail!(Invalid, "the manifest declares no event `{}`", name::shorten(&event, 60));
        };
        let fields = json::parse_object(fields)?;
        let is_unknown = |key: &&String| {
            work::spend((WORK_TO_COMPARE_KEYS + key.len() / 16) * declared.keys.len());
            work::is_overspent() || !declared.keys.contains(key) || COMMON_KEYS.contains(&key.as_str())
        };
        if let Some(key) = fields.keys().find(is_unknown) {
            return Err(name::unknown("key", key, &declared.keys)
                .context(format_args!("in the event `{event}`"))
                .into());
        }
        let named_by = |key: &str| self.runtime.world.entities.get(fields.get(key)?.as_str()?);
        let subject = named_by(declared.subject.as_deref().unwrap_or("id"));
        let other = declared.other.as_deref().and_then(named_by);
        Ok(GuestEvent { name: event, fields, subject, other })
    }
}

impl rules::Host for Context {
    fn guard(&mut self, key: String, attempts: Vec<String>, role: rules::Role, pattern: String) -> ImportResult<()> {
        let guest = self.change(cost::EVENT * attempts.len())?;
        name::check("key", &key)?;
        self.quota(attempts.len(), 64, "attempts in a guard")?;
        let others = self.runtime.world.guards.count_others(guest, &key);
        self.quota(others + 1, MAX_GUARDS, "guards")?;
        let pattern = self.pattern(&pattern)?;
        let kinds = attempts.into_iter().map(|what| json::read(what.into())).collect::<Result<_>>()?;
        let role = match role {
            rules::Role::Actor => Role::Actor,
            rules::Role::Target => Role::Target,
        };
        let pattern = if self.has(Grant::Entities) { pattern } else { pattern.and_driven_by(guest) };
        self.world().guards.set(guest, key, Guard::new(kinds, role, pattern));
        Ok(())
    }

    fn unguard(&mut self, key: String) -> ImportResult<()> {
        let guest = self.change(cost::WRITE)?;
        self.world().guards.remove(guest, key);
        Ok(())
    }
}

impl log::Host for Context {
    fn write(&mut self, level: Level, text: String) -> wasmtime::Result<()> {
        if self.guest.is_none() {
            tracing::debug!("a guest that is declaring itself says: {}", shorten(&text, MAX_LOG_CHARS));
            return Ok(());
        }
        let guest = self.charge(cost::EVENT + text.len())?;
        self.usage().tick.log_lines += 1;
        let lines = self.usage().tick.log_lines;
        let limit = self.limits().log_lines;
        if self.quota(lines, limit, "log lines in a tick").is_err() {
            return Ok(());
        }
        let level = match level {
            Level::Debug => LogLevel::Debug,
            Level::Info => LogLevel::Info,
            Level::Warn => LogLevel::Warn,
            Level::Error => LogLevel::Error,
        };
        self.world().log(Some(guest), level, &shorten(&text, MAX_LOG_CHARS));
        Ok(())
    }

    fn last_words(&mut self, text: String) -> wasmtime::Result<()> {
        self.pay(cost::WRITE + text.len().min(4 * MAX_LOG_CHARS))?;
        self.last_words = Some(shorten(&text, MAX_LOG_CHARS).into_owned());
        Ok(())
    }
}
