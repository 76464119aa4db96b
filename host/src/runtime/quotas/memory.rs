//! Holds a guest to its `memory_mib`.

use wasmtime::ResourceLimiter;

use super::system_memory;

/// Sums every memory and table and the collector's heap, where wasmtime's own limiter caps each by itself.
pub(crate) struct MemoryMeter {
    pub(crate) limit_mib: u64,
    /// Whether, in this call, the system has refused a growth that the limit allowed.
    pub(crate) was_refused_by_system: bool,
    used: u64,
    last_charge: u64,
}

impl MemoryMeter {
    pub(crate) fn new(limit_mib: u64) -> Self {
        Self { limit_mib, was_refused_by_system: false, used: 0, last_charge: 0 }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.used.min(self.limit_mib.saturating_mul(1 << 20))
    }

    pub(crate) fn describe_excess(&self) -> String {
        format!("it went over its memory limit of {} MiB", self.limit_mib)
    }

    fn charge(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        let used = self.used.saturating_add(bytes as u64);
        // The collector takes this error for a no, and makes do with the heap that it has.
        wasmtime::ensure!(used <= self.limit_mib.saturating_mul(1 << 20), "{}", self.describe_excess());
        (self.used, self.last_charge) = (used, bytes as u64);
        Ok(true)
    }
}

/// A growth past the maximum that the guest itself declared is turned down before it is charged.
impl ResourceLimiter for MemoryMeter {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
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
