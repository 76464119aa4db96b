-- The helper: `local pw = require("petwright")`. Call it from the guest's `start` onwards.

local errors = require("petwright.errors")
local handlers = require("petwright.handlers")
local host = require("petwright.host")
local json = require("petwright.json")
local requests = require("petwright.requests")
local rules = require("petwright.rules")
local tables = require("petwright.table")
local vec3 = require("petwright.vec3")

---@class pw.Species
---@field id string
---@field name string
---@field width number
---@field height number
---@field speed number
---@field health number
---@field movement string
---@field mob boolean
---@field hostile boolean
---@field animal boolean
---@field egg boolean
---@field like string?

local pw = {
  on_tick = handlers.on_tick,
  on_stop = handlers.on_stop,
  on_event = handlers.on_event,
  on_command = handlers.on_command,
  consume = handlers.consume,
  emit = handlers.emit,
  table = tables.open,
  column = tables.column,
  log = require("petwright.log"),
  refusal = errors.refusal,
  is_refusal = errors.is_refusal,

  Entity = require("petwright.entity"),
  Intents = require("petwright.intents"),
  World = require("petwright.world"),
  vec3 = vec3.new,
  distance = vec3.distance,
  attempt = rules.attempt,
  guard = rules.guard,
  unguard = rules.unguard,

  rows = require("petwright.rows"),
  store = require("petwright.store"),
  null = json.null,
  list = json.list,
  json = json,

  request = requests.request,
  request_now = requests.request_now,
  query = requests.query,
  callback = handlers.callback,
  registry = require("petwright.registry"),
  life = require("petwright.life"),
  petting = require("petwright.petting"),
}

---The clock, in ticks. There are 20 in a second.
---@return integer
function pw.now()
  return host.world_now()
end

---The next number of the guest's seeded stream, from 0 up to but not including 1. `math.random` is seeded from it.
---@return number
function pw.random()
  return host.world_random()
end

---The species table. The column `species` counts from 0, so its row here is one more.
---@return pw.Species[]
function pw.species()
  return host.world_species()
end

---Whether an item is of one of these kinds, which may include the trait `#food`.
---@param item string
---@param kinds string[]
---@return boolean
function pw.item_matches(item, kinds)
  return host.world_item_matches(item, kinds)
end

---Has each function keep its caller's line for errors, even when it is called by `return`.
local function keep_callers(module)
  for name, member in pairs(module) do
    if name:find("^__") == nil then
      if type(member) == "table" then keep_callers(member) end
      if type(member) == "function" then module[name] = host.keep_caller(member) end
    end
  end
end

keep_callers(pw)

return pw
