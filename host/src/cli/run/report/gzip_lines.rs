//! JSON Lines, gzipped as they come, with a count of the bytes that each takes.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use super::budget::ReplayCost;

/// Unflushed, the encoder buffers a lot, and counting that all at once leaves a long gap in a sampled run.
const MAX_UNFLUSHED_BYTES: usize = 32 << 10;

pub struct GzipLines {
    packed: GzEncoder<Vec<u8>>,
    unflushed: usize,
    failure: Option<io::Error>,
}

impl GzipLines {
    pub fn new() -> Self {
        Self { packed: GzEncoder::new(Vec::new(), Compression::default()), unflushed: 0, failure: None }
    }

    /// A line's packed bytes may be counted with a later line's, unless the count must be exact.
    pub fn write(&mut self, line: &Value, is_exact: bool) -> ReplayCost {
        let line = format!("{line}\n");
        let before = self.packed.get_ref().len();
        let mut written = self.packed.write_all(line.as_bytes());
        self.unflushed += line.len();
        if is_exact || self.unflushed > MAX_UNFLUSHED_BYTES {
            written = written.and_then(|()| self.packed.flush());
            self.unflushed = 0;
        }
        if self.failure.is_none() {
            self.failure = written.err();
        }
        ReplayCost { packed_bytes: self.packed.get_ref().len() - before, plain_bytes: line.len(), looks: 0 }
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        match self.failure {
            Some(failure) => Err(failure),
            None => self.packed.finish(),
        }
    }
}
