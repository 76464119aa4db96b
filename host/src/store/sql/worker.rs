//! The loop that carries out one host's requests, polls for others' changes, and outlasts outages.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::Sender;
use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, timeout_at};

use super::connection::{Connection, Failure, Outcome};
use super::queries::{BATCH, Receipt};
use super::{Address, schema};
use crate::store::backlog::{Backlog, attempt};
use crate::store::{Entry, Request};
use crate::{Action, WriteOutcome};

const POLL_EVERY: Duration = Duration::from_millis(200);
const RETRY_EVERY: Duration = Duration::from_millis(500);

pub(super) enum Order {
    Do(Vec<Request>),
    /// Reply true once every request is answered, or false if the database is down.
    CatchUp {
        reply: Sender<bool>,
        even_if_down: bool,
    },
    Close,
}

/// How the database is, as far as the host has been told. Later is worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Health {
    Up,
    Away,
    Refusing,
}

pub(super) struct Worker {
    address: Address,
    inbox: UnboundedReceiver<Order>,
    outbox: Sender<Action>,
    backlog: Backlog,
    /// Every change up to this revision has been noticed.
    revision: u64,
    /// The revision of this connection's last write, which no poll may have seen yet.
    last_written: u64,
    receipt: Receipt,
    /// How the oldest writes went, if the commit that bears `receipt` got through. It was never answered.
    in_doubt: Option<Vec<(Entry, WriteOutcome)>>,
    waiting: Vec<Sender<bool>>,
    health: Health,
    is_closing: bool,
}

impl Worker {
    pub(super) fn new(address: Address, inbox: UnboundedReceiver<Order>, outbox: Sender<Action>) -> Self {
        Self {
            address,
            inbox,
            outbox,
            backlog: Backlog::default(),
            revision: 0,
            last_written: 0,
            receipt: Receipt { writer: RandomState::new().hash_one(std::process::id()) >> 1, batch: 0 },
            in_doubt: None,
            waiting: Vec::new(),
            health: Health::Up,
            is_closing: false,
        }
    }

    pub(super) async fn run(mut self) {
        while let Err(failure) = self.serve().await {
            // Even a lasting failure is tried again: someone may put it right, and the writes that wait are then saved.
            self.conclude(Some(failure));
            let retry = Instant::now() + RETRY_EVERY;
            while !self.is_closing && self.waiting.is_empty() && self.take_orders_until(retry).await {}
            if self.is_closing {
                return;
            }
        }
    }

    /// Works on one connection, until that fails or the host has gone.
    async fn serve(&mut self) -> Outcome<()> {
        let mut database = schema::connect(&self.address).await?;
        // It may have been restored from a backup since it was last seen.
        self.revision = database.revision().await?;
        self.last_written = 0;
        self.backlog.doubt_everything();
        self.clear_doubt(&mut database).await?;

        let mut next_poll = Instant::now() + POLL_EVERY;
        loop {
            let has_work = !self.backlog.stale.is_empty() || !self.backlog.writes.is_empty();
            if has_work {
                self.read_some(&mut database).await?;
                self.write_some(&mut database).await?;
                self.take_orders_until(Instant::now()).await;
            } else if self.is_closing {
                database.discard(self.receipt).await?;
                database.close().await;
                return Ok(());
            } else {
                self.conclude(None);
                self.take_orders_until(next_poll).await;
            }
            if Instant::now() >= next_poll {
                self.poll(&mut database).await?;
                next_poll = Instant::now() + POLL_EVERY;
            }
        }
    }

    /// Takes in every order that is there, waiting for the first. Returns whether there was any.
    async fn take_orders_until(&mut self, deadline: Instant) -> bool {
        let mut orders = Vec::new();
        if deadline <= Instant::now() && self.inbox.is_empty() {
            return false;
        }
        let Ok(count) = timeout_at(deadline, self.inbox.recv_many(&mut orders, usize::MAX)).await else { return false };
        self.is_closing |= count == 0;
        for order in orders {
            match order {
                Order::Do(requests) => self.backlog.add(requests),
                Order::CatchUp { reply, even_if_down } if self.health == Health::Up || even_if_down => {
                    self.waiting.push(reply)
                }
                Order::CatchUp { reply, .. } => _ = reply.send(false),
                Order::Close => self.is_closing = true,
            }
        }
        true
    }

    /// All is answered, or can't be for this cause. The host is told only when things get worse, or are well again.
    fn conclude(&mut self, failure: Option<Failure>) {
        let (health, cause) = match failure {
            None => (Health::Up, None),
            Some(Failure::Passing(cause)) => (Health::Away, Some(cause)),
            Some(Failure::Lasting(cause)) => (Health::Refusing, Some(format!("waiting won't cure this: {cause}"))),
        };
        let up = health == Health::Up;
        if health > self.health || (up && self.health != Health::Up) {
            self.health = health;
            self.tell(Some(Action::Database { up, cause }));
        }
        self.waiting.drain(..).for_each(|reply| _ = reply.send(up));
    }

    fn tell(&self, news: Option<Action>) {
        news.into_iter().for_each(|action| _ = self.outbox.send(action));
    }

    /// One query if nothing has changed, however many keys are watched.
    async fn poll(&mut self, database: &mut Connection) -> Outcome<()> {
        let latest = database.revision().await?;
        if latest < self.revision.max(self.last_written) {
            self.backlog.doubt_everything();
            self.revision = latest;
            self.last_written = 0;
        }
        while self.revision < latest {
            let changes = database.changes_since(self.revision).await?;
            self.revision = changes.last().map_or(latest, |&(.., revision)| revision);
            changes.into_iter().for_each(|(key, version, _)| self.backlog.notice(key, version));
        }
        Ok(())
    }

    async fn read_some(&mut self, database: &mut Connection) -> Outcome<()> {
        let keys = self.backlog.stale.iter().take(BATCH).cloned().collect();
        for (key, entry) in database.read(&keys).await? {
            let news = self.backlog.report_read(&key, entry);
            self.tell(news);
        }
        Ok(())
    }

    async fn write_some(&mut self, database: &mut Connection) -> Outcome<()> {
        let writes = || self.backlog.writes.iter().take(BATCH);
        let keys: BTreeSet<_> = writes().map(|(key, _)| key.clone()).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let first_revision = database.begin_writing(keys.len()).await?;
        let before = database.read(&keys).await?;
        let mut after = before.clone();
        let outcomes = writes().map(|(key, change)| attempt(change, after.entry(key.clone()).or_default())).collect();
        let changed: Vec<_> = after.iter().filter(|(key, entry)| before[*key] != **entry).collect();
        database.write(&changed, first_revision).await?;

        self.receipt.batch += 1;
        database.sign(self.receipt).await?;
        self.in_doubt = Some(outcomes);
        database.command("COMMIT").await?;
        self.last_written = first_revision + keys.len() as u64 - 1;
        self.report_batch();
        Ok(())
    }

    async fn clear_doubt(&mut self, database: &mut Connection) -> Outcome<()> {
        if self.in_doubt.is_some() {
            // The lock waits out a commit that is still on its way.
            database.begin_writing(0).await?;
            let has_landed = database.holds(self.receipt).await?;
            database.command("COMMIT").await?;
            if has_landed { self.report_batch() } else { self.in_doubt = None }
        }
        Ok(())
    }

    fn report_batch(&mut self) {
        for outcome in self.in_doubt.take().into_iter().flatten() {
            let news = self.backlog.report_write(outcome);
            self.tell(news);
        }
    }
}
