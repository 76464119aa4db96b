//! Turns what a guest prints into lines of the log.

use std::collections::VecDeque;

use wasmtime::{Result, Trap};

use super::{CALL_COST, Context};
use crate::runtime::bindings::wit::log::{Host, Level};

/// What is kept of one line, and of the end of stderr.
const MAX_BYTES: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stream {
    Out,
    Err,
}

/// It is empty between calls into the guest.
#[derive(Default)]
pub(super) struct PrintedText {
    /// For each stream, the line that is being written.
    lines: [Vec<u8>; 2],
    stderr_tail: VecDeque<u8>,
}

impl Context {
    pub(super) fn print(&mut self, stream: Stream, bytes: &[u8]) -> Result<()> {
        self.pay(8 * bytes.len())?;
        if stream == Stream::Err {
            // What follows last words is the runtime describing its own abort, which would mislead.
            if self.last_words.is_some() {
                return Ok(());
            }
            let tail = &mut self.wasi.output.stderr_tail;
            tail.extend(&bytes[bytes.len().saturating_sub(MAX_BYTES)..]);
            tail.drain(..tail.len().saturating_sub(MAX_BYTES));
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = &mut self.wasi.output.lines[stream as usize];
            line.extend(piece.iter().take(MAX_BYTES - line.len()));
            if piece.ends_with(b"\n") {
                self.pay(CALL_COST)?;
                self.end_line(stream)?;
            }
        }
        Ok(())
    }

    fn end_line(&mut self, stream: Stream) -> Result<()> {
        let line = std::mem::take(&mut self.wasi.output.lines[stream as usize]);
        let level = if stream == Stream::Err { Level::Warn } else { Level::Info };
        match line.trim_ascii_end() {
            [] => Ok(()),
            text => self.write(level, String::from_utf8_lossy(text).into_owned()),
        }
    }

    /// Ends a call into the guest: logs its unfinished lines, and if it aborted without saying why, takes
    /// stderr for its last words, since that is where a runtime reports an uncaught exception.
    pub(crate) fn finish_output<T>(&mut self, outcome: Result<T>) -> Result<T> {
        let logged = self.end_line(Stream::Out).and_then(|()| self.end_line(Stream::Err));
        let mut stderr = std::mem::take(&mut self.wasi.output.stderr_tail);
        if outcome.as_ref().is_err_and(|error| error.downcast_ref() == Some(&Trap::UnreachableCodeReached)) {
            let words = String::from_utf8_lossy(stderr.make_contiguous().trim_ascii()).into_owned();
            self.last_words = self.last_words.take().or((!words.is_empty()).then_some(words));
        }
        outcome.and_then(|value| logged.map(|()| value))
    }
}
