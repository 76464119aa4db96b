//! The tables, and bringing a database up to date.
//!
//! MySQL can't undo a change of schema, and a host may be killed halfway or start beside another. So every
//! statement here is safe to run twice, where sqlx's migrator would stop and wait for an operator.

use super::Address;
use super::connection::{Connection, Datum, Failure, Outcome};

/// What takes the schema from each version to the next, as SQLite and as MySQL say it. Released ones never change.
const MIGRATIONS: &[[&str; 2]] = &[[include_str!("1-sqlite.sql"), include_str!("1-mysql.sql")]];

/// Connects, creating or migrating the tables if need be. What isn't a usable store is left as it is.
pub(super) async fn connect(address: &Address) -> Outcome<Connection> {
    match address {
        #[cfg(feature = "sqlite")]
        Address::File(path) => connect_to_file(address, path).await,
        #[cfg(feature = "mysql")]
        Address::Server(_) => {
            let mut connection = Connection::to(address, true).await?;
            let is_made = "SELECT COUNT(*) FROM information_schema.tables
                           WHERE table_schema = DATABASE() AND table_name = 'petwright_store'";
            let version = if connection.number(is_made, &[]).await? > 0 { version(&mut connection).await? } else { 0 };
            migrate(&mut connection, address, version).await.map(|()| connection)
        }
    }
}

#[cfg(feature = "sqlite")]
async fn connect_to_file(address: &Address, path: &std::path::Path) -> Outcome<Connection> {
    if path.is_dir() {
        return Err(Failure::Lasting("this is a folder, not a store".into()));
    }
    if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(Failure::Lasting("the folder for this store isn't there".into()));
    }
    // Closing a connection that may write would fold another program's log into its file.
    let has_log = path.is_file() && path.with_file_name(file_name_with(path, "-wal")).exists();
    let mut look = Connection::to(address, !has_log).await?;
    let found = version_of_file(&mut look, path).await;
    look.close().await;
    let found = found?;

    let mut connection = Connection::to(address, true).await?;
    if found < MIGRATIONS.len() {
        connection.command("BEGIN IMMEDIATE").await?;
        migrate(&mut connection, address, found).await?;
        connection.command("COMMIT").await?;
    }
    // Readers then never wait for a writer. It fails at once if another host is busy, and that host will have set it.
    let _ = connection.command("PRAGMA journal_mode = WAL").await;
    connection.command("PRAGMA synchronous = FULL").await.map(|()| connection)
}

#[cfg(feature = "sqlite")]
fn file_name_with(path: &std::path::Path, suffix: &str) -> std::ffi::OsString {
    [path.file_name().unwrap_or_default(), suffix.as_ref()].into_iter().collect()
}

#[cfg(feature = "sqlite")]
async fn version_of_file(connection: &mut Connection, path: &std::path::Path) -> Outcome<usize> {
    // SQLite takes a file of one byte for an empty one.
    let is_one_byte = path.metadata().is_ok_and(|file| file.len() == 1);
    if connection.number("PRAGMA page_count", &[]).await? == 0 && !is_one_byte {
        return Ok(0);
    }
    match connection.number("SELECT COUNT(*) FROM sqlite_master WHERE name = 'petwright_store'", &[]).await? {
        0 => Err(Failure::Lasting("this isn't a petwright store".into())),
        _ => version(connection).await,
    }
}

async fn version(connection: &mut Connection) -> Outcome<usize> {
    check(connection.number("SELECT schema_version FROM petwright_store", &[]).await?)
}

/// Refuses a schema that a later release has made.
pub(super) fn check(version: u64) -> Outcome<usize> {
    usize::try_from(version).ok().filter(|&version| version <= MIGRATIONS.len()).ok_or_else(|| {
        let known = MIGRATIONS.len();
        Failure::Lasting(format!(
            "the store is from a newer petwright: its schema is {version}, and this one reads {known}"
        ))
    })
}

async fn migrate(connection: &mut Connection, address: &Address, from: usize) -> Outcome<()> {
    for (index, [sqlite, mysql]) in MIGRATIONS.iter().enumerate().skip(from) {
        connection.command(if address.is_server() { mysql } else { sqlite }).await?;
        let version = Datum::Number(index as u64 + 1);
        let mark = "UPDATE petwright_store SET schema_version = ? WHERE schema_version < ?";
        connection.execute(mark, &[version.clone(), version]).await?;
    }
    Ok(())
}
