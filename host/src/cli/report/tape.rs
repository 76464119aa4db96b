//! JSON Lines, gzipped as they come, with an account of what each costs.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use super::allowance::Cost;

/// Left alone, the encoder holds on to a great deal, and paying for that all at once leaves a hole in a sampled run.
const MOST_UNFLUSHED: usize = 32 << 10;

pub struct Tape {
    packed: GzEncoder<Vec<u8>>,
    unflushed: usize,
    failure: Option<io::Error>,
}

impl Tape {
    pub fn new() -> Self {
        Self { packed: GzEncoder::new(Vec::new(), Compression::default()), unflushed: 0, failure: None }
    }

    /// A line's packed bytes may be counted with a later line's, unless the account must be `exact`.
    pub fn write(&mut self, line: &Value, exact: bool) -> Cost {
        let (line, before) = (format!("{line}\n"), self.packed.get_ref().len());
        let mut written = self.packed.write_all(line.as_bytes());
        self.unflushed += line.len();
        if exact || self.unflushed > MOST_UNFLUSHED {
            (written, self.unflushed) = (written.and_then(|()| self.packed.flush()), 0);
        }
        self.failure = self.failure.take().or(written.err());
        Cost { packed_bytes: self.packed.get_ref().len() - before, plain_bytes: line.len(), looks: 0 }
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.failure.map_or_else(|| self.packed.finish(), Err)
    }
}
