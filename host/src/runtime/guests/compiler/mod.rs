//! From the bytes of a `.wasm` file to a guest that is ready to load.

mod cache;
mod checkpoints;
mod core_module;
mod features;
mod function_cache;
mod nans;
mod shared_modules;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wasmtime::component::{Component, InstancePre, Linker};
use wasmtime::{Config, Engine, Module};

use self::cache::{CompileCache, Rebuilds};
use self::features::explain_failed_compile;
use self::nans::NanChecks;
use super::instance::{self, Context, FaultCause};
use super::manifest::Manifest;
use super::ticker::TickerIndices;
use super::{inspection, stack};
use crate::InputError;
use crate::error::{Error, Result, bail, error};
use crate::model::name;
use crate::runtime::bindings::{self, callbacks, commands, lifecycle, listener};
use crate::runtime::imports::MeteredImports;
use crate::runtime::quotas::{EpochThread, TimeLimit, collector, system_memory};
use crate::runtime::wasi;

/// The name and bytes of each guest that `build.rs` compiled.
const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));
const MAX_BYTES: u64 = 256 << 20;

/// Compiles guests. Keep one, and use it away from the tick: a compile can take seconds.
///
/// ```
/// use petwright::{Compiler, ErrorKind};
///
/// let compiler = Compiler::new()?;
/// assert_eq!(compiler.built_in("petting")?.name(), "petting");
///
/// let error = compiler.compile(b"not wasm").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone)]
pub struct Compiler {
    linker: Arc<Linker<Context>>,
    cache: Option<CompileCache>,
    nan_checks: NanChecks,
    epochs: Arc<EpochThread>,
    /// In the order of [`BUILT_IN`].
    built_in: Arc<[OnceLock<Result<Plugin>>]>,
}

/// A compiled guest. It is cheap to clone, and any number of hosts can load it.
///
/// Each host runs an instance of its own, but a host can't load two guests of one name.
///
/// ```
/// use petwright::{Compiler, Host};
/// use serde_json::json;
///
/// let petting = Compiler::new()?.built_in("petting")?;
/// let mut lobby = Host::builder().guest(petting.clone(), json!({})).build()?;
/// let mut arena = Host::builder().build()?;
///
/// assert!(arena.load(petting.clone(), json!({})).is_ok());
/// assert!(lobby.load(petting, json!({})).is_err());
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone)]
pub struct Plugin {
    pub(crate) code: Arc<LinkedCode>,
    pub(crate) manifest: Arc<Manifest>,
    pub(crate) origin: Option<Arc<Origin>>,
}

/// The file that a guest was compiled from. A recording needs the bytes, as the next build overwrites them.
pub(crate) struct Origin {
    pub(crate) file: PathBuf,
    pub(crate) wasm: Vec<u8>,
}

/// All that machine code depends on, besides its wasm.
#[derive(Clone, Copy)]
struct Backend<'a> {
    engine: &'a Engine,
    nan_checks: NanChecks,
}

/// A compiled component, and the modules that were taken out of it, under the names that it imports them by.
struct MachineCode {
    component: Component,
    modules: Vec<(String, Module)>,
}

impl From<Component> for MachineCode {
    fn from(component: Component) -> Self {
        Self { component, modules: Vec::new() }
    }
}

/// Linked code, and where its exports are.
pub(crate) struct LinkedCode {
    pub(crate) pre: InstancePre<Context>,
    pub(crate) epochs: Arc<EpochThread>,
    pub(crate) lifecycle: lifecycle::GuestIndices,
    pub(crate) ticker: Option<TickerIndices>,
    pub(crate) listener: Option<listener::GuestIndices>,
    pub(crate) commands: Option<commands::GuestIndices>,
    pub(crate) callbacks: Option<callbacks::GuestIndices>,
}

impl Plugin {
    /// The name that it declares.
    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    /// The file that [`Compiler::open`] read it from.
    pub fn file(&self) -> Option<&Path> {
        self.origin.as_ref().map(|origin| &*origin.file)
    }
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Plugin").field(&self.name()).finish()
    }
}

