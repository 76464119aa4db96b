#!/bin/sh
# Builds guest.wasm, and first installs componentize-qjs in node_modules if it is missing.
set -eu
cd "$(dirname "$0")"

[ -x node_modules/.bin/componentize-qjs ] || npm install --no-audit --no-fund

# The host has no async ABI, hence --sync.
node_modules/.bin/componentize-qjs --sync --wit wit --world packed-plugin \
  --module-root . --js petwright/exports.js --output guest.wasm
