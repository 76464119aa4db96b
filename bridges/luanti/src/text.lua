-- Keeps other people's text plain, and says things to players and the operator.

---In characters. The engine throws on a line of chat with over 65,535.
local LONGEST_CHAT = 1000

local text = {}

---The well-formed UTF-8 sequences of two bytes or more.
local SEQUENCES = {
  "^[\194-\223].$", "^\224[\160-\191].$", "^[\225-\236\238\239]..$", "^\237[\128-\159].$",
  "^\240[\144-\191]..$", "^[\241-\243]...$", "^\244[\128-\143]..$",
}

local function if_well_formed(sequence)
  for _, pattern in ipairs(SEQUENCES) do
    if sequence:find(pattern) then
      return sequence
    end
  end
  return ""
end

---@param bytes string
---@return string text without whatever isn't UTF-8
function text.valid_utf8(bytes)
  return (bytes:gsub("[\128-\255][\128-\191]*", if_well_formed))
end

---One line of valid UTF-8, with no escape that could colour or translate it.
---@param value any
---@return string
function text.plain(value)
  return text.valid_utf8(tostring(value):gsub("[%z\1-\31\127]", " "))
end

---Plain text for a node's or an item's meta, where the engine would read `${key}` as another key's value.
---@param value any
---@return string
function text.for_meta(value)
  return (text.plain(value):gsub("^%${.*}$", "%0 "))
end

---@param plain string
---@return integer characters
function text.length(plain)
  return #plain:gsub("[\128-\191]", "")
end

---@param line string
---@param most integer how many characters to keep
---@return string line which ends in "…" if it was cut
function text.shorten(line, most)
  local kept = 0
  for start in line:gmatch("()[^\128-\191]") do
    if kept == most then
      return line:sub(1, start - 1) .. "…"
    end
    kept = kept + 1
  end
  return line
end

---Writes a whole number in full, where `tostring` would round it to 14 digits.
---@param value number
---@return string
function text.number(value)
  local is_whole = value % 1 == 0 and math.abs(value) <= 2 ^ 64
  return (is_whole and "%.0f" or "%.14g"):format(value)
end

---Turns `custom_name` into `Custom name`.
---@param key string
function text.title(key)
  return (text.plain(key):gsub("_", " "):gsub("^%l", string.upper))
end

---Turns `yarn:ball` into `ball`.
---@param name string
---@return string
function text.without_prefix(name)
  return name:match("[^:]*$")
end

---Names match in any letter case, and with `-`, `_` or a space alike, as they do in the host.
---@param name string
---@return string
function text.fold(name)
  return (name:lower():gsub("[- ]", "_"))
end

---@param line string
---@return string word, string rest
function text.first_word(line)
  return line:match("^%s*(%S*)%s*(.-)%s*$")
end

---@param min number?
---@param max number?
---@return string? range such as "from 0 to 10" or "at least 1"
function text.range(min, max)
  if min and max then
    return ("from %s to %s"):format(text.number(min), text.number(max))
  elseif min then
    return "at least " .. text.number(min)
  elseif max then
    return "at most " .. text.number(max)
  end
end

---@param name string a player, who may have left
---@param message string
function text.tell(name, message)
  core.chat_send_player(name, "[Pets] " .. text.shorten(text.plain(message), LONGEST_CHAT))
end

---@param level "action"|"warning"|"error"
---@param message string
function text.log(level, message)
  core.log(level, "[petwright] " .. text.plain(message))
end

return text
