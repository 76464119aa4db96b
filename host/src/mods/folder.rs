//! What is in a mods folder at one moment.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::settings::{self, ModSettings};
use crate::model::name;
use crate::{Compiler, InputError, Plugin};

/// A folder's compiled guests, and its settings.
#[derive(Clone, Debug)]
pub struct ModFolder {
    path: PathBuf,
    pub(crate) files: Vec<ModFile>,
    pub(crate) settings: Arc<ModSettings>,
    /// Why the files or the settings are those of an earlier reading.
    pub(super) stale_because: Option<InputError>,
}

#[derive(Clone, Debug)]
pub(crate) struct ModFile {
    pub(crate) path: PathBuf,
    pub(crate) build: Result<Plugin, InputError>,
}

impl ModFolder {
    /// A guest's file may be broken, but not the folder or its settings.
    pub(crate) fn open(
        path: &Path,
        mut compile: impl FnMut(&Path) -> Result<Plugin, InputError>,
    ) -> Result<Self, InputError> {
        let paths = wasm_files(path)?;
        let settings = ModSettings::open(path)?.into();
        let files = paths.into_iter().map(|path| ModFile { build: compile(&path), path }).collect();
        Ok(Self { path: path.into(), files, settings, stale_because: None })
    }

    /// The folder, as it was named.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads it again, and returns whether anything has changed. A folder or settings that can't be read stay as
    /// they were.
    pub fn reread(&mut self, compiler: &Compiler) -> bool {
        let before = self.clone();
        self.stale_because = self.read_changes(compiler).err();
        self.files != before.files
            || self.settings.document != before.settings.document
            || self.stale_because != before.stale_because
    }

    fn read_changes(&mut self, compiler: &Compiler) -> Result<(), InputError> {
        let mut files = Vec::new();
        for path in wasm_files(&self.path)? {
            match self.files.iter().find(|known| known.path == path && known.is_unchanged()) {
                Some(known) => files.push(known.clone()),
                None => files.push(ModFile { build: compiler.open(&path), path }),
            }
        }
        self.files = files;
        self.settings = ModSettings::open(&self.path)?.into();
        Ok(())
    }

    pub(crate) fn builds(&self) -> impl Iterator<Item = (&Path, &Plugin)> {
        self.files.iter().filter_map(|file| Some((file.path.as_path(), file.build.as_ref().ok()?)))
    }

    /// Every name that may be a mod's. A broken file declares none, so its own name stands in.
    pub(crate) fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.settings.names().map(String::from).collect();
        for file in &self.files {
            match &file.build {
                Ok(plugin) => names.push(plugin.name().into()),
                Err(_) => names.push(stem_of(&file.path)),
            }
        }
        names
    }

    pub(crate) fn has_guest(&self, guest: &str) -> bool {
        self.builds().any(|(_, plugin)| name::same(plugin.name(), guest))
    }

    /// The guest that a word is a slip for, or whose file it names.
    pub(super) fn guest_meant_by(&self, word: &str) -> Option<&str> {
        for (file, plugin) in self.builds() {
            if name::same(&stem_of(file), &stem_of(Path::new(word))) {
                return Some(plugin.name());
            }
        }
        name::nearest(word, self.builds().map(|(_, plugin)| plugin.name()))
    }
}

impl ModFile {
    fn is_unchanged(&self) -> bool {
        let Ok(Plugin { origin: Some(origin), .. }) = &self.build else { return false };
        let has_same_size =
            self.path.metadata().is_ok_and(|found| found.is_file() && found.len() == origin.wasm.len() as u64);
        has_same_size && std::fs::read(&self.path).is_ok_and(|bytes| bytes == origin.wasm)
    }
}

impl PartialEq for ModFile {
    fn eq(&self, other: &Self) -> bool {
        let has_same_build = match (&self.build, &other.build) {
            (Ok(one), Ok(other)) => one.is_same_build(other),
            (one, other) => one.as_ref().err() == other.as_ref().err(),
        };
        self.path == other.path && has_same_build
    }
}

/// What a run would read in a mods folder, with `mods.json` even if it isn't there yet.
pub fn files_of_folder(folder: &Path) -> Vec<PathBuf> {
    let mut files = wasm_files(folder).unwrap_or_default();
    files.push(folder.join(settings::FILE_NAME));
    files
}

/// In order of name. Hidden files are passed over, since copying tools and macOS leave those about.
fn wasm_files(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
    let unreadable = |cause: io::Error| match cause.kind() {
        ErrorKind::NotFound => InputError::whole_file(folder, "there is no such folder of mods"),
        ErrorKind::NotADirectory => InputError::whole_file(folder, "this is a file, and mods need a folder"),
        _ => InputError::unreadable(folder, &cause),
    };
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let file = entry.path();
        if !is_hidden && file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wasm")) {
            files.push(file);
        }
    }
    files.sort();
    Ok(files)
}

fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
