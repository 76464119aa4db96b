#!/bin/sh
# Builds guest.wasm, and first installs componentize-py in .venv if it is missing.
set -eu
cd "$(dirname "$0")"

PATH="$PWD/.venv/bin:$PWD/.venv/Scripts:$PATH"
if ! cmp -s requirements.txt .venv/installed.txt; then
  python3 -m venv .venv
  python -m pip install --quiet --disable-pip-version-check --requirement requirements.txt
  cp requirements.txt .venv/installed.txt
fi

# These are only for editors and type checkers.
rm -rf bindings
componentize-py --quiet --wit-path wit --world packed-plugin bindings bindings

componentize-py --wit-path wit --world packed-plugin componentize petwright_exports --output guest.wasm
