//! Builds packages of this workspace for wasm, from inside another cargo build. The tests use it too.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";

/// Names the cargo that builds guests, when the one running this has no wasm target and can't get it.
pub const CARGO_VARIABLE: &str = "PETWRIGHT_GUEST_CARGO";

/// Names a target folder for guests that several builds of the host share, as CI's do.
pub const TARGET_VARIABLE: &str = "PETWRIGHT_GUEST_TARGET_DIR";

/// Returns the folder that holds the `.wasm` files. `target_dir` can't be the outer build's, which is locked.
pub fn build(workspace: &Path, target_dir: &Path, packages: &[String]) -> Result<PathBuf, String> {
    let (cargo, rustc) = toolchain()?;
    let target_dir = &env::var_os(TARGET_VARIABLE).map_or(target_dir.into(), |shared| workspace.join(shared));
    let mut command = Command::new(&cargo);
    // These are meant for the outer build: its flags, its target, clippy, coverage.
    for variable in
        ["RUSTFLAGS", "RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER", "CARGO_BUILD_TARGET", "CARGO_BUILD_BUILD_DIR"]
    {
        command.env_remove(variable);
    }
    command
        .current_dir(workspace)
        .env("RUSTC", rustc)
        .env("CARGO_ENCODED_RUSTFLAGS", remapped_paths(workspace))
        .args(["build", "--locked", "--profile", "guest", "--target", TARGET, "--target-dir"])
        .arg(target_dir)
        .args(packages.iter().flat_map(|package| ["--package", package]));
    let output = command.output().map_err(|error| format!("{} can't be run: {error}", cargo.display()))?;
    if !output.status.success() {
        return Err(format!("the guests didn't build:\n{}", String::from_utf8_lossy(&output.stderr)));
    }
    Ok(target_dir.join(TARGET).join("guest"))
}

/// A cargo and a rustc that can build for wasm.
fn toolchain() -> Result<(OsString, OsString), String> {
    if let Some(cargo) = env::var_os(CARGO_VARIABLE) {
        let beside = Path::new(&cargo).with_file_name(format!("rustc{}", env::consts::EXE_SUFFIX));
        return Ok((cargo, beside.into()));
    }
    let tool = |variable, fallback: &str| env::var_os(variable).unwrap_or(fallback.into());
    let (cargo, rustc) = (tool("CARGO", "cargo"), tool("RUSTC", "rustc"));
    if !has_target(&rustc) {
        println!("cargo::warning=the guests need the {TARGET} target; running `rustup target add {TARGET}`");
        let added = Command::new("rustup").args(["target", "add", TARGET]).output();
        if added.is_err() || !has_target(&rustc) {
            return Err(format!(
                "the guests need Rust's wasm target. Run `rustup target add {TARGET}`, or set {CARGO_VARIABLE} to a cargo that has it"
            ));
        }
    }
    Ok((cargo, rustc))
}

fn has_target(rustc: &OsString) -> bool {
    let asked = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    asked.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

/// Keeps this machine's paths out of the guests.
fn remapped_paths(workspace: &Path) -> String {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let remaps = cargo_home.iter().map(|home| (home.as_path(), "cargo")).chain([(workspace, "petwright")]);
    remaps.map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect::<Vec<_>>().join("\x1f")
}
