//! `wit/services.wit`: the interfaces `registry` and `requests`.

use super::{ImportResult, cost};
use crate::error::{bail, error};
use crate::json;
use crate::model::event::LogLevel;
use crate::model::name;
use crate::model::pattern::Pattern;
use crate::runtime::bindings::wit::registry::{self, Whose};
use crate::runtime::bindings::wit::requests;
use crate::runtime::broker::{Entry, EntryContent, GuestMessage, Recipient, Requester, ServiceRequest, Topic};
use crate::runtime::guests::Context;
use crate::world::{EntityPattern, GuestId, PatternAuthor};

const MAX_ANSWER: usize = 64 << 10;
const MAX_ENTRY: usize = 4096;
/// A provider reads a whole topic with its own fuel, so no one guest may make a topic long.
const MAX_PER_TOPIC: usize = 64;
const MAX_ARGS: usize = 64 << 10;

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
        let owner = self.owner(whose, &topic.provider, cost::EVENT + 10 * size)?;
        self.quota(size, MAX_ENTRY, "bytes in an entry")?;
        if self.runtime.guests.get(owner).is_some()
            && self.runtime.broker.registry.find(&topic, owner, key.clone()).is_none()
        {
            let in_all = self.runtime.broker.registry.count_of(owner);
            let under_topic = self.runtime.broker.registry.count_under(&topic, owner);
            self.quota_of(Some(owner), in_all + 1, self.runtime.quotas.limits_of(owner).entries, "entries")?;
            self.quota_of(Some(owner), under_topic + 1, MAX_PER_TOPIC, "entries under one topic")?;
        }
        let condition = condition.map(|condition| json::parse_object(&condition)).transpose()?;
        let content = EntryContent {
            priority,
            condition: condition.map(|object| json::Json::from(object).into()),
            data: json::parse(&data)?.to_string().into(),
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
        let mut work = cost::CANDIDATE * all.len();
        let visible = all.into_iter().filter(|(_, entry)| sees_all || (entry.owner == guest && entry.is_renewed));
        let describe = |(id, entry): (u64, &Entry)| {
            work += entry.key.len() + entry.content.data.len();
            let owner = self.runtime.world.guest_name(entry.owner).to_string();
            registry::Entry {
                id,
                owner,
                key: entry.key.clone(),
                priority: entry.content.priority,
                data: entry.content.data.to_string(),
            }
        };
        let entries = visible.map(describe).collect();
        self.charge(work)?;
        Ok(entries)
    }

    fn is_loaded(&mut self, owner: String) -> ImportResult<bool> {
        self.charge(cost::WRITE + owner.len())?;
        Ok(self.runtime.world.guest_names.get(&owner).is_some_and(|owner| self.runtime.is_owner_loaded(owner)))
    }

    fn holds_for(&mut self, id: u64, subject: u64) -> ImportResult<bool> {
        let subject = self.entity(subject, cost::LOOKUP)?;
        let entry = self.provided(id, cost::EVENT)?;
        let owner = entry.owner;
        let compiled = entry.compiled.take();
        let Some(condition) = entry.content.condition.clone() else { return Ok(true) };
        let world = &mut self.runtime.world;
        let compiled = match compiled {
            Some(pattern) => Ok(pattern),
            None => EntityPattern::new(&condition, PatternAuthor::Guest, world),
        };
        match compiled {
            Ok(pattern) => {
                let holds = pattern.matches(world, &world.entities[subject]);
                self.provided(id, 0)?.compiled = Some(pattern);
                Ok(holds)
            }
            Err(error) => {
                world.log(
                    Some(owner),
                    LogLevel::Error,
                    &format!("its condition {} failed: {error}", json::quote(&condition)),
                );
                Ok(false)
            }
        }
    }

    fn holds_for_value(&mut self, id: u64, subject: String) -> ImportResult<bool> {
        let condition = self.provided(id, cost::EVENT + 10 * subject.len())?.content.condition.clone();
        let subject = json::parse(&subject)?;
        Ok(condition.is_none_or(|condition| Pattern::new(&condition).matches(&subject)))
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
                Ok(Recipient::Callback(self.provided(id, cost::EVENT)?.owner, callback))
            }
            registry::Recipient::Trace((event, fields)) => {
                self.own_event(&event, &fields).map(|fields| Recipient::Trace(event, fields))
            }
        };
        let recipients = recipients.into_iter().map(address).collect::<ImportResult<_>>()?;
        self.outbox.push(GuestMessage::Notice(recipients, notice));
        Ok(())
    }
}

impl Context {
    fn request(&mut self, to: String, command: String, args: &str, waits_for_load: bool) -> ImportResult<u64> {
        let sender = self.change(cost::EVENT + 10 * args.len())?;
        if self.runtime.broker.messages.is_cut_off() {
            bail!(Limit, "a request can't be made in answer to a `limit` reply");
        }
        self.make_room_for_events(args.len().min(MAX_ARGS))?;
        let ticket = self.runtime.broker.messages.ticket();
        let checked = self.runtime.admit_request(sender).and_then(|()| {
            name::check("guest's name", &to).and(name::check("command's name", &command))?;
            // A huge request would use up the fuel of the guest that has to read it.
            if args.len() > MAX_ARGS {
                bail!(Limit, "the arguments are over the limit of {MAX_ARGS} bytes");
            }
            json::parse(args)
        });
        self.outbox.push(match checked {
            Ok(args) => GuestMessage::Request(ServiceRequest { ticket, to, command, args, waits_for_load }),
            Err(error) => GuestMessage::Refusal(ticket, error),
        });
        Ok(ticket)
    }
}

impl requests::Host for Context {
    fn send(&mut self, guest: String, command: String, args: String) -> ImportResult<u64> {
        self.request(guest, command, &args, false)
    }

    fn send_when_loaded(&mut self, guest: String, command: String, args: String) -> ImportResult<u64> {
        self.request(guest, command, &args, true)
    }

    fn query(&mut self, guest: String, prefix: String) -> ImportResult<Vec<(String, String)>> {
        self.charge(cost::WRITE + guest.len())?;
        let provider = self.runtime.guests.find(&guest)?;
        if !provider.plugin.manifest.publishes.iter().any(|published| prefix.starts_with(published)) {
            bail!(Denied, "the guest `{guest}` doesn't publish `{}`", name::shorten(&prefix, 60));
        }
        self.scan_rows(provider.id, &prefix)
    }
}
