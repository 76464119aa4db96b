//! Getting the built-in guests ready to run: by compiling them, and from the cache.

use bench_common::worker::{Result, Sampler, timed};
use petwright::{Compiler, Host};

pub fn prepare() -> Result<Sampler> {
    let cache = tempfile::tempdir()?;
    load_all(Compiler::with_cache(Some(cache.path()))?)?;
    Ok(Box::new(move || {
        let compiled = timed(&mut || load_all(Compiler::new()?))?;
        let cached = timed(&mut || load_all(Compiler::with_cache(Some(cache.path()))?))?;
        Ok(vec![("compile_ms", compiled * 1e3), ("cached_ms", cached * 1e3), ("speed_up", compiled / cached)])
    }))
}

fn load_all(compiler: Compiler) -> Result<()> {
    Compiler::built_in_names().try_for_each(|name| Ok(Host::check(&compiler.built_in(name)?)?))
}
