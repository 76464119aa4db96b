//! Writes the recording and the world to disk, away from the tick.

use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use petwright::scenario::{Live, Recording};
use petwright::{Snapshot, Stopped};
use serde_json::{Value, json};

use super::protocol::ReplyAddress;
use crate::old_files::SaveFile;

/// The most that is lost if the process is killed.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

pub struct Saves {
    /// The file of `--record`.
    recording_file: Option<SaveFile>,
    /// The file of `--save`.
    world_file: Option<SaveFile>,
    /// The file that a tab's request went to, without `--record`.
    chosen_file: Option<PathBuf>,
    running: Option<RunningSave>,
    regular_save_started_at: Instant,
}

struct RunningSave {
    /// A regular save has none.
    reply_to: Option<ReplyAddress>,
    thread: JoinHandle<Result<Value>>,
}

pub struct FinishedSave {
    /// A regular save has none.
    pub reply_to: Option<ReplyAddress>,
    pub result: Result<Value>,
}

/// Copies of what the operator wants kept, each with its file. They are quick to make, and slow to write.
struct CopiesToSave {
    recording: Option<(Recording, SaveFile)>,
    world: Option<(Snapshot, SaveFile)>,
}

impl Saves {
    pub fn new(recording_file: Option<SaveFile>, world_file: Option<SaveFile>) -> Self {
        Self { recording_file, world_file, chosen_file: None, running: None, regular_save_started_at: Instant::now() }
    }

    pub fn is_recording(&self) -> bool {
        self.recording_file.is_some()
    }

    /// Starts saving the recording for a tab.
    pub fn record(&mut self, live: &Live, reply_to: ReplyAddress) -> Result<()> {
        ensure!(self.running.is_none(), "a save is under way; try again in a moment");
        let file = self.recording_file.clone().or_else(|| self.chosen_file.as_deref().map(SaveFile::new));
        let recording = live.recording().clone();
        let thread = std::thread::spawn(move || {
            let file = file.unwrap_or_else(|| SaveFile::new(&unused_name()));
            save_recording(&recording, &file)?;
            Ok(json!({"file": file.path().to_string_lossy(), "ticks": recording.ticks(), "full": recording.is_full()}))
        });
        self.running = Some(RunningSave { reply_to: Some(reply_to), thread });
        Ok(())
    }

    /// Starts the regular save if that is due, and returns how a save went if one has just ended.
    pub fn poll(&mut self, live: &Live) -> Option<FinishedSave> {
        if self.running.is_none() && self.regular_save_started_at.elapsed() > SAVE_INTERVAL {
            self.start_regular_save(live);
        }
        let RunningSave { reply_to, thread } = self.running.take_if(|save| save.thread.is_finished())?;
        let result = thread.join().unwrap_or_else(|_| Err(anyhow!("the save was cut short")));
        if let Ok(saved) = &result
            && let Some(file) = saved["file"].as_str()
        {
            self.chosen_file = Some(file.into());
        }
        Some(FinishedSave { reply_to, result })
    }

    /// Saves for the last time, and returns what failed.
    pub fn finish(mut self, recording: &Recording, stopped: &Stopped) -> Vec<anyhow::Error> {
        if let Some(save) = self.running.take() {
            let _ = save.thread.join();
        }
        self.copy(recording, || stopped.snapshot()).write()
    }

    fn start_regular_save(&mut self, live: &Live) {
        let copies = self.copy(live.recording(), || live.host().snapshot());
        let thread = std::thread::spawn(move || match copies.write().pop() {
            Some(failure) => Err(failure),
            None => Ok(Value::Null),
        });
        self.running = Some(RunningSave { reply_to: None, thread });
        self.regular_save_started_at = Instant::now();
    }

    fn copy(&self, recording: &Recording, snapshot: impl FnOnce() -> Snapshot) -> CopiesToSave {
        CopiesToSave {
            recording: self.recording_file.clone().map(|file| (recording.clone(), file)),
            world: self.world_file.clone().map(|file| (snapshot(), file)),
        }
    }
}

impl CopiesToSave {
    /// Returns what failed. One failure doesn't stop the other save.
    fn write(self) -> Vec<anyhow::Error> {
        let world_failure = self.world.and_then(|(snapshot, file)| file.save(|path| Ok(snapshot.save(path)?)).err());
        let mut failures = Vec::new();
        if let Some((recording, file)) = self.recording
            && let Err(failure) = save_recording(&recording, &file)
        {
            failures.push(failure);
        }
        if let Some(failure) = world_failure {
            failures.push(failure);
        }
        failures
    }
}

fn save_recording(recording: &Recording, file: &SaveFile) -> Result<()> {
    file.save(|path| {
        recording.save(path).with_context(|| format!("{}: the recording can't be written", path.display()))
    })
}

fn unused_name() -> PathBuf {
    let mut number = 1;
    loop {
        let file = PathBuf::from(format!("recording-{number}.json"));
        if file.symlink_metadata().is_err() {
            return file;
        }
        number += 1;
    }
}
