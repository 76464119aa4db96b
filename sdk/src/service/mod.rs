//! Using and offering services between guests. The host brokers them, and knows nothing of what they mean.
//!
//! A consumer makes [`Registration`]s under a provider's topics, with [`callback`]s for the provider to
//! call, sends it [`request`]s, and [`query`]s the rows that it publishes. A provider reads the
//! [`entries`], and [asks](Entry::ask) or [notifies](notify) their owners.
//!
//! Here `weather` is a provider, and `shelter` is its consumer.
//!
#![doc = example!("weather", "shelter")]

mod provider;

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::provider::{Entry, Recipient, clear_all, entries, notify};
use crate::bindings::wit::{registry, requests};
use crate::{Error, Guest, Json, Result, fold_name};

/// Whose entries something is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    /// This guest's.
    Own,
    /// Those of whoever asked for the command that is running. Only under this guest's own topics.
    Callers,
}

impl From<Whose> for registry::Whose {
    fn from(whose: Whose) -> Self {
        if whose == Whose::Own { Self::Own } else { Self::Callers }
    }
}

/// An entry to make under a topic, which is `<provider>/<anything>`. The provider needn't be loaded.
#[derive(Clone, Debug, Default)]
pub struct Registration {
    /// Where it goes.
    pub topic: String,
    /// If the owner has an entry with this key, the new one replaces it and counts as just as old.
    pub key: String,
    /// The provider sees the lowest first.
    pub priority: i32,
    /// A pattern for the host to test on the provider's behalf, with no call to this guest.
    pub condition: Option<Json>,
    /// Whatever the provider wants to know.
    pub data: Json,
}

impl Registration {
    /// Makes the entry.
    pub fn put(&self, whose: Whose) -> Result<()> {
        let condition = self.condition.as_ref().map(Json::to_string);
        Ok(registry::put(
            whose.into(),
            &self.topic,
            &self.key,
            self.priority,
            condition.as_deref(),
            &self.data.to_string(),
        )?)
    }
}

/// Removes an entry. Returns whether it was there.
pub fn remove(whose: Whose, topic: &str, key: &str) -> Result<bool> {
    Ok(registry::remove(whose.into(), topic, key)?)
}

/// Removes one owner's entries under all of a provider's topics. Returns how many there were.
pub fn clear(whose: Whose, provider: &str) -> Result<u32> {
    Ok(registry::clear(whose.into(), provider)?)
}

/// Whether a guest is loaded, or an owner that a game or a scenario named in a call.
pub fn is_loaded(owner: &str) -> Result<bool> {
    Ok(registry::is_loaded(owner)?)
}

/// The rows with this prefix, of those that a guest publishes. It works inside a callback too.
pub fn query<T: DeserializeOwned>(guest: &str, prefix: &str) -> Result<Vec<T>> {
    requests::query(guest, prefix)?.iter().map(|(_, row)| Ok(serde_json::from_str(row)?)).collect()
}

type Callback = Rc<dyn Fn(&mut dyn Any, &str) -> Result<String>>;
type Continuation = Box<dyn FnOnce(&mut dyn Any, Result<String>) -> Result<()>>;

thread_local! {
    /// By provider and name, so that one provider can't run what was meant for another.
    static CALLBACKS: RefCell<BTreeMap<(String, String), Callback>> = const { RefCell::new(BTreeMap::new()) };
    static AWAITED: RefCell<BTreeMap<u64, Continuation>> = const { RefCell::new(BTreeMap::new()) };
}

fn downcast<G: Guest>(guest: &mut dyn Any) -> Result<&mut G> {
    guest.downcast_mut().ok_or_else(|| Error::new("a closure was written for a type other than the exported guest"))
}

/// Names a closure that a provider may call. While it answers an [ask](Entry::ask), it can only read.
pub fn callback<G: Guest, M: DeserializeOwned, A: Serialize>(
    provider: &str,
    name: &str,
    run: impl Fn(&mut G, M) -> Result<A> + 'static,
) {
    let typed = move |guest: &mut dyn Any, message: &str| {
        Ok(serde_json::to_string(&run(downcast(guest)?, serde_json::from_str(message)?)?)?)
    };
    CALLBACKS.with_borrow_mut(|callbacks| callbacks.insert((fold_name(provider), name.into()), Rc::new(typed)));
}

/// Runs another guest's command once this call has returned, in the same tick. `then` gets its one
/// reply: the result, or an error that [says why not](Error::is_unavailable).
pub fn request<G: Guest, R: DeserializeOwned>(
    guest: &str,
    command: &str,
    args: &Json,
    then: impl FnOnce(&mut G, Result<R>) -> Result<()> + 'static,
) -> Result<()> {
    await_reply(requests::send(guest, command, &args.to_string())?, then);
    Ok(())
}

/// As [`request`], but held until that guest is loaded.
pub fn request_when_loaded<G: Guest, R: DeserializeOwned>(
    guest: &str,
    command: &str,
    args: &Json,
    then: impl FnOnce(&mut G, Result<R>) -> Result<()> + 'static,
) -> Result<()> {
    await_reply(requests::send_when_loaded(guest, command, &args.to_string())?, then);
    Ok(())
}

/// As [`request`], when the reply doesn't matter.
pub fn send(guest: &str, command: &str, args: &Json) -> Result<()> {
    Ok(requests::send(guest, command, &args.to_string()).map(drop)?)
}

/// As [`request_when_loaded`], when only a refusal matters. That is logged.
pub(crate) fn send_when_loaded(guest: &str, command: &str, args: &Json) -> Result<()> {
    let ticket = requests::send_when_loaded(guest, command, &args.to_string())?;
    AWAITED.with_borrow_mut(|awaited| awaited.insert(ticket, Box::new(|_, reply| reply.map(drop))));
    Ok(())
}

fn await_reply<G: Guest, R: DeserializeOwned>(
    ticket: u64,
    then: impl FnOnce(&mut G, Result<R>) -> Result<()> + 'static,
) {
    let typed = move |guest: &mut dyn Any, reply: Result<String>| {
        then(downcast(guest)?, reply.and_then(|text| Ok(serde_json::from_str(&text)?)))
    };
    AWAITED.with_borrow_mut(|awaited| awaited.insert(ticket, Box::new(typed)));
}

#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
pub(crate) fn run_callback(guest: &mut dyn Any, provider: String, name: String, message: &str) -> Result<String> {
    let found = CALLBACKS.with_borrow(|callbacks| callbacks.get(&(fold_name(&provider), name)).cloned());
    found.ok_or_else(|| Error::new("there is no such callback in this instance"))?(guest, message)
}

#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
pub(crate) fn take_reply(guest: &mut dyn Any, ticket: u64, reply: Result<String>) -> Result<()> {
    AWAITED.with_borrow_mut(|awaited| awaited.remove(&ticket)).map_or(Ok(()), |then| then(guest, reply))
}
