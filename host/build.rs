//! Gives the crate what it needs from the rest of the repository: the WIT, the built-in guests as wasm, and the files
//! that `new` copies. `.ci/package` also compiles this with a bare rustc, so without features it may use only `std`.

#[cfg(feature = "cli")]
#[path = "build/scaffold.rs"]
mod scaffold;
#[path = "build/source.rs"]
mod source;
#[path = "build/wasm.rs"]
mod wasm;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use source::Source;

/// Each folder of the workspace whose name starts with this is a built-in guest.
const PREFIX: &str = "guest-";

fn main() -> ExitCode {
    prepare().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn prepare() -> Result<(), String> {
    let folder = |variable| std::env::var_os(variable).map(PathBuf::from).ok_or(format!("{variable} isn't set"));
    let (source, out) = (Source::find(&folder("CARGO_MANIFEST_DIR")?)?, folder("OUT_DIR")?);

    println!("cargo::rustc-check-cfg=cfg(bundled)");
    if source.is_bundled {
        println!("cargo::rustc-cfg=bundled");
    }
    println!("cargo::rustc-env=PETWRIGHT_ROOT={}", source.root.display());
    println!("cargo::rustc-env=PETWRIGHT_MANIFEST={}", source.file("Cargo.toml").display());
    println!("cargo::rustc-env=PETWRIGHT_WIT={}", wit_package(&source.file("wit/plugin.wit"))?);

    #[cfg(feature = "cli")]
    scaffold::gather(&source, &out).map_err(|error| format!("the files for `new` weren't gathered: {error}"))?;

    embed_wit(&source.file("wit"), &out).map_err(|error| format!("the WIT wasn't listed: {error}"))?;
    embed_guests(&source, &out)
}

fn embed_wit(folder: &Path, out: &Path) -> std::io::Result<()> {
    let mut names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()?;
    names.retain(|name| Path::new(name).extension().is_some_and(|extension| extension == "wit"));
    names.sort();
    let entries = names.iter().map(|name| format!("({name:?}, include_str!({:?})),", folder.join(name)));
    fs::write(out.join("wit.rs"), format!("&[{}]", entries.collect::<String>()))
}

/// The package's name and version, as the WIT declares them.
fn wit_package(file: &Path) -> Result<String, String> {
    let wit = fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
    let declared = wit.lines().find_map(|line| line.strip_prefix("package ")?.strip_suffix(';'));
    declared.map(String::from).ok_or(format!("{} declares no package", file.display()))
}

fn embed_guests(source: &Source, out: &Path) -> Result<(), String> {
    let entries = fs::read_dir(&source.root).map_err(|error| error.to_string())?.flatten();
    let mut packages: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    packages.retain(|folder| folder.starts_with(PREFIX));
    packages.sort();

    // In the packaged crate, a guest's folder holds its wasm in place of its source.
    let built = if source.is_bundled { None } else { Some(build_guests(&source.root, out, &packages)?) };
    let entry = |package: &String| {
        let guest = &package[PREFIX.len()..];
        let folder = built.clone().unwrap_or_else(|| source.file(package));
        format!("({guest:?}, include_bytes!({:?})),", folder.join(format!("guest_{guest}.wasm")))
    };
    let table = format!("&[{}]", packages.iter().map(entry).collect::<String>());
    fs::write(out.join("built_in.rs"), table).map_err(|error| error.to_string())
}

fn build_guests(workspace: &Path, out: &Path, packages: &[String]) -> Result<PathBuf, String> {
    for variable in [wasm::CARGO_VARIABLE, wasm::TARGET_VARIABLE] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    for input in packages.iter().map(String::as_str).chain(["sdk", "wit", "Cargo.toml", "Cargo.lock"]) {
        println!("cargo::rerun-if-changed={}", workspace.join(input).display());
    }
    wasm::build(workspace, &out.join("guests"), packages)
}
