use super::{Reply, cost};
use crate::error::{bail, error};
use crate::pattern::Pattern;
use crate::registry::{Content, Entry, Topic};
use crate::runtime::bindings::wit::registry::{self as wit, Whose};
use crate::runtime::commands::Asker;
use crate::runtime::errands::{Errand, Recipient};
use crate::runtime::instance::Context;
use crate::world::{Author, GuestId, Predicate};
use crate::{json, name};

const MAX_ANSWER: usize = 64 << 10;
const MAX_ENTRY: usize = 4096;
/// A provider reads a whole topic with its own fuel, so no one guest may make a topic long.
const MAX_PER_TOPIC: usize = 64;

impl Context {
    fn is_provider(&self, provider: &str) -> bool {
        self.guest.is_some_and(|guest| name::same(self.runtime.world.guest_name(guest), provider))
    }

    /// Pays, and stamps the owner. A guest never names one, which is what makes an entry unforgeable.
    fn owner(&mut self, whose: Whose, provider: &str, cost: usize) -> Reply<GuestId> {
        let guest = self.change(cost)?;
        match (whose, self.asker.map(Asker::owner)) {
            (Whose::Own, _) => Ok(guest),
            (Whose::Callers, Some(caller)) if self.is_provider(provider) => {
                match self.runtime.is_owner_loaded(caller) {
                    true => Ok(caller),
                    false => bail!(Gone, "the caller has been unloaded"),
                }
            }
            _ => bail!(Denied, "a guest may act for its caller only during a command, and under its own topics"),
        }
    }

    /// Pays, and finds an entry under one of this guest's topics.
    fn provided(&mut self, id: u64, cost: usize) -> Reply<&mut Entry> {
        let guest = self.charge(cost)?;
        let provider = self.runtime.world.guest_name(guest);
        let entry = self.runtime.registry.get_mut(id).filter(|entry| name::same(&entry.topic.provider, provider));
        Ok(entry.ok_or_else(|| error!(Invalid, "there is no entry {id} under this guest's topics"))?)
    }
}

impl wit::Host for Context {
    fn put(
        &mut self,
        whose: Whose,
        topic: String,
        key: String,
        priority: i32,
        condition: Option<String>,
        data: String,
    ) -> Reply<()> {
        let topic = Topic::parse(&topic)?;
        let size = key.len() + data.len() + condition.as_ref().map_or(0, String::len);
        let owner = self.owner(whose, &topic.provider, cost::EVENT + 10 * size)?;
        self.quota(size, MAX_ENTRY, "bytes in an entry")?;
        if self.runtime.guest(owner).is_some() && self.runtime.registry.find(&topic, owner, key.clone()).is_none() {
            let (in_all, under_topic) =
                (self.runtime.registry.count_of(owner), self.runtime.registry.count_under(&topic, owner));
            self.quota_of(Some(owner), in_all + 1, self.runtime.limits_of(owner).entries, "entries")?;
            self.quota_of(Some(owner), under_topic + 1, MAX_PER_TOPIC, "entries under one topic")?;
        }
        let condition = condition.map(|condition| json::parse_object(&condition)).transpose()?;
        let content = Content {
            priority,
            condition: condition.map(|object| json::Json::from(object).into()),
            data: json::parse(&data)?.to_string().into(),
        };
        self.runtime.registry.put(topic, owner, key, content);
        Ok(())
    }

    fn remove(&mut self, whose: Whose, topic: String, key: String) -> Reply<bool> {
        let topic = Topic::parse(&topic)?;
        let owner = self.owner(whose, &topic.provider, cost::WRITE + key.len())?;
        Ok(self.runtime.registry.find(&topic, owner, key).map(|id| self.runtime.registry.remove(id)).is_some())
    }

    fn clear(&mut self, whose: Whose, provider: String) -> Reply<u32> {
        let provider = name::check_and_fold("provider", &provider)?;
        let owner = self.owner(whose, &provider, cost::WRITE + cost::CANDIDATE * self.runtime.registry.len())?;
        Ok(self.runtime.registry.remove_where(|entry| entry.owner == owner && entry.topic.provider == provider) as u32)
    }

