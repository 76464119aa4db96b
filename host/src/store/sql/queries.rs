//! Reading, writing and polling, in SQL that both databases speak.
//!
//! The store has one revision counter, and each row bears the revision that last wrote it. A writer holds the
//! counter's lock until it commits, so revisions appear in order, and "what changed since" misses nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::connection::{Connection, Datum, Failure, Outcome};
use super::schema;
use crate::store::{Entry, Key};

/// The most keys in one statement.
pub(super) const BATCH: usize = 500;
const CHANGES_AT_ONCE: u64 = 5000;

/// Names one batch of one host's writes. It commits with them, so a host that never heard the
/// answer to its commit can find out, rather than write twice.
#[derive(Clone, Copy)]
pub(super) struct Receipt {
    pub(super) writer: u64,
    pub(super) batch: u64,
}

fn repeated(item: &str, count: usize) -> String {
    vec![item; count].join(", ")
}

impl Connection {
    pub(super) async fn revision(&mut self) -> Outcome<u64> {
        match self.query("SELECT schema_version, revision FROM petwright_store", &[]).await?.first() {
            Some([version, revision]) => schema::check(version.number()).map(|_| revision.number()),
            None => Err(Failure::Passing("the table petwright_store is empty".into())),
        }
    }

    /// The first few keys written after a revision, each with its version and revision.
    pub(super) async fn changes_since(&mut self, revision: u64) -> Outcome<Vec<(Key, u64, u64)>> {
        let sql = "SELECT guest, name, version, revision FROM petwright_entries
                   WHERE revision > ? ORDER BY revision LIMIT ?";
        let rows = self.query(sql, &[revision, CHANGES_AT_ONCE].map(Datum::Number)).await?;
        let change = |[guest, name, version, revision]: &[Datum; 4]| {
            let key = Key { guest: guest.text().unwrap_or_default(), name: name.text().unwrap_or_default() };
            (key, version.number(), revision.number())
        };
        Ok(rows.iter().map(change).collect())
    }

    /// An entry for every one of these keys, in one query for each guest.
    pub(super) async fn read(&mut self, keys: &BTreeSet<Key>) -> Outcome<BTreeMap<Key, Entry>> {
        let mut entries: BTreeMap<_, _> = keys.iter().map(|key| (key.clone(), Entry::default())).collect();
        for keys in Vec::from_iter(keys).chunk_by(|a, b| a.guest == b.guest) {
            let (guest, marks) = (&keys[0].guest, repeated("?", keys.len()));
            let sql =
                format!("SELECT name, value, version FROM petwright_entries WHERE guest = ? AND name IN ({marks})");
            let parameters: Vec<_> =
                [guest].into_iter().chain(keys.iter().map(|key| &key.name)).map(Datum::from).collect();
            for [name, value, version] in self.query(&sql, &parameters).await? {
                let key = Key { guest: guest.clone(), name: name.text().unwrap_or_default() };
                entries.insert(key, Entry { value: value.text(), version: version.number() });
            }
        }
        Ok(entries)
    }

    /// Starts a transaction that no other writer can overlap. Returns the first of `count` fresh revisions.
    pub(super) async fn begin_writing(&mut self, count: usize) -> Outcome<u64> {
        self.command("BEGIN").await?;
        self.execute("UPDATE petwright_store SET revision = revision + ?", &[Datum::Number(count as u64)]).await?;
        Ok((self.revision().await? + 1).saturating_sub(count as u64))
    }

    pub(super) async fn write(&mut self, entries: &[(&Key, &Entry)], first_revision: u64) -> Outcome<()> {
        // Few enough bytes for the smallest packet that a server allows by default.
        let largest = entries.iter().map(|(_, entry)| entry.bytes()).max().unwrap_or(0);
        let mut revisions = first_revision..;
        for entries in entries.chunks((2 << 20) / (largest + 1024) + 1) {
            let marks = repeated("(?, ?, ?, ?, ?)", entries.len());
            let cells = entries.iter().zip(&mut revisions).flat_map(|((key, entry), revision)| {
                let value = Datum::Text(entry.value.clone());
                [(&key.guest).into(), (&key.name).into(), value, Datum::Number(entry.version), Datum::Number(revision)]
            });
            let sql = format!("REPLACE INTO petwright_entries (guest, name, value, version, revision) VALUES {marks}");
            self.execute(&sql, &cells.collect::<Vec<_>>()).await?;
        }
        Ok(())
    }

    pub(super) async fn sign(&mut self, Receipt { writer, batch }: Receipt) -> Outcome<()> {
        let sql = "REPLACE INTO petwright_receipts (writer, batch) VALUES (?, ?)";
        self.execute(sql, &[writer, batch].map(Datum::Number)).await
    }

    pub(super) async fn holds(&mut self, Receipt { writer, batch }: Receipt) -> Outcome<bool> {
        let sql = "SELECT batch FROM petwright_receipts WHERE writer = ?";
        Ok(self.number(sql, &[Datum::Number(writer)]).await? == batch)
    }

    pub(super) async fn discard(&mut self, receipt: Receipt) -> Outcome<()> {
        self.execute("DELETE FROM petwright_receipts WHERE writer = ?", &[Datum::Number(receipt.writer)]).await
    }
}
