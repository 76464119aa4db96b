-- Real light, from unseen nodes that move with the pets that shine.
--
-- Each node has a timer, which is saved with it. So one that a crash leaves in the map puts itself out.

local import = ...
local space = import("space")

local CHECK_EVERY = 1

local lights = {}

---@type table<string, vector> by the id of the pet
local lit = {}

local function is_light(node)
  return core.get_item_group(node, "petwright_light") > 0
end

local function is_in_use(pos)
  for _, at in pairs(lit) do
    if at == pos then
      return true
    end
  end
  return false
end

local function remove_if_stray(pos)
  if not is_in_use(vector.copy(pos)) and is_light(core.get_node(pos).name) then
    core.remove_node(pos)
  end
end

for level = 1, core.LIGHT_MAX do
  core.register_node("petwright:light_" .. level, {
    drawtype = "airlike",
    paramtype = "light",
    light_source = level,
    sunlight_propagates = true,
    walkable = false,
    pointable = false,
    diggable = false,
    buildable_to = true,
    floodable = true,
    drop = "",
    groups = { petwright_light = level, not_in_creative_inventory = 1 },
    on_construct = function(pos) core.get_node_timer(pos):start(CHECK_EVERY) end,
    on_timer = function(pos)
      remove_if_stray(pos)
      return is_light(core.get_node(pos).name)
    end,
  })
end

---The engine's light has no colour, and one number for both its brightness and its reach.
---@param pet Pet
---@return integer
function lights.level(pet)
  local intensity, radius = tonumber(pet.attributes.light_intensity) or 0, tonumber(pet.attributes.light_radius) or 0
  return intensity > 0 and math.max(1, math.min(math.floor(intensity * 14 + radius * 3), core.LIGHT_MAX)) or 0
end

---@param id string
function lights.put_out(id)
  local pos = lit[id]
  if pos then
    lit[id] = nil
    remove_if_stray(pos)
  end
end

---Where a light may go, if the pet is standing in grass or a bed.
local NEARBY = { { 0, 0, 0 }, { 0, 1, 0 }, { 1, 0, 0 }, { -1, 0, 0 }, { 0, 0, 1 }, { 0, 0, -1 } }

---@param pet Pet
function lights.shine(pet)
  local level = lights.level(pet)
  for _, offset in ipairs(level > 0 and NEARBY or {}) do
    local pos = vector.offset(space.node_pos(pet.at), unpack(offset))
    local node = core.get_node(pos).name
    if node == "air" or is_light(node) then
      local before = lit[pet.id]
      lit[pet.id] = nil
      -- Of two pets in one place, the brighter wins.
      local there = core.get_item_group(node, "petwright_light")
      if there < level or (there > level and not is_in_use(pos)) then
        core.set_node(pos, { name = "petwright:light_" .. level })
      end
      lit[pet.id] = pos
      return before and before ~= pos and remove_if_stray(before)
    end
  end
  lights.put_out(pet.id)
end

core.register_on_shutdown(function()
  for id in pairs(lit) do
    lights.put_out(id)
  end
end)

return lights
