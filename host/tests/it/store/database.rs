//! Databases and accounts on the server that `.ci/mariadb` or `.ci/mysql` started.

use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::sql;

pub const MANUAL: &str = include_str!("../../../../docs/storage.md");

/// Tests share the server, except for those that change its settings. No test may take this twice at once.
static SERVER: RwLock<()> = RwLock::new(());

/// A new database with no tables, and an account of the same name that has only the manual's grants.
///
/// As a string, it is a URL for the administrator, over verified TLS.
pub struct Database {
    pub name: String,
    url: String,
    _shared: Option<RwLockReadGuard<'static, ()>>,
    _alone: Option<RwLockWriteGuard<'static, ()>>,
}

pub fn empty_mariadb() -> Database {
    Database::new(Some(SERVER.read().unwrap_or_else(PoisonError::into_inner)), None)
}

impl Database {
    /// No other test uses the server while this lasts.
    pub fn alone() -> Self {
        Self::new(None, Some(SERVER.write().unwrap_or_else(PoisonError::into_inner)))
    }

    fn new(shared: Option<RwLockReadGuard<'static, ()>>, alone: Option<RwLockWriteGuard<'static, ()>>) -> Self {
        static DATABASES: AtomicUsize = AtomicUsize::new(0);
        let name = format!("test_{}_{}", std::process::id(), DATABASES.fetch_add(1, Ordering::Relaxed));
        // The defaults that forgive the most: case, trailing spaces, and whatever isn't Latin.
        administer(&format!("CREATE DATABASE {name} CHARACTER SET latin1 COLLATE latin1_swedish_ci"));
        for line in MANUAL.lines() {
            if line.starts_with("CREATE USER ") || line.starts_with("GRANT ") {
                administer(&line.replace("pets", &name));
            }
        }
        let url = format!("{}/{name}?ssl-mode=verify_ca&ssl-ca={}", server_url(), server_file("ca.pem"));
        Self { name, url, _shared: shared, _alone: alone }
    }

    /// A URL for the account. `DATA` in the keys stands for the server's folder.
    pub fn url_with(&self, keys: &str) -> String {
        let name = &self.name;
        format!("mysql://{name}:secret@{}/{name}?{}", host_and_port(), keys.replace("DATA/", &server_file("")))
    }

    pub fn alter_account(&self, change: &str) {
        administer(&format!("ALTER USER {} {change}", self.name));
    }

    /// Changes the whole server, until the result is dropped.
    pub fn set_global(&self, change: &str, undo: &str) -> GlobalSetting<'_> {
        administer(&format!("SET GLOBAL {change}"));
        GlobalSetting { undo: format!("SET GLOBAL {undo}"), _database: self }
    }
}

impl Deref for Database {
    type Target = str;

    fn deref(&self) -> &str {
        &self.url
    }
}

pub struct GlobalSetting<'a> {
    undo: String,
    _database: &'a Database,
}

impl Drop for GlobalSetting<'_> {
    fn drop(&mut self) {
        administer(&self.undo);
    }
}

fn server_url() -> String {
    std::env::var("PETWRIGHT_TEST_MARIADB").expect("run these with .ci/mariadb")
}

pub fn host_and_port() -> String {
    server_url().rsplit('@').next().unwrap().to_owned()
}

pub fn administer(statements: &str) {
    sql(&server_url(), statements);
}

/// The path of a certificate or key that `.ci/database.sh` or the server made.
pub fn server_file(name: &str) -> String {
    format!("{}/{name}", std::env::var("PETWRIGHT_TEST_DATA_FOLDER").expect("run these with .ci/mariadb"))
}

pub fn is_mariadb() -> bool {
    std::path::Path::new(&server_file("aria_log_control")).exists()
}
