//! A live run, written out as the scenario that replays it.

pub(super) mod layout;
mod worlds;

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use self::layout::{LINE_WIDTH, lay_out, on_one_line};
use self::worlds::WorldsWithFiles;
use super::builds::BuildFile;
use super::format::{Inexact, MAX_TICKS};
use crate::json::Json;
use crate::model::name;
use crate::model::space::check_fill;
use crate::runtime::Origin;
use crate::{Error, Plugin, Snapshot, TICKS_PER_SECOND};

/// Half of what a scenario file may be, which leaves room for the paths of builds.
const MAX_TEXT_BYTES: usize = 32 << 20;
const MAX_BUILD_BYTES: usize = 512 << 20;

/// What a [`Live`](super::Live) session has done, as a scenario that gives the same events.
///
/// It is quick to clone, and so to save from another thread. Once it [is full](Self::is_full) it stays as it is.
///
/// ```
/// use petwright::Compiler;
/// use petwright::scenario::{Layers, Live, Runner};
///
/// let mut runner = Runner::new(Compiler::new()?);
/// let mut live = Live::read(&runner, "start.json", br#"{"guests": []}"#, &Layers::default())?;
/// for _ in 0..30 {
///     live.tick();
/// }
/// let (_, recording) = live.stop();
/// assert_eq!(recording.ticks(), 30);
///
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("day.json");
/// recording.save(&file)?;
/// let replayed = runner.open(&file)?.play(&mut ());
/// assert_eq!(replayed.ticks, 30);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Recording {
    /// Every key but `restore`, `inexact`, `guests`, `steps` and any `worlds` that name files, laid out.
    header: Arc<str>,
    worlds: Option<Arc<WorldsWithFiles>>,
    snapshot: Option<Snapshot>,
    guests: Vec<RecordedGuest>,
    steps: Vec<RecordedStep>,
    /// No two have the same bytes.
    builds: Vec<RecordedBuild>,
    ticks: u64,
    text_bytes: usize,
    blocks_filled: u64,
    is_full: bool,
    inexact: Option<Inexact>,
}

#[derive(Clone)]
enum RecordedGuest {
    BuiltIn(String),
    /// An index into `builds`.
    Build(usize),
}

#[derive(Clone)]
struct RecordedBuild {
    guest: String,
    origin: Arc<Origin>,
}

#[derive(Clone)]
enum RecordedStep {
    Wait(u64),
    /// Already laid out on one line.
    Text(Arc<str>),
    /// A `load` or `reload`, without its `guest`: the build's path isn't known until the recording is saved.
    Build {
        guest: RecordedGuest,
        step: Arc<Json>,
    },
}

impl Recording {
    pub(super) fn new(opening: &Json, guests: &[Plugin], snapshot: Option<Snapshot>, files: Vec<BuildFile>) -> Self {
        let worlds = WorldsWithFiles::of(opening, files).map(Arc::new);
        let mut header = String::new();
        if let Json::Object(keys) = opening {
            for (key, value) in keys {
                let is_written_later =
                    ["restore", "inexact", "guests", "steps"].iter().any(|later| name::same(key, later));
                let names_files = worlds.is_some() && name::same(key, "worlds");
                if !is_written_later && !names_files {
                    header += &format!("  {}: {},\n", json!(key), lay_out(value, 1));
                }
            }
        }
        let mut recording = Self {
            text_bytes: header.len(),
            worlds,
            snapshot,
            guests: Vec::new(),
            steps: Vec::new(),
            builds: Vec::new(),
            ticks: 0,
            blocks_filled: 0,
            is_full: header.len() > MAX_TEXT_BYTES,
            inexact: None,
            header: header.into(),
        };
        recording.guests = guests.iter().map(|plugin| recording.add_guest(plugin)).collect();
        recording
    }

