//! The store. One suite runs on memory, SQLite and MariaDB; `.ci/mariadb` starts a server and runs the last.
//! `.ci/mysql` runs the same `mariadb` tests on MySQL.

/// Makes a test of each function, for each of these kinds of place.
macro_rules! on_each {
    ([$($kind:ident),*] $tests:tt) => { $(on_each!($kind $tests);)* };
    (mariadb [$($test:ident),* $(,)?]) => {
        mod mariadb {
            $(#[test] #[ignore = "needs a server: .ci/mariadb"] fn $test() { super::$test(&super::Place::mariadb()) })*
        }
    };
    ($kind:ident [$($test:ident),* $(,)?]) => {
        mod $kind {
            $(#[test] fn $test() { super::$test(&super::Place::$kind()) })*
        }
    };
}

mod database;
mod failures;
mod outages;
mod processes;
mod refusals;
mod relay;
mod sessions;
mod suite;
mod tls;
mod urls;

use std::time::{Duration, Instant};

use petwright::{Host, Store};
use sqlx::{AssertSqlSafe, Connection};
use tempfile::TempDir;

use self::database::Database;
pub use self::database::empty_mariadb;
use crate::support::*;

/// An empty store of one kind.
pub struct Place {
    location: String,
    store: Store,
    _folder: Option<TempDir>,
    _database: Option<Database>,
}

impl Place {
    fn memory() -> Self {
        Self { location: ":memory:".into(), store: Store::in_memory(), _folder: None, _database: None }
    }

    fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        let location = folder.path().join("what? #1 50%.db").to_str().unwrap().to_owned();
        Self { store: Store::open(&location).unwrap(), location, _folder: Some(folder), _database: None }
    }

    fn mariadb() -> Self {
        let database = empty_mariadb();
        let location = database.to_string();
        Self { store: Store::open(&location).unwrap(), location, _folder: None, _database: Some(database) }
    }
}

/// Runs SQL behind the store's back.
pub fn sql(location: &str, statements: &str) {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let statements = sqlx::raw_sql(AssertSqlSafe(statements));
        if location.starts_with("mysql:") {
            statements.execute(&mut sqlx::MySqlConnection::connect(location).await.unwrap()).await.unwrap();
        } else {
            let options = sqlx::sqlite::SqliteConnectOptions::new().filename(location).create_if_missing(true);
            let mut connection = sqlx::SqliteConnection::connect_with(&options).await.unwrap();
            statements.execute(&mut connection).await.unwrap();
            connection.close().await.unwrap();
        }
    });
}

/// A game server with the cosmetic pets, and two puppets `a` and `b`.
pub fn server(store: &Store) -> Sim {
    let guests = [built_in("pets"), puppet(json!({"name": "a"})), puppet(json!({"name": "b"}))];
    let builder = guests.into_iter().fold(Host::builder(), |builder, guest| builder.guest(guest, json!({})));
    Sim { host: builder.store(store.clone()).build().unwrap() }
}

/// As [`server`], with Ana on it and her profile loaded, if that can be done.
fn ana_on(store: &Store) -> Sim {
    let mut sim = server(store);
    sim.admit("ana");
    sim.host.flush();
    sim
}

/// Checks that a host can save at this location.
#[track_caller]
fn assert_saves(location: &str) {
    let mut sim = ana_on(&Store::open(location).unwrap());
    sim.ana("select", json!({"pet": "fox"}));
    let stopped = sim.host.stop();
    assert_eq!(stopped.unsaved, 0, "{location}: {:?}", stopped.events);
}

/// Polls until something holds. The limit is only there so that a failure ends.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never came true");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Sim {
    pub fn admit(&mut self, player: &str) {
        self.spawn(player, "player", [0.5, 0.0, 0.5], json!({"permissions": ["petwright.pet.*"]}));
    }

    /// Ana runs a command of the cosmetic pets.
    #[track_caller]
    fn ana(&mut self, command: &str, args: Value) -> Value {
        self.call_by("ana", "pets", command, args).unwrap()
    }

    /// The text of each line logged since the events were last taken.
    fn log_lines(&mut self) -> Vec<String> {
        serde_json::from_value(self.events().column(json!({"event": "log"}), "text")).unwrap()
    }

    /// Runs as a game would, until something holds.
    #[track_caller]
    fn run_until(&mut self, holds: impl Fn(&Self) -> bool) {
        eventually(|| {
            self.host.sync();
            self.host.tick();
            holds(self)
        });
    }

    #[track_caller]
    fn until_pet_has(&mut self, wanted: Value) {
        let has = |pet: serde_json::Map<_, _>| {
            wanted.as_object().unwrap().iter().all(|(key, value)| pet.get(key) == Some(value))
        };
        self.run_until(|sim| sim.host.state("ana/pet").is_some_and(has));
    }

    /// What a puppet finds under a key, once that has loaded.
    #[track_caller]
    pub fn stored(&mut self, guest: &str, key: &str) -> Value {
        self.call(guest, "obey", json!([{"get": key}])).unwrap();
        self.host.flush();
        self.call(guest, "obey", json!([{"get": key}])).unwrap()
    }
}
