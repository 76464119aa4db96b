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

---A part of a schema that names an object's properties.
---@class Shape
---@field part table
---@field is_alternative boolean whether it is under an `anyOf` or a `oneOf`

---@class Outline
---@field types table<string, true> empty if the schema doesn't say
---@field choices any[] the values that it names, other than null
---@field is_open boolean? whether it may allow a value that it doesn't name
---@field format string?
---@field title string?
---@field description string?
---@field default any
---@field minimum number?
---@field maximum number?
---@field items any the schema of an array's items
---@field shapes Shape[]

---@class Parameter: Outline
---@field key string
---@field is_required boolean

---The keywords that are copied, and the type that each must have.
local KEYWORDS = {
  format = "string", title = "string", description = "string", minimum = "number", maximum = "number", items = "table",
}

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
local function absorb(outline, part, is_alternative)
  for keyword, wanted in pairs(KEYWORDS) do
    if outline[keyword] == nil and type(part[keyword]) == wanted then
      outline[keyword] = part[keyword]
    end
  end
  if outline.default == nil then
    outline.default = part.default
  end
  if json.type(part.properties) == "object" then
    table.insert(outline.shapes, { part = part, is_alternative = is_alternative })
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
  local outline, queue = { types = {}, choices = {}, shapes = {} }, {}
  local function enqueue(found, is_alternative)
    if json.type(found) == "object" and #queue < MOST_PARTS then
      table.insert(queue, { part = found, is_alternative = is_alternative })
    end
  end
  enqueue(part, false)
  for _, entry in ipairs(queue) do
    local current = entry.part
    absorb(outline, current, entry.is_alternative)
    if type(current["$ref"]) == "string" then
      enqueue(follow(root, current["$ref"]), entry.is_alternative)
    end
    for _, keyword in ipairs({ "allOf", "anyOf", "oneOf" }) do
      for _, branch in ipairs(list_of(current[keyword])) do
        enqueue(branch, entry.is_alternative or keyword ~= "allOf")
      end
    end
  end
  return outline
end

---A key that only some alternatives require may be left out.
---@param shapes Shape[]
---@return string[]
local function required_keys(shapes)
  local alternatives, demands = 0, {}
  for _, shape in ipairs(shapes) do
    if shape.is_alternative then
      alternatives = alternatives + 1
      for _, key in ipairs(list_of(shape.part.required)) do
        demands[key] = (demands[key] or 0) + 1
      end
    end
  end
  local keys = {}
  for _, shape in ipairs(shapes) do
    for _, key in ipairs(list_of(shape.part.required)) do
      if not shape.is_alternative or demands[key] == alternatives then
        table.insert(keys, key)
      end
    end
  end
  return keys
end

---@param root any a command's whole schema
---@param shapes Shape[]
---@param key string
---@return Outline outline of whatever any of the shapes allows for the key
local function property_outline(root, shapes, key)
  local parts = json.array()
  for _, shape in ipairs(shapes) do
    if shape.part.properties[key] then
      table.insert(parts, shape.part.properties[key])
    end
  end
  return schema.outline(root, { anyOf = parts })
end

---@param root any a command's whole schema
---@return Parameter[]? parameters the required ones first, or nil if the schema names no properties
function schema.parameters(root)
  local shapes = schema.outline(root, root).shapes
  if #shapes == 0 then
    return nil
  end
  local parameters, is_listed = {}, { [CONTEXT] = true }
  local function list(keys, is_required)
    for _, key in ipairs(keys) do
      if type(key) == "string" and not is_listed[key] then
        local parameter = property_outline(root, shapes, key)
        parameter.key, parameter.is_required, is_listed[key] = key, is_required, true
        table.insert(parameters, parameter)
      end
    end
  end
  list(required_keys(shapes), true)
  for _, shape in ipairs(shapes) do
    list(json.keys(shape.part.properties), false)
  end
  return parameters
end

---@param root any a command's whole schema
---@return table? part the one that names properties, unless there are several or it also has patterns for them
local function sole_object(root)
  local shapes = schema.outline(root, root).shapes
  if #shapes == 1 and not shapes[1].part.patternProperties then
    return shapes[1].part
  end
end

---@param root any a command's whole schema
---@return boolean is_closed whether the host is sure to refuse a key that isn't a parameter's
function schema.is_closed(root)
  local object = sole_object(root)
  return object ~= nil and object.additionalProperties == false
end

---@param root any a command's whole schema
---@return boolean lists_everything whether the parameters say all that the schema does of which keys to give
function schema.lists_everything(root)
  local object = sole_object(root)
  return object ~= nil and not object.additionalProperties
end

---@param root any a command's whole schema
---@return Outline outline for the value of a key that isn't a parameter's
function schema.outline_of_others(root)
  local object = sole_object(root)
  return schema.outline(root, object and object.additionalProperties)
end

return schema
