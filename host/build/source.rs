//! Finds the files that the crate needs from the rest of the repository.

use std::path::{Path, PathBuf};

pub struct Source {
    /// The repository, or the copy of parts of it that `.ci/package` puts in the crate, under the same paths.
    pub root: PathBuf,
    pub is_bundled: bool,
}

impl Source {
    /// The repository comes first, so that a build there never uses a copy.
    pub fn find(crate_folder: &Path) -> Result<Self, String> {
        let has_wit = |root: &Path| root.join("wit/plugin.wit").is_file();
        let repository = crate_folder.parent().filter(|root| crate_folder.ends_with("host") && has_wit(root));
        let bundled = crate_folder.join("bundled");
        match repository {
            Some(root) => Ok(Self { root: root.into(), is_bundled: false }),
            None if has_wit(&bundled) => Ok(Self { root: bundled, is_bundled: true }),
            None => Err("this copy of petwright lacks the WIT and the built-in guests, which `cargo package` can't \
                         gather by itself. Package it with the repository's `.ci/package`"
                .into()),
        }
    }

    /// Where a file of the repository is. Cargo packages no folder that holds a `Cargo.toml`, so those are renamed.
    pub fn file(&self, path: &str) -> PathBuf {
        let is_renamed = self.is_bundled && path.ends_with("Cargo.toml");
        self.root.join(if is_renamed { format!("{path}.txt") } else { path.into() })
    }
}
