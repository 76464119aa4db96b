//! Lists the files that `petwright new` copies whole, as Rust tables of each one's path and bytes.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use wit_bindgen_core::Files;
use wit_bindgen_core::wit_parser::Resolve;

use crate::source::Source;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Says where the file for a path in the project is now.
type Locate<'a> = &'a dyn Fn(&str) -> PathBuf;

/// Where a project has the interpreter's source.
const LUA_FOLDER: &str = "runtime/lua";

pub fn gather(source: &Source, out: &Path) -> Result<()> {
    write_c_bindings(&source.file("wit"), &out.join("bindings"))?;
    // `new` embeds these folders whole, and cargo wouldn't otherwise notice a new file in one.
    for folder in [PathBuf::from("templates"), source.file("examples/heel")] {
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    let lua = find_lua_source(source, out)?;
    let tables: [(&str, Locate, &[&str]); 3] = [
        ("sdk.rs", &|path| source.file(path), &["sdk/Cargo.toml", "sdk/src"]),
        ("c_bindings.rs", &|path| out.join(path), &["bindings"]),
        ("lua.rs", &|path| lua.join(path[LUA_FOLDER.len()..].trim_start_matches('/')), &[LUA_FOLDER]),
    ];
    for (table, locate, paths) in tables {
        let entries = paths.iter().map(|path| entries(locate, path)).collect::<Result<String>>()?;
        fs::write(out.join(table), format!("&[{entries}]"))?;
    }
    Ok(())
}

/// Generated here, so that an author in C needs a C compiler and nothing else.
fn write_c_bindings(wit: &Path, folder: &Path) -> Result<()> {
    let mut resolve = Resolve::default();
    let (package, _) = resolve.push_dir(wit)?;
    let world = resolve.select_world(&[package], Some("plugin"))?;
    let mut files = Files::default();
    wit_bindgen_c::Opts::default().build().generate(&mut resolve, world, &mut files)?;
    fs::create_dir_all(folder)?;
    Ok(files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?)
}

/// The crate `lua-src` has no call that gives its source, so this asks cargo where it put the crate.
fn find_lua_source(source: &Source, out: &Path) -> Result<PathBuf> {
    let package = out.join("find-lua");
    fs::create_dir_all(&package)?;
    fs::write(package.join("Cargo.toml"), include_str!("find-lua.toml"))?;
    // Without it, cargo would refuse a version that has since been yanked.
    fs::write(package.join("Cargo.lock"), fs::read(source.file("Cargo.lock"))?)?;
    let asked = Command::new(env::var("CARGO")?)
        .args(["metadata", "--format-version=1", "--offline", "--manifest-path"])
        .arg(package.join("Cargo.toml"))
        .output()?;
    let found: Value =
        serde_json::from_slice(&asked.stdout).map_err(|_| String::from_utf8_lossy(&asked.stderr).into_owned())?;
    let mut packages = found["packages"].as_array().into_iter().flatten();
    let manifest = packages.find(|package| package["name"] == "lua-src").and_then(|it| it["manifest_path"].as_str());
    Ok(Path::new(manifest.ok_or("cargo doesn't list `lua-src`")?).with_file_name("lua-5.4.9"))
}

fn entries(locate: Locate, path: &str) -> Result<String> {
    let whole = locate(path);
    if whole.is_file() {
        return Ok(format!("({path:?}, include_bytes!({whole:?})),"));
    }
    let mut names = fs::read_dir(whole)?.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>>>()?;
    names.sort();
    names.iter().map(|name| entries(locate, &format!("{path}/{}", name.display()))).collect()
}
