#!/bin/sh
# Builds guest.wasm, and first installs the tools in node_modules if they are missing. `npx tsc` checks the types.
set -eu
cd "$(dirname "$0")"

[ -x node_modules/.bin/componentize-qjs ] && [ -x node_modules/.bin/esbuild ] || npm install --ignore-scripts --no-audit --no-fund

node_modules/.bin/esbuild petwright/exports.js --bundle --format=esm --target=es2023 --external:'petwright:*' \
  --sourcemap=external --sources-content=false --log-level=warning --outfile=build/bundle.js
node add-origins.js build/bundle.js

# The host has no async ABI, hence --sync.
node_modules/.bin/componentize-qjs --sync --wit wit --world packed-plugin \
  --module-root build --js build/bundle.js --output guest.wasm
