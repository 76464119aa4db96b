-- The operator's settings, which settingtypes.txt describes.

local function word(key, default)
  local value = (core.settings:get("petwright." .. key) or ""):trim()
  return value ~= "" and value or default
end

local function whole_number(key, default, min, max)
  local given = word(key, tostring(default))
  local value = tonumber(given)
  if value and value % 1 == 0 and value >= min and value <= max then
    return value
  end
  local complaint = "[petwright] petwright.%s is `%s`, which isn't a whole number from %d to %d. Using %d."
  core.log("warning", complaint:format(key, given, min, max, default))
  return default
end

---@param key string
---@return string[] words which commas or spaces separate
local function word_list(key)
  local words = {}
  for each in word(key, ""):gmatch("[^,%s]+") do
    table.insert(words, each)
  end
  return words
end

local settings = {
  url = word("url", "http://127.0.0.1:7387/bridge"),
  privilege = word("privilege", "interact"),
  permissions = word_list("permissions"),
  item_privilege = word("item_privilege", "give"),
  max_adopted = whole_number("max_adopted", 3, 0, 100),
  range = whole_number("range", 32, 16, 64),
  token_file = core.get_worldpath() .. "/petwright.token",
}

---Read afresh each time, as the host may make the file after the game has started.
---@return string?
function settings.token()
  local token = word("token")
  local file = not token and io.open(settings.token_file)
  if file then
    token = file:read("*a")
    file:close()
  end
  return token and token:match("^%s*([!-~]+)%s*$")
end

return settings
