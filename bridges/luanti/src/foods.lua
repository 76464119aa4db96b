-- Tells the host which of the game's items are food.

local import = ...
local json, lists, names, settings = import("json"), import("lists"), import("names"), import("settings")

---The MineClone family's rating of `food` for what comes in a bottle or a bowl, which a pet's bowl wouldn't give back.
local DRINK = 3
---A player can eat these too, but is the worse for it.
local POISONS = {
  "flowers:mushroom_red", "mcl_mobitems:spider_eye", "mcl_farming:potato_item_poison", "mcl_fishing:pufferfish_raw",
}

local foods = {}
local is_told = false

---@param callback any
---@return string? place where in the source it is written
local function origin_of(callback)
  local info = type(callback) == "function" and debug.getinfo(callback, "S")
  return info and info.source .. ":" .. info.linedefined or nil
end

---@param item string
---@param eating string? the origin that every callback from `core.item_eat` shares
local function is_edible(item, eating)
  if lists.has(POISONS, item) or core.get_item_group(item, "food") == DRINK then
    return false
  end
  return lists.has({ "group:food", "group:eatable" }, item) or origin_of(core.registered_items[item].on_use) == eating
end

---@param batch Batch
function foods.report(batch)
  if is_told then
    return
  end
  is_told = true
  local traits, eating = json.object(), origin_of(core.item_eat(1))
  for item in pairs(core.registered_items) do
    local name, is_found = names.for_host(names.items, item) or item, is_edible(item, eating)
    if item ~= "" and lists.has(settings.food, item, is_found) then
      traits[name] = { "food" }
    elseif is_found then
      -- The host keeps what an earlier session declared.
      traits[name] = traits[name] or json.array({})
    end
  end
  batch:add("declare", { item_traits = traits })
end

function foods.reset()
  is_told = false
end

return foods
