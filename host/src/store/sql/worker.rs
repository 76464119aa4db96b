//! The loop that carries out one host's operations, polls for others' changes, and reconnects after a failure.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::Sender;
use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, timeout_at};

use super::connection::{DatabaseFailure, SqlConnection, SqlResult};
use super::queries::{MAX_KEYS_PER_STATEMENT, Receipt};
use super::{DatabaseAddress, schema};
use crate::Action;
use crate::store::StoreOperation;
use crate::store::pending_work::{FinishedWrite, PendingWork, apply_change};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub(super) enum WorkerMessage {
    Operations(Vec<StoreOperation>),
    /// Reply true once every operation is answered, or false if the database is down.
    CatchUp {
        reply: Sender<bool>,
        even_if_down: bool,
    },
    Close,
}

/// How the database is, as far as the host has been told. Later is worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DatabaseHealth {
    Up,
    Unreachable,
    Refusing,
}

pub(super) struct SqlWorker {
    address: DatabaseAddress,
    inbox: UnboundedReceiver<WorkerMessage>,
    outbox: Sender<Action>,
    pending: PendingWork,
    /// Every change up to this revision has been seen by a poll.
    revision: u64,
    /// The revision of this connection's last write, which no poll may have seen yet.
    last_written_revision: u64,
    receipt: Receipt,
    /// The oldest writes, while it is unknown whether the commit that holds them and `receipt` got through.
    unconfirmed_writes: Option<Vec<FinishedWrite>>,
    catch_up_replies: Vec<Sender<bool>>,
    health: DatabaseHealth,
    is_closing: bool,
}

impl SqlWorker {
    pub(super) fn new(
        address: DatabaseAddress,
        inbox: UnboundedReceiver<WorkerMessage>,
        outbox: Sender<Action>,
    ) -> Self {
        Self {
            address,
            inbox,
            outbox,
            pending: PendingWork::default(),
            revision: 0,
            last_written_revision: 0,
            receipt: Receipt { writer: RandomState::new().hash_one(std::process::id()) >> 1, batch: 0 },
            unconfirmed_writes: None,
            catch_up_replies: Vec::new(),
            health: DatabaseHealth::Up,
            is_closing: false,
        }
    }

    pub(super) async fn run(mut self) {
        while let Err(failure) = self.work_on_new_connection().await {
            // Even a permanent failure is retried: someone may put it right, and the writes that wait are then saved.
            self.report_health(Some(failure));
            self.wait_before_retry().await;
            if self.is_closing {
                return;
            }
        }
    }

    /// Ends early if the host closes, or asks for a retry now.
    async fn wait_before_retry(&mut self) {
        let deadline = Instant::now() + RETRY_INTERVAL;
        while !self.is_closing && self.catch_up_replies.is_empty() {
            if !self.take_messages_until(deadline).await {
                return;
            }
        }
    }

    /// Works on one connection, until that fails or the host has gone.
    async fn work_on_new_connection(&mut self) -> SqlResult<()> {
        let mut database = schema::connect(&self.address).await?;
        // It may have been restored from a backup since it was last seen.
        self.revision = database.revision().await?;
        self.last_written_revision = 0;
        self.pending.mark_all_stale();
        self.settle_unconfirmed_writes(&mut database).await?;

        let mut next_poll = Instant::now() + POLL_INTERVAL;
        loop {
            let has_work = !self.pending.stale.is_empty() || !self.pending.writes.is_empty();
            if has_work {
                self.read_batch(&mut database).await?;
                self.write_batch(&mut database).await?;
                self.take_messages_until(Instant::now()).await;
            } else if self.is_closing {
                database.delete_receipt(self.receipt).await?;
                database.close().await;
                return Ok(());
            } else {
                self.report_health(None);
                self.take_messages_until(next_poll).await;
            }
            if Instant::now() >= next_poll {
                self.poll(&mut database).await?;
                next_poll = Instant::now() + POLL_INTERVAL;
            }
        }
    }

