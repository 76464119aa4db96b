//! What only a MySQL or MariaDB server needs: its URL, TLS, a session's settings, and the meaning of its errors.

pub(super) mod errors;
mod keys;
mod tls;

use std::fmt;

use sqlx::ConnectOptions;
use sqlx::mysql::MySqlConnectOptions;
use url::{Position, Url};

use self::keys::UrlKeys;
use self::tls::TlsConfig;
use super::address::URL_FORM;
use crate::error::{Result, bail, error};

/// Everything that the queries rely on, since a server's defaults and its `init_connect` may have set it otherwise.
///
/// - The `COMMIT` ends any transaction that `init_connect` began.
/// - With the short `wait_timeout`, a host that freezes in mid-write can't hold up the others for long.
/// - `READ COMMITTED` would serve too, but a server that logs statements refuses writes under it.
pub(super) const SET_UP_SESSION: &str = "
    SET SESSION
        sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION',
        autocommit = 1,
        completion_type = 'NO_CHAIN',
        sql_safe_updates = 0,
        sql_select_limit = 18446744073709551615,
        sql_big_selects = 1,
        wait_timeout = 20;
    COMMIT;
    SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ WRITE";

/// A database on a server, and how to log in to it.
#[derive(Clone)]
pub(crate) struct MySqlServer {
    options_without_tls: MySqlConnectOptions,
    tls: TlsConfig,
}

impl MySqlServer {
    /// Logs a warning for each of the URL's keys that does nothing.
    pub(super) fn parse(url: &str) -> Result<Self> {
        let mut url = Url::parse(url).map_err(|cause| error!(Invalid, "{cause}; {URL_FORM}"))?;
        // An `@` after the host means that the password ran on into what follows it.
        let is_whole = url.has_host() && !url[Position::BeforePath..].contains('@') && url.fragment().is_none();
        if !is_whole || url.path().len() < 2 || holds_password(url.path()) {
            bail!(Invalid, "{URL_FORM}");
        }
        let in_url = |error: crate::Error| error.context("the store's URL");
        let keys = UrlKeys::read(&url).map_err(in_url)?;
        let tls = TlsConfig::new(&keys).map_err(in_url)?;

        url.query_pairs_mut().clear().extend_pairs(keys.for_driver());
        let options =
            MySqlConnectOptions::from_url(&url).map_err(|cause| error!(Invalid, "the store's URL: {cause}"))?;
        for warning in &keys.warnings {
            tracing::warn!("the store's URL: {warning}");
        }
        // These two would add to the server's `sql_mode`, which the session replaces.
        let options = options.pipes_as_concat(false).no_engine_substitution(false);
        Ok(Self { options_without_tls: options.disable_statement_logging(), tls })
    }

    /// The options for one attempt to connect.
    pub(super) fn options(&self) -> MySqlConnectOptions {
        self.tls.add_to(self.options_without_tls.clone())
    }
}

/// Whether a wrong separator has left a password in a part of the URL that messages repeat.
fn holds_password(part: &str) -> bool {
    let part = part.to_ascii_lowercase();
    part.contains("password=") || part.contains("pwd=")
}

impl fmt::Display for MySqlServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = &self.options_without_tls;
        let database = options.get_database().unwrap_or_default();
        write!(f, "mysql://{}:{}/{database}", options.get_host(), options.get_port())
    }
}
