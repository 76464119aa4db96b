#!/bin/sh
# Builds guest.wasm, and first installs Rust's wasm target if it is missing.
set -eu
cd "$(dirname "$0")"

wasm=wasm32-unknown-unknown
[ -d "$(rustc --print target-libdir --target $wasm)" ] || rustup target add $wasm

cargo build --release --target $wasm --target-dir target
cp target/$wasm/release/guest.wasm guest.wasm
