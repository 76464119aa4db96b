-- The probe's commands for what is special to Lua. lua.json holds the expectations, some of which name lines here.

local pw = require("petwright")

local commands = {}

function commands.bug(call)
  return call.args.missing.field
end

commands["tail-call"] = function()
  return pw.Entity.from_id(999):kind()
end

commands["bug-in-coroutine"] = function()
  coroutine.wrap(function()
    error("deep down")
  end)()
end

function commands.unwritable()
  return { list = { 1, print } }
end

commands["throw-table"] = function()
  error({ reason = "odd" })
end

commands["throw-bytes"] = function()
  error("caf\xe9")
end

function commands.pcall()
  local closed = false
  local _, thrown = pcall(function()
    local _ <close> = setmetatable({}, { __close = function() closed = true end })
    error({ number = 7 })
  end)
  for _ = 1, 5000 do
    assert(not pcall(error))
  end
  return { thrown, closed, select(2, xpcall(error, string.upper, "quiet")) }
end

---It yields through `pcall` and through the helper, and is resumed on each tick.
function commands.coroutine()
  local resume = coroutine.wrap(function()
    local first = pw.now()
    pcall(coroutine.yield)
    pcall(pw.store.update, "key", coroutine.yield)
    pw.emit("probed", { what = pw.now() - first })
    while true do
      coroutine.yield()
    end
  end)
  resume()
  pw.on_tick(resume)
end

local function recurse()
  return 1 + recurse()
end

-- Each level of this is also a call in C.
local function recurse_through_c()
  return (("a"):gsub("a", recurse_through_c))
end

function commands.recurse()
  return recurse()
end

commands["recurse-through-c"] = function()
  return select(2, pcall(recurse_through_c))
end

function commands.spin()
  while true do
    pcall(function()
      while true do
        math.random()
      end
    end)
  end
end

function commands.hoard()
  local kept = {}
  while true do
    pcall(function() table.insert(kept, ("x"):rep(1000):rep(1000)) end)
  end
end

---It makes more garbage than the memory limit holds, in Lua and in what the host returns.
function commands.litter()
  pw.rows.set("large", ("x"):rep(20000))
  for _ = 1, 200 do
    assert(#pw.rows.get("large") + #("x"):rep(1000):rep(100) == 120000)
  end
end

---Its cost must grow with the text's length, and no faster.
commands["large-json"] = function()
  local named = {}
  for number = 1, 5000 do
    named["key " .. number] = { number, "text" }
  end
  return pw.json.decode(pw.json.encode(named))["key 5000"]
end

function commands.echo(call)
  return call.args
end

function commands.reencode(call)
  local succeeded, value = pcall(pw.json.decode, call.args)
  return succeeded and pw.json.encode(value) or error(pw.refusal(value))
end

commands["json-limits"] = function()
  local cycle = {}
  cycle.again = cycle
  local problems = {}
  for index, value in ipairs({ cycle, { 1, nil, 3 }, { 1, key = 2 }, { [0] = 1 }, { at = 0 / 0 }, { "\xc0\x80" } }) do
    problems[index] = select(2, pcall(pw.json.encode, value)):match("`.*")
  end
  table.insert(problems, select(2, pcall(pw.json.decode, ("["):rep(1000))):match("expected.*"))
  return problems
end

function commands.values(call)
  local player = assert(call.player)
  player:set("tags", {})
  player:set("inventory", {})
  local seen = { [player] = true }
  collectgarbage()
  local at = player:at()
  return {
    is_key = seen[pw.Entity.find("ana")],
    health = "health " .. player:get("health"),
    printed = ("%s in %s at %s"):format(player, player:world(), -(2 * (at + { x = 1, y = 2, z = 3 }) - at) / 2),
    is_equal = at == player:at(),
    has_no_owner = player:matches({ owner = pw.null }),
    absent = call.args.absent == nil,
  }
end

function commands.libraries()
  return {
    date = os.date("!%Y-%m-%d %H:%M:%S"),
    clock = os.clock(),
    loaded = assert(load("return utf8.len('größe')"))(),
    missing = select(2, pcall(require, "no.such")),
    has_files = (rawget(_G, "io") or rawget(_G, "dofile") or rawget(os, "remove")) ~= nil,
  }
end

---The order of `pairs` depends on the seed of string hashes.
function commands.order()
  local keys, order = {}, {}
  for letter in ("abcdefghijklmnopqrstuvwxyz"):gmatch(".") do
    keys[letter .. "key"] = letter
  end
  for _, letter in pairs(keys) do
    table.insert(order, letter)
  end
  local text = table.concat(order)
  local first = pw.rows.get("order") or text
  pw.rows.set("order", first)
  return text == first
end

commands["forget-return"] = function()
  return select(2, pcall(pw.store.update, "key", function() end))
end

commands["forget-brackets"] = function()
  local wolves = pw.table({ id = pw.column.entity() }, {})
  return select(2, pcall(function()
    for wolf in wolves do
      assert(wolf)
    end
  end))
end

---Lua hands these two errors of `load` to the message handler of the call around it.
commands["load-badly"] = function()
  local _, too_deep = load(("("):rep(1000) .. "1" .. (")"):rep(1000))
  local _, unread = load(function() error("torn", 0) end)
  return { too_deep, unread, select(2, pcall(load)), load("return x", "own", "t", { x = 7 })() }
end

-- While the manifest is asked for there is no host, so each full batch is an error. It must be emptied all the same.
local too_early, errors = pw.Intents.new(), 0
for _ = 1, 512 do
  if not pcall(too_early.halt, too_early, pw.Entity.from_id(1)) then errors = errors + 1 end
end
assert(errors == 2 or pcall(pw.now), "a batch has overflowed")

return commands
