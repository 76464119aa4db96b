-- Says how a kept pet is, from its attributes.

local import = ...
local adoption, json, pets = import("adoption"), import("json"), import("pets")
local space = import("space")

local BUILT_IN_NEEDS = { "hunger", "thirst", "energy", "mood" }
local LEGEND_DEPTH = 8

local status = {}

local function rounded(value)
  return type(value) == "number" and tostring(math.floor(value + 0.5)) or tostring(value)
end

---A need that the legend lacks belongs to a mod that isn't loaded.
local function add_registered_needs(add, attributes)
  local legend = json.read(attributes["life:legend"] or "", 1, LEGEND_DEPTH)
  for _, need in ipairs(json.type(legend) == "object" and json.keys(legend) or {}) do
    local label = json.type(legend[need]) == "object" and legend[need].label or need
    add(tostring(label):lower(), (attributes["life:needs"] or {})[need])
  end
end

---@param pet Pet
---@return string
function status.describe(pet)
  local attributes, facts = pet.attributes, { "at " .. core.pos_to_string(space.node_pos(pet.at)) }
  local function add(label, value)
    if value then
      table.insert(facts, label .. " " .. rounded(value))
    end
  end
  local health, max_health = attributes.health, attributes["petwright:max_health"]
  add("health", health and max_health and rounded(health) .. " of " .. rounded(max_health) or health)
  for _, need in ipairs(BUILT_IN_NEEDS) do
    add(need, attributes[need])
  end
  add_registered_needs(add, attributes)
  add("order", attributes.order)
  add("activity", attributes["life:activity"] or attributes.activity)
  add("away, as", pets.refused[pet.id])
  return ("%s (%s): %s"):format(adoption.name_of(pet), pet.kind, table.concat(facts, ", "))
end

return status
