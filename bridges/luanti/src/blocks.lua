-- What block each node is, to the host.

local import = ...
local doors, furniture, heights, json = import("doors"), import("furniture"), import("heights"), import("json")
local names, nodes, states, things = import("names"), import("nodes"), import("states"), import("things")

---There is one table for each name and state, so blocks compare with `==`.
---@class Block
---@field name string
---@field state table?
---@field form BlockForm? if the host has to be told it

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

---The host has its own forms for these.
local BUILT_IN = { air = true, water = true, lava = true, fire = true }
---Between them, these values of param2 show whether a node's heights depend on it.
local TELLING_PARAM2 = { 1, 2, 4, 5, 6, 7, 20 }

---A name has only one form. For one that many nodes share, it is that of the node which a guest would place, or else
---of the first to match.
---@type table<string, BlockForm>
local shared_forms = setmetatable({}, {
  __index = function(cache, name)
    local candidates = { names.for_game(names.blocks, name) }
    table.insert_all(candidates, json.keys(core.registered_nodes))
    for _, node in ipairs(candidates) do
      local form = names.for_host(names.blocks, node) == name and nodes.form_of(node, 0)
      if form and names.for_host(names.blocks, node, form.shape) == name then
        cache[name] = form
        return form
      end
    end
  end,
})

---@param node string
---@param form BlockForm
---@return string
local function name_for(node, form)
  local shared = names.for_host(names.blocks, node, form.shape)
  if shared and (BUILT_IN[shared] or nodes.are_alike(form, shared_forms[shared] or form)) then
    return shared
  elseif nodes.are_alike(form, nodes.form_of(node, 0)) then
    return node
  end
  return ("%s@%d_%d"):format(node, (form.bottom or 0) * heights.STEPS, (form.top or 0) * heights.STEPS)
end

---@param node string one of the game's own, and no upright door
---@param param2 integer
---@return Block
local function classify(node, param2)
  local form = nodes.form_of(node, param2)
  local name = name_for(node, form)
  local block = blocks.named(name, form.shape == "door" and { open = doors.is_open_node(node) } or nil)
  block.form = not BUILT_IN[name] and form or nil
  return block
end

---@alias Reader fun(pos: vector, param2: integer): Block

---@param node string
---@return Block|Reader reading the block, if it is the same wherever the node is
local function reading_of(node)
  if node == "ignore" then
    return blocks.UNKNOWN
  elseif furniture.block_of[node] or things.is_blank(node) then
    -- Its guest has declared its shape.
    return function(pos)
      return blocks.named(furniture.block_of[node] or things.name_at(pos) or node, states.read(pos))
    end
  elseif doors.kind_of(node) == "door" then
    return function(pos) return doors.is_open_at(pos, node) and OPEN_DOOR or SHUT_DOOR end
  end
  local by_param2 = { [0] = classify(node, 0) }
  local function read(_, param2)
    by_param2[param2] = by_param2[param2] or classify(node, param2)
    return by_param2[param2]
  end
  for _, param2 in ipairs(TELLING_PARAM2) do
    if read(nil, param2) ~= by_param2[0] then
      return read
    end
  end
  return by_param2[0]
end

---@type table<string, Block|Reader> by node
local readings = setmetatable({}, {
  __index = function(cache, node)
    cache[node] = reading_of(node)
    return cache[node]
  end,
})

---By content id. It is false for a node that takes a look at its place: see `blocks.at`.
---@type table<integer, Block|false>
blocks.by_content = setmetatable({}, {
  __index = function(cache, id)
    local reading = readings[core.get_name_from_content_id(id)]
    cache[id] = type(reading) == "table" and reading
    return cache[id]
  end,
})

---@param pos vector
---@return Block
function blocks.at(pos)
  local node = core.get_node(pos)
  local reading = readings[node.name]
  return type(reading) == "table" and reading or reading(pos, node.param2)
end

return blocks
