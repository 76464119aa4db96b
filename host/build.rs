//! Compiles the built-in guests to wasm, so that the library can embed them, and gathers what `new` copies.

#[cfg(feature = "cli")]
#[path = "build/scaffold.rs"]
mod scaffold;
#[path = "build/wasm.rs"]
mod wasm;

use std::path::PathBuf;
use std::process::ExitCode;

/// Each folder of the workspace whose name starts with this is a built-in guest.
const PREFIX: &str = "guest-";

fn main() -> ExitCode {
    embed().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn embed() -> Result<(), String> {
    let folder = |variable| std::env::var_os(variable).map(PathBuf::from).ok_or(format!("{variable} isn't set"));
    let (host, out) = (folder("CARGO_MANIFEST_DIR")?, folder("OUT_DIR")?);
    let workspace = host.parent().ok_or("the crate isn't in its workspace")?;
    let entries = std::fs::read_dir(workspace).map_err(|error| error.to_string())?.flatten();
    let mut packages: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    packages.retain(|folder| folder.starts_with(PREFIX));
    packages.sort();

    for variable in [wasm::CARGO_VARIABLE, wasm::TARGET_VARIABLE] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    for input in packages.iter().map(String::as_str).chain(["sdk", "wit", "Cargo.toml", "Cargo.lock"]) {
        println!("cargo::rerun-if-changed={}", workspace.join(input).display());
    }

    #[cfg(feature = "cli")]
    scaffold::gather(workspace, &out).map_err(|error| format!("the files for `new` weren't gathered: {error}"))?;

    let built = wasm::build(workspace, &out.join("guests"), &packages)?;
    let entry = |guest| format!("({guest:?}, include_bytes!({:?})),", built.join(format!("guest_{guest}.wasm")));
    let table = format!("&[{}]", packages.iter().map(|package| entry(&package[PREFIX.len()..])).collect::<String>());
    std::fs::write(out.join("built_in.rs"), table).map_err(|error| error.to_string())
}
