-- Makes guests' changes to blocks in the map, where the game allows them.

local import = ...
local blocks, catalogue, furniture, names = import("blocks"), import("catalogue"), import("furniture"), import("names")
local space, terrain, things = import("space"), import("terrain"), import("things")

local LARGEST_FILL = 4096
---The keys of a `block` event that aren't the block's state.
local ENVELOPE = { tick = true, event = true, guest = true, world = true, at = true, to = true, block = true }

local building = {}

---A guest is nobody, so every protected area is shut to it. Nor may it destroy a chest's contents or a sign's words.
local function may_replace(pos)
  local meta = core.get_meta(pos):to_table()
  local is_for_pets = furniture.block_of[core.get_node(pos).name] or things.name_at(pos)
  local is_bare = not (next(meta.fields) or next(meta.inventory))
  return (is_for_pets or is_bare) and not core.is_protected(pos, "")
end

---@param name string a block's, as the host has it
---@return table? keeper the module that puts such a block in the map, unless it is one of the game's own nodes
local function keeper_of(name)
  if furniture.has(name) then
    return furniture
  elseif catalogue.blocks[name] and not names.for_game(names.blocks, name) then
    return things
  end
end

---@param pos vector
---@param block Block
local function change(pos, block)
  local was = blocks.at(pos)
  -- If the two differ, the guest decided about something that has since gone.
  if was == blocks.UNKNOWN or was ~= terrain.told(pos) or was == block then
    return
  end
  local node = names.for_game(names.blocks, block.name)
  local keeper = keeper_of(block.name)
  if keeper then
    if was.name == block.name or may_replace(pos) then
      keeper.put(pos, block.name, block.state or {})
    end
  -- A change of state alone, such as a gate's, would only lose the way that the node faces.
  elseif core.registered_nodes[node] and was.name ~= block.name and may_replace(pos) then
    core.set_node(pos, { name = node })
    core.check_for_falling(pos)
  end
end

---@param event table a `block` event
function building.follow(event)
  if event.block == blocks.UNKNOWN.name and not event.guest then
    return
  end
  local min, max = vector.sort(space.node_pos(event.at), space.node_pos(event.to or event.at))
  local size = vector.add(max - min, 1)
  if size.x * size.y * size.z > LARGEST_FILL then
    return terrain.doubt()
  end
  local state = {}
  for key, value in pairs(event) do
    if not ENVELOPE[key] then
      state[key] = value
    end
  end
  local block = blocks.named(event.block, state)
  space.each(min, max, function(pos)
    if event.guest then
      change(pos, block)
    end
    terrain.note(pos, block)
  end)
end

return building
