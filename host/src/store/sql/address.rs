//! Reading a store's location. It may hold a password, so none of it is repeated until it is understood.

use std::fmt;

use crate::error::{Result, bail, error};

#[derive(Clone)]
pub(crate) enum Address {
    #[cfg(feature = "sqlite")]
    File(std::path::PathBuf),
    #[cfg(feature = "mysql")]
    Server(Box<sqlx::mysql::MySqlConnectOptions>),
}

const URL_FORM: &str = "a store's URL has the form mysql://user:password@host:port/database, with any `@`, `/`, `?`, \
                        `#` or `%` in the password percent-encoded";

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
            _ => { Err(error!(Invalid, "{path}: this build has no SQLite; it is the cargo feature `sqlite`")) }
        }
    }

    #[cfg(feature = "mysql")]
    fn server(url: &str) -> Result<Self> {
        use sqlx::ConnectOptions;

        let url = url::Url::parse(url).map_err(|cause| error!(Invalid, "{cause}; {URL_FORM}"))?;
        // An `@` after the host means that the password ran on into what follows it.
        let is_whole = url.has_host() && !url[url::Position::BeforePath..].contains('@') && url.fragment().is_none();
        if !is_whole || url.path().len() < 2 {
            bail!(Invalid, "{URL_FORM}");
        }
        let options = sqlx::mysql::MySqlConnectOptions::from_url(&url);
        options.map(|options| Self::Server(options.into())).map_err(|cause| error!(Invalid, "the store's URL: {cause}"))
    }

    #[cfg(not(feature = "mysql"))]
    fn server(_: &str) -> Result<Self> {
        Err(error!(Invalid, "this build has no MySQL; it is the cargo feature `mysql`"))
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
            Self::Server(options) => {
                let database = options.get_database().unwrap_or_default();
                write!(f, "mysql://{}:{}/{database}", options.get_host(), options.get_port())
            }
        }
    }
}
