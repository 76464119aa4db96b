//! Writes the recording and the world to disk, away from the tick.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use petwright::scenario::{Live, Recording};
use petwright::{Snapshot, Stopped};
use serde_json::{Value, json};

/// The most that is lost if the process is killed.
const EVERY: Duration = Duration::from_secs(30);

/// A tab, and the `id` of its request.
pub type Asker = (u64, Value);

pub struct Saves {
    /// The file of `--record`.
    record: Option<PathBuf>,
    /// The file of `--save`.
    world: Option<PathBuf>,
    /// The file that a tab's request went to, without `--record`.
    chosen: Option<PathBuf>,
    running: Option<(Option<Asker>, JoinHandle<Result<Value>>)>,
    started_at: Instant,
}

impl Saves {
    pub fn new(record: Option<PathBuf>, world: Option<PathBuf>) -> Self {
        Self { record, world, chosen: None, running: None, started_at: Instant::now() }
    }

    pub fn is_recording(&self) -> bool {
        self.record.is_some()
    }

    /// Starts saving the recording for a tab.
    pub fn record(&mut self, live: &Live, asker: Asker) -> Result<()> {
        ensure!(self.running.is_none(), "a save is under way; try again in a moment");
        let (file, recording) = (self.record.clone().or(self.chosen.clone()), live.recording().clone());
        let save = move || {
            let file = file.unwrap_or_else(unused_name);
            save_recording(&recording, &file)?;
            Ok(json!({"file": file.to_string_lossy(), "ticks": recording.ticks(), "full": recording.is_full()}))
        };
        self.running = Some((Some(asker), std::thread::spawn(save)));
        Ok(())
    }

    /// Starts the regular save if that is due, and returns how a save went if one has just ended.
    pub fn poll(&mut self, live: &Live) -> Option<(Option<Asker>, Result<Value>)> {
        if self.running.is_none() && self.started_at.elapsed() > EVERY {
            let save = self.copy(live.recording(), || live.host().snapshot());
            self.running = Some((None, std::thread::spawn(move || save().pop().map_or(Ok(Value::Null), Err))));
            self.started_at = Instant::now();
        }
        let (asker, thread) = self.running.take_if(|(_, thread)| thread.is_finished())?;
        let outcome = thread.join().unwrap_or_else(|_| Err(anyhow!("the save was cut short")));
        self.chosen = outcome.iter().find_map(|saved| saved["file"].as_str().map(PathBuf::from)).or(self.chosen.take());
        Some((asker, outcome))
    }

    /// Saves for the last time, and returns what failed.
    pub fn finish(mut self, recording: &Recording, stopped: &Stopped) -> Vec<anyhow::Error> {
        drop(self.running.take().map(|(_, thread)| thread.join()));
        self.copy(recording, || stopped.snapshot())()
    }

    /// Copies what the operator wants kept, and returns the slow part. One failure doesn't stop the other save.
    fn copy(
        &self,
        recording: &Recording,
        snapshot: impl FnOnce() -> Snapshot,
    ) -> Box<dyn FnOnce() -> Vec<anyhow::Error> + Send> {
        let recording = self.record.clone().map(|file| (recording.clone(), file));
        let world = self.world.clone().map(|file| (snapshot(), file));
        Box::new(move || {
            let world = world.and_then(|(snapshot, file)| snapshot.save(file).err()).map(Into::into);
            recording
                .and_then(|(recording, file)| save_recording(&recording, &file).err())
                .into_iter()
                .chain(world)
                .collect()
        })
    }
}

fn save_recording(recording: &Recording, file: &Path) -> Result<()> {
    recording.save(file).with_context(|| format!("{}: the recording can't be written", file.display()))
}

fn unused_name() -> PathBuf {
    (1..)
        .map(|number| PathBuf::from(format!("recording-{number}.json")))
        .find(|file| file.symlink_metadata().is_err())
        .unwrap_or_default()
}
