//! `petwright new`: writes a guest's project, which needs nothing from this repository.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use petwright::Compiler;
use petwright::internal::WIT_FILES;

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
    Lua,
    #[value(alias = "javascript")]
    Js,
    #[value(alias = "typescript")]
    Ts,
    #[value(alias = "py")]
    Python,
    Rust,
    C,
}

/// Paths in the project, each with its content.
type ProjectFiles = &'static [(&'static str, &'static [u8])];

/// The name of the example that each project starts as. The templates use the word for nothing else.
const EXAMPLE: &str = "heel";
const MAX_NAME_BYTES: usize = 32;
const BUILD_AND_TEST: &str = "sh build.sh && petwright run scenario.json --guest guest.wasm";

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static EXAMPLES: Dir = include_dir!("$PETWRIGHT_ROOT/examples/heel");

macro_rules! generated_list {
    ($table:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $table))
    };
}

const SDK: ProjectFiles = generated_list!("sdk.rs");
const C_BINDINGS: ProjectFiles = generated_list!("c_bindings.rs");
const LUA_INTERPRETER: ProjectFiles = generated_list!("lua.rs");

impl Language {
    /// Its folder among the templates, and among the examples.
    fn folder(self) -> &'static str {
        match self {
            Self::Lua => "lua",
            Self::Js => "js",
            Self::Ts => "ts",
            Self::Python => "python",
            Self::Rust => "rust",
            Self::C => "c",
        }
    }

    /// Each with its path in the project. One whose path has come before is appended to that file.
    fn templates(self) -> Vec<(&'static Path, &'static [u8])> {
        let mut files: Vec<_> =
            TEMPLATES.files().chain(EXAMPLES.files()).map(|it| (it.path(), it.contents())).collect();
        files.extend(files_in(&TEMPLATES, self.folder()));
        // The example's `Cargo.toml` is for this repository's workspace.
        files.extend(
            files_in(&EXAMPLES, self.folder()).filter(|(path, _)| path.file_prefix() != Some("Cargo".as_ref())),
        );
        if matches!(self, Self::Ts) {
            files.extend(files_in(&TEMPLATES, "js").filter(|(path, _)| path.starts_with("petwright")));
        }
        files
    }

    /// What is copied as it is.
    fn libraries(self) -> &'static [ProjectFiles] {
        match self {
            Self::Rust => &[SDK],
            Self::C => &[C_BINDINGS],
            Self::Lua => &[C_BINDINGS, LUA_INTERPRETER],
            Self::Js | Self::Ts | Self::Python => &[],
        }
    }
}

/// Every file under a folder, by its path from there, but for what an editor or a build may have left.
fn files_in(root: &'static Dir, folder: &'static str) -> impl Iterator<Item = (&'static Path, &'static [u8])> {
    let (mut files, mut folders) = (Vec::new(), Vec::from_iter(root.get_dir(folder)));
    while let Some(next) = folders.pop() {
        files.extend(next.files());
        folders.extend(next.dirs());
    }
    let is_stray = |part: &OsStr| {
        let is_made = ["__pycache__", "node_modules", "guest.wasm"].iter().any(|made| part == *made);
        is_made || part.as_encoded_bytes().starts_with(b".")
    };
    let files =
        files.into_iter().filter_map(move |file| Some((file.path().strip_prefix(folder).ok()?, file.contents())));
    files.filter(move |(path, _)| !path.iter().any(is_stray))
}

/// Under its own name, such a template would act on this repository.
fn path_in_project(template: &Path) -> PathBuf {
    match template.to_str() {
        Some(name @ ("gitignore" | "gitattributes" | "luacheckrc" | "luarc.json")) => format!(".{name}").into(),
        Some("package.toml") => "Cargo.toml".into(),
        _ => template.into(),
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

fn project(language: Language, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::<_, Vec<u8>>::new();
    let mut append = |path: PathBuf, bytes: &[u8]| files.entry(path).or_default().extend(bytes);
    for (path, template) in language.templates() {
        append(path_in_project(path), fill_in(&String::from_utf8_lossy(template), name).as_bytes());
    }
    if matches!(language, Language::Rust) {
        append("Cargo.toml".into(), what_the_sdk_inherits().as_bytes());
        // The versions that the SDK was tested with. Cargo drops the rest on the first build.
        append("Cargo.lock".into(), include_bytes!(concat!(env!("PETWRIGHT_ROOT"), "/Cargo.lock")));
    }
    for (file, text) in WIT_FILES {
        append(Path::new("wit").join(file), text.as_bytes());
    }
    for (path, bytes) in language.libraries().iter().copied().flatten() {
        append(path.into(), bytes);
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
