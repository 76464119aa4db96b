//! Telling wasm that is damaged from wasm that uses a feature which is off.

use wasmparser::{Validator, WasmFeatures};

use crate::error::{Error, error};
use crate::runtime::quotas::system_memory;

/// The features that a toolchain may use and the host doesn't run, each with the way to do without it.
const OFF: &[(WasmFeatures, &str, &str)] = &[
    (
        WasmFeatures::LEGACY_EXCEPTIONS,
        "legacy exceptions",
        "give clang `-mllvm -wasm-use-legacy-eh=false`, or run `wasm-opt --translate-to-exnref` on it",
    ),
    (WasmFeatures::THREADS, "threads", "build it without `-pthread` and `-matomics`, for a target with no `-threads`"),
    (WasmFeatures::WIDE_ARITHMETIC, "wide arithmetic", "give clang `-mno-wide-arithmetic`"),
    (WasmFeatures::CUSTOM_PAGE_SIZES, "custom page sizes", "link it without `--page-size`"),
    (WasmFeatures::STACK_SWITCHING, "stack switching", "have its compiler use Asyncify or state machines"),
    (WasmFeatures::CM_ASYNC, "the component model's async", "generate synchronous bindings, as with `--sync`"),
];

pub(super) fn explain_failed_compile(wasm: &[u8], cause: &wasmtime::Error) -> Error {
    if system_memory::is_refusal(cause) {
        return error!(Unavailable, "{}", system_memory::REFUSED);
    }
    let is_valid_without =
        |feature| Validator::new_with_features(WasmFeatures::all().difference(feature)).validate_all(wasm).is_ok();
    if !is_valid_without(WasmFeatures::empty()) {
        return error!(Invalid, "this wasm is damaged or cut short: {cause:#}");
    }
    match OFF.iter().find(|(feature, ..)| !is_valid_without(*feature)) {
        Some((_, name, cure)) => error!(Invalid, "this wasm uses {name}, which the host doesn't run: {cure}"),
        None => error!(Invalid, "this wasm can't be compiled here: {cause:#}"),
    }
}
