//! The puppet's dealings with other guests: as a consumer of petting, and as a provider of its own.

use petwright_sdk::attribute::NAME;
use petwright_sdk::petting::{self, Definition, Hook, Mode, Petting, Predicate, Rule, Source, Verdict};
use petwright_sdk::service::{self, Registration, Whose};
use petwright_sdk::*;
use serde::Deserialize;

use crate::{Puppet, find, report};

/// A subscription: its key, hook and priority, and what its handler does after reporting.
#[derive(Clone, Deserialize)]
pub struct Listens(String, Hook, i32, Trick);

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trick {
    Nothing,
    No,
    Veto,
    Fail,
    Panic,
    Spin,
    /// Tries to change the world.
    Meddle,
    /// Removes all of its guest's handlers, and adds a new one.
    Reshuffle,
    /// Taps the same target again.
    Tap,
    /// Has a filter that panics.
    BadFilter,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Listen(Listens),
    Unlisten(String, Hook),
    Kind(String, String, i32),
    /// A rule whose closure passes what has this label or item name, and panics if that is `panic`.
    Rule(String, String),
    Tap(String, String),
    /// Sends a request and reports the reply.
    Request(String, String, Json),
    RequestWhenLoaded(String, String, Json),
    /// Has another puppet do the same back, this many times over, for ever. It doesn't take no for an answer.
    Rally(String, String, u32),
    Put {
        topic: String,
        key: String,
        as_caller: bool,
        data: Json,
    },
    Entries(String),
    ClearAll,
    /// Asks and then notifies everyone registered under a topic of its own.
    Poll(String),
    Query(String, String),
}

fn perform(trick: Trick, hook: Hook, key: &str, pet: &Petting) -> Result<Verdict> {
    let open = pet.target.entity().map_or(Ok(0), |target| petting::sessions(target).map(|open| open.len()))?;
    report(&format!("{hook:?}"), json!({"key": key, "pet": pet, "open": open}))?;
    match trick {
        Trick::No => return Ok(false.into()),
        Trick::Veto => return Ok(Verdict::Refusal { cancel: format!("{key} says no") }),
        Trick::Fail => return Err(Error::new("out of sorts")),
        Trick::Panic => panic!("startled"),
        Trick::Spin => loop {
            std::hint::black_box(());
        },
        Trick::Meddle => pet.target.entity()?.set(&NAME, "meddled".to_owned())?,
        Trick::Reshuffle => petting::clear().and_then(|_| listen(Listens("new".into(), hook, 999, Trick::Nothing)))?,
        Trick::Tap => tap(pet.patter.entity()?, pet.target.entity()?)?,
        Trick::Nothing | Trick::BadFilter => {}
    }
    Ok(true.into())
}

pub fn listen(Listens(key, hook, priority, trick): Listens) -> Result<()> {
    let mut subscription = petting::hook(&key).priority(priority);
    if trick == Trick::BadFilter {
        subscription = subscription.filter(Predicate::target(|_: &Puppet, _| panic!("bad filter")));
    }
    let name = key.clone();
    let run = move |pet: Petting| perform(trick, hook, &name, &pet);
    match hook {
        Hook::CanPet => subscription.can_pet(move |_: &Puppet, pet| run(pet)),
        Hook::PetStart => subscription.on_start(move |_: &mut Puppet, pet| run(pet).map(drop)),
        Hook::PetHold => subscription.on_hold(move |_: &mut Puppet, pet| run(pet).map(drop)),
        Hook::PetEnd => subscription.on_end(move |_: &mut Puppet, pet| run(pet).map(drop)),
        _ => subscription
            .reach_angle(move |_: &Puppet, pet| Ok((run(pet)? != true.into()).then_some(petting::MORPHED_ARM_ANGLE))),
    }
}

fn tap(patter: Entity, target: Entity) -> Result<()> {
    petting::apply(patter, target, Mode::Tap, Source::Local, |_: &mut Puppet, outcome| {
        report("tapped", json!(outcome?.code))
    })
}

fn report_reply(_: &mut Puppet, reply: Result<Json>) -> Result<()> {
    match reply {
        Ok(result) => report("result", result),
        Err(error) if error.is_unavailable() => report("unavailable", error.to_string().into()),
        Err(error) if error.is_faulted() => report("faulted", error.to_string().into()),
        Err(error) if error.is_limit() => report("limit", error.to_string().into()),
        Err(error) => report("error", error.to_string().into()),
    }
}

fn rally(me: String, other: String, fan: u32) -> Result<()> {
    let args = json!([{"between": {"rally": [other, me, fan]}}]);
    service::request(&other.clone(), "obey", &args, move |puppet, reply: Result<Json>| match reply {
        Ok(_) => Ok(()),
        refused => report_reply(puppet, refused).map(|()| drop(rally(me, other, fan))),
    })
}

pub fn obey(order: Order) -> Result<Json> {
    let passes = |wanted: &str, found: &str| if wanted == "panic" { panic!("bad rule") } else { Ok(wanted == found) };
    match order {
        Order::Listen(listens) => listen(listens)?,
        Order::Unlisten(key, hook) => return petting::hook(&key).remove(hook).map(Json::from),
        Order::Kind(kind, button_text, priority) => {
            petting::kind(&kind, Definition { button_text, ..Definition::default() }, priority)?
        }
        Order::Rule(sort, wanted) if sort == "hand" => {
            Rule::Hand.add("k", Predicate::item(move |_: &Puppet, item| passes(&wanted, item)))?
        }
        Order::Rule(sort, wanted) => {
            let rule = if sort == "npc" { Rule::Npc } else { Rule::Player };
            rule.add("k", Predicate::target(move |_: &Puppet, target| passes(&wanted, &target.label()?)))?;
        }
        Order::Tap(patter, target) => tap(find(&patter)?, find(&target)?)?,
        Order::Request(guest, command, args) => service::request(&guest, &command, &args, report_reply)?,
        Order::RequestWhenLoaded(guest, command, args) => {
            service::request_when_loaded(&guest, &command, &args, report_reply)?
        }
        Order::Rally(me, other, fan) => (0..fan).try_for_each(|_| rally(me.clone(), other.clone(), fan))?,
        Order::Put { topic, key, as_caller, data } => {
            let provider = topic.split('/').next().unwrap_or_default();
            service::callback(provider, "echo", |_: &mut Puppet, message: Json| {
                report("echo", message.clone()).map(|()| message)
            });
            Registration { topic, key, data, ..Registration::default() }.put(if as_caller {
                Whose::Callers
            } else {
                Whose::Own
            })?;
        }
        Order::Entries(topic) => {
            return Ok(service::entries::<Json>(&topic)?.iter().map(|entry| json!([entry.owner, entry.key])).collect());
        }
        Order::ClearAll => return service::clear_all().map(Json::from),
        Order::Poll(topic) => {
            let entries = service::entries::<Json>(&topic)?;
            service::notify(entries.iter().map(|entry| entry.recipient("echo")).collect(), &"told")?;
            return Ok(entries.iter().map(|entry| entry.ask::<Json>("echo", &"asked")).collect());
        }
        Order::Query(guest, prefix) => return service::query::<Json>(&guest, &prefix).map(Json::from),
    }
    Ok(Json::Null)
}
