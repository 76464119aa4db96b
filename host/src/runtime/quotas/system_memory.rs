//! Fitting guests into the memory that the system allows, and telling when it has refused some.

use std::io;

use wasmtime::{Config, OutOfMemory};

pub(crate) const REFUSED: &str = "the host can't get memory from the system";

/// What each of a guest's memories has to grow into before it is moved, where address space is scarce.
const SMALL_RESERVATION: u64 = 32 << 20;
const SMALL_GUARD: u64 = 64 << 10;

/// Wasmtime reserves 4 GiB for each memory so that code needs no bounds checks. Under `ulimit -v`, pay for the checks.
pub(crate) fn fit_address_space(config: &mut Config) {
    if is_address_space_scarce() {
        config
            .memory_reservation(SMALL_RESERVATION)
            .memory_reservation_for_growth(SMALL_RESERVATION)
            .memory_guard_size(SMALL_GUARD)
            .gc_heap_reservation(SMALL_RESERVATION)
            .gc_heap_reservation_for_growth(SMALL_RESERVATION)
            .gc_heap_guard_size(SMALL_GUARD)
            // It takes a thread for each core, and glibc reserves 64 MiB for each thread.
            .parallel_compilation(false);
    }
}

#[cfg(all(unix, not(target_os = "openbsd")))]
fn is_address_space_scarce() -> bool {
    use rustix::process::{Resource, getrlimit};

    /// Room for some 250 memories of the usual kind.
    const AMPLE: u64 = 1 << 40;
    getrlimit(Resource::As).current.is_some_and(|limit| limit < AMPLE)
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn is_address_space_scarce() -> bool {
    false
}

/// Whether this failed for want of memory that the system wouldn't give, and not for anything that a guest did wrong.
pub(crate) fn is_refusal(error: &wasmtime::Error) -> bool {
    #[cfg(unix)]
    if error.downcast_ref() == Some(&rustix::io::Errno::NOMEM) {
        return true;
    }
    error.is::<OutOfMemory>()
        || error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::OutOfMemory)
}
