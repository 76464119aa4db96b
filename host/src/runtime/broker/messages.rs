//! What guests leave for each other: requests, their replies, and notices.
//!
//! A message waits in its sender's outbox until the sender returns, so no guest is called while it is
//! running, and a trap sends nothing.

use std::collections::{BTreeMap, VecDeque};

use super::commands::Requester;
use crate::ErrorKind;
use crate::error::{Error, Result, error};
use crate::model::name;
use crate::runtime::bindings::wit::types as wit;
use crate::runtime::guests::Fault;
use crate::runtime::quotas::Stopwatch;
use crate::runtime::{MAX_LOG_CHARS, Runtime};
use crate::world::{GuestEvent, GuestId};
use crate::{json, work};

/// How long a chain of messages, each caused by the last, may be.
const MAX_HOPS: u32 = 32;
/// How many requests and notices one guest may send in a tick or an action: this, and a few for each entity.
const MAX_SENT: usize = 10_000;
const MAX_SENT_PER_ENTITY: usize = 4;
/// How many of one guest's requests may be waiting for guests to load.
const MAX_HELD: usize = 10_000;
/// Replies wait in memory until the requests before them are done, so this bounds them: 100 MB on the default fuel.
const WORK_PER_BYTE_OF_REPLY: usize = 40;

pub(crate) struct ServiceRequest {
    pub(crate) ticket: u64,
    pub(crate) to: String,
    pub(crate) command: String,
    /// Kept as text, which parsed would take many times the memory.
    pub(crate) args: String,
    pub(crate) waits_for_load: bool,
}

impl ServiceRequest {
    pub(crate) fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.to.len() + self.command.len() + self.args.len()
    }
}

pub(crate) enum Recipient {
    Callback(GuestId, String),
    Trace(GuestEvent),
}

pub(crate) enum GuestMessage {
    Request(ServiceRequest),
    /// A request that was over a limit, and only needs its reply.
    Refusal(u64, Error),
    Notice(Vec<Recipient>, String),
    Reply(GuestId, u64, Result<String>),
}

#[derive(Default)]
pub(crate) struct MessageQueue {
    /// Each with its sender, and its place in its chain.
    queue: VecDeque<(GuestId, u32, GuestMessage)>,
    /// Requests for guests that aren't loaded yet, by sender.
    held: BTreeMap<GuestId, Vec<ServiceRequest>>,
    bytes_held: BTreeMap<GuestId, usize>,
    sent: BTreeMap<GuestId, usize>,
    last_ticket: u64,
    /// The place in its chain of the message that is being run.
    hops: u32,
    /// Whether a guest is being told that it went over a limit, which must be the end of its chain.
    is_cut_off: bool,
}

impl MessageQueue {
    pub(crate) fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    pub(crate) fn ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    pub(crate) fn post(&mut self, sender: GuestId, outbox: impl Iterator<Item = GuestMessage>) {
        self.queue.extend(outbox.map(|message| (sender, self.hops + 1, message)));
    }

    pub(crate) fn renew_quotas(&mut self) {
        self.sent.clear();
    }

    /// A new instance never asked for what the old one was waiting for.
    pub(crate) fn forget_held_by(&mut self, sender: GuestId) {
        self.held.remove(&sender);
        self.bytes_held.remove(&sender);
    }

    pub(crate) fn bytes_held_for(&self, sender: GuestId) -> usize {
        self.bytes_held.get(&sender).copied().unwrap_or(0)
    }

    fn hold(&mut self, sender: GuestId, request: ServiceRequest) {
        *self.bytes_held.entry(sender).or_default() += request.bytes();
        self.held.entry(sender).or_default().push(request);
    }

    pub(crate) fn release_held_for(&mut self, guest: &str) {
        let mut released = Vec::new();
        for (&sender, held) in &mut self.held {
            released.extend(held.extract_if(.., |it| name::same(&it.to, guest)).map(|request| (sender, request)));
            self.bytes_held.insert(sender, held.iter().map(ServiceRequest::bytes).sum());
        }
        released.sort_by_key(|(_, request)| request.ticket);
        self.queue.extend(released.into_iter().map(|(sender, request)| (sender, 0, GuestMessage::Request(request))));
    }
}

impl Runtime {
    /// Counts one more request or notice against its sender. Returns how many that makes, and its quota.
    fn count_message(&mut self, sender: GuestId) -> (usize, usize) {
        let sent = self.broker.messages.sent.entry(sender).or_default();
        *sent += 1;
        (*sent, MAX_SENT + MAX_SENT_PER_ENTITY * self.quotas.entities_at_renewal())
    }

