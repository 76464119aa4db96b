-- Boils a guest's JSON Schema down to what a player needs in order to type a value. The host does the checking.

local import = ...
local json = import("json")

---A schema may refer to itself, so only this many of its parts are looked at for each value.
local MOST_PARTS = 256
---The property that carries a form's context, which no player is asked for.
local CONTEXT = "context"

local schema = {
  ---The `format` of an entity's id.
  ENTITY = "petwright:entity",
}

---@class Outline
---@field types table<string, true> empty if the schema doesn't say
---@field choices any[] the values that it names, other than null
---@field is_open boolean? whether it may allow a value that it doesn't name
---@field required string[]
---@field format string?
---@field description string?
---@field default any
---@field minimum number?
---@field maximum number?
---@field items any the schema of an array's items
---@field properties table<string, any>?

---@class Parameter: Outline
---@field key string
---@field is_required boolean

---The keywords that are copied, and the type that each must have.
local KEYWORDS = { format = "string", description = "string", minimum = "number", maximum = "number", items = "table" }

local function list_of(value)
  return json.type(value) == "array" and value or {}
end

local function follow(root, reference)
  local target = root
  for step in reference:gmatch("/([^/]+)") do
    target = json.type(target) == "object" and target[step:gsub("~1", "/"):gsub("~0", "~")]
  end
  return target
end

local function note_choice(outline, choice)
  outline.types[json.type(choice)] = true
  if choice ~= json.NULL then
    table.insert(outline.choices, choice)
  end
end

---Adds what one part says for itself, leaving aside the parts that it refers to.
local function absorb(outline, part)
  for keyword, wanted in pairs(KEYWORDS) do
    if outline[keyword] == nil and type(part[keyword]) == wanted then
      outline[keyword] = part[keyword]
    end
  end
  if outline.default == nil then
    outline.default = part.default
  end
  if json.type(part.properties) == "object" and not outline.properties then
    outline.properties, outline.required = part.properties, list_of(part.required)
  end
  local choices = part.const ~= nil and { part.const } or list_of(part.enum)
  for _, choice in ipairs(choices) do
    note_choice(outline, choice)
  end
  for _, name in ipairs(type(part.type) == "string" and { part.type } or list_of(part.type)) do
    outline.types[tostring(name)] = true
    outline.is_open = outline.is_open or (#choices == 0 and name ~= "null")
  end
end

---@param root any a command's whole schema
---@param part any the part of it that describes one value
---@return Outline
function schema.outline(root, part)
  local outline, parts = { types = {}, choices = {}, required = {} }, { part }
  for index = 1, MOST_PARTS do
    local current = parts[index]
    if json.type(current) == "object" then
      absorb(outline, current)
      if type(current["$ref"]) == "string" then
        table.insert(parts, follow(root, current["$ref"]) or true)
      end
      for _, keyword in ipairs({ "allOf", "anyOf", "oneOf" }) do
        for _, branch in ipairs(list_of(current[keyword])) do
          table.insert(parts, branch)
        end
      end
    end
  end
  return outline
end

---@param root any a command's whole schema
---@return Parameter[]? parameters the required ones first, or nil if the schema names no properties
function schema.parameters(root)
  local whole = schema.outline(root, root)
  if not whole.properties then
    return nil
  end
  local parameters, is_listed = {}, { [CONTEXT] = true }
  local function list(keys, is_required)
    for _, key in ipairs(keys) do
      if type(key) == "string" and not is_listed[key] then
        local parameter = schema.outline(root, whole.properties[key])
        parameter.key, parameter.is_required, is_listed[key] = key, is_required, true
        table.insert(parameters, parameter)
      end
    end
  end
  list(whole.required, true)
  list(json.keys(whole.properties), false)
  return parameters
end

return schema
