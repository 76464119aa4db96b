//! `petwright new`: writes a guest's project, which needs nothing from this repository.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use petwright::Compiler;

use crate::ExitStatus;
use crate::terminal::ignore_closed_pipe;

#[derive(clap::Args)]
pub struct NewArgs {
    /// A new or empty folder. The guest is named after it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language to write it in
    #[arg(long, value_enum, ignore_case = true, default_value = "rust")]
    lang: Language,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Rust,
    C,
    #[value(alias = "py")]
    Python,
    #[value(alias = "javascript")]
    Js,
}

/// Paths in the project, each with its content.
type ProjectFiles<T> = &'static [(&'static str, &'static T)];

/// The name of the example that each project starts as. The templates use the word for nothing else.
const EXAMPLE: &str = "heel";
const MAX_NAME_BYTES: usize = 32;
const BUILD_AND_TEST: &str = "sh build.sh && petwright run scenario.json --guest guest.wasm";

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../templates/", $path))
    };
}

macro_rules! example {
    ($path:literal) => {
        include_str!(concat!(env!("PETWRIGHT_ROOT"), "/examples/heel/", $path))
    };
}

macro_rules! generated_list {
    ($table:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $table))
    };
}

const SHARED: ProjectFiles<str> = &[
    ("README.md", template!("README.md")),
    ("scenario.json", example!("scenario.json")),
    (".gitattributes", template!("gitattributes")),
    (".gitignore", template!("gitignore")),
];
const WIT: ProjectFiles<[u8]> = generated_list!("wit.rs");

impl Language {
    /// A template whose path is also in [`SHARED`] is appended to that file.
    fn templates(self) -> ProjectFiles<str> {
        match self {
            Self::Rust => &[
                ("README.md", template!("rust/README.md")),
                (".gitignore", template!("rust/gitignore")),
                ("build.sh", template!("rust/build.sh")),
                ("Cargo.toml", template!("rust/package.toml")),
                ("src/lib.rs", example!("rust/src/lib.rs")),
            ],
            Self::C => &[
                ("README.md", template!("c/README.md")),
                (".gitignore", template!("c/gitignore")),
                ("build.sh", template!("c/build.sh")),
                ("requirements.txt", template!("c/requirements.txt")),
                ("defaults.c", template!("c/defaults.c")),
                ("guest.c", example!("c/guest.c")),
            ],
            Self::Python => &[
                ("README.md", template!("python/README.md")),
                (".gitignore", template!("python/gitignore")),
                ("build.sh", template!("python/build.sh")),
                ("requirements.txt", template!("python/requirements.txt")),
                ("pyproject.toml", template!("python/pyproject.toml")),
                ("petwright.py", template!("python/petwright.py")),
                ("petwright_exports.py", template!("python/petwright_exports.py")),
                ("guest.py", example!("python/guest.py")),
            ],
            Self::Js => &[
                ("README.md", template!("js/README.md")),
                (".gitignore", template!("js/gitignore")),
                ("build.sh", template!("js/build.sh")),
                ("package.json", template!("js/package.json")),
                ("jsconfig.json", template!("js/jsconfig.json")),
                ("petwright/index.js", template!("js/petwright/index.js")),
                ("petwright/exports.js", template!("js/petwright/exports.js")),
                ("petwright/globals.js", template!("js/petwright/globals.js")),
                ("petwright/host.d.ts", template!("js/petwright/host.d.ts")),
                ("guest.js", example!("js/guest.js")),
            ],
        }
    }

    /// What is copied as it is.
    fn library(self) -> ProjectFiles<[u8]> {
        match self {
            Self::Rust => generated_list!("sdk.rs"),
            Self::C => generated_list!("c_bindings.rs"),
            Self::Python | Self::Js => &[],
        }
    }
}

pub fn create(args: &NewArgs) -> Result<ExitStatus> {
    let folder = &args.folder;
    match fs::read_dir(folder).map(|mut entries| entries.next()) {
        Ok(None) => {}
        Ok(Some(_)) => bail!("`{}` isn't empty, and `new` never overwrites: name another folder", folder.display()),
        Err(error) if error.kind() == ErrorKind::NotFound && !folder.as_os_str().is_empty() => {}
        Err(error) => bail!("`{}` can't be the project's folder: {error}", folder.display()),
    }
    let name = guest_name(folder);
    for (path, content) in project(args.lang, &name) {
        let path = folder.join(path);
        write_new(&path, &content).with_context(|| format!("`{}` can't be written", path.display()))?;
    }
    let next = format!("Wrote the guest `{name}` in `{}`. To build and test it, run there:", folder.display());
    ignore_closed_pipe(writeln!(std::io::stdout(), "{next}\n\n    {BUILD_AND_TEST}"))?;
    Ok(ExitStatus::Passed)
}

fn project(language: Language, name: &str) -> Vec<(&'static str, Cow<'static, [u8]>)> {
    let mut texts: Vec<(&str, String)> = Vec::new();
    let mut append = |path, text: &str| match texts.iter_mut().find(|(known, _)| *known == path) {
        Some((_, start)) => start.push_str(text),
        None => texts.push((path, text.into())),
    };
    for &(path, template) in SHARED.iter().chain(language.templates()) {
        append(path, &fill_in(template, name));
    }
    if matches!(language, Language::Rust) {
        append("Cargo.toml", &what_the_sdk_inherits());
        // The versions that the SDK was tested with. Cargo drops the rest on the first build.
        append("Cargo.lock", include_str!(concat!(env!("PETWRIGHT_ROOT"), "/Cargo.lock")));
    }
    let mut files = Vec::new();
    for (path, text) in texts {
        files.push((path, Cow::Owned(text.into_bytes())));
    }
    for &(path, bytes) in WIT.iter().chain(language.library()) {
        files.push((path, Cow::Borrowed(bytes)));
    }
    files
}

/// A checkout that is older than our `.gitattributes` may still have CRLF, on which `build.sh` would fail.
fn fill_in(template: &str, name: &str) -> String {
    template.replace("\r\n", "\n").replace(EXAMPLE, name)
}

/// The `[workspace.*]` tables of this repository's `Cargo.toml`.
fn what_the_sdk_inherits() -> String {
    let tables = include_str!(env!("PETWRIGHT_MANIFEST")).split("\n[").filter(|table| table.starts_with("workspace."));
    tables.map(|table| format!("\n[{table}")).collect()
}

/// The folder's name, as far as a manifest allows it.
fn guest_name(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let spelt = folder.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words = spelt.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-");
    name.truncate(MAX_NAME_BYTES);
    match name.trim_end_matches('-') {
        "" => EXAMPLE.into(),
        // It would take the place of the built-in guest, or of the host in an attribute's name.
        name if Compiler::built_in_names().chain(["petwright", "minecraft"]).any(|taken| taken == name) => {
            format!("my-{name}")
        }
        name => name.into(),
    }
}

fn write_new(path: &Path, content: &[u8]) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)?.write_all(content)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_that_was_embedded_with_crlf_is_written_with_lf() {
        assert_eq!(fill_in("#!/bin/sh\r\necho heel\r\n", "rex"), "#!/bin/sh\necho rex\n");
    }
}
