-- The operator's settings, which settingtypes.txt describes.

local import = ...
local lists = import("lists")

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
---@param default string?
---@return string[] words which commas or spaces separate
local function word_list(key, default)
  local words = {}
  for each in word(key, default or ""):gmatch("[^,%s]+") do
    table.insert(words, each)
  end
  return words
end

---@param entry string of a list
---@return boolean
local function covers_anything(entry)
  for item in pairs(core.registered_items) do
    if lists.entry_covers(entry, item) then
      return true
    end
  end
  return false
end

---@param key string
---@return string[] list as lists.lua reads it
local function item_list(key)
  local list = word_list(key)
  core.register_on_mods_loaded(function()
    for _, entry in ipairs(list) do
      if not covers_anything(entry:match("^%-?(.*)")) then
        core.log("warning", ("[petwright] petwright.%s has `%s`, which is nothing in this game."):format(key, entry))
      end
    end
  end)
  return list
end

local settings = {
  -- The host prints its address with the token as the query, and the engine logs the address of a request that fails.
  url = word("url", "http://127.0.0.1:7387/bridge"):match("^[^?]*"),
  privilege = word("privilege", "interact"),
  permissions = word_list("permissions"),
  item_privilege = word("item_privilege", "give"),
  max_adopted = whole_number("max_adopted", 3, 0, 100),
  range = whole_number("range", 32, 16, 64),
  doors = item_list("doors"),
  open_doors = item_list("open_doors"),
  fences = item_list("fences"),
  soil = item_list("soil"),
  flammable = item_list("flammable"),
  harmful = item_list("harmful"),
  food = item_list("food"),
  pet_food_recipe = item_list("pet_food_recipe"),
  bed_mods = word_list("bed_mods", "beds, mcl_beds"),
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
