//! WASI, as a C program calls it. The host's adapter turns these into the imports of WASI 0.2.

#[link(wasm_import_module = "wasi_snapshot_preview1")]
unsafe extern "C" {
    fn fd_write(file: u32, pieces: *const [usize; 2], count: usize, written: *mut usize) -> u32;
    fn random_get(bytes: *mut u8, count: usize) -> u32;
    fn clock_time_get(clock: u32, precision: u64, time: *mut u64) -> u32;
}

const STDERR: u32 = 2;

pub fn print(bytes: &[u8]) {
    let piece = [bytes.as_ptr() as usize, bytes.len()];
    assert_eq!(unsafe { fd_write(STDERR, &piece, 1, &mut 0) }, 0);
}

pub fn random() {
    let mut bytes = [0; 4096];
    assert_eq!(unsafe { random_get(bytes.as_mut_ptr(), bytes.len()) }, 0);
}

pub fn now() {
    assert_eq!(unsafe { clock_time_get(0, 0, &mut 0) }, 0);
}
