# Sourced by .ci/run: makes sure that rustfmt, clippy and a Rust that builds for wasm are here.

wasm=wasm32-unknown-unknown
tools="${XDG_CACHE_HOME:-$HOME/.cache}/petwright-ci"

cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy

if [ ! -d "$(rustc --print target-libdir --target $wasm)" ] && ! rustup target add $wasm; then
  echo "rustup has no $wasm target to give, so conda-forge's Rust will build the guests"
  [ -x "$tools/rust/bin/cargo" ] ||
    micromamba create --yes --quiet --prefix "$tools/rust" --channel conda-forge rust=1.96 rust-std-$wasm=1.96
  export PETWRIGHT_GUEST_CARGO="$tools/rust/bin/cargo"
  # It links build scripts with a C compiler of its own unless it is told otherwise.
  host_triple=$(rustc --print host-tuple | tr 'a-z-' 'A-Z_')
  export "CARGO_TARGET_${host_triple}_LINKER=cc"
fi

command -v npm >/dev/null || { apt-get update -qq && apt-get install -y -qq npm; }
