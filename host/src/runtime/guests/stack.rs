//! Gives each call into a guest the same stack, whatever thread it is made on.

/// What one call's wasm may use. Wasmtime counts it from where the call begins, and takes on trust that it is there.
pub(super) const GUEST_BYTES: usize = 512 << 10;
/// For an import that is called from the guest's deepest frame. Nested JSON takes the most.
const HOST_BYTES: usize = 1 << 20;
const CALL_BYTES: usize = GUEST_BYTES + HOST_BYTES;

/// Runs `work` here if a whole call would fit, and otherwise on a new stack that also has room for a guest that it asks.
pub(super) fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(CALL_BYTES, 2 * CALL_BYTES, work)
}
