-- What a node is to a pet: its shape, its heights and its traits.

local import = ...
local doors, heights, json = import("doors"), import("heights"), import("json")
local lists, settings = import("lists"), import("settings")

---A kind of block, as the host's `declare` takes it.
---@class BlockForm
---@field shape string
---@field bottom number?
---@field top number?
---@field traits string[]

---Too high for a pet to step onto, which not every game's gate is.
local GATE_TOP = 1.5

local SOIL = { "group:soil", "group:spreading_dirt_type", "group:sand" }
local FLAMES = { "group:lava", "group:fire" }
---The MineClone family hurts by these with code of its own, and not with `damage_per_second`.
local HARMFUL = {
  "group:set_on_fire", "group:lit_campfire", "group:sweet_berry",
  "mcl_core:cactus", "mcl_nether:magma", "mcl_flowers:wither_rose",
}

local nodes = {}

local function is_in(node, group)
  return core.get_item_group(node, group) > 0
end

---@param node string
---@param definition table
local function is_harmful(node, definition)
  local is_found = (definition.damage_per_second or 0) > 0 or lists.has(FLAMES, node) or lists.has(HARMFUL, node)
  return lists.has(settings.harmful, node, is_found)
end

---@param node string
---@param definition table
---@return string[]
local function traits_of(node, definition)
  local traits = json.array({})
  if lists.has(settings.soil, node, lists.has(SOIL, node)) then
    table.insert(traits, "soil")
  end
  if lists.has(settings.flammable, node, is_in(node, "flammable")) then
    table.insert(traits, "flammable")
  end
  if is_harmful(node, definition) then
    table.insert(traits, "harmful")
  end
  return traits
end

---@param node string one that doesn't stop a player
---@param definition table
---@return string
local function passable_shape(node, definition)
  local burns = (definition.damage_per_second or 0) > 0 or lists.has(FLAMES, node)
  if burns and is_harmful(node, definition) then
    return "burning"
  end
  -- A cobweb may be a liquid only so that it slows a player.
  local is_wet = definition.drawtype ~= "plantlike" or (definition.drowning or 0) > 0
  return definition.liquidtype ~= "none" and is_wet and "water" or "open"
end

---@param node string
---@param definition table
---@param param2 integer
---@return string shape, number? bottom, number? top
local function measure(node, definition, param2)
  local door = doors.kind_of(node)
  if door == "gate" then
    return "door", 0, GATE_TOP
  elseif door == "trapdoor" and doors.is_open_node(node) then
    return "open"
  elseif not definition.walkable then
    return passable_shape(node, definition)
  end
  local bottom, top = heights.of(definition, param2)
  local is_fence = is_in(node, "fence") or is_in(node, "wall") or definition.drawtype == "fencelike"
  if not top then
    return "open"
  elseif door then
    return "door", bottom, top
  elseif lists.has(settings.fences, node, is_fence) then
    return "fence", 0, math.max(top, 1)
  elseif is_in(node, "bed") then
    return "solid", 0, heights.of_seat(definition) or top
  elseif is_in(node, "stair") then
    return "stairs", bottom, top
  end
  return "solid", bottom, top
end

---@param node string
---@param param2 integer
---@return BlockForm
function nodes.form_of(node, param2)
  local definition = core.registered_nodes[node]
  if not definition then
    return { shape = "solid", bottom = 0, top = 1, traits = json.array({}) }
  end
  local shape, bottom, top = measure(node, definition, param2)
  return { shape = shape, bottom = bottom, top = top, traits = traits_of(node, definition) }
end

---@param one BlockForm
---@param other BlockForm
---@return boolean
function nodes.are_alike(one, other)
  return one.shape == other.shape and one.bottom == other.bottom and one.top == other.top
    and table.concat(one.traits, " ") == table.concat(other.traits, " ")
end

return nodes
