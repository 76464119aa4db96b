//! What guests leave for each other: requests, their replies, and notices.
//!
//! An errand waits in its sender's outbox until the sender returns, so no guest is called while it is
//! running, and a trap sends nothing.

use std::collections::{BTreeMap, VecDeque};

use super::Runtime;
use super::bindings::wit::types as wit;
use super::commands::Asker;
use crate::error::{Error, Result, error};
use crate::json::{Json, Object};
use crate::world::GuestId;
use crate::{ErrorKind, name};

/// How long a chain of errands, each caused by the last, may be.
const MAX_HOPS: u32 = 32;
/// How many requests and notices one guest may send in a tick or an action: this, and a few for each entity.
const MAX_SENT: usize = 10_000;
const MAX_SENT_PER_ENTITY: usize = 4;
/// How many of one guest's requests may be waiting for guests to load.
const MAX_HELD: usize = 10_000;

pub(super) struct Request {
    pub(super) ticket: u64,
    pub(super) to: String,
    pub(super) command: String,
    pub(super) args: Json,
    pub(super) waits_for_load: bool,
}

pub(super) enum Recipient {
    Callback(GuestId, String),
    Trace(String, Object),
}

pub(super) enum Errand {
    Request(Request),
    /// A request that was over a limit, and only needs its reply.
    Refusal(u64, Error),
    Notice(Vec<Recipient>, String),
    Reply(GuestId, u64, Result<Json>),
}

#[derive(Default)]
pub(super) struct Errands {
    /// Each with its sender, and its place in its chain.
    queue: VecDeque<(GuestId, u32, Errand)>,
    /// Requests for guests that aren't loaded yet, by sender.
    held: BTreeMap<GuestId, Vec<Request>>,
    sent: BTreeMap<GuestId, usize>,
    last_ticket: u64,
    /// The place in its chain of the errand that is being run.
    hops: u32,
    /// Whether a guest is being told that it went over a limit, which must be the end of its chain.
    pub(super) is_cut_off: bool,
}

impl Errands {
    pub(super) fn ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    pub(super) fn post(&mut self, sender: GuestId, outbox: impl Iterator<Item = Errand>) {
        self.queue.extend(outbox.map(|errand| (sender, self.hops + 1, errand)));
    }

    pub(super) fn renew_quotas(&mut self) {
        self.sent.clear();
    }

    /// A new instance never asked for what the old one was waiting for.
    pub(super) fn forget_held_by(&mut self, sender: GuestId) {
        self.held.remove(&sender);
    }

    pub(super) fn release_held_for(&mut self, guest: &str) {
        let mut released = Vec::new();
        for (&sender, held) in &mut self.held {
            released.extend(held.extract_if(.., |it| name::same(&it.to, guest)).map(|request| (sender, request)));
        }
        released.sort_by_key(|(_, request)| request.ticket);
        self.queue.extend(released.into_iter().map(|(sender, request)| (sender, 0, Errand::Request(request))));
    }
}

impl Runtime {
    /// Counts one more request or notice against its sender. Returns how many that makes, and its quota.
    fn count_errand(&mut self, sender: GuestId) -> (usize, usize) {
        let sent = self.errands.sent.entry(sender).or_default();
        *sent += 1;
        (*sent, MAX_SENT + MAX_SENT_PER_ENTITY * self.entities_at_renewal)
    }

    pub(super) fn admit_request(&mut self, sender: GuestId) -> Result<()> {
        let (sent, quota) = self.count_errand(sender);
        let guest = self.world.guest_name(sender);
        if self.errands.hops >= MAX_HOPS {
            Err(error!(Limit, "the guest `{guest}` is over the limit of {MAX_HOPS} requests and replies in a chain"))
        } else if sent > quota {
            Err(error!(Limit, "the guest `{guest}` is over the limit of {quota} requests in a tick"))
        } else if self.errands.held.get(&sender).is_some_and(|held| held.len() >= MAX_HELD) {
            Err(error!(Limit, "the guest `{guest}` is at the limit of {MAX_HELD} requests waiting for a guest to load"))
        } else {
            Ok(())
        }
    }

    /// A notice can't be refused without breaking what its sender promised, so it is given far more room.
    pub(super) fn admit_notice(&mut self, sender: GuestId) -> Result<()> {
        let (sent, quota) = self.count_errand(sender);
        if self.errands.hops >= 2 * MAX_HOPS || sent > 100 * quota {
            return Err(error!(
                Limit,
                "the guest `{}` is over the limit of notices in a tick",
                self.world.guest_name(sender)
            ));
        }
        Ok(())
    }

    pub(super) fn run_errands(&mut self) {
        loop {
            self.revive();
            let Some((sender, hops, errand)) = self.errands.queue.pop_front() else { break };
            self.errands.hops = hops;
            match errand {
                Errand::Request(request) => self.serve(sender, request),
                Errand::Refusal(ticket, error) => self.reply(sender, ticket, Err(error)),
                Errand::Reply(to, ticket, outcome) => self.reply(to, ticket, outcome),
                Errand::Notice(recipients, notice) => {
                    recipients.into_iter().for_each(|to| self.tell(sender, to, &notice))
                }
            }
        }
        self.errands.hops = 0;
    }

    fn serve(&mut self, sender: GuestId, request: Request) {
        if request.waits_for_load && self.find_guest(&request.to).is_err() {
            return self.errands.held.entry(sender).or_default().push(request);
        }
        let limit = self.limits_of(sender).fuel;
        let outcome = match self.tick_usage(sender).fuel_commissioned >= limit {
            true => Err(error!(
                Limit,
                "the requests of the guest `{}` have used up its fuel limit of {limit}",
                self.world.guest_name(sender)
            )),
            false => self.dispatch(&request.to, &request.command, request.args, Asker::Guest(sender)),
        };
        self.errands.post(sender, std::iter::once(Errand::Reply(sender, request.ticket, outcome)));
    }

    fn reply(&mut self, to: GuestId, ticket: u64, outcome: Result<Json>) {
        self.errands.is_cut_off = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit);
        let outcome = outcome.map(|result| result.to_string()).map_err(wit::Error::from);
        self.call(to, |exports, store| {
            exports.callbacks.as_ref().map_or(Ok(()), |callbacks| callbacks.call_reply(store, ticket, outcome.as_ref()))
        });
        self.errands.is_cut_off = false;
    }

    fn tell(&mut self, provider: GuestId, recipient: Recipient, notice: &str) {
        match recipient {
            Recipient::Trace(event, fields) => self.world.emit_as(Some(provider), event, fields),
            Recipient::Callback(owner, callback) => drop(self.call_back(provider, owner, &callback, notice)),
        }
    }

    /// Runs an owner's callback. Whatever goes wrong is reported under that owner, and gives no answer.
    pub(super) fn call_back(
        &mut self,
        provider: GuestId,
        owner: GuestId,
        callback: &str,
        message: &str,
    ) -> Option<String> {
        let provider = self.world.guest_name(provider).clone();
        let answer = self.call(owner, |exports, store| {
            exports
                .callbacks
                .as_ref()
                .map(|callbacks| callbacks.call_call_back(store, &provider, callback, &message.into()))
                .transpose()
        })?;
        let problem = match answer {
            Some(Ok(answer)) => return Some(answer),
            Some(Err(error)) => error.message,
            None => "the guest doesn't export `callbacks`".into(),
        };
        let text = format!("its callback `{callback}` for `{provider}` failed: {problem}");
        self.world.log(Some(owner), "error", &name::shorten(&text, 4096));
        None
    }
}
