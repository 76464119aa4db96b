-- A wolf runs to its owner when they get too far away, unless they are sneaking, and counts its trips.

local pw = require("petwright")
local column = pw.column

local TOO_FAR = 5 -- blocks
local CLOSE_ENOUGH = 2 -- blocks
local SPEED = 6 -- blocks a second
local MAX_TRIPS = 1000000

---@type pw.Manifest
local manifest = {
  name = "heel",
  fuel = { base = 200e6, per_entity = 500e3 },
  claims = { { pattern = { kind = "wolf" }, priority = 100 } },
  -- An attribute is kept by the host, so it outlasts a reload or a fault. The guest's own memory doesn't.
  attributes = { ["heel:trips"] = { holds = { type = "number", min = 0, max = MAX_TRIPS, default = 0 } } },
}

---@class Wolf
local WOLF = {
  id = column.entity(),
  world = column.world(),
  at = column.position(),
  moving = column.flag(),
  trips = column.number("heel:trips"),
  owner = column.linked({ world = column.world(), at = column.position(), sneaking = column.flag() }),
}

---@param wolf Wolf
local function keep_up(wolf)
  local owner = wolf.owner
  if not owner or owner.world ~= wolf.world or owner.sneaking then return end
  if not wolf.moving and pw.distance(wolf.at, owner.at) > TOO_FAR then
    wolf.id:go(owner.at, SPEED, CLOSE_ENOUGH)
    wolf.id:set("heel:trips", math.min(wolf.trips + 1, MAX_TRIPS))
    print(wolf.id:label(), "sets off")
  end
end

local function start()
  local wolves = pw.table(WOLF, { driver = "heel" })
  pw.on_tick(function()
    for wolf in wolves() do
      keep_up(wolf)
    end
  end)
end

return { manifest = manifest, start = start }
