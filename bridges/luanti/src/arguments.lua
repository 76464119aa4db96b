-- Turns what a player typed into a command's `args`, as its schema suggests.

local import = ...
local json, manual, schema = import("json"), import("manual"), import("schema")
local spelling, targets, text, words = import("spelling"), import("targets"), import("text"), import("words")

local FLAGS = { ["true"] = true, yes = true, on = true, ["false"] = false, no = false, off = false }

local arguments = {}

---@class Typist
---@field player string
---@field schema any that of the command which they are typing

local function literal(word)
  local value, rest = json.read(word.text, 1, words.MAX_DEPTH)
  if value ~= nil and rest > #word.text then
    return value
  end
end

local function choice_for(outline, word)
  local found
  for _, choice in ipairs(outline.choices) do
    if tostring(choice) == word.text then
      return choice
    elseif found == nil and text.fold(tostring(choice)) == text.fold(word.text) then
      found = choice
    end
  end
  return found
end

---Whether quotes keep a word from being read as a number, a flag or null.
---@param outline Outline
---@param word Word
---@return boolean?
local function is_text(outline, word)
  return word.is_quoted and (outline.types.string or not next(outline.types))
end

---@param outline Outline
---@param word Word
---@return any value nil unless the word is JSON, one of the choices, or a null that is allowed
local function exact_value(outline, word)
  if word.json then
    return word.json
  end
  local choice = choice_for(outline, word)
  if choice ~= nil then
    return choice
  elseif outline.types.null and literal(word) == json.NULL and not is_text(outline, word) then
    return json.NULL
  end
end

local convert

---A list may be typed as `1,2,3`.
local function convert_list(typist, key, outline, word)
  local list, item_outline = json.array(), schema.outline(typist.schema, outline.items)
  -- Commas can't nest, and a list of itself would never end.
  item_outline.types.array = nil
  for item in word.text:gmatch("[^,]+") do
    local value, problem = convert(typist, key, item_outline, { text = item:trim() })
    if value == nil then
      return nil, problem
    end
    table.insert(list, value)
  end
  return list
end

---Reads a word as the first of the outline's types that it fits.
---@param outline Outline
---@param word Word
---@return any value nil if it fits none, lists aside
local function scalar_for(outline, word)
  local types, value, flag = outline.types, literal(word), FLAGS[word.text:lower()]
  if is_text(outline, word) then
    return word.text
  elseif not next(types) and value ~= nil then
    return value
  elseif json.type(value) == "number" and (types.number or types.integer) then
    return value
  elseif types.boolean and flag ~= nil then
    return flag
  elseif types.string or not next(types) then
    return word.text
  end
end

---Reads a word for which the schema has no list of choices, or allows more than it lists.
---@param typist Typist
---@param key string
---@param outline Outline
---@param word Word
---@return any value, string? problem if the value is nil
local function convert_by_type(typist, key, outline, word)
  -- A guest may take a pet's id without saying so in its schema.
  local pet = key == "pet" and not outline.format and targets.find(typist.player, word)
  local value = pet or scalar_for(outline, word)
  if value ~= nil then
    return value
  elseif outline.types.array then
    return convert_list(typist, key, outline, word)
  end
  return nil, ("`%s` must be %s, and `%s` isn't."):format(key, manual.expectation(outline), word.text)
end

---@param typist Typist
---@param key string what to call the value in a complaint
---@param outline Outline
---@param word Word
---@return any value, string? problem if the value is nil
function convert(typist, key, outline, word)
  local exact = exact_value(outline, word)
  if exact ~= nil then
    return exact
  elseif outline.format == schema.ENTITY then
    return targets.find(typist.player, word)
  elseif #outline.choices > 0 and not outline.is_open then
    local suggestion = spelling.suggest(word.text, manual.choices(outline))
    return nil, ("`%s` must be %s. %s"):format(key, manual.expectation(outline), suggestion or ""):trim()
  end
  return convert_by_type(typist, key, outline, word)
end

