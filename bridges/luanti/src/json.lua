-- JSON that survives a round trip, for what belongs to guests: schemas, arguments and a form's context.
--
-- The engine's own forgets the order of keys, turns `[]` and `{}` into null, and logs an error for a player's slip.

local import = ...
local text = import("text")

---A double holds every whole number below this.
local EXACT = 2 ^ 53

local json = {
  ---Stands for null.
  NULL = setmetatable({}, { __tostring = function() return "null" end }),
}

local ARRAY = {}
---A whole number that is too long for a double, kept as it was written.
local DIGITS = { __tostring = function(number) return number.digits end }

---@param items any[]?
---@return any[] array which is written as one even if it is empty
function json.array(items)
  return setmetatable(items or {}, ARRAY)
end

---@return table<string, any> object which is written as one even if it is empty
function json.object()
  return setmetatable({}, { keys = {} })
end

---@param value any
---@return "null"|"boolean"|"number"|"string"|"array"|"object"
function json.type(value)
  if value == nil or value == json.NULL then
    return "null"
  elseif type(value) ~= "table" then
    return type(value)
  elseif getmetatable(value) == DIGITS then
    return "number"
  end
  return (getmetatable(value) == ARRAY or value[1] ~= nil) and "array" or "object"
end

---@param object table<string, any>
---@return string[] keys in the order in which they were read, or else sorted
function json.keys(object)
  local as_read = (getmetatable(object) or {}).keys
  if as_read and #as_read > 0 then
    return as_read
  end
  local keys = {}
  for key in pairs(object) do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end

local function encode_string(value)
  local escaped = text.valid_utf8(value):gsub('[%z\1-\31"\\]', function(character)
    return (character == '"' or character == "\\") and "\\" .. character or ("\\u%04x"):format(character:byte())
  end)
  return '"' .. escaped .. '"'
end

local function encode_number(value)
  if value ~= value or math.abs(value) == math.huge then
    return "null"
  elseif value % 1 == 0 and math.abs(value) < EXACT then
    return ("%.0f"):format(value)
  end
  local short = ("%.14g"):format(value)
  return tonumber(short) == value and short or ("%.17g"):format(value)
end

---An empty table that isn't marked as an array or an object is null, as the engine has it.
---@param value any
---@return string
function json.encode(value)
  local kind, parts = json.type(value), {}
  if kind == "string" then
    return encode_string(value)
  elseif type(value) == "number" then
    return encode_number(value)
  elseif kind == "number" or kind == "boolean" then
    return tostring(value)
  elseif kind == "null" or not (next(value) or getmetatable(value)) then
    return "null"
  elseif kind == "array" then
    for index, item in ipairs(value) do
      parts[index] = json.encode(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for index, key in ipairs(json.keys(value)) do
    parts[index] = encode_string(key) .. ":" .. json.encode(value[key])
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

-- Each reader takes the source and where its value starts, and returns the value and where the rest starts.

local WORDS = { ["true"] = true, ["false"] = false, null = json.NULL }
local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\", ["/"] = "/" }

local function expected(what, source, at)
  local found = at > #source and "the end" or "`" .. source:sub(at, at + 11) .. "`"
  error(("expected %s, but found %s"):format(what, found), 0)
end

local function skip_space(source, at)
  return source:match("^%s*()", at)
end

local function utf8_of(code)
  if code < 0x80 then
    return string.char(code)
  end
  local tail, room = "", 0x40
  while code >= room do
    tail = string.char(0x80 + code % 0x40) .. tail
    code, room = math.floor(code / 0x40), room / 2
  end
  return string.char(0x100 - 2 * room + code) .. tail
end

local function read_escape(source, at)
  local high, low = source:match("^\\u([dD][89abAB]%x%x)\\u([dD][c-fC-F]%x%x)", at)
  if high then
    return utf8_of(0x10000 + (tonumber(high, 16) - 0xd800) * 0x400 + tonumber(low, 16) - 0xdc00), at + 12
  end
  local code = source:match("^\\u(%x%x%x%x)", at)
  if code then
    return utf8_of(tonumber(code, 16)), at + 6
  end
  return ESCAPES[source:sub(at + 1, at + 1)] or expected("an escape such as `\\n`", source, at), at + 2
end

local function read_string(source, at)
  local parts, from = {}, at + 1
  while true do
    local stop = source:find('["\\]', from) or expected('a closing `"`', source, #source + 1)
    table.insert(parts, source:sub(from, stop - 1))
    if source:sub(stop, stop) == '"' then
      return table.concat(parts), stop + 1
    end
    parts[#parts + 1], from = read_escape(source, stop)
  end
end

local function read_word(source, at)
  local word, rest = source:match("^([%w.+-]*)()", at)
  if WORDS[word] ~= nil then
    return WORDS[word], rest
  end
  local number = word:find("^%-?%d[%d.eE+-]*$") and tonumber(word)
  if not number or math.abs(number) == math.huge then
    expected("a value", source, at)
  elseif math.abs(number) >= EXACT and #word <= 20 and word:find("^%-?[1-9]%d*$") then
    return setmetatable({ digits = word }, DIGITS), rest
  end
  return number, rest
end

---Reads what is between two brackets, with `read_item` for each part, and returns where the rest starts.
local function read_list(source, at, closer, read_item)
  at = skip_space(source, at + 1)
  if source:sub(at, at) ~= closer then
    at = skip_space(source, read_item(at))
    while source:sub(at, at) == "," do
      at = skip_space(source, read_item(skip_space(source, at + 1)))
    end
  end
  return source:sub(at, at) == closer and at + 1 or expected(("`,` or `%s`"):format(closer), source, at)
end

local read_value

local function read_array(source, at, depth)
  local array = json.array()
  return array, read_list(source, at, "]", function(from)
    local item, rest = read_value(source, from, depth)
    table.insert(array, item)
    return rest
  end)
end

local function read_object(source, at, depth)
  local object = json.object()
  return object, read_list(source, at, "}", function(from)
    if source:sub(from, from) ~= '"' then
      expected("a key in double quotes", source, from)
    end
    local key, rest = read_string(source, from)
    if object[key] == nil then
      table.insert(getmetatable(object).keys, key)
    end
    rest = source:match("^%s*:%s*()", rest) or expected("`:`", source, rest)
    object[key], rest = read_value(source, rest, depth)
    return rest
  end)
end

local READERS = { ['"'] = read_string, ["["] = read_array, ["{"] = read_object }

function read_value(source, at, depth)
  if depth == 0 then
    error("it is nested too deeply", 0)
  end
  return (READERS[source:sub(at, at)] or read_word)(source, at, depth - 1)
end

---Reads one value, which other text may follow.
---@param source string
---@param at integer
---@param max_depth integer
---@return any value nil if there is none
---@return integer|string rest where the rest starts, or else the problem
function json.read(source, at, max_depth)
  local is_read, value, rest = pcall(read_value, source, skip_space(source, at), max_depth)
  if not is_read then
    return nil, value
  end
  return value, rest
end

return json
