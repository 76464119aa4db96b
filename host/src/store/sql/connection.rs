//! One connection to either database, on which nothing can take for ever.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use sqlx::{AssertSqlSafe, ConnectOptions, Connection as _, Row as _};

use super::Address;

const TIMEOUT: Duration = Duration::from_secs(10);

/// Why the database did not answer.
#[derive(Debug)]
pub(super) enum Failure {
    /// It may well be there in a moment.
    Passing(String),
    /// Someone has to put it right.
    Lasting(String),
}

pub(super) type Outcome<T> = Result<T, Failure>;

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Passing(cause) | Self::Lasting(cause)) = self;
        f.write_str(cause)
    }
}

impl From<sqlx::Error> for Failure {
    fn from(error: sqlx::Error) -> Self {
        #[cfg(feature = "mysql")]
        if let Some(failure) = super::mysql::errors::classify(&error) {
            return failure;
        }
        match error {
            sqlx::Error::Database(refusal) => match refusal.code().as_deref() {
                // SQLite's NOTADB and CORRUPT.
                Some("26") => Self::Lasting("this isn't a petwright store".into()),
                Some("11") => Self::Lasting("the store is damaged or cut short".into()),
                _ => Self::Passing(refusal.message().into()),
            },
            sqlx::Error::Io(cause) => Self::Passing(cause.to_string()),
            other => Self::Lasting(other.to_string()),
        }
    }
}

async fn in_time<T>(work: impl Future<Output = sqlx::Result<T>>) -> Outcome<T> {
    let late = |_| Failure::Passing(format!("no answer in {} seconds", TIMEOUT.as_secs()));
    Ok(tokio::time::timeout(TIMEOUT, work).await.map_err(late)??)
}

/// A parameter, or a cell of a result.
#[derive(Clone)]
pub(super) enum Datum {
    Number(u64),
    Text(Option<Arc<str>>),
}

impl Datum {
    pub(super) fn number(&self) -> u64 {
        if let Self::Number(number) = self { *number } else { 0 }
    }

    pub(super) fn text(&self) -> Option<Arc<str>> {
        if let Self::Text(text) = self { text.clone() } else { None }
    }
}

impl From<&Arc<str>> for Datum {
    fn from(text: &Arc<str>) -> Self {
        Self::Text(Some(text.clone()))
    }
}

pub(super) enum Connection {
    #[cfg(feature = "sqlite")]
    Sqlite(sqlx::SqliteConnection),
    #[cfg(feature = "mysql")]
    MySql(sqlx::MySqlConnection),
}

/// The same code for each driver. sqlx's own `Any` can't be given their options.
macro_rules! with_driver {
    ($connection:expr, $driver:ident => $code:expr) => {
        match $connection {
            #[cfg(feature = "sqlite")]
            Connection::Sqlite($driver) => $code,
            #[cfg(feature = "mysql")]
            Connection::MySql($driver) => $code,
        }
    };
}

impl Connection {
    /// Changes nothing that is there. `may_write` matters only to a file.
    pub(super) async fn to(address: &Address, #[allow(unused_variables)] may_write: bool) -> Outcome<Self> {
        match address {
            #[cfg(feature = "sqlite")]
            Address::File(path) => {
                // SQLite would take a relative `file:…` for a URI.
                let path = std::path::absolute(path).map_err(sqlx::Error::Io)?;
                let options = sqlx::sqlite::SqliteConnectOptions::new().filename(path).create_if_missing(true);
                let options = options.read_only(!may_write).busy_timeout(TIMEOUT / 2).disable_statement_logging();
                in_time(options.connect()).await.map(Self::Sqlite)
            }
            #[cfg(feature = "mysql")]
            Address::Server(server) => {
                let mut connection = Self::MySql(in_time(server.options().connect()).await?);
                connection.command(super::mysql::SET_UP_SESSION).await?;
                Ok(connection)
            }
        }
    }

    /// Runs a statement that can't be prepared, and returns nothing.
    pub(super) async fn command(&mut self, sql: &'static str) -> Outcome<()> {
        with_driver!(self, driver => in_time(sqlx::raw_sql(sql).execute(driver)).await.map(drop))
    }

    /// `sql` is always the program's own text. Whatever a guest or a player wrote goes in `parameters`.
    pub(super) async fn query<const COLUMNS: usize>(
        &mut self,
        sql: &str,
        parameters: &[Datum],
    ) -> Outcome<Vec<[Datum; COLUMNS]>> {
        with_driver!(self, driver => {
            let query = parameters.iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, parameter| match parameter {
                Datum::Number(number) => query.bind(number.cast_signed()),
                Datum::Text(text) => query.bind(text.as_deref()),
            });
            let rows = in_time(query.fetch_all(driver)).await?;
            let cells = rows.iter().map(|row| {
                std::array::from_fn(|column| match row.try_get::<Option<i64>, _>(column) {
                    Ok(Some(number)) => Datum::Number(number.cast_unsigned()),
                    _ => {
                        let bytes = row.try_get_unchecked::<Option<&[u8]>, _>(column).ok().flatten();
                        Datum::Text(bytes.map(|bytes| String::from_utf8_lossy(bytes).into()))
                    }
                })
            });
            Ok(cells.collect())
        })
    }

    pub(super) async fn execute(&mut self, sql: &str, parameters: &[Datum]) -> Outcome<()> {
        self.query::<0>(sql, parameters).await.map(drop)
    }

    /// The first cell of the result, or 0.
    pub(super) async fn number(&mut self, sql: &str, parameters: &[Datum]) -> Outcome<u64> {
        Ok(self.query(sql, parameters).await?.first().map_or(0, |[cell]| cell.number()))
    }

    pub(super) async fn close(self) {
        let _ = with_driver!(self, driver => in_time(driver.close()).await);
    }
}
