//! `petwright wit`: writes out the host's WIT, for a bindings generator to read.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use petwright::internal::WIT_FILES;

use crate::ExitStatus;
use crate::terminal::ignore_closed_pipe;

/// Each file is left as it is if it is the same already, so a build script can run this every time.
pub fn write(folder: &Path) -> Result<ExitStatus> {
    let files = WIT_FILES.iter().map(|(name, text)| (folder.join(name), text));
    let mut missing = Vec::new();
    for (file, text) in files {
        match fs::read(&file) {
            Ok(found) if found == text.as_bytes() => {}
            Ok(_) => {
                bail!("`{}` differs from this host's, and `wit` never overwrites: remove it first", file.display())
            }
            Err(_) => missing.push((file, text)),
        }
    }
    fs::create_dir_all(folder).with_context(|| format!("`{}` can't be the WIT's folder", folder.display()))?;
    for (file, text) in missing {
        fs::write(&file, text).with_context(|| format!("`{}` can't be written", file.display()))?;
    }
    ignore_closed_pipe(writeln!(std::io::stdout(), "`{}` has the WIT, {}", folder.display(), env!("PETWRIGHT_WIT")))?;
    Ok(ExitStatus::Passed)
}
