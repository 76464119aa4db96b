//! Writes the trace as JSON Lines.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use crate::old_files::keep_old_unless;
use crate::terminal::ignore_closed_pipe;

pub struct TraceWriter {
    path: PathBuf,
    /// Opened only when a scenario is about to run, so that bad input leaves an earlier trace alone.
    sink: Option<BufWriter<Box<dyn Write>>>,
    failure: Option<io::Error>,
}

impl TraceWriter {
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
                keep_old_unless(&self.path, is_trace)?;
                Box::new(File::create(&self.path).with_context(|| self.failure_context())?)
            };
            self.sink = Some(BufWriter::new(sink));
        }
        if let Some(name) = name {
            self.write(&serde_json::json!({"tick": 0, "event": "scenario", "name": name}));
        }
        Ok(())
    }

    /// A failure is kept for [`Self::flush`] to report.
    pub fn write(&mut self, line: &impl Serialize) {
        if self.failure.is_none()
            && let Some(sink) = &mut self.sink
        {
            self.failure = write_line(sink, line).err();
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        let written = match (self.failure.take(), &mut self.sink) {
            (Some(failure), _) => Err(failure),
            (None, Some(sink)) => sink.flush(),
            (None, None) => Ok(()),
        };
        ignore_closed_pipe(written).with_context(|| self.failure_context())
    }

    fn failure_context(&self) -> String {
        format!("{}: the trace can't be written", self.path.display())
    }
}

fn is_trace(head: &str) -> bool {
    let Some(rest) = head.strip_prefix(r#"{"tick":"#) else { return false };
    rest.trim_start_matches(|letter: char| letter.is_ascii_digit()).starts_with(r#","event":"#)
}

fn write_line(sink: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *sink, line)?;
    sink.write_all(b"\n")
}
