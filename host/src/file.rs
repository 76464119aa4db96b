//! Replacing a file so that a reader, or a crash, finds either the old one or the new.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Writes a draft beside the file, and renames it into place.
pub fn replace(file: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let (draft, target) = draft_for(file)?;
    let mut writer = BufWriter::new(draft.as_file());
    write(&mut writer)?;
    writer.into_inner()?.sync_all()?;
    draft.persist(&target)?;
    sync_folder_of(&target)
}

/// A new name is durable only once its folder is. Windows can't open one, and doesn't need to.
pub fn sync_folder_of(file: &Path) -> io::Result<()> {
    match File::open(folder_of(file)) {
        Ok(folder) => folder.sync_all(),
        Err(_) => Ok(()),
    }
}

/// The file that a write to this path reaches, through any links, even if it doesn't exist yet.
pub fn target_of(file: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const MAX_LINKS: usize = 40;
    let mut target = std::path::absolute(file)?;
    for _ in 0..=MAX_LINKS {
        match target.read_link() {
            Ok(next) => target = folder_of(&target).join(next),
            Err(_) => return Ok(target),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// An empty file that can take this one's place, and that place: through a link, the file that it points to.
pub fn draft_for(file: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = target_of(file)?;
    // Made as any file is, since a temporary file would be private to its owner.
    let draft =
        tempfile::Builder::new().prefix(".draft-").make_in(folder_of(&target), |path| File::create_new(path))?;
    if let Ok(old) = target.metadata() {
        if !old.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok((draft, target))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