    pub(crate) fn admit_request(&mut self, sender: GuestId) -> Result<()> {
        let (sent, quota) = self.count_message(sender);
        let guest = self.world.guest_name(sender);
        if self.broker.messages.hops >= MAX_HOPS {
            Err(error!(Limit, "the guest `{guest}` is over the limit of {MAX_HOPS} requests and replies in a chain"))
        } else if sent > quota {
            Err(error!(Limit, "the guest `{guest}` is over the limit of {quota} requests in a tick"))
        } else if self.broker.messages.held.get(&sender).is_some_and(|held| held.len() >= MAX_HELD) {
            Err(error!(Limit, "the guest `{guest}` is at the limit of {MAX_HELD} requests waiting for a guest to load"))
        } else {
            Ok(())
        }
    }

    /// A notice can't be refused without breaking what its sender promised, so it is given far more room.
    pub(crate) fn admit_notice(&mut self, sender: GuestId) -> Result<()> {
        let (sent, quota) = self.count_message(sender);
        if self.broker.messages.hops >= 2 * MAX_HOPS || sent > 100 * quota {
            return Err(error!(
                Limit,
                "the guest `{}` is over the limit of notices in a tick",
                self.world.guest_name(sender)
            ));
        }
        Ok(())
    }

    pub(crate) fn deliver_messages(&mut self) {
        loop {
            self.restart_faulted_guests();
            let Some((sender, hops, message)) = self.broker.messages.queue.pop_front() else { break };
            self.broker.messages.hops = hops;
            match message {
                GuestMessage::Request(request) => self.serve(sender, request),
                GuestMessage::Refusal(ticket, error) => self.reply(sender, ticket, Err(error)),
                GuestMessage::Reply(to, ticket, outcome) => self.reply(to, ticket, outcome),
                GuestMessage::Notice(recipients, notice) => {
                    for recipient in recipients {
                        self.deliver_notice(sender, recipient, &notice);
                    }
                }
            }
        }
        self.broker.messages.hops = 0;
    }

    fn serve(&mut self, sender: GuestId, request: ServiceRequest) {
        if request.waits_for_load && self.guests.get_by_name(&request.to).is_none() {
            self.broker.messages.hold(sender, request);
            return;
        }
        if let Some(limit) = self.quotas.spent_time_limit(sender) {
            self.quotas.note_out_of_time(sender);
            if self.guests.is_ready(sender) {
                self.report_fault(sender, &Fault::out_of_time(limit));
            }
            return;
        }
        let limit = self.quotas.limits_of(sender).fuel;
        let outcome = if self.quotas.tick_usage(sender).fuel_commissioned < limit {
            self.run_request(sender, &request)
        } else {
            let sender = self.world.guest_name(sender);
            Err(error!(Limit, "the requests of the guest `{sender}` have used up its fuel limit of {limit}"))
        };
        self.broker.messages.post(sender, std::iter::once(GuestMessage::Reply(sender, request.ticket, outcome)));
    }

    /// The sender pays for reading the arguments and the result, as it does for the command itself.
    fn run_request(&mut self, sender: GuestId, request: &ServiceRequest) -> Result<String> {
        let stopwatch = Stopwatch::start(self.quotas.time_counted());
        let (outcome, host_work) = work::measure(u64::MAX, || {
            let args = json::parse(&request.args)?;
            let result =
                json::to_text(&self.dispatch(&request.to, &request.command, args, Requester::Guest(sender))?);
            work::spend(WORK_PER_BYTE_OF_REPLY * result.len());
            Ok(result)
        });
        self.quotas.record_time_and_work(sender, stopwatch.read(self.quotas.time_counted()), 0, host_work);
        let usage = self.quotas.tick_usage(sender);
        usage.fuel_commissioned = usage.fuel_commissioned.saturating_add(host_work);
        outcome
    }

    fn reply(&mut self, to: GuestId, ticket: u64, outcome: Result<String>) {
        self.broker.messages.is_cut_off = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit);
        let outcome = outcome.map_err(wit::Error::from);
        self.call(to, |exports, store| match &exports.callbacks {
            Some(callbacks) => callbacks.call_reply(store, ticket, outcome.as_ref()),
            None => Ok(()),
        });
        self.broker.messages.is_cut_off = false;
    }

    fn deliver_notice(&mut self, provider: GuestId, recipient: Recipient, notice: &str) {
        match recipient {
            Recipient::Trace(event) => self.world.emit_guests_own(provider, event),
            Recipient::Callback(owner, callback) => {
                self.call_back(provider, owner, &callback, notice);
            }
        }
    }

    /// Runs an owner's callback. Whatever goes wrong is reported under that owner, and gives no answer.
    pub(crate) fn call_back(
        &mut self,
        provider: GuestId,
        owner: GuestId,
        callback: &str,
        message: &str,
    ) -> Option<String> {
        let provider = self.world.guest_name(provider).clone();
        let answer = self.call(owner, |exports, store| {
            work::spend(message.len() / 4);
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
        let problem = name::shorten(&problem, MAX_LOG_CHARS);
        self.log_error_of(owner, &format!("its callback `{callback}` for `{provider}` failed: {problem}"));
        None
    }
}
