//! The machine code of each function in a guest, for the next build of it to reuse.
//!
//! This is for an interpreter that is in one module with its script, as Lua's is. It finds only about seven in eight
//! functions, because Cranelift's key for one also depends on what was compiled before it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use wasmparser::{Parser, Payload};
use wasmtime::{CacheStore, Engine};

/// Less code than this compiles quickly anyway.
pub(super) const LEAST_CODE: usize = 200 << 10;

/// What builds that can share their functions have in common: the code of the largest module, if that is large.
pub(super) fn shared_code(wasm: &[u8]) -> Option<&[u8]> {
    let sections = Parser::new(0).parse_all(wasm).map_while(Result::ok).filter_map(|payload| match payload {
        Payload::CodeSectionStart { range, .. } => Some(range),
        _ => None,
    });
    wasm.get(sections.max_by_key(Range::len).filter(|range| range.len() >= LEAST_CODE)?)
}

/// Wasmtime's compiler makes the keys, each a hash of all that its function's code depends on.
#[derive(Debug)]
pub(super) struct FunctionCache {
    /// Keys and their code in turn, each after its length.
    packed: Vec<u8>,
    index: HashMap<Vec<u8>, Range<usize>>,
    fresh: Mutex<Vec<u8>>,
}

impl FunctionCache {
    pub(super) fn unpack(packed: Vec<u8>) -> Self {
        let (mut index, mut end) = (HashMap::new(), 0);
        while let Some(key) = part_at(&packed, end)
            && let Some(code) = part_at(&packed, key.end)
        {
            end = code.end;
            index.insert(packed[key].to_vec(), code);
        }
        Self { packed, index, fresh: Mutex::default() }
    }

    /// Returns the component's machine code, and what to unpack next time, if that has changed enough to be worth saving.
    pub(super) fn compile(self, engine: &Engine, wasm: &[u8]) -> wasmtime::Result<(Vec<u8>, Option<Vec<u8>>)> {
        // The store is part of an engine's settings, so this compile has an engine of its own.
        let (cache, mut config) = (Arc::new(self), engine.config().clone());
        let code = Engine::new(config.enable_incremental_compilation(cache.clone())?)?.precompile_component(wasm)?;
        let fresh = cache.fresh.lock().unwrap_or_else(PoisonError::into_inner);
        tracing::debug!(known = cache.packed.len(), fresh = fresh.len(), "bytes of compiled functions");
        Ok((code, (fresh.len() > cache.packed.len() / 8).then(|| [&cache.packed[..], &fresh].concat())))
    }
}

fn part_at(packed: &[u8], offset: usize) -> Option<Range<usize>> {
    let length = u32::from_le_bytes(*packed.get(offset..)?.first_chunk()?);
    let start = offset + size_of::<u32>();
    Some(start..start.checked_add(length as usize)?).filter(|part| part.end <= packed.len())
}

impl CacheStore for FunctionCache {
    fn get(&self, key: &[u8]) -> Option<Cow<'_, [u8]>> {
        self.index.get(key).map(|code| self.packed[code.clone()].into())
    }

    fn insert(&self, key: &[u8], code: Vec<u8>) -> bool {
        let mut fresh = self.fresh.lock().unwrap_or_else(PoisonError::into_inner);
        for part in [key, &code] {
            fresh.extend((part.len() as u32).to_le_bytes());
            fresh.extend(part);
        }
        true
    }
}
