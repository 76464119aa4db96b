//! What an operator lets one guest use.

use wasmtime::ResourceLimiter;

/// The operator's caps on one guest. Going over one is a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most fuel for one call, however much the guest asks for. A unit is about one wasm instruction.
    pub fuel: u64,
    /// The most memory, in MiB, over all of its memories and tables.
    pub memory_mib: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel: 10_000_000_000, memory_mib: 256 }
    }
}

/// Sums every memory and table, where wasmtime's own limiter caps each by itself.
pub(super) struct MemoryMeter {
    pub(super) limit_mib: u64,
    used: u64,
}

impl MemoryMeter {
    pub(super) fn new(limit_mib: u64) -> Self {
        Self { limit_mib, used: 0 }
    }

    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(bytes as u64);
        if self.used > self.limit_mib.saturating_mul(1 << 20) {
            wasmtime::bail!("it went over its memory limit of {} MiB", self.limit_mib);
        }
        Ok(true)
    }
}

impl ResourceLimiter for MemoryMeter {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current).saturating_mul(size_of::<u64>()))
    }
}
