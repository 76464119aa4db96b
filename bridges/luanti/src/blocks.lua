-- What block each node is, to the host.

local import = ...
local furniture, names, states, things = import("furniture"), import("names"), import("states"), import("things")

---There is one table for each name and state, so blocks compare with `==`.
---@class Block
---@field name string
---@field state table?
---@field shape string? if the host has to be told it

local blocks = {}

---@type table<string, Block>
local interned = {}

---@param name string
---@param state table?
---@return Block
function blocks.named(name, state)
  state = state and next(state) and state or nil
  local key = state and name .. core.write_json(state) or name
  interned[key] = interned[key] or { name = name, state = state }
  return interned[key]
end

blocks.UNKNOWN = blocks.named("unknown")
local OPEN_DOOR, SHUT_DOOR = blocks.named("door", { open = true }), blocks.named("door", { open = false })

---Whether it is as low as a rug or a layer of snow, which a pet does better to walk through than to climb.
local function is_flat(definition)
  local outline = definition.collision_box or definition.node_box
  if not (outline and outline.type == "fixed" and outline.fixed) or definition.paramtype2 == "facedir" then
    return false
  end
  for _, box in ipairs(type(outline.fixed[1]) == "number" and { outline.fixed } or outline.fixed) do
    if math.max(box[2], box[5]) > -0.25 then
      return false
    end
  end
  return true
end

local function shape_of(node)
  local definition = core.registered_nodes[node]
  local function is(group) return core.get_item_group(node, group) > 0 end
  if not definition then
    return "solid"
  elseif definition.damage_per_second > 0 then
    return "burning"
  elseif not definition.walkable then
    return definition.liquidtype == "none" and "open" or "water"
  elseif is("fence") or is("wall") then
    return "fence"
  elseif is("stair") or is("slab") then
    return "stairs"
  end
  return (is_flat(definition) or node == "default:snow") and "open" or "solid"
end

local function matches_any(node, patterns)
  for _, pattern in ipairs(patterns) do
    if node:find(pattern) then
      return true
    end
  end
  return false
end

---@return Block|false
local function classify(node)
  if node == "ignore" then
    return blocks.UNKNOWN
  elseif furniture.block_of[node] or things.is_blank(node) or node == names.doors.upper_half then
    return false
  elseif matches_any(node, names.doors.open) then
    return OPEN_DOOR
  elseif matches_any(node, names.doors.shut) then
    return SHUT_DOOR
  end
  local shape = shape_of(node)
  local known_as = names.for_host(names.blocks, node, shape)
  local block = blocks.named(known_as or node)
  block.shape = not known_as and shape ~= "solid" and shape or nil
  return block
end

---By content id. It is false for a node that takes a look at its place: see `blocks.at`.
---@type table<integer, Block|false>
blocks.by_content = setmetatable({}, {
  __index = function(cache, id)
    cache[id] = classify(core.get_name_from_content_id(id))
    return cache[id]
  end,
})

---@param pos vector
---@return Block
function blocks.at(pos)
  local node = core.get_node(pos).name
  if furniture.block_of[node] or things.is_blank(node) then
    -- Its guest has declared its shape.
    return blocks.named(furniture.block_of[node] or things.name_at(pos) or node, states.read(pos))
  elseif node == names.doors.upper_half then
    return matches_any(core.get_node(vector.offset(pos, 0, -1, 0)).name, names.doors.open) and OPEN_DOOR or SHUT_DOOR
  end
  return classify(node)
end

return blocks
