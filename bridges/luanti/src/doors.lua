-- Which nodes are doors, gates and trapdoors, and whether each is open.

local import = ...
local lists, settings = import("lists"), import("settings")

---Minetest Game's door is one tall node, with this above it.
local UPPER_HALF = "doors:hidden"

local doors = {}

local function is_in(node, group)
  return core.get_item_group(node, group) > 0
end

---A fence may take a click too, for a lead, but it joins up with its neighbours and a gate doesn't.
---@param node string
---@param definition table
local function is_gate(node, definition)
  local joins_up = definition.drawtype == "fencelike" or (definition.node_box or {}).type == "connected"
  return is_in(node, "fence_gate") or (is_in(node, "fence") and definition.on_rightclick ~= nil and not joins_up)
end

---@param node string
---@return "door"|"gate"|"trapdoor"|nil
function doors.kind_of(node)
  local definition = core.registered_nodes[node]
  if not definition then
    return nil
  end
  local gate = is_gate(node, definition)
  local is_found = gate or is_in(node, "door") or is_in(node, "trapdoor") or node == UPPER_HALF
  if not (lists.has(settings.doors, node, is_found) or lists.has(settings.open_doors, node)) then
    return nil
  elseif is_in(node, "trapdoor") or node:find("trapdoor") then
    return "trapdoor"
  elseif gate or node:find("[:_]gate") then
    return "gate"
  end
  return "door"
end

---@param node string a door, a gate or a trapdoor
---@return boolean
function doors.is_open_node(node)
  local is_found = not core.registered_nodes[node].walkable
    or core.get_item_group(node, "trapdoor") == 2
    or node:find("_open$")
    -- Minetest Game's, whose `_a` and `_b` are shut.
    or (core.registered_nodes[node].door and node:find("_[cd]$"))
  return lists.has(settings.open_doors, node, is_found)
end

---An open door is a shut one turned round, so its box can't tell. Nor can its name in the MineClone family, where
---one node may be both an open door and a shut one with its hinge on the other side.
---@param pos vector
---@param node string the door that is there
---@return boolean
function doors.is_open_at(pos, node)
  if node == UPPER_HALF then
    local below = core.get_node(vector.offset(pos, 0, -1, 0)).name
    return doors.kind_of(below) == "door" and doors.is_open_node(below)
  end
  return doors.is_open_node(node) or core.get_meta(pos):get_int("is_open") == 1
end

return doors
