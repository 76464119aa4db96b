//! Reading, writing and polling, in SQL that both databases speak.
//!
//! The store has one revision counter, and each row records the revision that last wrote it. A writer holds the
//! counter's lock until it commits, so revisions appear in order, and "what changed since" misses nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::connection::{DatabaseFailure, SqlConnection, SqlResult, SqlValue};
use super::schema;
use crate::store::{StoreKey, VersionedValue};

pub(super) const MAX_KEYS_PER_STATEMENT: usize = 500;
const MAX_CHANGES_PER_QUERY: u64 = 5000;

/// Names one batch of one host's writes. It commits with them, so a host that never got the
/// answer to its commit can find out, rather than write twice.
#[derive(Clone, Copy)]
pub(super) struct Receipt {
    pub(super) writer: u64,
    pub(super) batch: u64,
}

pub(super) struct ChangedKey {
    pub(super) key: StoreKey,
    pub(super) version: u64,
    pub(super) revision: u64,
}

fn repeated(item: &str, count: usize) -> String {
    vec![item; count].join(", ")
}

impl SqlConnection {
    pub(super) async fn revision(&mut self) -> SqlResult<u64> {
        match self.query("SELECT schema_version, revision FROM petwright_store", &[]).await?.first() {
            Some([version, revision]) => {
                schema::check_version(version.number())?;
                Ok(revision.number())
            }
            None => Err(DatabaseFailure::Temporary("the table petwright_store is empty".into())),
        }
    }

    /// The first few keys written after a revision, oldest first.
    pub(super) async fn changes_since(&mut self, revision: u64) -> SqlResult<Vec<ChangedKey>> {
        let sql = "SELECT guest, name, version, revision FROM petwright_entries
                   WHERE revision > ? ORDER BY revision LIMIT ?";
        let parameters = [revision, MAX_CHANGES_PER_QUERY].map(SqlValue::Number);
        let mut changes = Vec::new();
        for [guest, name, version, revision] in self.query(sql, &parameters).await? {
            let key = StoreKey { guest: guest.text().unwrap_or_default(), name: name.text().unwrap_or_default() };
            changes.push(ChangedKey { key, version: version.number(), revision: revision.number() });
        }
        Ok(changes)
    }

    /// A value for every one of these keys, in one query for each guest.
    pub(super) async fn read(&mut self, keys: &BTreeSet<StoreKey>) -> SqlResult<BTreeMap<StoreKey, VersionedValue>> {
        let mut values: BTreeMap<_, _> = keys.iter().map(|key| (key.clone(), VersionedValue::default())).collect();
        for keys in Vec::from_iter(keys).chunk_by(|a, b| a.guest == b.guest) {
            let guest = &keys[0].guest;
            let placeholders = repeated("?", keys.len());
            let sql = format!(
                "SELECT name, value, version FROM petwright_entries WHERE guest = ? AND name IN ({placeholders})"
            );
            let mut parameters = vec![SqlValue::from(guest)];
            for key in keys {
                parameters.push(SqlValue::from(&key.name));
            }
            for [name, value, version] in self.query(&sql, &parameters).await? {
                let key = StoreKey { guest: guest.clone(), name: name.text().unwrap_or_default() };
                values.insert(key, VersionedValue { value: value.text(), version: version.number() });
            }
        }
        Ok(values)
    }

    /// Starts a transaction that no other writer can overlap. Returns the first of `count` fresh revisions.
    pub(super) async fn begin_writing(&mut self, count: usize) -> SqlResult<u64> {
        self.command("BEGIN").await?;
        self.execute("UPDATE petwright_store SET revision = revision + ?", &[SqlValue::Number(count as u64)]).await?;
        Ok((self.revision().await? + 1).saturating_sub(count as u64))
    }

    pub(super) async fn write(
        &mut self,
        values: &[(&StoreKey, &VersionedValue)],
        first_revision: u64,
    ) -> SqlResult<()> {
        // Few enough bytes for the smallest packet that a server allows by default.
        let largest = values.iter().map(|(_, value)| value.bytes()).max().unwrap_or(0);
        let rows_per_statement = (2 << 20) / (largest + 1024) + 1;
        let mut revision = first_revision;
        for rows in values.chunks(rows_per_statement) {
            let mut parameters = Vec::new();
            for (key, written) in rows {
                parameters.extend([
                    SqlValue::from(&key.guest),
                    SqlValue::from(&key.name),
                    SqlValue::Text(written.value.clone()),
                    SqlValue::Number(written.version),
                    SqlValue::Number(revision),
                ]);
                revision += 1;
            }
            let placeholders = repeated("(?, ?, ?, ?, ?)", rows.len());
            let sql =
                format!("REPLACE INTO petwright_entries (guest, name, value, version, revision) VALUES {placeholders}");
            self.execute(&sql, &parameters).await?;
        }
        Ok(())
    }

    pub(super) async fn write_receipt(&mut self, Receipt { writer, batch }: Receipt) -> SqlResult<()> {
        let sql = "REPLACE INTO petwright_receipts (writer, batch) VALUES (?, ?)";
        self.execute(sql, &[writer, batch].map(SqlValue::Number)).await
    }

    pub(super) async fn has_receipt(&mut self, Receipt { writer, batch }: Receipt) -> SqlResult<bool> {
        let sql = "SELECT batch FROM petwright_receipts WHERE writer = ?";
        Ok(self.number(sql, &[SqlValue::Number(writer)]).await? == batch)
    }

    pub(super) async fn delete_receipt(&mut self, receipt: Receipt) -> SqlResult<()> {
        self.execute("DELETE FROM petwright_receipts WHERE writer = ?", &[SqlValue::Number(receipt.writer)]).await
    }
}
