#!/bin/sh
# Builds guest.wasm from every .lua file here. The first build installs a C compiler in .venv and compiles Lua.
set -eu
cd "$(dirname "$0")"

PATH="$PWD/.venv/bin:$PWD/.venv/Scripts:$PATH"
if ! cmp -s requirements.txt .venv/installed.txt; then
  python3 -m venv .venv
  python -m pip install --quiet --disable-pip-version-check --requirement requirements.txt
  cp requirements.txt .venv/installed.txt
fi

# The exception flags turn Lua's longjmp, and so `error` and `pcall`, into wasm exceptions.
compile_runtime() {
  echo "Compiling Lua. Later builds reuse it." >&2
  mkdir -p .build
  set --
  for file in runtime/*.c runtime/lua/*.c; do
    case $file in */linit.c | */liolib.c) ;; *) set -- "$@" "$file" ;; esac
  done
  python -m ziglang cc -target wasm32-wasi -mexec-model=reactor -Os -s -Wall -Wno-return-type \
    -mexception-handling -mllvm -wasm-enable-sjlj -mllvm -wasm-use-legacy-eh=false \
    -D_WASI_EMULATED_SIGNAL -include runtime/settings.h -I bindings -I runtime/lua -Wl,-z,stack-size=524288 \
    "$@" bindings/plugin.c bindings/plugin_component_type.o -o .build/linked.wasm
  mv .build/linked.wasm .build/runtime.wasm
}

if [ ! -f .build/runtime.wasm ] ||
  [ -n "$(find build.sh requirements.txt bindings runtime -type f -newer .build/runtime.wasm)" ]; then
  compile_runtime
fi
python runtime/embed.py .build/runtime.wasm guest.wasm
