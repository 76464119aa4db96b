-- Binary columns, since text ones forgive case and trailing spaces, and may not hold emoji.
CREATE TABLE IF NOT EXISTS petwright_entries (
    guest    VARBINARY(256) NOT NULL,
    name     VARBINARY(500) NOT NULL,
    value    MEDIUMBLOB,
    version  BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (guest, name),
    INDEX (revision)
) ENGINE = InnoDB;
CREATE TABLE IF NOT EXISTS petwright_receipts (
    writer BIGINT PRIMARY KEY,
    batch  BIGINT NOT NULL
) ENGINE = InnoDB;
CREATE TABLE IF NOT EXISTS petwright_store (
    id             BIGINT PRIMARY KEY,
    schema_version BIGINT NOT NULL,
    revision       BIGINT NOT NULL
) ENGINE = InnoDB;
INSERT IGNORE INTO petwright_store VALUES (1, 0, 0);
