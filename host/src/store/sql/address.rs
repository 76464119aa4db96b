//! Reading a store's location. It may hold a password, so none of it is repeated until it is understood.

use std::fmt;

use crate::error::{Result, bail};

#[derive(Clone)]
pub(crate) enum Address {
    #[cfg(feature = "sqlite")]
    File(std::path::PathBuf),
    #[cfg(feature = "mysql")]
    Server(Box<super::mysql::Server>),
}

pub(super) const URL_FORM: &str = "a store's URL has the form mysql://user:password@host:port/database, with any `@`, \
                                   `/`, `?`, `#` or `%` in the password percent-encoded";

impl Address {
    pub(super) fn parse(location: &str) -> Result<Self> {
        match location.trim().split(':').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            _ if crate::store::is_path(location) => Self::file(location),
            _ if location.trim().is_empty() => bail!(Invalid, "the store's path is empty"),
            "mysql" | "mariadb" => Self::server(location.trim()),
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
        Ok(Self::Server(Box::new(super::mysql::Server::parse(url)?)))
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

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            #[cfg(feature = "sqlite")]
            Self::File(path) => path.display().fmt(f),
            #[cfg(feature = "mysql")]
            Self::Server(server) => server.fmt(f),
        }
    }
}
