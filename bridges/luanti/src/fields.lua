-- A form's fields: what a guest asked for, and whether a player's answer fits.

local import = ...
local json, text = import("json"), import("text")

local MOST_FIELDS, MOST_CHOICES, LARGEST_NUMBER = 64, 256, 1e15

local fields = {
  ---In characters.
  LONGEST_ANSWER = 1024,
}

---@class Field
---@field kind "note"|"flag"|"choice"|"number"|"text" a note is only read
---@field key string?
---@field label string plain
---@field value any
---@field initial string what a client sends for it if it is left alone
---@field choices { value: any, label: string }[]?
---@field min number?
---@field max number?
---@field step number?
---@field max_length number?

local function only(wanted, value)
  return type(value) == wanted and value or nil
end

local function is_scalar(value)
  return json.type(value) == "string" or json.type(value) == "number"
end

---A `dialog`'s choices are unchecked: they may be bare values, and the field's own value may not be among them.
---@return table[]? choices, integer? selected
local function choices_of(given)
  local choices, selected = {}, nil
  for _, choice in ipairs(json.type(given.choices) == "array" and given.choices or {}) do
    if json.type(choice) ~= "object" then
      choice = { value = choice }
    end
    if is_scalar(choice.value) and #choices < MOST_CHOICES then
      table.insert(choices, { value = choice.value, label = text.plain(only("string", choice.label) or choice.value) })
      if not selected and json.encode(choice.value) == json.encode(given.value) then
        selected = #choices
      end
    end
  end
  if #choices == 0 then
    return nil
  elseif not selected then
    table.insert(choices, 1, { value = given.value, label = is_scalar(given.value) and text.plain(given.value) or "" })
  end
  return choices, selected or 1
end

---@return Field?
local function field_of(given)
  local label = only("string", given.label)
  if type(given.key) ~= "string" then
    return only("string", given.text) and { kind = "note", label = text.plain(label or ""), value = given.text }
  end
  local field = { key = given.key, label = label and text.plain(label) or text.title(given.key), value = given.value }
  local choices, selected = choices_of(given)
  if type(given.value) == "boolean" then
    field.kind, field.initial = "flag", tostring(given.value)
  elseif choices then
    field.kind, field.initial, field.choices = "choice", tostring(selected), choices
  elseif json.type(given.value) == "number" then
    field.kind, field.initial = "number", json.encode(given.value)
    field.min, field.max, field.step = only("number", given.min), only("number", given.max), only("number", given.step)
  else
    field.kind, field.initial = "text", text.plain(only("string", given.value) or "")
    field.max_length = only("number", given.max_length)
  end
  return field
end

---@param given any an event's `fields`. What makes no sense is left out.
---@return Field[]
function fields.from(given)
  local found = {}
  for _, entry in ipairs(json.type(given) == "array" and given or {}) do
    local field = json.type(entry) == "object" and #found < MOST_FIELDS and field_of(entry)
    if field then
      table.insert(found, field)
    end
  end
  return found
end

---Each takes a field and what was sent for it, and returns the value, or else nil and what it must be.
local readers = {}

function readers.flag(_, sent)
  if sent == "true" or sent == "false" then
    return sent == "true"
  end
  return nil, "ticked or not"
end

function readers.choice(field, sent)
  local choice = field.choices[tonumber(sent)]
  return choice and choice.value, "one of the choices"
end

local function is_whole(number)
  return math.abs(number - math.floor(number + 0.5)) < 1e-6
end

function readers.number(field, sent)
  local number, first_step = tonumber(sent), field.min or tonumber(field.initial)
  if not (number and number >= (field.min or -LARGEST_NUMBER) and number <= (field.max or LARGEST_NUMBER)) then
    return nil, ("a number " .. (text.range(field.min, field.max) or "")):trim()
  elseif field.step and not is_whole((number - first_step) / field.step) then
    return nil, ("in steps of %.14g from %.14g"):format(field.step, first_step)
  end
  return number
end

function readers.text(field, sent)
  local longest = math.min(field.max_length or math.huge, fields.LONGEST_ANSWER)
  if text.length(sent) > longest then
    return nil, ("at most %.14g characters"):format(longest)
  end
  return sent
end

---@param field Field one with a key
---@param sent string plain
---@return any value, string? problem
function fields.read(field, sent)
  if sent == field.initial then
    return field.value
  end
  local value, expectation = readers[field.kind](field, sent)
  if value == nil then
    return nil, ("%s must be %s."):format(field.label, expectation)
  end
  return value
end

return fields
