//! One connection to either database, with a timeout on everything that it does.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use sqlx::{AssertSqlSafe, ConnectOptions, Connection as _, Row as _};

use super::DatabaseAddress;

const TIMEOUT: Duration = Duration::from_secs(10);

/// Why the database did not answer.
#[derive(Debug)]
pub(super) enum DatabaseFailure {
    /// Waiting may cure it.
    Temporary(String),
    /// Someone has to put it right.
    Permanent(String),
}

pub(super) type SqlResult<T> = Result<T, DatabaseFailure>;

impl fmt::Display for DatabaseFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Temporary(cause) | Self::Permanent(cause)) = self;
        f.write_str(cause)
    }
}

impl From<sqlx::Error> for DatabaseFailure {
    fn from(error: sqlx::Error) -> Self {
        #[cfg(feature = "mysql")]
        if let Some(failure) = super::mysql::errors::classify(&error) {
            return failure;
        }
        match error {
            sqlx::Error::Database(refusal) => match refusal.code().as_deref() {
                // SQLite's NOTADB and CORRUPT.
                Some("26") => Self::Permanent("this isn't a petwright store".into()),
                Some("11") => Self::Permanent("the store is damaged or cut short".into()),
                _ => Self::Temporary(refusal.message().into()),
            },
            sqlx::Error::Io(cause) => Self::Temporary(cause.to_string()),
            other => Self::Permanent(other.to_string()),
        }
    }
}

async fn with_timeout<T>(work: impl Future<Output = sqlx::Result<T>>) -> SqlResult<T> {
    let timed_out = |_| DatabaseFailure::Temporary(format!("no answer in {} seconds", TIMEOUT.as_secs()));
    Ok(tokio::time::timeout(TIMEOUT, work).await.map_err(timed_out)??)
}

/// A parameter, or a cell of a result.
#[derive(Clone)]
pub(super) enum SqlValue {
    Number(u64),
    Text(Option<Arc<str>>),
}

impl SqlValue {
    pub(super) fn number(&self) -> u64 {
        if let Self::Number(number) = self { *number } else { 0 }
    }

    pub(super) fn text(&self) -> Option<Arc<str>> {
        if let Self::Text(text) = self { text.clone() } else { None }
    }
}

impl From<&Arc<str>> for SqlValue {
    fn from(text: &Arc<str>) -> Self {
        Self::Text(Some(text.clone()))
    }
}

pub(super) enum SqlConnection {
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
            SqlConnection::Sqlite($driver) => $code,
            #[cfg(feature = "mysql")]
            SqlConnection::MySql($driver) => $code,
        }
    };
}

impl SqlConnection {
    /// Changes nothing that is there. `may_write` matters only to a file.
    pub(super) async fn open(address: &DatabaseAddress, #[allow(unused_variables)] may_write: bool) -> SqlResult<Self> {
        match address {
            #[cfg(feature = "sqlite")]
            DatabaseAddress::File(path) => {
                // SQLite would take a relative `file:…` for a URI.
                let path = std::path::absolute(path).map_err(sqlx::Error::Io)?;
                let options = sqlx::sqlite::SqliteConnectOptions::new().filename(path).create_if_missing(true);
                let options = options.read_only(!may_write).busy_timeout(TIMEOUT / 2).disable_statement_logging();
                with_timeout(options.connect()).await.map(Self::Sqlite)
            }
            #[cfg(feature = "mysql")]
            DatabaseAddress::Server(server) => {
                let mut connection = Self::MySql(with_timeout(server.options().connect()).await?);
                connection.command(super::mysql::SET_UP_SESSION).await?;
                Ok(connection)
            }
        }
    }

    /// Runs a statement that can't be prepared, and returns nothing.
    pub(super) async fn command(&mut self, sql: &'static str) -> SqlResult<()> {
        with_driver!(self, driver => {
            with_timeout(sqlx::raw_sql(sql).execute(driver)).await?;
        });
        Ok(())
    }

    /// `sql` is always the program's own text. Whatever a guest or a player wrote goes in `parameters`.
    pub(super) async fn query<const COLUMNS: usize>(
        &mut self,
        sql: &str,
        parameters: &[SqlValue],
    ) -> SqlResult<Vec<[SqlValue; COLUMNS]>> {
        with_driver!(self, driver => {
            let mut query = sqlx::query(AssertSqlSafe(sql));
            for parameter in parameters {
                query = match parameter {
                    SqlValue::Number(number) => query.bind(number.cast_signed()),
                    SqlValue::Text(text) => query.bind(text.as_deref()),
                };
            }
            let rows = with_timeout(query.fetch_all(driver)).await?;
            let cells = rows.iter().map(|row| {
                std::array::from_fn(|column| match row.try_get::<Option<i64>, _>(column) {
                    Ok(Some(number)) => SqlValue::Number(number.cast_unsigned()),
                    _ => {
                        let bytes = row.try_get_unchecked::<Option<&[u8]>, _>(column).ok().flatten();
                        SqlValue::Text(bytes.map(|bytes| String::from_utf8_lossy(bytes).into()))
                    }
                })
            });
            Ok(cells.collect())
        })
    }

    pub(super) async fn execute(&mut self, sql: &str, parameters: &[SqlValue]) -> SqlResult<()> {
        self.query::<0>(sql, parameters).await?;
        Ok(())
    }

    /// The first cell of the result, or 0.
    pub(super) async fn number(&mut self, sql: &str, parameters: &[SqlValue]) -> SqlResult<u64> {
        let rows = self.query(sql, parameters).await?;
        Ok(rows.first().map_or(0, |[cell]| cell.number()))
    }

    pub(super) async fn close(self) {
        let _ = with_driver!(self, driver => with_timeout(driver.close()).await);
    }
}
