//! The petwright host as a C library. `include/petwright.h` is generated from this crate, and states its rules.

#[cfg(panic = "abort")]
compile_error!("a panic must unwind, so that it can be returned as an error");

#[allow(unsafe_code, reason = "it exports symbols, and passes on its callers' promises about their pointers")]
mod exports;
mod hosts;
#[allow(unsafe_code, reason = "it reads and writes through the pointers that C gives")]
mod pointers;
mod requests;
mod results;
mod session;
mod status;
