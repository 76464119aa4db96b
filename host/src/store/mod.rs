//! Values that outlast the world: what a player chose, as opposed to where things are.
//!
//! Guests only ever touch the [`Shelf`], which does no IO. It leaves [`Request`]s for a [`Link`] to carry
//! out, and the answers come back as actions, so that a run can be replayed without its database.

mod backlog;
mod entry;
mod memory;
mod shelf;
#[cfg(any(feature = "sqlite", feature = "mysql"))]
mod sql;

pub(crate) use self::entry::{Change, Entry, Key};
pub(crate) use self::shelf::Shelf;
use crate::Action;
use crate::error::Error;

/// Where guests' values are kept. Its clones are the same place, and any number of hosts may share one.
///
/// A host that is given one must be told when to hear from it, with [`Host::sync`](crate::Host::sync).
#[derive(Clone)]
pub struct Store(Place);

#[derive(Clone)]
enum Place {
    Memory(memory::Entries),
    #[cfg(any(feature = "sqlite", feature = "mysql"))]
    Database(sql::Address),
}

impl Store {
    /// An empty store that lasts as long as any of its clones.
    pub fn in_memory() -> Self {
        Self(Place::Memory(Default::default()))
    }

    /// Opens a SQLite file, creating it if need be, or a `mysql://user:password@host:port/database`.
    ///
    /// It blocks while it looks. A server that can't be reached is no error: hosts keep trying. A file
    /// that isn't a store, a store from a newer release, a refused login and a failed TLS check are. No error holds
    /// a password. A key of the URL that does nothing is warned of through `tracing`.
    pub fn open(location: &str) -> Result<Self, Error> {
        if location.trim() == ":memory:" {
            return Ok(Self::in_memory());
        }
        cfg_select! {
            any(feature = "sqlite", feature = "mysql") => { sql::open(location).map(|at| Self(Place::Database(at))) }
            _ => { crate::error::bail!(Invalid, "this build has neither of the cargo features `sqlite` and `mysql`") }
        }
    }

    pub(crate) fn link(&self) -> Result<Box<dyn Link>, Error> {
        Ok(match &self.0 {
            Place::Memory(entries) => Box::new(memory::MemoryLink::to(entries.clone())),
            #[cfg(any(feature = "sqlite", feature = "mysql"))]
            Place::Database(address) => Box::new(sql::SqlLink::to(address.clone())?),
        })
    }
}

/// Whether a store's location is a file's path. One letter before a colon is a drive, and more may start a mistyped URL.
pub(crate) fn is_path(location: &str) -> bool {
    let is_url = |(scheme, rest): (&str, &str)| {
        ["mysql", "mariadb", "sqlite"].iter().any(|known| known.eq_ignore_ascii_case(scheme))
            || (scheme.len() > 1 && (location.contains("://") || rest.contains('@')))
    };
    !matches!(location.trim(), "" | ":memory:") && !location.trim().split_once(':').is_some_and(is_url)
}

impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.0 {
            Place::Memory(_) => f.write_str("Store(in memory)"),
            #[cfg(any(feature = "sqlite", feature = "mysql"))]
            Place::Database(address) => write!(f, "Store({address})"),
        }
    }
}

/// What a host wants of its store.
pub(crate) enum Request {
    /// Report this key's entry, now and whenever it changes.
    Watch(Key),
    Unwatch(Key),
    /// Make this change, after all that were asked for before it, and report how it went.
    Write(Key, Change),
}

/// How long to wait for answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    None,
    /// Until every request is answered, or the database is known to be down.
    WhileUp,
    /// As `WhileUp`, and a database that is down gets one more try.
    LastTry,
}

/// One host's line to a store.
pub(crate) trait Link: Send {
    /// Never waits.
    fn send(&mut self, requests: Vec<Request>);

    /// The answers so far, as [`Action::Stored`] and [`Action::Database`].
    fn receive(&mut self, patience: Patience) -> Vec<Action>;
}
