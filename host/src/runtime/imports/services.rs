//! `wit/services.wit`: the interfaces `registry` and `requests`.

use std::mem::take;

use super::{ImportFailure, ImportResult, cost};
use crate::error::{bail, error};
use crate::model::name;
use crate::model::pattern::Pattern;
use crate::runtime::bindings::wit::registry::{self, Whose};
use crate::runtime::bindings::wit::requests;
use crate::runtime::broker::{Entry, EntryContent, GuestMessage, Recipient, Requester, ServiceRequest, Topic};
use crate::runtime::guests::Context;
use crate::world::standing_work::{self, Bill};
use crate::world::{EntityPattern, GuestId, PatternAuthor};
use crate::{json, work};

const MAX_ANSWER: usize = 64 << 10;
const MAX_ENTRY: usize = 4096;
/// A provider reads a whole topic with its own fuel, so no one guest may make a topic long.
const MAX_PER_TOPIC: usize = 64;
const MAX_ARGS: usize = 64 << 10;
/// About how much memory an entry takes, besides its text and condition.
const BYTES_PER_ENTRY: usize = 1024;

impl Context {
    fn is_provider(&self, provider: &str) -> bool {
        self.guest.is_some_and(|guest| name::same(self.runtime.world.guest_name(guest), provider))
    }

    /// Pays, and stamps the owner. A guest never names one, which is what makes an entry unforgeable.
    fn owner(&mut self, whose: Whose, provider: &str, cost: usize) -> ImportResult<GuestId> {
        let guest = self.change(cost)?;
        match (whose, self.requester.map(Requester::owner)) {
            (Whose::Own, _) => Ok(guest),
            (Whose::Callers, Some(caller)) if self.is_provider(provider) => {
                if !self.runtime.is_owner_loaded(caller) {
                    bail!(Gone, "the caller has been unloaded");
                }
                Ok(caller)
            }
            _ => bail!(Denied, "a guest may act for its caller only during a command, and under its own topics"),
        }
    }

    /// Who pays for an owner's entries. The running provider does, if the owner is no guest.
    fn payer_for(&mut self, owner: GuestId) -> ImportResult<GuestId> {
        let provider = self.charge(0)?;
        Ok(if self.runtime.guests.get(owner).is_some() { owner } else { provider })
    }

    /// Pays, and finds an entry under one of this guest's topics.
    fn provided(&mut self, id: u64, cost: usize) -> ImportResult<&mut Entry> {
        let guest = self.charge(cost)?;
        let provider = self.runtime.world.guest_name(guest);
        let entry =
            self.runtime.broker.registry.get_mut(id).filter(|entry| name::same(&entry.topic.provider, provider));
        Ok(entry.ok_or_else(|| error!(Invalid, "there is no entry {id} under this guest's topics"))?)
    }
}

impl registry::Host for Context {
    fn put(
        &mut self,
        whose: Whose,
        topic: String,
        key: String,
        priority: i32,
        condition: Option<String>,
        data: String,
    ) -> ImportResult<()> {
        let topic = Topic::parse(&topic)?;
        let size = key.len() + data.len() + condition.as_ref().map_or(0, String::len);
        let owner = self.owner(whose, &topic.provider, cost::EVENT)?;
        self.quota(size, MAX_ENTRY, "bytes in an entry")?;
        // A condition is kept parsed, and again compiled.
        let bytes =
            BYTES_PER_ENTRY + key.len() + data.len() + 2 * condition.as_deref().map_or(0, json::size_when_parsed);
        if self.runtime.guests.get(owner).is_some()
            && self.runtime.broker.registry.find(&topic, owner, key.clone()).is_none()
        {
            let in_all = self.runtime.broker.registry.count_of(owner);
            let under_topic = self.runtime.broker.registry.count_under(&topic, owner);
            self.quota_of(Some(owner), in_all + 1, self.runtime.quotas.limits_of(owner).entries, "entries")?;
            self.quota_of(Some(owner), under_topic + 1, MAX_PER_TOPIC, "entries under one topic")?;
        }
        let payer = self.payer_for(owner)?;
        let growth = bytes.saturating_sub(self.runtime.broker.registry.bytes_at(&topic, owner, key.clone()));
        if growth > 0 {
            self.make_room_to_keep_for(payer, growth)?;
        }
        let condition = condition.map(|condition| json::parse_object(&condition)).transpose()?;
        let content = EntryContent {
            priority,
            condition: condition.map(|object| json::Json::from(object).into()),
            data: json::to_text(&json::parse(&data)?).into(),
            bytes,
            payer,
        };
        self.runtime.broker.registry.put(topic, owner, key, content);
        Ok(())
    }

