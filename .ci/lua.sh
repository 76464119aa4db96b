# Sourced by .ci/languages, in a new Lua project that has been built: lints it, and tries the helper and the runtime.

command -v luacheck >/dev/null || { apt-get update -qq && apt-get install -y -qq lua-check; } >/dev/null
language_server=$tools/luals/bin/lua-language-server
[ -x "$language_server" ] ||
  micromamba create --yes --quiet --prefix "$tools/luals" --channel conda-forge lua-language-server=3.17.1

check_types() {
  "$language_server" --check . --checklevel Hint --logpath "$work/luals" >types.log
}

lint() {
  luacheck --quiet --no-color .
  check_types || { cat types.log && exit 1; }
}

# The guest must fail to load, with these words.
check_load_fails() {
  sh build.sh
  if petwright run scenario.json --guest guest.wasm >load.log 2>&1 || ! grep -qF "$1" load.log; then
    cat load.log
    echo "error: loading didn't fail with: $1" >&2 && exit 1
  fi
}

cp "$checkout/bench/guests/lua/guest.lua" follow.lua
sed -n '/^```lua$/,/^```$/{/^```/!p}' "$checkout/docs/lua.md" >documented.lua
mv guest.lua first.lua
mkdir checks
cp "$probes/probe.lua" guest.lua
cp "$probes"/{language,mistakes}.lua checks/
cp "$probes"/{lua,mistakes}.json .
lint

touch before-build
sh build.sh
[[ -f .build/runtime.wasm && .build/runtime.wasm -ot before-build ]] ||
  { echo "error: an edit compiled the runtime again" >&2 && exit 1; }
check_probe guest.lua mistakes.json lua.json

echo '{"guests": ["guest.wasm"], "steps": [], "config": {"probe": {"word": "refuse"}}}' >refused.json
if petwright run refused.json >load.log 2>&1 || ! grep -q "refused.json:1:70: .*not that word" load.log; then
  cat load.log
  echo "error: a refusal in start didn't point at its config key" >&2 && exit 1
fi

cp documented.lua guest.lua
sh build.sh
petwright check guest.wasm

printf 'local pw = require("petwright")\n\npw.now()\n' >guest.lua
check_load_fails 'call it from `start` onwards (guest.lua:3)'

cp first.lua guest.lua
printf '\nlocal = 1\n' >checks/unused.lua
check_load_fails "checks/unused.lua:2: <name> expected"
rm checks/unused.lua

# A file from another machine: a byte order mark, a shebang line and CRLF. Its lines must keep their numbers.
printf '\xef\xbb\xbf#!/usr/bin/env lua\r\n\r\nerror("from afar")\r\n' >"checks/my dög.lua"
echo 'require("checks.my dög")' >guest.lua
check_load_fails "from afar (checks/my dög.lua:3)"
rm "checks/my dög.lua"
cp first.lua guest.lua

# The annotations must catch what a modder gets wrong, in a row's fields too.
cat >mistyped.lua <<'LUA'
local pw = require("petwright")
local wolves = pw.table({ id = pw.column.entity(), at = pw.column.position() }, {})
for row in wolves() do
  row.id:go(row.at, "fast")
  row.id:fly()
  pw.life.add_need({ name = "itch" })
end
LUA
if check_types || [ "$(grep -c 'mistyped.lua:[456]:' types.log)" != 3 ]; then
  cat types.log
  echo "error: the annotations let a mistake through" >&2 && exit 1
fi
