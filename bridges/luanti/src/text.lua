-- Keeps other people's text plain, and says things to players and the operator.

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
    return ("from %.14g to %.14g"):format(min, max)
  elseif min or max then
    return (min and "at least %.14g" or "at most %.14g"):format(min or max)
  end
end

---@param name string a player, who may have left
---@param message string
function text.tell(name, message)
  core.chat_send_player(name, "[Pets] " .. text.plain(message))
end

---@param level "action"|"warning"|"error"
---@param message string
function text.log(level, message)
  core.log(level, "[petwright] " .. text.plain(message))
end

return text
