//! A store in SQLite or MySQL. Each host has one connection, on a thread beside the tick.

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

pub(super) use self::address::Address;
use self::connection::Failure;
use self::worker::{Order, Worker};
use super::{Link, Patience, Request};
use crate::Action;
use crate::error::{Result, error};

/// The most answers that a host takes in without being asked to wait. The rest keep for its next tick.
const ANSWERS_AT_ONCE: usize = 4096;

/// Makes sure that what is at a location is a store that this release can use, if it can be reached.
pub(super) fn open(location: &str) -> Result<Address> {
    let address = Address::parse(location)?;
    let copy = address.clone();
    let looked = beside_the_tick(async move || {
        schema::connect(&copy).await?.close().await;
        Ok(())
    });
    match looked?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
        Ok(()) => Ok(address),
        Err(Failure::Passing(_)) if address.is_server() => Ok(address),
        Err(failure) => Err(error!(Invalid, "{address}: {failure}")),
    }
}

/// With a runtime of its own, the store neither needs its caller to be inside tokio, nor minds.
fn beside_the_tick<T: Send + 'static>(work: impl AsyncFnOnce() -> T + Send + 'static) -> Result<JoinHandle<T>> {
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

pub(super) struct SqlLink {
    /// The shelf's quotas are what bound this.
    orders: UnboundedSender<Order>,
    news: Receiver<Action>,
    worker: Option<JoinHandle<()>>,
    is_owed_answers: bool,
    is_up: bool,
}

impl SqlLink {
    pub(super) fn to(address: Address) -> Result<Self> {
        let ((orders, inbox), (outbox, news)) = (unbounded_channel(), channel());
        let worker = beside_the_tick(async move || Worker::new(address, inbox, outbox).run().await)?;
        Ok(Self { orders, news, worker: Some(worker), is_owed_answers: false, is_up: true })
    }
}

impl Link for SqlLink {
    fn send(&mut self, requests: Vec<Request>) {
        if !requests.is_empty() {
            self.is_owed_answers = true;
            let _ = self.orders.send(Order::Do(requests));
        }
    }

    fn receive(&mut self, patience: Patience) -> Vec<Action> {
        if self.is_owed_answers && (patience == Patience::LastTry || (patience == Patience::WhileUp && self.is_up)) {
            let (reply, done) = channel();
            let _ = self.orders.send(Order::CatchUp { reply, even_if_down: patience == Patience::LastTry });
            self.is_owed_answers = done.recv() != Ok(true);
        }
        let most = if patience == Patience::None { ANSWERS_AT_ONCE } else { usize::MAX };
        let news: Vec<_> = self.news.try_iter().take(most).collect();
        for action in &news {
            if let Action::Database { up, .. } = action {
                self.is_up = *up;
            }
        }
        news
    }
}

impl Drop for SqlLink {
    /// Lets a database that is up take the last writes, and closes it.
    fn drop(&mut self) {
        let _ = self.orders.send(Order::Close);
        if let Some(worker) = self.worker.take().filter(|_| self.is_up) {
            let _ = worker.join();
        }
    }
}