    /// Takes in every message that is there, waiting for the first. Returns whether there was any.
    async fn take_messages_until(&mut self, deadline: Instant) -> bool {
        let mut messages = Vec::new();
        if deadline <= Instant::now() && self.inbox.is_empty() {
            return false;
        }
        let Ok(count) = timeout_at(deadline, self.inbox.recv_many(&mut messages, usize::MAX)).await else {
            return false;
        };
        // No messages means that the host has gone.
        if count == 0 {
            self.is_closing = true;
        }
        for message in messages {
            match message {
                WorkerMessage::Operations(operations) => self.pending.add(operations),
                WorkerMessage::CatchUp { reply, even_if_down } => {
                    if self.health == DatabaseHealth::Up || even_if_down {
                        self.catch_up_replies.push(reply);
                    } else {
                        let _ = reply.send(false);
                    }
                }
                WorkerMessage::Close => self.is_closing = true,
            }
        }
        true
    }

    /// Ends the host's waits, as all is answered or the database has failed. The host gets a `database` action only
    /// when the health gets worse, or the database is up again.
    fn report_health(&mut self, failure: Option<DatabaseFailure>) {
        let (health, cause) = match failure {
            None => (DatabaseHealth::Up, None),
            Some(DatabaseFailure::Temporary(cause)) => (DatabaseHealth::Unreachable, Some(cause)),
            Some(DatabaseFailure::Permanent(cause)) => {
                (DatabaseHealth::Refusing, Some(format!("waiting won't cure this: {cause}")))
            }
        };
        let up = health == DatabaseHealth::Up;
        if health > self.health || (up && self.health != DatabaseHealth::Up) {
            self.health = health;
            self.send_answer(Action::Database { up, cause });
        }
        for reply in self.catch_up_replies.drain(..) {
            let _ = reply.send(up);
        }
    }

    fn send_answer(&self, answer: Action) {
        // The host may have gone.
        let _ = self.outbox.send(answer);
    }

    /// One query if nothing has changed, however many keys are watched.
    async fn poll(&mut self, database: &mut SqlConnection) -> SqlResult<()> {
        let latest = database.revision().await?;
        if latest < self.revision.max(self.last_written_revision) {
            self.pending.mark_all_stale();
            self.revision = latest;
            self.last_written_revision = 0;
        }
        while self.revision < latest {
            let changes = database.changes_since(self.revision).await?;
            self.revision = changes.last().map_or(latest, |change| change.revision);
            for change in changes {
                self.pending.note_version(change.key, change.version);
            }
        }
        Ok(())
    }

    async fn read_batch(&mut self, database: &mut SqlConnection) -> SqlResult<()> {
        let keys = self.pending.stale.iter().take(MAX_KEYS_PER_STATEMENT).cloned().collect();
        for (key, value) in database.read(&keys).await? {
            if let Some(answer) = self.pending.finish_read(&key, value) {
                self.send_answer(answer);
            }
        }
        Ok(())
    }

    async fn write_batch(&mut self, database: &mut SqlConnection) -> SqlResult<()> {
        let writes = || self.pending.writes.iter().take(MAX_KEYS_PER_STATEMENT);
        let keys: BTreeSet<_> = writes().map(|(key, _)| key.clone()).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let first_revision = database.begin_writing(keys.len()).await?;
        let before = database.read(&keys).await?;
        let mut after = before.clone();
        let mut finished = Vec::new();
        for (key, change) in writes() {
            finished.push(apply_change(change, after.entry(key.clone()).or_default()));
        }
        let changed: Vec<_> = after.iter().filter(|(key, value)| before[*key] != **value).collect();
        database.write(&changed, first_revision).await?;

        self.receipt.batch += 1;
        database.write_receipt(self.receipt).await?;
        self.unconfirmed_writes = Some(finished);
        database.command("COMMIT").await?;
        self.last_written_revision = first_revision + keys.len() as u64 - 1;
        self.report_committed_writes();
        Ok(())
    }

    async fn settle_unconfirmed_writes(&mut self, database: &mut SqlConnection) -> SqlResult<()> {
        if self.unconfirmed_writes.is_none() {
            return Ok(());
        }
        // Taking the lock waits for a commit that is still on its way.
        database.begin_writing(0).await?;
        let was_committed = database.has_receipt(self.receipt).await?;
        database.command("COMMIT").await?;
        if was_committed {
            self.report_committed_writes();
        } else {
            self.unconfirmed_writes = None;
        }
        Ok(())
    }

    fn report_committed_writes(&mut self) {
        let Some(writes) = self.unconfirmed_writes.take() else { return };
        for write in writes {
            if let Some(answer) = self.pending.finish_oldest_write(write) {
                self.send_answer(answer);
            }
        }
    }
}
