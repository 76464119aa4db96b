//! Reading a store's location. It may hold a password, so no message repeats it before it is parsed.

use std::fmt;

use crate::error::{Result, bail};

#[derive(Clone)]
pub(crate) enum DatabaseAddress {
    #[cfg(feature = "sqlite")]
    File(std::path::PathBuf),
    #[cfg(feature = "mysql")]
    Server(Box<super::mysql::MySqlServer>),
}

pub(super) const URL_FORM: &str = "a store's URL has the form mysql://user:password@host:port/database, with any `@`, \
                                   `/`, `?`, `#` or `%` in the password percent-encoded";

impl DatabaseAddress {
    pub(super) fn parse(location: &str) -> Result<Self> {
        if crate::store::is_path(location) {
            return Self::file(location);
        }
        let url = location.trim();
        if url.is_empty() {
            bail!(Invalid, "the store's path is empty");
        }
        let scheme = url.split(':').next().unwrap_or_default();
        match scheme.to_ascii_lowercase().as_str() {
            "mysql" | "mariadb" => Self::server(url),
            "sqlite" => bail!(Invalid, "a SQLite store is given by its path alone, with no `sqlite:`"),
            _ => bail!(Invalid, "the store is neither a SQLite file nor a MySQL database; {URL_FORM}"),
        }
    }

    fn file(path: &str) -> Result<Self> {
        cfg_select! {
            feature = "sqlite" => { Ok(Self::File(path.into())) }
            _ => { bail!(Invalid, "{path}: this build has no SQLite; it is the cargo feature `sqlite`") }
        }
    }

    #[cfg(feature = "mysql")]
    fn server(url: &str) -> Result<Self> {
        Ok(Self::Server(Box::new(super::mysql::MySqlServer::parse(url)?)))
    }

    #[cfg(not(feature = "mysql"))]
    fn server(_: &str) -> Result<Self> {
        bail!(Invalid, "this build has no MySQL; it is the cargo feature `mysql`")
    }

    pub(super) fn is_server(&self) -> bool {
        match self {
            #[cfg(feature = "sqlite")]
            Self::File(_) => false,
            #[cfg(feature = "mysql")]
            Self::Server(_) => true,
        }
    }
}

impl fmt::Display for DatabaseAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            #[cfg(feature = "sqlite")]
            Self::File(path) => path.display().fmt(f),
            #[cfg(feature = "mysql")]
            Self::Server(server) => server.fmt(f),
        }
    }
}
