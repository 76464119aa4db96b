//! Lists the files that `petwright new` copies whole, as Rust tables of each one's path and bytes.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use wit_bindgen_core::Files;
use wit_bindgen_core::wit_parser::Resolve;

use crate::source::Source;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Says where the file for a path in the project is now.
type Locate<'a> = &'a dyn Fn(&str) -> PathBuf;

pub fn gather(source: &Source, out: &Path) -> Result<()> {
    write_c_bindings(&source.file("wit"), &out.join("bindings"))?;
    let tables: [(&str, Locate, &[&str]); 3] = [
        ("wit.rs", &|path| source.file(path), &["wit"]),
        ("sdk.rs", &|path| source.file(path), &["sdk/Cargo.toml", "sdk/src"]),
        ("c_bindings.rs", &|path| out.join(path), &["bindings"]),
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

fn entries(locate: Locate, path: &str) -> Result<String> {
    let whole = locate(path);
    if whole.is_file() {
        return Ok(format!("({path:?}, include_bytes!({whole:?})),"));
    }
    let mut names = fs::read_dir(whole)?.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>>>()?;
    names.sort();
    names.iter().map(|name| entries(locate, &format!("{path}/{}", name.display()))).collect()
}
