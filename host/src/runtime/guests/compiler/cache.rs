//! Machine code kept on disk, so that a guest is compiled only once.
//!
//! Wasmtime's own cache has no checksum, and deletes whatever else it finds in its folder.

use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use sha2::{Digest, Sha256};
use wasmtime::component::Component;
use wasmtime::{Engine, Module};

use super::function_cache::{self, FunctionCache};
use super::shared_modules::{self, Split};
use super::{Backend, MachineCode};
use crate::error::{Result, error};

const SUBFOLDER: &str = "petwright-compiled";
/// An entry is named for its key, and so is its draft, which has a random ending after this.
const EXTENSION: &str = ".compiled";
const DRAFT_MARK: &str = "-draft-";
const KEY_DIGITS: usize = 64;
const MAX_BYTES: u64 = 512 << 20;

/// Whether other builds of a guest are to be expected, which could share some of its machine code.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rebuilds {
    Likely,
    Never,
}

#[derive(Clone)]
pub(super) struct CompileCache {
    folder: PathBuf,
}

impl CompileCache {
    /// A cache inside `parent`, or else inside the user's cache folder.
    pub(super) fn new(parent: Option<&Path>) -> Result<Self> {
        let parent = match parent {
            Some(parent) => std::path::absolute(parent).map_err(|cause| error!(Invalid, "no cache folder: {cause}"))?,
            None => {
                choose_native_strategy().map_err(|cause| error!(Unavailable, "no cache folder: {cause}"))?.cache_dir()
            }
        };
        fs::create_dir_all(&parent)
            .map_err(|cause| error!(Unavailable, "no cache folder: {}: {cause}", parent.display()))?;
        Ok(Self { folder: parent.join(SUBFOLDER) })
    }

    /// Trouble with the cache costs only a compile.
    pub(super) fn load_or_compile(
        &self,
        backend: Backend,
        wasm: &[u8],
        rebuilds: Rebuilds,
    ) -> wasmtime::Result<MachineCode> {
        let split = (rebuilds == Rebuilds::Likely).then(|| shared_modules::split(wasm)).flatten();
        // If the parts fail, the whole is tried, so that any error is about the file as it was written.
        let parts = split.map(|split| self.parts(backend, split));
        match parts.and_then(|parts| parts.inspect_err(|cause| tracing::debug!("not split: {cause:#}")).ok()) {
            Some(code) => Ok(code),
            None => self.component(backend, wasm, rebuilds).map(MachineCode::from),
        }
    }

    fn parts(&self, backend: Backend, split: Split) -> wasmtime::Result<MachineCode> {
        let modules = split.modules.into_iter().map(|(name, wasm)| Ok((name, self.module(backend, wasm)?)));
        let modules = modules.collect::<wasmtime::Result<_>>()?;
        Ok(MachineCode { component: self.component(backend, &split.rest, Rebuilds::Likely)?, modules })
    }

    fn module(&self, backend: Backend, wasm: &[u8]) -> wasmtime::Result<Module> {
        let key = key_of(backend, wasm);
        if let Some(module) = self.load(&key).and_then(|code| load_module(backend.engine, &code).ok()) {
            tracing::debug!(bytes = wasm.len(), "reused a module");
            return Ok(module);
        }
        let code = backend.engine.precompile_module(&backend.nan_checks.prepare(wasm)?)?;
        self.store(&key, &code);
        load_module(backend.engine, &code)
    }

    fn component(&self, backend: Backend, wasm: &[u8], rebuilds: Rebuilds) -> wasmtime::Result<Component> {
        let key = key_of(backend, wasm);
        if let Some(component) = self.load(&key).and_then(|code| load_component(backend.engine, &code).ok()) {
            return Ok(component);
        }
        let prepared = backend.nan_checks.prepare(wasm)?;
        let code = match function_cache::shared_code(wasm).filter(|_| rebuilds == Rebuilds::Likely) {
            Some(shared) => {
                self.compile_reusing_functions(backend.engine, &prepared, &key_of(backend, ("functions", shared)))?
            }
            None => backend.engine.precompile_component(&prepared)?,
        };
        self.store(&key, &code);
        load_component(backend.engine, &code)
    }

    fn compile_reusing_functions(&self, engine: &Engine, wasm: &[u8], key: &str) -> wasmtime::Result<Vec<u8>> {
        let (code, functions) = FunctionCache::unpack(self.load(key).unwrap_or_default()).compile(engine, wasm)?;
        if let Some(functions) = functions {
            self.store(key, &functions);
        }
        Ok(code)
    }

    fn load(&self, key: &str) -> Option<Vec<u8>> {
        self.try_load(key).inspect_err(|cause| tracing::debug!(key, "not loaded from the cache: {cause:#}")).ok()
    }

