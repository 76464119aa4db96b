//! The only code that reads or writes through a caller's pointer. It refuses each fault that a pointer can show.

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use crate::status::{Failure, Result};

fn check<T>(name: &str, pointer: *const T) -> Result {
    if pointer.is_null() {
        return Err(Failure::invalid(format!("`{name}` is null")));
    }
    if !pointer.is_aligned() {
        return Err(Failure::invalid(format!("`{name}` isn't aligned")));
    }
    Ok(())
}

/// # Safety
///
/// `pointer` is null, or its bytes end with a NUL and don't change during `'call`.
pub(crate) unsafe fn text<'call>(name: &str, pointer: *const c_char) -> Result<&'call str> {
    check(name, pointer)?;
    // SAFETY: it isn't null, and the caller promises the rest.
    let bytes = unsafe { CStr::from_ptr(pointer) };
    bytes.to_str().map_err(|cause| Failure::invalid(format!("`{name}` isn't UTF-8: {cause}")))
}

/// # Safety
///
/// As for [`text`].
pub(crate) unsafe fn optional_text<'call>(name: &str, pointer: *const c_char) -> Result<Option<&'call str>> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller makes the same promise.
    unsafe { text(name, pointer) }.map(Some)
}

/// An empty list may be null, as an empty `std::vector`'s data is.
///
/// # Safety
///
/// `pointer` is null, or points to `count` items that don't change during `'call`.
pub(crate) unsafe fn list<'call, T>(name: &str, pointer: *const T, count: usize) -> Result<&'call [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(name, pointer)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::invalid(format!("`{name}` can't have {count} items")));
    }
    // SAFETY: it is aligned, not null and not too long, and the caller promises the rest.
    Ok(unsafe { slice::from_raw_parts(pointer, count) })
}

/// Where a function puts a result.
pub(crate) struct Output<T> {
    name: &'static str,
    pointer: *mut T,
}

impl<T: Default> Output<T> {
    /// Clears it at once, so that a call which fails leaves no stale value there.
    ///
    /// # Safety
    ///
    /// `pointer` is null, or can be written to for as long as this lives.
    pub(crate) unsafe fn new(name: &'static str, pointer: *mut T) -> Self {
        let output = Self { name, pointer };
        output.set(T::default());
        output
    }

    /// For an output that the caller must take.
    pub(crate) fn required(self) -> Result<Self> {
        check(self.name, self.pointer)?;
        Ok(self)
    }

    pub(crate) fn set(&self, value: T) {
        if !self.pointer.is_null() {
            // SAFETY: `new` was promised that it can be written to.
            unsafe { ptr::write_unaligned(self.pointer, value) };
        }
    }
}
