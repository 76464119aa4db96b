# Sourced by .ci/c-abi and .ci/csharp: builds examples/embed, to compare the games in other languages with.

target=${CARGO_TARGET_DIR:-$PWD/target}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# After `cargo test --workspace` this builds nothing.
cargo test --locked --workspace --test play --no-run
# The order of two entities is each game's own.
"$target/debug/embed" | sort >"$work/host-walks.txt"
"$target/debug/embed" --game-walks | sort >"$work/game-walks.txt"

# The games keep compiled guests in the user's cache folder.
in_scratch_cache() { XDG_CACHE_HOME=$work/cache "$@"; }

# usage: check_game COMMAND...
check_game() {
  in_scratch_cache "$@" | sort | diff --unified "$work/host-walks.txt" -
  in_scratch_cache "$@" --game-walks | sort | diff --unified "$work/game-walks.txt" -
}
