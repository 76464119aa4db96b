//! The driver's end of a worker.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use bench_common::worker::Result;

use crate::workload::Job;

pub struct Worker {
    job: Job,
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(job: Job, built: &Path) -> Result<Self> {
        let mut command = job.command(built)?;
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            started.map_err(|cause| format!("{} can't be run: {cause}", command.get_program().display()))?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).ok_or("a worker has no pipes")?;
        Ok(Self { job, child, requests, replies: BufReader::new(replies) })
    }

    pub fn wait_until_ready(&mut self) -> Result<()> {
        self.reply().map(drop)
    }

    pub fn sample(&mut self) -> Result<Vec<(String, f64)>> {
        writeln!(self.requests)?;
        let reply = self.reply()?;
        let figures = reply.split_whitespace().filter_map(|word| word.split_once('='));
        figures.map(|(name, figure)| Ok((name.into(), figure.parse()?))).collect()
    }

    fn reply(&mut self) -> Result<String> {
        let mut line = String::new();
        match self.replies.read_line(&mut line)? {
            0 => Err(format!("`{}` failed at size {}", self.job.workload, self.job.size).into()),
            _ => Ok(line),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