impl Compiler {
    /// A compiler that keeps nothing on disk.
    pub fn new() -> Result<Self, Error> {
        Self::with(None, NanChecks::Observed)
    }

    /// A compiler that caches up to 512 MiB of machine code in the subfolder `petwright-compiled` of `folder`, or else
    /// of the user's cache folder. It leaves other files alone. Whoever can write to either folder can run code in
    /// this process.
    pub fn with_cache(folder: Option<&Path>) -> Result<Self, Error> {
        Self::with(Some(CompileCache::new(folder)?), NanChecks::Observed)
    }

    /// The same compiler, but its guests keep whichever NaN the processor makes, which spares a check of each
    /// floating-point result that they store or pass on. A guest that reads a NaN's sign or bits may then act
    /// differently on another kind of processor, so don't use it for runs that must replay anywhere.
    pub fn without_canonical_nans(self) -> Result<Self, Error> {
        Self::with(self.cache, NanChecks::Off)
    }

    fn with(cache: Option<CompileCache>, nan_checks: NanChecks) -> Result<Self> {
        let link = || {
            let mut config = Config::new();
            // Canonical NaNs and deterministic SIMD make a run the same on every processor.
            config
                .consume_fuel(true)
                .epoch_interruption(true)
                .relaxed_simd_deterministic(true)
                .max_wasm_stack(stack::GUEST_BYTES);
            nan_checks.configure(&mut config, collector::operator_costs());
            collector::configure(&mut config);
            system_memory::fit_address_space(&mut config);
            let mut linker = Linker::new(&Engine::new(&config)?);
            bindings::Plugin::add_to_linker::<_, MeteredImports>(&mut linker, MeteredImports::of)?;
            wasmtime::Result::<_>::Ok(linker)
        };
        let linker = link().map_err(|cause| error!(Unavailable, "wasm can't run here: {cause:#}"))?;
        let built_in = BUILT_IN.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { linker: linker.into(), cache, nan_checks, epochs: Arc::default(), built_in })
    }

    /// The same compiler, with a changed copy of what its guests import.
    pub(crate) fn with_changed_imports(
        &self,
        change: impl FnOnce(&mut Linker<Context>) -> wasmtime::Result<()>,
    ) -> Result<Self> {
        let mut linker = Linker::clone(&self.linker);
        change(&mut linker).map_err(|cause| error!(Unavailable, "the imports can't be changed: {cause:#}"))?;
        Ok(Self { linker: linker.into(), built_in: BUILT_IN.iter().map(|_| OnceLock::new()).collect(), ..self.clone() })
    }

    /// The names of the guests that come with petwright.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// One of the guests that come with petwright. A compiler and its clones compile each only once.
    pub fn built_in(&self, guest: &str) -> Result<Plugin, Error> {
        match BUILT_IN.iter().zip(&*self.built_in).find(|((known, _), _)| name::same(known, guest)) {
            Some(((_, bytes), compiled)) => compiled.get_or_init(|| self.compile_for(bytes, Rebuilds::Never)).clone(),
            None => Err(name::unknown("guest", guest, Self::built_in_names())),
        }
    }

    /// Compiles a `.wasm` file.
    pub fn open(&self, file: impl AsRef<Path>) -> Result<Plugin, InputError> {
        let file = file.as_ref();
        let read = || match std::fs::metadata(file)? {
            found if !found.is_file() => Err(std::io::Error::other("it is not a file")),
            found if found.len() > MAX_BYTES => Err(std::io::Error::other("it is over the limit of 256 MiB")),
            _ => std::fs::read(file),
        };
        let wasm = read().map_err(|cause| InputError::unreadable(file, &cause))?;
        let plugin = self.compile(&wasm).map_err(|error| InputError::whole_file(file, error))?;
        Ok(Plugin { origin: Some(Origin { file: file.into(), wasm }.into()), ..plugin })
    }

    /// Compiles a component, or a core module whose names follow the canonical ABI, and asks it to declare itself.
    pub fn compile(&self, bytes: &[u8]) -> Result<Plugin, Error> {
        self.compile_for(bytes, Rebuilds::Likely)
    }

    fn compile_for(&self, bytes: &[u8], rebuilds: Rebuilds) -> Result<Plugin> {
        stack::with_room(|| self.compile_and_declare(bytes, rebuilds))
    }

    fn compile_and_declare(&self, bytes: &[u8], rebuilds: Rebuilds) -> Result<Plugin> {
        let explain = |cause| explain_failed_compile(bytes, &cause);
        let wrapped;
        let component = match bytes {
            [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => {
                Module::validate(self.linker.engine(), bytes).map_err(explain)?;
                wrapped = core_module::into_component(bytes)?;
                &wrapped
            }
            [0, b'a', b's', b'm', ..] => bytes,
            _ => bail!(Invalid, "this is not a WebAssembly file"),
        };
        inspection::refuse_own_resources(component)?;
        inspection::check_nesting(component)?;
        let collects = collector::check_use(component)?;
        let compiled = match collects {
            true => checkpoints::add(component).and_then(|component| self.machine_code(&component, rebuilds)),
            false => self.machine_code(component, rebuilds),
        };
        let compiled = match compiled {
            Ok(compiled) => compiled,
            // Either the checks took it past one of wasm's limits, or it is invalid and the error should be about the
            // file as it was written.
            Err(cause) if self.nan_checks == NanChecks::Observed && !system_memory::is_refusal(&cause) => {
                tracing::debug!("not compiled with few checks for NaNs: {cause:#}");
                return Self::with(self.cache.clone(), NanChecks::All)?.compile_and_declare(bytes, rebuilds);
            }
            Err(cause) => return Err(explain(cause)),
        };
        let code = self.link(&compiled).map_err(|cause| inspection::explain_misfit(&compiled.component, &cause))?;
        let time_to_declare = collects.then_some(TimeLimit::TO_DECLARE);
        let declared = instance::declare(&code, time_to_declare).map_err(|fault| match fault.cause {
            FaultCause::HostMemory => error!(Unavailable, "{fault}"),
            FaultCause::Time => {
                error!(Invalid, "the guest took over {:?} to declare itself", TimeLimit::TO_DECLARE.length())
            }
            FaultCause::Guest => error!(Invalid, "the guest faulted while declaring itself: {fault}"),
        })?;
        let manifest = Manifest::parse(&declared).map_err(|error| error.context("in the guest's manifest"))?;
        tracing::debug!(guest = manifest.name, bytes = bytes.len(), "compiled");
        Ok(Plugin { code: code.into(), manifest: manifest.into(), origin: None })
    }

    fn machine_code(&self, component: &[u8], rebuilds: Rebuilds) -> wasmtime::Result<MachineCode> {
        let backend = Backend { engine: self.linker.engine(), nan_checks: self.nan_checks };
        match &self.cache {
            Some(cache) => cache.load_or_compile(backend, component, rebuilds),
            None => Component::new(backend.engine, self.nan_checks.prepare(component)?).map(MachineCode::from),
        }
    }

    fn link(&self, MachineCode { component, modules }: &MachineCode) -> wasmtime::Result<LinkedCode> {
        let mut linker = wasi::link(&self.linker, component)?;
        for (name, module) in modules {
            linker.root().module(name, module)?;
        }
        let pre = linker.instantiate_pre(component)?;
        // Asking first tells an export that was left out from one of the wrong shape. Any 1.x answers to this version.
        let has = |interface: &str| {
            component.get_export_index(None, &*format!("petwright:plugin/{interface}@1.0.0")).is_some()
        };
        Ok(LinkedCode {
            lifecycle: lifecycle::GuestIndices::new(&pre)?,
            ticker: TickerIndices::find(&pre, has)?,
            listener: has("listener").then(|| listener::GuestIndices::new(&pre)).transpose()?,
            commands: has("commands").then(|| commands::GuestIndices::new(&pre)).transpose()?,
            callbacks: has("callbacks").then(|| callbacks::GuestIndices::new(&pre)).transpose()?,
            epochs: self.epochs.clone(),
            pre,
        })
    }
}