---Adds a parameter for each key that was typed and that the schema allows without naming it.
---@param root any a command's whole schema
---@param parameters Parameter[]
---@param typed Word[]
local function add_unnamed(root, parameters, typed)
  local is_named = {}
  for _, parameter in ipairs(parameters) do
    is_named[text.fold(parameter.key)] = true
  end
  for _, word in ipairs(typed) do
    if word.key and not is_named[text.fold(word.key)] then
      local parameter = schema.outline_of_others(root)
      parameter.key, parameter.is_required, is_named[text.fold(word.key)] = word.key, false, true
      table.insert(parameters, parameter)
    end
  end
end

---Gives each word a parameter: the one that it names, or else the next that no word names.
---@return table<Parameter, Word>?, string? problem
local function match_up(parameters, typed)
  local given, by_key, keys = {}, {}, {}
  for index, parameter in ipairs(parameters) do
    by_key[text.fold(parameter.key)], keys[index] = parameter, parameter.key
  end
  for _, word in ipairs(typed) do
    local parameter = word.key and by_key[text.fold(word.key)]
    if word.key and not parameter then
      return nil, ("There is no argument `%s`. %s"):format(word.key, spelling.suggest(word.key, keys) or ""):trim()
    elseif given[parameter] then
      return nil, ("`%s` is given twice."):format(parameter.key)
    elseif parameter then
      given[parameter] = word
    end
  end
  local index = 1
  for _, word in ipairs(typed) do
    if not word.key then
      while given[parameters[index]] do
        index = index + 1
      end
      if not parameters[index] then
        return nil, ("`%s` is one argument too many. Text with a space in it needs quotes."):format(word.text)
      end
      given[parameters[index]] = word
    end
  end
  return given
end

---A pet that is left out is the one that the player points at.
local function value_for(typist, parameter, word)
  if word then
    return convert(typist, parameter.key, parameter, word)
  end
  local pointed_at = parameter.format == schema.ENTITY and targets.pointed_at(typist.player) or nil
  return pointed_at, ("`%s` is missing: %s."):format(parameter.key, manual.expectation(parameter))
end

local function for_parameters(typist, parameters, typed)
  if not schema.is_closed(typist.schema) then
    add_unnamed(typist.schema, parameters, typed)
  end
  local given, problem = match_up(parameters, typed)
  if not given then
    return nil, problem
  end
  local args = json.object()
  for _, parameter in ipairs(parameters) do
    if given[parameter] or parameter.is_required then
      args[parameter.key], problem = value_for(typist, parameter, given[parameter])
      if args[parameter.key] == nil then
        return nil, problem
      end
    end
  end
  return args
end

---With no properties to go by, `key=value` words make an object and others an array, unless one value is wanted.
local function for_anything(typist, typed)
  local whole, anything = schema.outline(typist.schema, typist.schema), schema.outline(nil, nil)
  if #typed == 0 then
    return whole.types.object and json.object() or whole.types.array and json.array() or json.NULL
  elseif #typed == 1 and not typed[1].key and next(whole.types) then
    return convert(typist, "args", whole, typed[1])
  end
  local args, item = typed[1].key and json.object() or json.array(), schema.outline(typist.schema, whole.items)
  for index, word in ipairs(typed) do
    if (word.key == nil) ~= (typed[1].key == nil) then
      return nil, "Give every argument a key, or none."
    end
    local value, problem = convert(typist, word.key or "args", word.key and anything or item, word)
    if value == nil then
      return nil, problem
    end
    args[word.key or index] = value
  end
  return args
end

---JSON goes as it was typed, except that a pet's name will do for its id.
local function with_ids(typist, parameters, args)
  for _, parameter in ipairs(parameters or {}) do
    local name = args[parameter.key]
    if parameter.format == schema.ENTITY and type(name) == "string" then
      args[parameter.key] = targets.find(typist.player, { text = name }) or name
    end
  end
  return args
end

---@param player string one who is online
---@param command Command
---@param line string
---@return any args, string? problem if the args are nil
function arguments.parse(player, command, line)
  local typed, problem = words.split(line)
  if not typed then
    return nil, problem
  end
  local typist, parameters = { player = player, schema = command.args }, schema.parameters(command.args)
  local only_json = #typed == 1 and not typed[1].key and typed[1].json
  if only_json and (not parameters or json.type(only_json) == "object") then
    return with_ids(typist, parameters, only_json)
  elseif parameters then
    return for_parameters(typist, parameters, typed)
  end
  return for_anything(typist, typed)
end

return arguments
