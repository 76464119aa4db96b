//! Replacing a file so that a reader, or a crash, finds either the old one or the new.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

pub(crate) fn replace(file: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    // Through a link, the file that it points to is the one to replace.
    let target = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    let folder = target.parent().unwrap_or(&target);
    let draft = tempfile::Builder::new().prefix(".draft-").make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = target.metadata() {
        if !old.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    let mut writer = BufWriter::new(draft.as_file());
    write(&mut writer)?;
    writer.into_inner()?.sync_all()?;
    draft.persist(&target)?;
    // The new name is durable only once its folder is. Windows can't open one, and doesn't need to.
    File::open(folder).map_or(Ok(()), |folder| folder.sync_all())
}
