-- Puts a guest's commands, and what they return, into lines of chat.

local import = ...
local json, schema, text = import("json"), import("schema"), import("text")

local MOST_LINES, LONGEST_LINE, MOST_CHOICES = 24, 400, 12

local manual = {}

---What to call each type, in the order in which they are listed.
local TYPES = {
  { "integer", "a whole number" }, { "number", "a number" }, { "boolean", "yes or no" }, { "string", "text" },
  { "array", "a list, such as a,b,c" }, { "object", "a JSON object" },
}
local FORMATS = { [schema.ENTITY] = "a pet's name, or `this` for the one you point at", species = "a species" }

---@param outline Outline
---@return string[]
function manual.choices(outline)
  local choices = {}
  for index, choice in ipairs(outline.choices) do
    choices[index] = type(choice) == "string" and choice or json.encode(choice)
  end
  return choices
end

---@param choices string[]
---@return string phrase such as "a, b, c and 9 more"
local function first_few(choices)
  if #choices <= MOST_CHOICES then
    return table.concat(choices, ", ")
  end
  return ("%s and %d more"):format(table.concat(choices, ", ", 1, MOST_CHOICES), #choices - MOST_CHOICES)
end

---@param outline Outline
---@return string phrase such as "a number from 0 to 10"
function manual.expectation(outline)
  local ways = { FORMATS[outline.format] }
  if #outline.choices > 0 then
    table.insert(ways, "one of " .. first_few(manual.choices(outline)))
  end
  if outline.is_open and not FORMATS[outline.format] then
    local range = text.range(outline.minimum, outline.maximum)
    for _, entry in ipairs(TYPES) do
      local name, phrase = unpack(entry)
      if outline.types[name] then
        table.insert(ways, range and (name == "integer" or name == "number") and phrase .. " " .. range or phrase)
      end
    end
  end
  return #ways > 0 and table.concat(ways, ", or ") or "any value"
end

---@param command Command
---@return string line such as "/pet run life.order <pet> <order>"
function manual.usage(command)
  local parts, parameters = { "/pet run", command.name }, schema.parameters(command.args)
  for _, parameter in ipairs(parameters or {}) do
    table.insert(parts, (parameter.is_required and "<%s>" or "[<%s>]"):format(parameter.key))
  end
  if not parameters then
    table.insert(parts, "[<arguments>]")
  end
  return table.concat(parts, " ")
end

---@param command Command
---@return string
function manual.summary(command)
  local permission = command.permission and (" (needs `%s`)"):format(command.permission) or ""
  return command.name .. permission .. (command.description and ": " .. command.description or "")
end

local function describe_parameter(parameter)
  local line = ("  %s: %s."):format(parameter.key, manual.expectation(parameter))
  if parameter.default ~= nil and parameter.default ~= json.NULL then
    line = ("%s The default is %s."):format(line, json.encode(parameter.default))
  end
  local about = parameter.description or parameter.title
  return about and line .. " " .. about or line
end

---@param command Command
---@return string[] lines
function manual.help(command)
  local lines, parameters = { manual.summary(command), manual.usage(command) }, schema.parameters(command.args)
  for _, parameter in ipairs(parameters or {}) do
    table.insert(lines, describe_parameter(parameter))
  end
  if not parameters then
    table.insert(lines, "  It doesn't name its arguments. Give them in order, as key=value, or as JSON.")
  elseif not schema.lists_everything(command.args) then
    table.insert(lines, "  It may take others, or only some of these. Give them as key=value, or all as JSON.")
  end
  return lines
end

---JSON without its punctuation, and with numbers to two decimal places.
local function describe(value, is_nested)
  local kind, parts = json.type(value), {}
  if type(value) == "number" then
    return text.number(tonumber((math.abs(value) < 1 and "%.2g" or "%.2f"):format(value)))
  elseif kind == "boolean" then
    return value and "yes" or "no"
  elseif kind == "array" then
    for index, item in ipairs(value) do
      parts[index] = describe(item, true)
    end
  elseif kind == "object" then
    for index, key in ipairs(json.keys(value)) do
      parts[index] = key .. " " .. describe(value[key], true)
    end
  elseif kind ~= "null" then
    return tostring(value)
  end
  return #parts == 0 and "none" or (is_nested and "(%s)" or "%s"):format(table.concat(parts, ", "))
end

---@param result any what a command returned
---@return string[] lines
function manual.result(result)
  local kind, lines = json.type(result), {}
  if kind == "null" or (kind == "object" and not next(result)) then
    return { "Done." }
  elseif kind ~= "object" then
    return { text.shorten(describe(result), LONGEST_LINE) }
  end
  local keys = json.keys(result)
  for index = 1, math.min(#keys, MOST_LINES) do
    lines[index] = text.shorten(text.title(keys[index]) .. ": " .. describe(result[keys[index]]), LONGEST_LINE)
  end
  if #keys > MOST_LINES then
    table.insert(lines, ("And %d more."):format(#keys - MOST_LINES))
  end
  return lines
end

return manual
