//! A live run, written out as the scenario that replays it.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::format::MAX_TICKS;
use crate::json::{Json, Object};
use crate::runtime::Origin;
use crate::world::Region;
use crate::{Error, Plugin, Snapshot, TICKS_PER_SECOND, name};

/// Half of what a scenario file may be, which leaves room for the paths of builds.
const MAX_TEXT: usize = 32 << 20;
const MAX_BUILDS: usize = 512 << 20;
const LINE_WIDTH: usize = 110;

/// What a [`Live`](super::Live) session has done, as a scenario that gives the same events.
///
/// It is quick to clone, and so to save from another thread. Once it [is full](Self::is_full) it stays as it is.
#[derive(Clone)]
pub struct Recording {
    /// Every key but `restore`, `guests` and `steps`, laid out.
    opening: Arc<str>,
    snapshot: Option<Snapshot>,
    guests: Vec<Guest>,
    steps: Vec<Line>,
    /// Each distinct build, with its guest's name.
    builds: Vec<(String, Arc<Origin>)>,
    ticks: u64,
    text_bytes: usize,
    blocks_filled: u64,
    is_full: bool,
}

#[derive(Clone)]
enum Guest {
    BuiltIn(String),
    Build(usize),
}

#[derive(Clone)]
enum Line {
    Wait(u64),
    Step(Arc<str>),
    /// The build's path isn't known until the recording is saved.
    Reload {
        guest: Guest,
        fails: Option<String>,
    },
}

impl Recording {
    pub(super) fn new(opening: &Json, guests: &[Plugin], snapshot: Option<Snapshot>) -> Self {
        let is_own = |key: &str| !["restore", "guests", "steps"].iter().any(|written| name::same(key, written));
        let entries = opening.as_object().into_iter().flatten().filter(|(key, _)| is_own(key));
        let opening: String =
            entries.map(|(key, value)| format!("  {}: {},\n", json!(key), lay_out(value, 1))).collect();
        let mut recording = Self {
            text_bytes: opening.len(),
            snapshot,
            guests: Vec::new(),
            steps: Vec::new(),
            builds: Vec::new(),
            ticks: 0,
            blocks_filled: 0,
            is_full: opening.len() > MAX_TEXT,
            opening: opening.into(),
        };
        recording.guests = guests.iter().map(|plugin| recording.keep(plugin)).collect();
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

    pub(super) fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_ref()
    }

    pub(super) fn wait(&mut self) {
        self.is_full |= self.ticks == MAX_TICKS;
        match self.steps.last_mut() {
            _ if self.is_full => return,
            Some(Line::Wait(ticks)) => *ticks += 1,
            _ => self.steps.push(Line::Wait(1)),
        }
        self.ticks += 1;
    }

    pub(super) fn count_blocks(&mut self, filled: u64) {
        self.blocks_filled = self.blocks_filled.saturating_add(filled);
        self.is_full |= Region::check_fill(self.blocks_filled as f64).is_err();
    }

    pub(super) fn add(&mut self, mut step: Json, failure: Option<&Error>) {
        if let Json::Object(keys) = &mut step {
            keys.extend(failure.map(|error| ("fails".into(), error.to_string().into())));
            keys.retain(|_, value| !value.is_null());
        }
        let line = on_one_line(&step);
        if self.make_room(line.len()) {
            self.steps.push(Line::Step(line.into()));
        }
    }

    pub(super) fn add_reload(&mut self, plugin: &Plugin, failure: Option<&Error>) {
        let fails = failure.map(Error::to_string);
        let builds = self.builds.iter().map(|(_, origin)| origin).chain(&plugin.origin);
        self.is_full |= builds.map(|origin| origin.wasm.len()).sum::<usize>() > MAX_BUILDS;
        if self.make_room(LINE_WIDTH + fails.as_ref().map_or(0, String::len)) {
            let guest = self.keep(plugin);
            self.steps.push(Line::Reload { guest, fails });
        }
    }

