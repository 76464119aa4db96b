CREATE TABLE IF NOT EXISTS petwright_entries (
    guest    TEXT    NOT NULL,
    name     TEXT    NOT NULL,
    value    TEXT,
    version  INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (guest, name)
);
CREATE INDEX IF NOT EXISTS petwright_changes ON petwright_entries (revision);
CREATE TABLE IF NOT EXISTS petwright_receipts (
    writer INTEGER PRIMARY KEY,
    batch  INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS petwright_store (
    id             INTEGER PRIMARY KEY,
    schema_version INTEGER NOT NULL,
    revision       INTEGER NOT NULL
);
INSERT OR IGNORE INTO petwright_store VALUES (1, 0, 0);