    /// Whether it has ended, at 32 MiB of text, 512 MiB of guests' builds, 64 million blocks or 100 million ticks.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// How many ticks it covers.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub(crate) fn build_files(&self) -> &[BuildFile] {
        self.worlds.as_ref().map_or(&[], |worlds| &worlds.files)
    }

    pub(crate) fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_ref()
    }

    pub(super) fn add_tick(&mut self) {
        self.is_full |= self.ticks == MAX_TICKS;
        if self.is_full {
            return;
        }
        match self.steps.last_mut() {
            Some(RecordedStep::Wait(ticks)) => *ticks += 1,
            _ => self.steps.push(RecordedStep::Wait(1)),
        }
        self.ticks += 1;
    }

    pub(super) fn count_blocks(&mut self, filled: u64) {
        self.blocks_filled = self.blocks_filled.saturating_add(filled);
        self.is_full |= check_fill(self.blocks_filled as f64).is_err();
    }

    pub(super) fn add_step(&mut self, mut step: Json, failure: Option<&Error>) {
        if self.is_full {
            return;
        }
        if let Json::Object(keys) = &mut step {
            if let Some(error) = failure {
                keys.insert("fails".into(), error.to_string().into());
            }
            keys.retain(|_, value| !value.is_null());
        }
        let line = on_one_line(&step);
        if self.reserve_line(line.len()) {
            self.steps.push(RecordedStep::Text(line.into()));
        }
    }

    /// The text must be JSON, in which a line can break only where a space would do.
    pub(super) fn add_action_as_written(&mut self, text: &str) {
        if self.reserve_line(text.len()) {
            self.steps.push(RecordedStep::Text(text.replace(['\n', '\r'], " ").into()));
        }
    }

    pub(super) fn end(&mut self) {
        self.is_full = true;
    }

    /// Has it say that a replay may differ from now on, once any guest has met its time limit.
    pub(super) fn note_time_limit(&mut self, now: u64, guest_out_of_time: Option<&str>) {
        if let Some(guest) = guest_out_of_time
            && self.inexact.is_none()
            && !self.is_full
        {
            self.inexact = Some(Inexact { from: now, because: format!("the guest `{guest}` ran out of time") });
        }
    }

    /// Adds a `load` or `reload` of this build.
    pub(super) fn add_build(&mut self, mut step: Json, plugin: &Plugin, failure: Option<&Error>) {
        if let Some(error) = failure {
            step["fails"] = error.to_string().into();
        }
        let kept_bytes: usize = self.builds.iter().map(|build| build.origin.wasm.len()).sum();
        let new_bytes = plugin.origin.as_ref().map_or(0, |origin| origin.wasm.len());
        self.is_full |= kept_bytes + new_bytes > MAX_BUILD_BYTES;
        if self.reserve_line(LINE_WIDTH + on_one_line(&step).len()) {
            let guest = self.add_guest(plugin);
            self.steps.push(RecordedStep::Build { guest, step: step.into() });
        }
    }

    /// Returns whether there is room for a line of this many bytes.
    fn reserve_line(&mut self, bytes: usize) -> bool {
        /// For the indent, and the wait that may follow.
        const MARGIN: usize = 48;
        self.text_bytes = self.text_bytes.saturating_add(bytes + MARGIN);
        self.is_full |= self.text_bytes > MAX_TEXT_BYTES;
        !self.is_full
    }

    fn add_guest(&mut self, plugin: &Plugin) -> RecordedGuest {
        let Some(origin) = &plugin.origin else { return RecordedGuest::BuiltIn(plugin.name().into()) };
        if let Some(index) = self.builds.iter().position(|build| build.origin.wasm == origin.wasm) {
            return RecordedGuest::Build(index);
        }
        self.builds.push(RecordedBuild { guest: plugin.name().into(), origin: origin.clone() });
        RecordedGuest::Build(self.builds.len() - 1)
    }

    /// Writes the scenario, whole or not at all. For `walk.json`, the files that it needs go in `walk.files/`.
    pub fn save(&self, file: impl AsRef<Path>) -> io::Result<()> {
        let file = file.as_ref();
        let mut build_paths = Vec::new();
        for build in &self.builds {
            build_paths.push(attach(file, &build.guest, "wasm", &build.origin.wasm)?);
        }
        let mut header = self.header.to_string();
        if let Some(worlds) = &self.worlds {
            header += &format!("  \"worlds\": {},\n", lay_out(&worlds.attached_to(file)?, 1));
        }
        if let Some(snapshot) = &self.snapshot {
            // A copy, since the session may well save over the file that it was restored from.
            let path = attach(file, "start", "snapshot", &snapshot.to_bytes()?)?;
            header += &format!("  \"restore\": {},\n", json!(path));
        }
        if let Some(Inexact { from, because }) = &self.inexact {
            header += &format!("  \"inexact\": {},\n", on_one_line(&json!({"from": from, "because": because})));
        }
        write_whole(file, self.text(&header, &build_paths).as_bytes())
    }

    fn text(&self, header: &str, build_paths: &[String]) -> String {
        let guests: Json = self.guests.iter().map(|guest| guest.name_or_path(build_paths)).collect();
        let mut text = format!("{{\n{header}  \"guests\": {},\n  \"steps\": [", lay_out(&guests, 1));
        for (index, step) in self.steps.iter().enumerate() {
            text += if index == 0 { "\n    " } else { ",\n    " };
            text += &step.line(build_paths);
        }
        text + "\n  ]\n}\n"
    }
}

impl RecordedGuest {
    fn name_or_path<'a>(&'a self, build_paths: &'a [String]) -> &'a str {
        match self {
            Self::BuiltIn(name) => name,
            Self::Build(index) => &build_paths[*index],
        }
    }
}

impl RecordedStep {
    fn line(&self, build_paths: &[String]) -> String {
        match self {
            Self::Text(line) => line.to_string(),
            Self::Wait(ticks) if ticks.is_multiple_of(TICKS_PER_SECOND) => {
                on_one_line(&json!({"do": "wait", "for": format!("{}s", ticks / TICKS_PER_SECOND)}))
            }
            Self::Wait(ticks) => on_one_line(&json!({"do": "wait", "for": ticks})),
            Self::Build { guest, step } => {
                let mut step = Json::clone(step);
                if let Json::Object(keys) = &mut step {
                    keys.shift_insert(1, "guest".into(), guest.name_or_path(build_paths).into());
                }
                on_one_line(&step)
            }
        }
    }
}

/// Puts a file in a recording's folder, and returns its path from the recording. It is named for its content and
/// replaces nothing, so that no save spoils an earlier recording.
fn attach(recording: &Path, name: &str, extension: &str, bytes: &[u8]) -> io::Result<String> {
    let folder = format!("{}.files", recording.file_stem().unwrap_or_default().to_string_lossy());
    let mut number = crc32fast::hash(bytes);
    loop {
        let path = format!("{folder}/{name}-{number:08x}.{extension}");
        let file = recording.with_file_name(&path);
        if file.symlink_metadata().is_err() {
            std::fs::create_dir_all(recording.with_file_name(&folder))?;
            write_whole(&file, bytes)?;
            return Ok(path);
        }
        if file.is_file() && std::fs::read(&file).is_ok_and(|there| there == bytes) {
            return Ok(path);
        }
        number = number.wrapping_add(1);
    }
}

fn write_whole(file: &Path, bytes: &[u8]) -> io::Result<()> {
    crate::file::replace(file, |writer| writer.write_all(bytes))
}
