//! A host, saved, and its file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, error};
use crate::json::InputError;
use crate::runtime::{Runtime, SavedRows};
use crate::world::snapshot::{self, SavedWorld};

const FORMAT: &str = "petwright snapshot";
/// A change to what is saved takes a new version, and a migration from this one.
const VERSION: u64 = 2;
/// Enough of a file's start to hold its `format` and `version`.
const HEAD_BYTES: u64 = 256;

/// A host's worlds, persistent entities, rows and clock. What is in the [`Store`](crate::Store) is not part of it.
///
/// A host that starts from one is as after a restart: players are offline, and nothing is on its way anywhere.
///
/// ```
/// use petwright::{Host, Snapshot, Spawn};
///
/// let mut host = Host::builder().build()?;
/// host.apply(&Spawn::new("rex", "wolf", [0.0; 3]).into())?;
/// host.apply(&Spawn::new("stray", "wolf", [0.0; 3]).with("persistent", false).into())?;
///
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("world.snapshot");
/// host.snapshot().save(&file)?;
///
/// let restored = Host::builder().restore(Snapshot::open(&file)?).build()?;
/// assert!(restored.state("rex").is_some());
/// assert!(restored.state("stray").is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    contents: Arc<Contents>,
    file: Option<PathBuf>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    format: String,
    version: u64,
    world: SavedWorld,
    rows: SavedRows,
}

impl Snapshot {
    pub(super) fn of(runtime: &Runtime) -> Self {
        let world = snapshot::save(&runtime.world);
        let rows = runtime.save_rows();
        Self { contents: Contents { format: FORMAT.into(), version: VERSION, world, rows }.into(), file: None }
    }

    /// Reads a file that [`Self::save`] wrote, in this release or an earlier one.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, InputError> {
        let file = file.as_ref();
        check_head(file)?;
        let bytes = fs::read(file).map_err(|cause| InputError::unreadable(file, &cause))?;
        let mut contents: Contents = serde_json::from_slice(without_bom(&bytes)).map_err(|cause| {
            if cause.is_eof() {
                InputError::whole_file(file, "the snapshot is cut short")
            } else {
                InputError::whole_file(file, format_args!("the snapshot is damaged: {cause}"))
            }
        })?;
        if contents.version == 1 {
            contents.world.migrate_from_version_1();
        }
        contents.version = VERSION;
        Ok(Self { contents: Arc::new(contents), file: Some(file.into()) })
    }

    /// Writes the file whole or not at all, and durably. It won't replace a file that isn't a snapshot, or
    /// one from a newer release.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<(), InputError> {
        let file = file.as_ref();
        if file.metadata().is_ok_and(|found| found.len() > 0 || !found.is_file()) {
            check_head(file)?;
        }
        crate::file::replace(file, |writer| Ok(serde_json::to_writer(writer, &*self.contents)?))
            .map_err(|cause| InputError::whole_file(file, format_args!("the snapshot can't be written: {cause}")))
    }

    /// The file that it was read from.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// What [`Self::save`] would write.
    pub(crate) fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&*self.contents)
    }

    pub(crate) fn world(&self) -> &SavedWorld {
        &self.contents.world
    }

    pub(super) fn rows(&self) -> &SavedRows {
        &self.contents.rows
    }

    /// What a mistake in the contents is, to whoever tried to start from them.
    pub(super) fn damage(&self, cause: Error) -> Error {
        let file = self.file.as_ref().map(|file| format!(" {}", file.display())).unwrap_or_default();
        error!(Failed, "the snapshot{file} is damaged: {}", cause.with_path_spelt_out())
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("clock", &self.contents.world.clock).finish_non_exhaustive()
    }
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Tells a stranger's file, or a newer release's, from its first bytes, whatever follows them.
fn check_head(file: &Path) -> Result<(), InputError> {
    if file.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(InputError::whole_file(file, "this isn't a petwright snapshot"));
    }
    let mut head = Vec::new();
    let read = File::open(file).and_then(|opened| opened.take(HEAD_BYTES).read_to_end(&mut head));
    read.map_err(|cause| InputError::unreadable(file, &cause))?;
    // It may have been through a formatter.
    let squeeze = |text: &str| text.split_whitespace().collect::<String>();
    let head = squeeze(&String::from_utf8_lossy(without_bom(&head)));
    let opening = squeeze(&format!(r#"{{"format": "{FORMAT}", "version":"#));
    let version = head.strip_prefix(&opening).and_then(|rest| rest.split([',', '}']).next()?.parse::<u64>().ok());
    let complaint = match version {
        Some(1..=VERSION) => return Ok(()),
        Some(version @ 1..) => {
            format!("the snapshot is from a newer petwright: its format is {version}, and this one reads {VERSION}")
        }
        _ if head.is_empty() => "this file is empty, not a petwright snapshot".into(),
        _ if opening.starts_with(&head) => "the snapshot is cut short".into(),
        _ => "this isn't a petwright snapshot".into(),
    };
    Err(InputError::whole_file(file, complaint))
}