    fn make_room(&mut self, line: usize) -> bool {
        /// For the indent, and the wait that may follow.
        const MARGIN: usize = 48;
        self.text_bytes = self.text_bytes.saturating_add(line + MARGIN);
        self.is_full |= self.text_bytes > MAX_TEXT;
        !self.is_full
    }

    fn keep(&mut self, plugin: &Plugin) -> Guest {
        let Some(origin) = &plugin.origin else { return Guest::BuiltIn(plugin.name().into()) };
        Guest::Build(self.builds.iter().position(|(_, kept)| kept.wasm == origin.wasm).unwrap_or_else(|| {
            self.builds.push((plugin.name().into(), origin.clone()));
            self.builds.len() - 1
        }))
    }

    /// Writes the scenario, whole or not at all. For `walk.json`, the builds and snapshot that it needs go in `walk.files/`.
    pub fn save(&self, file: impl AsRef<Path>) -> io::Result<()> {
        let file = file.as_ref();
        let mut paths = Vec::new();
        for (guest, origin) in &self.builds {
            paths.push(attach(file, guest, "wasm", &origin.wasm)?);
        }
        let mut opening = self.opening.to_string();
        if let Some(snapshot) = &self.snapshot {
            // A copy, since the session may well save over the file that it was restored from.
            let path = attach(file, "start", "snapshot", &serde_json::to_vec(&*snapshot.contents)?)?;
            opening += &format!("  \"restore\": {},\n", json!(path));
        }
        write_whole(file, self.text(&opening, &paths).as_bytes())
    }

    fn text(&self, opening: &str, builds: &[String]) -> String {
        let source = |guest: &Guest| match guest {
            Guest::BuiltIn(name) => name.clone(),
            Guest::Build(index) => builds[*index].clone(),
        };
        let guests = lay_out(&self.guests.iter().map(source).collect(), 1);
        let mut text = format!("{{\n{opening}  \"guests\": {guests},\n  \"steps\": [");
        for (index, step) in self.steps.iter().enumerate() {
            text += if index == 0 { "\n    " } else { ",\n    " };
            text += &match step {
                Line::Step(line) => line.to_string(),
                Line::Wait(ticks) if ticks.is_multiple_of(TICKS_PER_SECOND) => {
                    on_one_line(&json!({"do": "wait", "for": format!("{}s", ticks / TICKS_PER_SECOND)}))
                }
                Line::Wait(ticks) => on_one_line(&json!({"do": "wait", "for": ticks})),
                Line::Reload { guest, fails: None } => on_one_line(&json!({"do": "reload", "guest": source(guest)})),
                Line::Reload { guest, fails } => {
                    on_one_line(&json!({"do": "reload", "guest": source(guest), "fails": fails}))
                }
            };
        }
        text + "\n  ]\n}\n"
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

/// On one line if that is short, or else with a line for each item.
fn lay_out(value: &Json, depth: usize) -> String {
    let line = on_one_line(value);
    let ([open, close], items): (_, Vec<_>) = match value {
        _ if line.len() + 2 * depth <= LINE_WIDTH => return line,
        Json::Array(items) => (['[', ']'], items.iter().map(on_one_line).collect()),
        Json::Object(object) => (['{', '}'], entries(object, |value| lay_out(value, depth + 1))),
        _ => return line,
    };
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", items.join(&format!(",\n{indent}  ")))
}

fn on_one_line(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[{}]", items.iter().map(on_one_line).collect::<Vec<_>>().join(", ")),
        Json::Object(object) if !object.is_empty() => format!("{{ {} }}", entries(object, on_one_line).join(", ")),
        _ => value.to_string(),
    }
}

fn entries(object: &Object, show: impl Fn(&Json) -> String) -> Vec<String> {
    object.iter().map(|(key, value)| format!("{}: {}", json!(key), show(value))).collect()
}
