-- What the loaded guests offer to players, as the host last said: commands, blocks, items and looks.

local import = ...
local json = import("json")

---@class Command
---@field name string as a player types it, such as `life.order`
---@field guest string
---@field command string
---@field description string?
---@field permission string?
---@field args any its JSON Schema, unless its arguments aren't checked

---@class ThingLook
---@field label string?
---@field colour string?
---@field shape string?

local catalogue = {
  ---Counts the changes.
  edition = 0,
  ---In order of name.
  ---@type Command[]
  commands = {},
  ---@type { species: table<string, SpeciesLook>, blocks: table<string, ThingLook>, items: table<string, ThingLook> }
  looks = { species = {}, blocks = {}, items = {} },
  ---@type table<string, true>
  blocks = {},
  ---@type table<string, true>
  items = {},
}

local function unless_null(value)
  return value ~= json.NULL and value or nil
end

local function set_of(declared, looks)
  local set = {}
  for _, name in ipairs(declared or {}) do
    set[name] = true
  end
  for name in pairs(looks) do
    set[name] = true
  end
  return set
end

---@param offered table a reply's `catalogue`
function catalogue.replace(offered)
  catalogue.edition, catalogue.commands = catalogue.edition + 1, {}
  for index, entry in ipairs(offered.commands) do
    catalogue.commands[index] = {
      name = entry.guest .. "." .. entry.command,
      guest = entry.guest,
      command = entry.command,
      description = unless_null(entry.description),
      permission = unless_null(entry.permission),
      args = unless_null(entry.args),
    }
  end
  table.sort(catalogue.commands, function(a, b) return a.name < b.name end)
  for group in pairs(catalogue.looks) do
    catalogue.looks[group] = offered.looks[group] or {}
  end
  catalogue.blocks = set_of(offered.blocks, catalogue.looks.blocks)
  catalogue.items = set_of(offered.items, catalogue.looks.items)
end

return catalogue
