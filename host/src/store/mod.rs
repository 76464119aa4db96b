//! Values that outlast the world: what a player chose, as opposed to where things are.
//!
//! Guests only ever touch the [`StoreCache`], which does no IO. It queues [`StoreOperation`]s for a [`StoreBackend`]
//! to carry out, and the answers come back as actions, so that a run can be replayed without its database.

mod cache;
mod memory;
mod pending_work;
#[cfg(any(feature = "sqlite", feature = "mysql"))]
mod sql;
mod value;

pub(crate) use self::cache::StoreCache;
pub(crate) use self::value::{StoreKey, ValueChange, VersionedValue};
use crate::Action;
use crate::error::Error;

/// Where guests' values are kept. Its clones are the same place, and any number of hosts may share one.
///
/// A host that is given one takes in its answers only when told to, with [`Host::sync`](crate::Host::sync) or
/// [`Host::flush`](crate::Host::flush).
///
/// ```
/// use petwright::{Call, Compiler, Error, Host, Spawn, Store};
/// use serde_json::json;
///
/// let pets = Compiler::new()?.built_in("pets")?;
/// let store = Store::in_memory();
/// let host_with_ana = || -> Result<Host, Error> {
///     let mut host = Host::builder().guest(pets.clone(), json!({})).store(store.clone()).build()?;
///     let ana = Spawn::new("ana", "player", [0.0; 3]).with("permissions", ["petwright.pet.*"]);
///     host.apply(&ana.into())?;
///     host.flush();
///     Ok(host)
/// };
///
/// let mut first = host_with_ana()?;
/// first.call(&Call::new("pets", "select", json!({"player": "ana", "pet": "fox"})))?;
/// assert_eq!(first.stop().unsaved, 0);
///
/// let second = host_with_ana()?;
/// assert_eq!(second.state("ana/pet").expect("her choice was kept")["kind"], "fox");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Store(StoreLocation);

#[derive(Clone)]
enum StoreLocation {
    Memory(memory::MemoryStore),
    #[cfg(any(feature = "sqlite", feature = "mysql"))]
    Database(sql::DatabaseAddress),
}

impl Store {
    /// An empty store that lasts as long as any of its clones.
    pub fn in_memory() -> Self {
        Self(StoreLocation::Memory(Default::default()))
    }

    /// Opens a SQLite file, creating it if need be, or a `mysql://user:password@host:port/database`.
    ///
    /// It blocks while it checks the store. A server that can't be reached is no error: hosts keep trying. A file
    /// that isn't a store, a store from a newer release, a refused login and a failed TLS check are. No error holds
    /// a password. A key of the URL that does nothing is warned of through `tracing`.
    pub fn open(location: &str) -> Result<Self, Error> {
        if location.trim() == ":memory:" {
            return Ok(Self::in_memory());
        }
        cfg_select! {
            any(feature = "sqlite", feature = "mysql") => { Ok(Self(StoreLocation::Database(sql::open(location)?))) }
            _ => { crate::error::bail!(Invalid, "this build has neither of the cargo features `sqlite` and `mysql`") }
        }
    }

    pub(crate) fn connect(&self) -> Result<Box<dyn StoreBackend>, Error> {
        Ok(match &self.0 {
            StoreLocation::Memory(store) => Box::new(memory::MemoryBackend::new(store.clone())),
            #[cfg(any(feature = "sqlite", feature = "mysql"))]
            StoreLocation::Database(address) => Box::new(sql::SqlBackend::start(address.clone())?),
        })
    }
}

/// Whether a store's location is a file's path. One letter before a colon is a drive, and more may start a mistyped URL.
pub(crate) fn is_path(location: &str) -> bool {
    let location = location.trim();
    if matches!(location, "" | ":memory:") {
        return false;
    }
    let Some((scheme, rest)) = location.split_once(':') else { return true };
    let has_known_scheme = ["mysql", "mariadb", "sqlite"].iter().any(|known| known.eq_ignore_ascii_case(scheme));
    let looks_like_url = scheme.len() > 1 && (location.contains("://") || rest.contains('@'));
    !has_known_scheme && !looks_like_url
}

impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.0 {
            StoreLocation::Memory(_) => f.write_str("Store(in memory)"),
            #[cfg(any(feature = "sqlite", feature = "mysql"))]
            StoreLocation::Database(address) => write!(f, "Store({address})"),
        }
    }
}

/// What a host wants of its store.
pub(crate) enum StoreOperation {
    /// Report this key's value, now and whenever it changes.
    Watch(StoreKey),
    Unwatch(StoreKey),
    /// Make this change, after all that were asked for before it, and report how it went.
    Write(StoreKey, ValueChange),
}

/// How long to wait for answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WaitMode {
    /// Takes only the answers that have arrived.
    NoWait,
    /// Waits until every operation is answered, or the database is known to be down.
    WaitUnlessDown,
    /// As `WaitUnlessDown`, but a database that is down is tried once more.
    WaitAndRetryOnce,
}

impl WaitMode {
    /// How many times to send operations and take their answers. A guest may respond to every answer with another
    /// operation, so what is left after this many rounds waits for the next call.
    pub(crate) fn max_rounds(self) -> usize {
        match self {
            Self::NoWait => 1,
            Self::WaitUnlessDown | Self::WaitAndRetryOnce => 32,
        }
    }
}

/// Carries out one host's operations on a store.
pub(crate) trait StoreBackend: Send {
    /// Never waits.
    fn send(&mut self, operations: Vec<StoreOperation>);

    /// The answers so far, as [`Action::Stored`] and [`Action::Database`].
    fn receive(&mut self, wait_mode: WaitMode) -> Vec<Action>;
}
