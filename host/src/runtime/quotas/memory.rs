//! Holds a guest to its `memory_mib`.

use wasmtime::{Engine, ResourceLimiter};

use super::system_memory;

/// Sums every memory and table and the collector's heap, where wasmtime's own limiter caps each by itself.
pub(crate) struct MemoryMeter {
    pub(crate) limit_mib: u64,
    /// Whether, in this call, the system has refused a growth that the limit allowed.
    pub(crate) was_refused_by_system: bool,
    /// Whether it has asked for more than its limit, for which its call must end in a fault.
    has_gone_over: bool,
    used: u64,
    last_charge: u64,
    engine: Engine,
}

impl MemoryMeter {
    pub(crate) fn new(limit_mib: u64, engine: Engine) -> Self {
        Self { limit_mib, was_refused_by_system: false, has_gone_over: false, used: 0, last_charge: 0, engine }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.used.min(self.limit_mib.saturating_mul(1 << 20))
    }

    pub(crate) fn check(&self) -> wasmtime::Result<()> {
        wasmtime::ensure!(!self.has_gone_over, "it went over its memory limit of {} MiB", self.limit_mib);
        Ok(())
    }

    fn charge(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.last_charge = bytes as u64;
        self.used = self.used.saturating_add(self.last_charge);
        if self.used > self.limit_mib.saturating_mul(1 << 20) {
            self.has_gone_over = true;
            // The collector swallows the error, so this has the guest stop at its next call or loop.
            self.engine.increment_epoch();
        }
        self.check().map(|()| true)
    }
}

/// A growth past the maximum that the guest itself declared is turned down before it is charged.
impl ResourceLimiter for MemoryMeter {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        // Only the collector asks again. Refused, it would collect for each new object, until the guest stops.
        if self.has_gone_over {
            self.last_charge = 0;
            return Ok(true);
        }
        self.charge(desired.saturating_sub(current))
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        // Wasmtime also reports sizes that the memory's type can't hold, without having asked for them first.
        if system_memory::is_refusal(&error) {
            self.used -= std::mem::take(&mut self.last_charge);
            self.was_refused_by_system = true;
        }
        Ok(())
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        self.charge(desired.saturating_sub(current).saturating_mul(size_of::<u64>()))
    }
}
