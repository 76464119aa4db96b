-- A world's sky and blocks, and finding or adding entities in it.

local attributes = require("petwright.attributes")
local check = require("petwright.check")
local host = require("petwright.host")
local json = require("petwright.json")

local DEFAULT_LIMIT = 16

---@class pw.Sky
---@field time integer From 0 to 23999.
---@field night boolean
---@field cycle boolean
---@field moon string
---@field rain boolean
---@field difficulty string
---@field temperature number

---The other keys are its state.
---@class pw.Block
---@field block string Its kind.
---@field [string] pw.Json

---@class pw.SpawnOptions
---@field attributes? table<string, pw.Value> As for `Entity:set`.
---@field numbers? table<string, table<string, number>> As for `Entity:set_numbers`.
---@field driven? boolean Whether this guest drives it, whatever others claim.
---@field bound? boolean Whether the host removes it when this guest is unloaded.

---Compare two with `==`, or use one as a key. Where a block is meant, any position inside it will do.
---@class pw.World
---@field id integer
local World = host.World
World.__index = World

function World:__tojson()
  return self:name()
end

World.__tostring = World.__tojson

---@return pw.World[]
function World.all()
  local worlds = json.list()
  for index in ipairs(host.world_names()) do
    worlds[index] = host.world_from_id(index - 1)
  end
  return worlds
end

---@param name string
---@return pw.World?
function World.find(name)
  check.text(name, "name")
  for index, known in ipairs(host.world_names()) do
    if known == name then return host.world_from_id(index - 1) end
  end
  return nil
end

---@return string
function World:name()
  return host.world_names()[check.world(self, "self").id + 1]
end

---@return pw.Sky
function World:sky()
  return host.world_sky(self)
end

---@param at pw.Position
---@return pw.Block
function World:block(at)
  return host.world_block(self, at)
end

---Places a block. It needs the grant `blocks`.
---@param at pw.Position
---@param kind string
---@param state? table<string, pw.Json> It overlays the kind's defaults.
function World:set_block(at, kind, state)
  host.world_set_block(self, at, kind, state or {})
end

---Whether a block is of one of these kinds. Wherever kinds are listed, one may be a trait that many names have:
---`#door`, `#fence`, `#soil`, `#flammable` or `#harmful`.
---@param at pw.Position
---@param kinds string[]
---@return boolean
function World:block_matches(at, kinds)
  return host.world_block_matches(self, at, kinds)
end

---The placed blocks of these kinds, nearest first.
---@param near pw.Position
---@param range number 64 at most.
---@param kinds string[]
---@param limit? integer The default is 16.
---@return pw.Vec3[]
function World:find_blocks(near, range, kinds, limit)
  return host.world_find_blocks(self, near, range, kinds, limit or DEFAULT_LIMIT)
end

---Whether nothing stands above this block.
---@param at pw.Position
---@return boolean
function World:is_under_sky(at)
  return host.world_is_under_sky(self, at)
end

---The matching entities near a point, nearest first.
---@param near pw.Position
---@param range number 128 at most.
---@param pattern pw.Pattern
---@param limit? integer The default is 16.
---@return pw.Entity[]
function World:nearest(near, range, pattern, limit)
  return host.entity_nearest(self, near, range, pattern, limit or DEFAULT_LIMIT)
end

---Adds an entity. It needs the grant `spawn`.
---@param label string
---@param kind string
---@param at pw.Position
---@param options? pw.SpawnOptions
---@return pw.Entity
function World:spawn(label, kind, at, options)
  check.world(self, "self")
  options = check.options(options, "options", { "attributes", "numbers", "driven", "bound" })
  local initial = {}
  for name, value in pairs(check.table(options.attributes or {}, "attributes")) do
    table.insert(initial, { id = attributes.id_of(name), name = name, value = value })
  end
  for name, numbers in pairs(check.table(options.numbers or {}, "numbers")) do
    table.insert(initial, { id = attributes.id_of(name), name = name, value = attributes.numbers_text(numbers, name) })
  end
  return host.entity_spawn(label, kind, self, at, initial, options.driven, options.bound)
end

return World
