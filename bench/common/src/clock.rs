//! CPU time, which a busy machine disturbs less than it does the time of day.

use std::ffi::{c_int, c_long};
use std::io::{Error, Result};

#[repr(C)]
#[derive(Default)]
struct Timespec {
    seconds: c_long,
    nanoseconds: c_long,
}

unsafe extern "C" {
    safe fn clock_getcpuclockid(process: u32, clock: &mut c_int) -> c_int;
    safe fn clock_gettime(clock: c_int, time: &mut Timespec) -> c_int;
}

/// What all the threads of a process have used so far, in the kernel too.
pub fn cpu_seconds(process: u32) -> Result<f64> {
    let mut clock = 0;
    if let error @ 1.. = clock_getcpuclockid(process, &mut clock) {
        return Err(Error::from_raw_os_error(error));
    }
    let mut time = Timespec::default();
    if clock_gettime(clock, &mut time) != 0 {
        return Err(Error::last_os_error());
    }
    Ok(time.seconds as f64 + time.nanoseconds as f64 / 1e9)
}
