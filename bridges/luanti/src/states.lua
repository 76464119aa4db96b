-- A block's state, in its node's meta. What it means is a guest's business.

local import = ...
local text = import("text")

local STATE = "petwright:state"

local states = {}

---@param pos vector
---@return table?
function states.read(pos)
  local json = core.get_meta(pos):get(STATE)
  local state = json and core.parse_json(json)
  return type(state) == "table" and state or nil
end

---A player who points at the node sees its label and its state.
---@param pos vector
---@param label string
---@param state table
function states.write(pos, label, state)
  local lines, meta = {}, core.get_meta(pos)
  for key, value in pairs(state) do
    table.insert(lines, text.title(key) .. ": " .. text.plain(value))
  end
  table.sort(lines)
  meta:set_string(STATE, next(state) and core.write_json(state) or "")
  table.insert(lines, 1, text.for_meta(label))
  meta:set_string("infotext", table.concat(lines, "\n"))
end

return states
