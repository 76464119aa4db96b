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

---One line of valid UTF-8, with no escape that could colour or translate it.
---@param value any
---@return string
function text.plain(value)
  return (tostring(value):gsub("[%z\1-\31\127]", " "):gsub("[\128-\255][\128-\191]*", if_well_formed))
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
