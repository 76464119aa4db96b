-- Splits a line of chat into a command's arguments: bare words, "quoted text" and JSON, each with or without `key=`.

local import = ...
local json = import("json")

local words = {
  ---Well inside what the host reads.
  MAX_DEPTH = 32,
}

---@class Word
---@field key string?
---@field text string as it was typed, less its quotes
---@field is_quoted boolean?
---@field json any if it is an array or an object

-- Each reader returns the word and where the rest starts, or else nil and the problem.

local function read_quoted(line, at)
  local quote, letters = line:sub(at, at), {}
  at = at + 1
  while line:sub(at, at) ~= quote do
    if at > #line then
      return nil, ("A closing %s is missing."):format(quote)
    elseif line:find("^\\[\\\"']", at) then
      at = at + 1
    end
    table.insert(letters, line:sub(at, at))
    at = at + 1
  end
  return { text = table.concat(letters), is_quoted = true }, at + 1
end

local function read_json(line, at)
  local value, rest = json.read(line, at, words.MAX_DEPTH)
  if value == nil then
    return nil, ("That isn't JSON: %s."):format(rest)
  end
  return { text = line:sub(at, rest - 1), json = value }, rest
end

local function read_bare(line, at)
  local bare, rest = line:match("^(%S*)()", at)
  return { text = bare }, rest
end

local READERS = { ['"'] = read_quoted, ["'"] = read_quoted, ["["] = read_json, ["{"] = read_json }

---@param line string
---@return Word[]?, string? problem
function words.split(line)
  local found, at = {}, line:find("%S")
  while at do
    local key, start = line:match("^([%w_:.\128-\255-]+)=()", at)
    start = start or at
    local word, rest = (READERS[line:sub(start, start)] or read_bare)(line, start)
    if not word then
      return nil, rest
    end
    word.key = key
    table.insert(found, word)
    at = line:find("%S", rest)
  end
  return found
end

return words