    fn clear_all(&mut self) -> Reply<u32> {
        let guest = self.change(cost::WRITE + cost::CANDIDATE * self.runtime.registry.len())?;
        if !matches!(self.asker, Some(Asker::Operator(_))) {
            bail!(Denied, "only the operator can have everyone's entries cleared");
        }
        let provider = name::fold(self.runtime.world.guest_name(guest));
        Ok(self.runtime.registry.remove_where(|entry| entry.topic.provider == provider) as u32)
    }

    fn entries(&mut self, topic: String) -> Reply<Vec<wit::Entry>> {
        let (guest, topic) = (self.charge(cost::WRITE)?, Topic::parse(&topic)?);
        let (sees_all, all) = (self.is_provider(&topic.provider), self.runtime.registry.under(&topic));
        let mut work = cost::CANDIDATE * all.len();
        let visible = all.into_iter().filter(|(_, entry)| sees_all || (entry.owner == guest && entry.is_renewed));
        let describe = |(id, entry): (u64, &Entry)| {
            work += entry.key.len() + entry.content.data.len();
            let owner = self.runtime.world.guest_name(entry.owner).to_string();
            wit::Entry {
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

    fn is_loaded(&mut self, owner: String) -> Reply<bool> {
        self.charge(cost::WRITE + owner.len())?;
        Ok(self.runtime.world.guest_named(&owner).is_some_and(|owner| self.runtime.is_owner_loaded(owner)))
    }

    fn holds_for(&mut self, id: u64, subject: u64) -> Reply<bool> {
        let subject = self.entity(subject, cost::LOOKUP)?;
        let entry = self.provided(id, cost::EVENT)?;
        let (owner, compiled) = (entry.owner, entry.compiled.take());
        let Some(condition) = entry.content.condition.clone() else { return Ok(true) };
        let world = &mut self.runtime.world;
        match compiled.map_or_else(|| Predicate::new(&condition, Author::Guest, world), Ok) {
            Ok(predicate) => {
                let holds = predicate.matches(world, &world.entities[subject]);
                self.provided(id, 0)?.compiled = Some(predicate);
                Ok(holds)
            }
            Err(error) => {
                world.log(Some(owner), "error", &format!("its condition {} failed: {error}", json::quote(&condition)));
                Ok(false)
            }
        }
    }

    fn holds_for_value(&mut self, id: u64, subject: String) -> Reply<bool> {
        let condition = self.provided(id, cost::EVENT + 10 * subject.len())?.content.condition.clone();
        let subject = json::parse(&subject)?;
        Ok(condition.is_none_or(|condition| Pattern::new(&condition).matches(&subject)))
    }

    fn ask(&mut self, id: u64, callback: String, question: String) -> Reply<Option<String>> {
        let provider = self.change(cost::EVENT + question.len())?;
        let owner = self.provided(id, 0)?.owner;
        if owner == provider {
            bail!(Denied, "a guest can't ask itself: it would be running twice");
        }
        name::check("callback's name", &callback)?;
        let was_running = self.runtime.is_running(owner);
        self.runtime.is_asking = true;
        let answer = self.runtime.call_back(provider, owner, &callback, &question);
        self.runtime.is_asking = false;
        if was_running && !self.runtime.is_running(owner) {
            bail!(Faulted, "the guest `{}` faulted", self.world().guest_name(owner));
        }
        // Handing on an answer that is too big would trap the provider for its owner's fault.
        Ok(answer.filter(|answer| answer.len() <= MAX_ANSWER))
    }

    fn notify(&mut self, recipients: Vec<wit::Recipient>, notice: String) -> Reply<()> {
        let provider = self.change(cost::EVENT + notice.len())?;
        self.runtime.admit_notice(provider)?;
        self.quota(notice.len(), MAX_ANSWER, "bytes in a notice")?;
        self.make_room_for_events(notice.len())?;
        let address = |recipient| match recipient {
            wit::Recipient::Callback((id, callback)) => {
                name::check("callback's name", &callback)?;
                Ok(Recipient::Callback(self.provided(id, cost::EVENT)?.owner, callback))
            }
            wit::Recipient::Trace((event, fields)) => {
                self.own_event(&event, &fields).map(|fields| Recipient::Trace(event, fields))
            }
        };
        let recipients = recipients.into_iter().map(address).collect::<Reply<_>>()?;
        self.outbox.push(Errand::Notice(recipients, notice));
        Ok(())
    }
}
