//! The provider's side of a service.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bindings::wit::registry as wit;
use crate::{Entity, Json, Result, log};

/// One owner's entry under a topic, with its data read as a `T`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry<T> {
    /// A newer entry has a higher id.
    pub id: u64,
    /// Who made it. The host fills this in, so it can't be forged.
    pub owner: String,
    /// Chosen by the owner.
    pub key: String,
    /// Chosen by the owner.
    pub priority: i32,
    /// Chosen by the owner.
    pub data: T,
}

/// The entries under a topic, by priority and then oldest first. Its provider sees them all, and any
/// other guest its own. One whose data isn't a `T` is logged and left out, so it can't break the rest.
pub fn entries<T: DeserializeOwned>(topic: &str) -> Result<Vec<Entry<T>>> {
    let read = |wit::Entry { id, owner, key, priority, data }| match serde_json::from_str(&data) {
        Ok(data) => Some(Entry { id, owner, key, priority, data }),
        Err(error) => {
            log::warn(&format!("the entry `{key}` of `{owner}` under `{topic}` makes no sense: {error}"));
            None
        }
    };
    Ok(wit::entries(topic)?.into_iter().filter_map(read).collect())
}

/// Removes everyone's entries under this guest's topics. Only during a command that the operator asked for.
pub fn clear_all() -> Result<u32> {
    Ok(wit::clear_all()?)
}

impl<T> Entry<T> {
    /// Whether an entity meets its condition, if it has one.
    pub fn holds_for(&self, subject: Entity) -> Result<bool> {
        Ok(wit::holds_for(self.id, subject.0)?)
    }

    /// Whether a value meets its condition, if it has one.
    pub fn holds_for_value(&self, subject: &Json) -> Result<bool> {
        Ok(wit::holds_for_value(self.id, &subject.to_string())?)
    }

    /// Calls back its owner now. There is no answer if the callback fails, traps or says something that
    /// isn't an `A`; that is logged.
    pub fn ask<A: DeserializeOwned>(&self, callback: &str, question: &impl Serialize) -> Option<A> {
        self.try_ask(callback, question).ok()?
    }

    /// As [`Self::ask`], but a trap is an error that [says so](crate::Error::is_faulted).
    pub fn try_ask<A: DeserializeOwned>(&self, callback: &str, question: &impl Serialize) -> Result<Option<A>> {
        let asked = || -> Result<Option<A>> {
            let answer = wit::ask(self.id, callback, &serde_json::to_string(question)?)?;
            Ok(answer.map(|answer| serde_json::from_str(&answer)).transpose()?)
        };
        asked().or_else(|error| {
            if error.is_faulted() {
                return Err(error);
            }
            log::warn(&format!("the callback `{callback}` of `{}` gave no answer: {error}", self.owner));
            Ok(None)
        })
    }

    /// Its owner's callback, as a recipient of a notice.
    pub fn recipient(&self, callback: &str) -> Recipient {
        Recipient(wit::Recipient::Callback((self.id, callback.into())))
    }
}

/// Where a notice goes: to an entry's callback, or to the trace.
#[derive(Debug)]
pub struct Recipient(wit::Recipient);

impl Recipient {
    /// One of this guest's own events, added to the trace in its turn.
    pub fn trace(event: &str, fields: &Json) -> Self {
        Self(wit::Recipient::Trace((event.into(), fields.to_string())))
    }
}

/// Tells the recipients, in order, once this call has returned. If the call panics, nobody is told.
pub fn notify(recipients: Vec<Recipient>, notice: &impl Serialize) -> Result<()> {
    let recipients: Vec<_> = recipients.into_iter().map(|recipient| recipient.0).collect();
    if !recipients.is_empty() {
        wit::notify(&recipients, &serde_json::to_string(notice)?)?;
    }
    Ok(())
}
