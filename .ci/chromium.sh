# Sourced by .ci/browser and .ci/screenshot: makes sure that Chromium, the binary and the tests' packages are here.
#
# It needs Node 20 or later. CHROMIUM names another browser, and PETWRIGHT a built binary to use.

if [ -z "${CHROMIUM:-}" ] && ! command -v chromium chromium-browser google-chrome >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
fi

if [ -z "${PETWRIGHT:-}" ]; then
  cargo build --locked --workspace --quiet
  PETWRIGHT="${CARGO_TARGET_DIR:-target}/debug/petwright"
fi
PETWRIGHT=$(realpath "$PETWRIGHT")
export PETWRIGHT

npm ci --prefix host/tests/browser --loglevel error --no-audit --no-fund
