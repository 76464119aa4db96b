//! Writes the trace as JSON Lines.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::keeping::keep_unless;

pub struct Trace {
    path: PathBuf,
    /// Opened only when a scenario is about to run, so that bad input leaves an earlier trace alone.
    sink: Option<BufWriter<Box<dyn Write>>>,
    failure: Option<io::Error>,
}

impl Trace {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), sink: None, failure: None }
    }

    pub fn is_stdout(&self) -> bool {
        self.path == Path::new("-")
    }

    /// With a name, a `scenario` line marks where this one starts among several.
    pub fn begin(&mut self, name: Option<&str>) -> Result<()> {
        if self.sink.is_none() {
            let sink: Box<dyn Write> = if self.is_stdout() {
                Box::new(io::stdout())
            } else {
                keep_unless(&self.path, is_trace)?;
                Box::new(File::create(&self.path).with_context(|| self.complaint())?)
            };
            self.sink = Some(BufWriter::new(sink));
        }
        name.into_iter()
            .for_each(|name| self.write(&serde_json::json!({"tick": 0, "event": "scenario", "name": name})));
        Ok(())
    }

    pub fn write(&mut self, line: &impl Serialize) {
        if let (Some(sink), None) = (&mut self.sink, &self.failure) {
            self.failure = serde_json::to_writer(&mut *sink, line)
                .map_err(io::Error::from)
                .and_then(|()| sink.write_all(b"\n"))
                .err();
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        let written = self.failure.take().map_or_else(|| self.sink.iter_mut().try_for_each(Write::flush), Err);
        unless_reader_left(written).with_context(|| self.complaint())
    }

    fn complaint(&self) -> String {
        format!("{}: the trace can't be written", self.path.display())
    }
}

fn is_trace(head: &str) -> bool {
    let Some(rest) = head.strip_prefix(r#"{"tick":"#) else { return false };
    rest.trim_start_matches(|letter: char| letter.is_ascii_digit()).starts_with(r#","event":"#)
}

/// A reader such as `head` that has seen enough is no error.
pub fn unless_reader_left(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}