    fn remove(&mut self, whose: Whose, topic: String, key: String) -> ImportResult<bool> {
        let topic = Topic::parse(&topic)?;
        let owner = self.owner(whose, &topic.provider, cost::WRITE + key.len())?;
        let Some(id) = self.runtime.broker.registry.find(&topic, owner, key) else { return Ok(false) };
        self.runtime.broker.registry.remove(id);
        Ok(true)
    }

    fn clear(&mut self, whose: Whose, provider: String) -> ImportResult<u32> {
        let provider = name::check_and_fold("provider", &provider)?;
        let owner = self.owner(whose, &provider, cost::WRITE + cost::CANDIDATE * self.runtime.broker.registry.len())?;
        Ok(self.runtime.broker.registry.remove_where(|entry| entry.owner == owner && entry.topic.provider == provider)
            as u32)
    }

    fn clear_all(&mut self) -> ImportResult<u32> {
        let guest = self.change(cost::WRITE + cost::CANDIDATE * self.runtime.broker.registry.len())?;
        if !matches!(self.requester, Some(Requester::Operator(_))) {
            bail!(Denied, "only the operator can have everyone's entries cleared");
        }
        let provider = name::fold(self.runtime.world.guest_name(guest));
        Ok(self.runtime.broker.registry.remove_where(|entry| entry.topic.provider == provider) as u32)
    }

    fn entries(&mut self, topic: String) -> ImportResult<Vec<registry::Entry>> {
        let guest = self.charge(cost::WRITE)?;
        let topic = Topic::parse(&topic)?;
        let sees_all = self.is_provider(&topic.provider);
        let all = self.runtime.broker.registry.under(&topic);
        work::spend(cost::LOOKUP * all.len());
        let visible = all.into_iter().filter(|(_, entry)| sees_all || (entry.owner == guest && entry.is_renewed));
        let describe = |(id, entry): (u64, &Entry)| {
            let owner = self.runtime.world.guest_name(entry.owner).to_string();
            registry::Entry {
                id,
                owner,
                key: entry.key.clone(),
                priority: entry.content.priority,
                data: entry.content.data.to_string(),
            }
        };
        Ok(visible.map(describe).collect())
    }

    fn is_loaded(&mut self, owner: String) -> ImportResult<bool> {
        self.charge(cost::WRITE + owner.len())?;
        Ok(self.runtime.world.guest_names.get(&owner).is_some_and(|owner| self.runtime.is_owner_loaded(owner)))
    }

    fn holds_for(&mut self, id: u64, subject: u64) -> ImportResult<bool> {
        let subject = self.entity(subject, cost::LOOKUP)?;
        let entry = self.provided(id, cost::EVENT)?;
        let Some(condition) = entry.content.condition.clone() else { return Ok(true) };
        let mut compiled = take(&mut entry.compiled);
        let owner = entry.owner;
        let bill = Bill::new(entry.content.payer, self.guest);

        let world = &self.runtime.world;
        // One that failed may compile once another guest has loaded, so it is tried again while its owner can pay.
        if compiled.for_entities.is_none() && (!compiled.has_failed || standing_work::left(world, bill) > 0) {
            match standing_work::finish(world, bill, || EntityPattern::new(&condition, PatternAuthor::Guest, world)) {
                Ok(pattern) => compiled.for_entities = Some(pattern),
                Err(error) => {
                    compiled.has_failed = true;
                    let problem = format!("its condition {} failed: {error}", json::quote(&condition));
                    self.runtime.log_error_of(owner, &problem);
                }
            }
        }
        let world = &self.runtime.world;
        let holds = compiled.for_entities.as_ref().is_some_and(|pattern| {
            standing_work::matches(world, bill, pattern, &world.entities[subject]) == Some(true)
        });
        self.provided(id, 0)?.compiled = compiled;
        Ok(holds)
    }

    fn holds_for_value(&mut self, id: u64, subject: String) -> ImportResult<bool> {
        self.provided(id, cost::EVENT)?;
        let subject = json::parse(&subject)?;
        let entry = self.provided(id, 0)?;
        let Some(condition) = entry.content.condition.clone() else { return Ok(true) };
        let compiled = entry.compiled.for_values.take();
        let bill = Bill::new(entry.content.payer, self.guest);

        let world = &self.runtime.world;
        let pattern = compiled.unwrap_or_else(|| standing_work::finish(world, bill, || Pattern::new(&condition)));
        let holds = standing_work::test(world, bill, || pattern.matches(&subject)) == Some(true);
        self.provided(id, 0)?.compiled.for_values = Some(pattern);
        Ok(holds)
    }