    fn try_load(&self, key: &str) -> wasmtime::Result<Vec<u8>> {
        let file = self.entry(key)?;
        let mut opened = File::open(&file)?;
        wasmtime::ensure!(opened.metadata()?.len() <= MAX_BYTES, "the entry is too large");
        let (mut header, mut code) = ([0; size_of::<u32>() + KEY_DIGITS], Vec::new());
        opened.read_exact(&mut header)?;
        opened.read_to_end(&mut code)?;
        wasmtime::ensure!(header == *header_of(key, &code), "the entry is damaged");
        // This marks it as in use, which a read-only cache can do without.
        let _ = File::options().write(true).open(&file).and_then(|opened| opened.set_modified(SystemTime::now()));
        Ok(code)
    }

    fn store(&self, key: &str, code: &[u8]) {
        if let Err(cause) = self.try_store(key, code) {
            tracing::debug!(key, "not saved in the cache: {cause:#}");
        }
    }

    fn try_store(&self, key: &str, code: &[u8]) -> wasmtime::Result<()> {
        let header = header_of(key, code);
        let size = (header.len() + code.len()) as u64;
        wasmtime::ensure!(size <= MAX_BYTES, "the code is too large");
        fs::create_dir_all(&self.folder)?;
        let file = self.entry(key)?;
        self.shrink_to(MAX_BYTES - size)?;

        // Renamed into place, so that no other process reads half of it. The checksum stands in for a sync.
        let mut draft = tempfile::Builder::new()
            .prefix(&format!("{key}{EXTENSION}{DRAFT_MARK}"))
            .make_in(&self.folder, |path| File::create_new(path))?;
        draft.write_all(&header)?;
        draft.write_all(code)?;
        draft.persist(file)?;
        Ok(())
    }

    /// Where an entry belongs, unless a link or anything else that we never make is in the way.
    fn entry(&self, key: &str) -> io::Result<PathBuf> {
        if !self.folder.symlink_metadata()?.is_dir() {
            return Err(io::Error::other(format!("{} is not a plain folder", self.folder.display())));
        }
        let file = self.folder.join(format!("{key}{EXTENSION}"));
        match file.symlink_metadata() {
            Ok(found) if !found.is_file() => Err(io::Error::other(format!("{} is not a plain file", file.display()))),
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
            _ => Ok(file),
        }
    }

    /// Removes the entries that have gone unused for longest, and with them any draft that a killed process left.
    fn shrink_to(&self, most_bytes: u64) -> io::Result<()> {
        let mut entries = Vec::new();
        let mut total_bytes = 0_u64;
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            // Another process may have just removed it.
            let Ok(found) = entry.metadata() else { continue };
            if found.is_file() && entry.file_name().to_str().is_some_and(is_our_name) {
                total_bytes = total_bytes.saturating_add(found.len());
                entries.push((found.modified()?, found.len(), entry.path()));
            }
        }
        entries.sort();
        for (_, bytes, file) in entries {
            if total_bytes <= most_bytes {
                break;
            }
            match fs::remove_file(file) {
                Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
                _ => total_bytes = total_bytes.saturating_sub(bytes),
            }
        }
        Ok(())
    }
}

fn load_component(engine: &Engine, code: &[u8]) -> wasmtime::Result<Component> {
    // SAFETY: wasmtime has just made these bytes, or an entry's header shows that it made them for this wasm and these
    // settings. They are our own copy. A forged header takes write access to the folder, which `with_cache` says to guard.
    #[allow(unsafe_code)]
    unsafe {
        Component::deserialize(engine, code)
    }
}

fn load_module(engine: &Engine, code: &[u8]) -> wasmtime::Result<Module> {
    // SAFETY: as for a component.
    #[allow(unsafe_code)]
    unsafe {
        Module::deserialize(engine, code)
    }
}

fn is_our_name(name: &str) -> bool {
    let Some((key, ending)) = name.split_once(EXTENSION) else { return false };
    let is_key = key.len() == KEY_DIGITS && key.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_key && (ending.is_empty() || ending.starts_with(DRAFT_MARK))
}

/// Differs with the wasm and how it is rewritten, and with wasmtime's version, its settings and the processor.
fn key_of(backend: Backend, wasm: impl Hash) -> String {
    let mut hasher = Sha256Hasher(Sha256::new());
    backend.engine.precompile_compatibility_hash().hash(&mut hasher);
    backend.nan_checks.version().hash(&mut hasher);
    wasm.hash(&mut hasher);
    format!("{:x}", hasher.0.finalize())
}

/// The checksum, which tells damaged code, and the key, which tells another entry's.
fn header_of(key: &str, code: &[u8]) -> Vec<u8> {
    [&crc32fast::hash(code).to_le_bytes(), key.as_bytes()].concat()
}

/// Wasmtime gives its settings only as something to `Hash`.
struct Sha256Hasher(Sha256);

impl Hasher for Sha256Hasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        let digest = self.0.clone().finalize();
        u64::from_le_bytes(std::array::from_fn(|index| digest[index]))
    }
}
