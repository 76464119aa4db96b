use super::{Reply, cost};
use crate::error::bail;
use crate::event::{COMMON_KEYS, fields};
use crate::json::{self, Json, Object};
use crate::runtime::bindings::wit::events;
use crate::runtime::delivery::Subscription;
use crate::runtime::instance::Context;
use crate::world::Try;
use crate::{Deed, name};

const MAX_SUBSCRIPTIONS: usize = 64;

impl events::Host for Context {
    fn listen(&mut self, event: String, pattern: String) -> Reply<u32> {
        let subscription = Subscription::new(&event, self.pattern(&pattern)?, self.world())?;
        self.quota(self.subscriptions.len() + 1, MAX_SUBSCRIPTIONS, "subscriptions")?;
        self.subscriptions.push(subscription);
        Ok(self.subscriptions.len() as u32 - 1)
    }

    fn consume(&mut self) -> wasmtime::Result<()> {
        self.charge(cost::LOOKUP)?;
        self.has_consumed = true;
        Ok(())
    }

    fn emit(&mut self, event: String, fields: String) -> Reply<()> {
        let fields = self.own_event(&event, &fields)?;
        self.world().emit(event, fields);
        Ok(())
    }

    fn sound(&mut self, id: u64, sound: String) -> Reply<()> {
        let (id, sound) = (self.entity_to_change(id, cost::EVENT)?, name::check("sound", &sound)?);
        if !self.world().is_refused(&Try { what: Deed::Sound, who: Some(id), ..Try::default() }) {
            self.world().sound(id, sound);
        }
        Ok(())
    }

    fn particle(&mut self, id: u64, particle: String) -> Reply<()> {
        let id = self.entity_to_change(id, cost::EVENT)?;
        let world = self.world();
        world.emit("particle", fields!("id": world.label(id), "particle": name::check("particle", &particle)?));
        Ok(())
    }

    fn message(&mut self, to: u64, key: String, text: String) -> Reply<()> {
        let to = self.entity_to_change(to, cost::EVENT + text.len())?;
        self.make_room_for_events(text.len())?;
        let world = self.world();
        world.emit("message", fields!("to": world.label(to), "key": name::check("key", &key)?, "text": text));
        Ok(())
    }

    fn dialog(&mut self, to: u64, fields: String) -> Reply<()> {
        let to = self.entity_to_change(to, cost::EVENT + 10 * fields.len())?;
        self.make_room_for_events(fields.len())?;
        let fields = json::parse(&fields)?;
        let is_field = |field: &Json| field["key"].is_string() && field.get("value").is_some();
        if !fields.as_array().is_some_and(|fields| fields.iter().all(is_field)) {
            bail!(Invalid, "a dialog's fields are a list of objects, each with `key` and `value`");
        }
        let world = self.world();
        world.emit("dialog", fields!("to": world.label(to), "fields": fields));
        Ok(())
    }
}

impl Context {
    /// Checks one of the guest's own events against its manifest.
    pub(super) fn own_event(&mut self, event: &str, fields: &str) -> Reply<Object> {
        let guest = self.charge(cost::EVENT + 10 * fields.len())?;
        self.make_room_for_events(fields.len())?;
        let Some(declared) = self.runtime.guest(guest).and_then(|guest| guest.plugin.manifest.events.get(event)) else {
            bail!(Invalid, "the manifest declares no event `{}`", name::shorten(event, 60));
        };
        let fields = json::parse_object(fields)?;
        if let Some(key) = fields.keys().find(|key| !declared.keys.contains(key) || COMMON_KEYS.contains(&key.as_str()))
        {
            return Err(name::unknown("key", key, &declared.keys)
                .context(format_args!("in the event `{event}`"))
                .into());
        }
        Ok(fields)
    }
}
