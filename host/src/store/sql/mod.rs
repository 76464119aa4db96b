//! A store in SQLite or MySQL. Each host has one connection, on a thread of its own.

mod address;
mod connection;
#[cfg(feature = "mysql")]
mod mysql;
mod queries;
mod schema;
mod worker;

use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

pub(super) use self::address::DatabaseAddress;
use self::connection::DatabaseFailure;
use self::worker::{SqlWorker, WorkerMessage};
use super::{StoreBackend, StoreOperation, WaitMode};
use crate::Action;
use crate::error::{Result, error};

/// Any more are left for the host's next tick.
const MAX_ANSWERS_WITHOUT_WAITING: usize = 4096;

/// Makes sure that what is at a location is a store that this release can use, if it can be reached.
pub(super) fn open(location: &str) -> Result<DatabaseAddress> {
    let address = DatabaseAddress::parse(location)?;
    let copy = address.clone();
    let check = spawn_store_thread(async move || {
        schema::connect(&copy).await?.close().await;
        Ok(())
    })?;
    match check.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
        Ok(()) => Ok(address),
        Err(DatabaseFailure::Temporary(_)) if address.is_server() => Ok(address),
        Err(failure) => Err(error!(Invalid, "{address}: {failure}")),
    }
}

/// With a runtime of its own, the store works whether or not its caller is inside tokio.
fn spawn_store_thread<T: Send + 'static>(work: impl AsyncFnOnce() -> T + Send + 'static) -> Result<JoinHandle<T>> {
    let start = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        std::thread::Builder::new().name("petwright-store".into()).spawn(move || {
            let result = runtime.block_on(work());
            // A lookup of the server's name may be stuck.
            runtime.shutdown_background();
            result
        })
    };
    start().map_err(|cause| error!(Unavailable, "the store's thread can't be started: {cause}"))
}

pub(super) struct SqlBackend {
    /// Guests' quotas on the cache limit how much this holds.
    to_worker: UnboundedSender<WorkerMessage>,
    answers: Receiver<Action>,
    worker: Option<JoinHandle<()>>,
    may_have_unanswered_operations: bool,
    is_database_up: bool,
}

impl SqlBackend {
    pub(super) fn start(address: DatabaseAddress) -> Result<Self> {
        let (to_worker, inbox) = unbounded_channel();
        let (outbox, answers) = channel();
        let worker = spawn_store_thread(async move || SqlWorker::new(address, inbox, outbox).run().await)?;
        Ok(Self {
            to_worker,
            answers,
            worker: Some(worker),
            may_have_unanswered_operations: false,
            is_database_up: true,
        })
    }

    fn wait_for_worker(&mut self, even_if_down: bool) {
        if !self.may_have_unanswered_operations {
            return;
        }
        let (reply, caught_up) = channel();
        let _ = self.to_worker.send(WorkerMessage::CatchUp { reply, even_if_down });
        self.may_have_unanswered_operations = caught_up.recv() != Ok(true);
    }
}

impl StoreBackend for SqlBackend {
    fn send(&mut self, operations: Vec<StoreOperation>) {
        if !operations.is_empty() {
            self.may_have_unanswered_operations = true;
            let _ = self.to_worker.send(WorkerMessage::Operations(operations));
        }
    }

    fn receive(&mut self, wait_mode: WaitMode) -> Vec<Action> {
        let even_if_down = wait_mode == WaitMode::WaitAndRetryOnce;
        if wait_mode != WaitMode::NoWait && (self.is_database_up || even_if_down) {
            self.wait_for_worker(even_if_down);
        }
        let max_answers = if wait_mode == WaitMode::NoWait { MAX_ANSWERS_WITHOUT_WAITING } else { usize::MAX };
        let answers: Vec<_> = self.answers.try_iter().take(max_answers).collect();
        for answer in &answers {
            if let Action::Database { up, .. } = answer {
                self.is_database_up = *up;
            }
        }
        answers
    }
}

impl Drop for SqlBackend {
    /// Lets a database that is up take the last writes, and closes it.
    fn drop(&mut self) {
        let _ = self.to_worker.send(WorkerMessage::Close);
        if self.is_database_up
            && let Some(worker) = self.worker.take()
        {
            let _ = worker.join();
        }
    }
}
