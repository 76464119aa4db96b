//! The tables, and bringing a database up to date.
//!
//! MySQL can't undo a change of schema, and a host may be killed halfway or start beside another. So every
//! statement here is safe to run twice, where sqlx's migrator would stop and wait for an operator.

use super::DatabaseAddress;
use super::connection::{DatabaseFailure, SqlConnection, SqlResult, SqlValue};

/// What takes the schema from each version to the next, as SQLite and as MySQL say it. Released ones never change.
const MIGRATIONS: &[[&str; 2]] = &[[include_str!("1-sqlite.sql"), include_str!("1-mysql.sql")]];

/// Connects, creating or migrating the tables if need be. What isn't a usable store is left as it is.
pub(super) async fn connect(address: &DatabaseAddress) -> SqlResult<SqlConnection> {
    match address {
        #[cfg(feature = "sqlite")]
        DatabaseAddress::File(path) => connect_to_file(address, path).await,
        #[cfg(feature = "mysql")]
        DatabaseAddress::Server(_) => {
            let mut connection = SqlConnection::open(address, true).await?;
            let count_tables = "SELECT COUNT(*) FROM information_schema.tables
                           WHERE table_schema = DATABASE() AND table_name = 'petwright_store'";
            let has_tables = connection.number(count_tables, &[]).await? > 0;
            let version = if has_tables { version(&mut connection).await? } else { 0 };
            migrate(&mut connection, address, version).await?;
            Ok(connection)
        }
    }
}

#[cfg(feature = "sqlite")]
async fn connect_to_file(address: &DatabaseAddress, path: &std::path::Path) -> SqlResult<SqlConnection> {
    if path.is_dir() {
        return Err(DatabaseFailure::Permanent("this is a folder, not a store".into()));
    }
    if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(DatabaseFailure::Permanent("the folder for this store isn't there".into()));
    }
    // Closing a connection that may write would fold another program's log into its file.
    let has_write_ahead_log = path.is_file() && path.with_file_name(file_name_with(path, "-wal")).exists();
    let mut probe = SqlConnection::open(address, !has_write_ahead_log).await?;
    let found = version_of_file(&mut probe, path).await;
    probe.close().await;
    let found = found?;

    let mut connection = SqlConnection::open(address, true).await?;
    if found < MIGRATIONS.len() {
        connection.command("BEGIN IMMEDIATE").await?;
        migrate(&mut connection, address, found).await?;
        connection.command("COMMIT").await?;
    }
    // Readers then never wait for a writer. It fails at once if another host is busy, and that host will have set it.
    let _ = connection.command("PRAGMA journal_mode = WAL").await;
    connection.command("PRAGMA synchronous = FULL").await?;
    Ok(connection)
}

#[cfg(feature = "sqlite")]
fn file_name_with(path: &std::path::Path, suffix: &str) -> std::ffi::OsString {
    [path.file_name().unwrap_or_default(), suffix.as_ref()].into_iter().collect()
}

#[cfg(feature = "sqlite")]
async fn version_of_file(connection: &mut SqlConnection, path: &std::path::Path) -> SqlResult<usize> {
    // SQLite takes a file of one byte for an empty one.
    let is_one_byte = path.metadata().is_ok_and(|file| file.len() == 1);
    if connection.number("PRAGMA page_count", &[]).await? == 0 && !is_one_byte {
        return Ok(0);
    }
    let count_tables = "SELECT COUNT(*) FROM sqlite_master WHERE name = 'petwright_store'";
    if connection.number(count_tables, &[]).await? == 0 {
        return Err(DatabaseFailure::Permanent("this isn't a petwright store".into()));
    }
    version(connection).await
}

async fn version(connection: &mut SqlConnection) -> SqlResult<usize> {
    check_version(connection.number("SELECT schema_version FROM petwright_store", &[]).await?)
}

/// Refuses a schema that a later release has made.
pub(super) fn check_version(version: u64) -> SqlResult<usize> {
    let known = MIGRATIONS.len();
    if version > known as u64 {
        let cause = format!("the store is from a newer petwright: its schema is {version}, and this one reads {known}");
        return Err(DatabaseFailure::Permanent(cause));
    }
    Ok(version as usize)
}

async fn migrate(connection: &mut SqlConnection, address: &DatabaseAddress, from: usize) -> SqlResult<()> {
    for (index, [sqlite, mysql]) in MIGRATIONS.iter().enumerate().skip(from) {
        connection.command(if address.is_server() { mysql } else { sqlite }).await?;
        let version = SqlValue::Number(index as u64 + 1);
        let set_version = "UPDATE petwright_store SET schema_version = ? WHERE schema_version < ?";
        connection.execute(set_version, &[version.clone(), version]).await?;
    }
    Ok(())
}
