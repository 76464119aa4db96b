#!/bin/sh
# Builds guest.wasm from every .c file here, and first installs the compiler in .venv if it is missing.
set -eu
cd "$(dirname "$0")"

PATH="$PWD/.venv/bin:$PWD/.venv/Scripts:$PATH"
if ! cmp -s requirements.txt .venv/installed.txt; then
  python3 -m venv .venv
  python -m pip install --quiet --disable-pip-version-check --requirement requirements.txt
  cp requirements.txt .venv/installed.txt
fi

# The default stack would take 16 MiB. -g keeps function names, for backtraces.
python -m ziglang cc -target wasm32-wasi -mexec-model=reactor -O2 -g -Wall -Wl,-z,stack-size=65536 \
  -I bindings ./*.c bindings/plugin.c bindings/plugin_component_type.o -o guest.wasm