    fn ask(&mut self, id: u64, callback: String, question: String) -> ImportResult<Option<String>> {
        let provider = self.change(cost::EVENT + question.len())?;
        let owner = self.provided(id, 0)?.owner;
        if owner == provider {
            bail!(Denied, "a guest can't ask itself: it would be running twice");
        }
        name::check("callback's name", &callback)?;
        let was_ready = self.runtime.guests.is_ready(owner);
        self.runtime.broker.is_answering_ask = true;
        let answer = self.runtime.call_back(provider, owner, &callback, &question);
        self.runtime.broker.is_answering_ask = false;
        self.set_deadline_for_imports();
        if was_ready && !self.runtime.guests.is_ready(owner) {
            bail!(Faulted, "the guest `{}` faulted", self.world().guest_name(owner));
        }
        // Handing on an answer that is too big would trap the provider for its owner's fault.
        Ok(answer.filter(|answer| answer.len() <= MAX_ANSWER))
    }

    fn notify(&mut self, recipients: Vec<registry::Recipient>, notice: String) -> ImportResult<()> {
        let provider = self.change(cost::EVENT + notice.len())?;
        self.runtime.admit_notice(provider)?;
        self.quota(notice.len(), MAX_ANSWER, "bytes in a notice")?;
        self.make_room_for_events(notice.len())?;
        let address = |recipient| match recipient {
            registry::Recipient::Callback((id, callback)) => {
                name::check("callback's name", &callback)?;
                self.make_room_for_events(size_of::<Recipient>() + callback.len())?;
                Ok(Recipient::Callback(self.provided(id, cost::EVENT)?.owner, callback))
            }
            registry::Recipient::Trace((event, fields)) => {
                self.count_as_event();
                self.own_event(event, &fields).map(Recipient::Trace)
            }
        };
        let recipients = recipients.into_iter().map(address).collect::<ImportResult<_>>()?;
        self.outbox.push(GuestMessage::Notice(recipients, notice));
        Ok(())
    }
}

impl Context {
    fn request(&mut self, to: String, command: String, args: String, waits_for_load: bool) -> ImportResult<u64> {
        let sender = self.change(cost::EVENT)?;
        if self.runtime.broker.messages.is_cut_off() {
            bail!(Limit, "a request can't be made in answer to a `limit` reply");
        }
        // Even a refusal has to wait in memory for its reply.
        self.make_room_for_events(size_of::<GuestMessage>() + args.len().min(MAX_ARGS))?;
        let ticket = self.runtime.broker.messages.ticket();
        let checked = self.runtime.admit_request(sender).and_then(|()| {
            name::check("guest's name", &to).and(name::check("command's name", &command))?;
            // A huge request would use up the fuel of the guest that has to read it.
            if args.len() > MAX_ARGS {
                bail!(Limit, "the arguments are over the limit of {MAX_ARGS} bytes");
            }
            json::parse(&args)
        });
        if let Err(error) = checked {
            self.outbox.push(GuestMessage::Refusal(ticket, error));
            return Ok(ticket);
        }
        let request = ServiceRequest { ticket, to, command, args, waits_for_load };
        if waits_for_load && self.runtime.guests.get_by_name(&request.to).is_none() {
            self.bytes_to_hold += request.bytes();
            match self.make_room_to_keep(self.bytes_to_hold) {
                Err(ImportFailure::Error(error)) => {
                    self.bytes_to_hold -= request.bytes();
                    self.outbox.push(GuestMessage::Refusal(ticket, error));
                    return Ok(ticket);
                }
                other => other?,
            }
        }
        self.outbox.push(GuestMessage::Request(request));
        Ok(ticket)
    }
}

impl requests::Host for Context {
    fn send(&mut self, guest: String, command: String, args: String) -> ImportResult<u64> {
        self.request(guest, command, args, false)
    }

    fn send_when_loaded(&mut self, guest: String, command: String, args: String) -> ImportResult<u64> {
        self.request(guest, command, args, true)
    }

    fn query(&mut self, guest: String, prefix: String) -> ImportResult<Vec<(String, String)>> {
        self.charge(cost::WRITE + guest.len())?;
        let provider = self.runtime.guests.find(&guest)?;
        let is_published = |published: &String| {
            work::spend(8 + published.len() / 16);
            prefix.starts_with(published)
        };
        if !provider.plugin.manifest.publishes.iter().any(is_published) {
            bail!(Denied, "the guest `{guest}` doesn't publish `{}`", name::shorten(&prefix, 60));
        }
        self.scan_rows(provider.id, &prefix)
    }
}
