-- Hands out guests' blocks and items, which have no recipes. Each function is a verb of `/pet`.

local import = ...
local catalogue, items, json, link = import("catalogue"), import("items"), import("json"), import("link")
local furniture, names, settings = import("furniture"), import("names"), import("settings")
local spelling, text, things = import("spelling"), import("text"), import("things")

local supplies = {}

---What the game has by itself is left out, since it is come by in the game's own way.
---@return string[] names the host's
local function on_offer()
  local offered = {}
  for group, rows in pairs({ blocks = names.blocks, items = names.items }) do
    for name in pairs(catalogue[group]) do
      if not furniture.has(name) and not names.for_game(rows, name) then
        offered[name] = true
      end
    end
  end
  return json.keys(offered)
end

---A thing goes by its name, or by what follows the colon if no other's is the same.
---@return string? name, string? problem
local function find(typed)
  local matches, known = {}, {}
  for _, name in ipairs(on_offer()) do
    local short = text.without_prefix(name)
    if text.fold(name) == text.fold(typed) then
      return name
    elseif text.fold(short) == text.fold(typed) then
      table.insert(matches, name)
    end
    table.insert_all(known, { name, short })
  end
  if #matches > 1 then
    return nil, ("Which one? There is %s."):format(table.concat(matches, ", "))
  end
  local advice = spelling.suggest(typed, known) or "`/pet items` lists them."
  return matches[1], ("No guest offers `%s`. %s"):format(typed, advice)
end

---@param player string
---@return string? problem
function supplies.list(player)
  if link.is_away() then
    return link.NEEDED
  end
  local offered = on_offer()
  for _, name in ipairs(offered) do
    text.tell(player, ("%s (%s): %s"):format(name, catalogue.blocks[name] and "block" or "item", things.label_of(name)))
  end
  return #offered == 0 and "No guest offers a block or an item of its own." or nil
end

---@param player string one who is online
---@param line string the thing's name, and how many
---@return string? problem
function supplies.give(player, line)
  local typed, how_many = text.first_word(line)
  if link.is_away() then
    return link.NEEDED
  elseif not (core.get_player_privs(player)[settings.item_privilege] or core.is_creative_enabled(player)) then
    return ("That needs creative mode, or the privilege `%s`."):format(settings.item_privilege)
  elseif typed == "" then
    return "Get what? `/pet items` shows the choice."
  end
  local name, problem = find(typed)
  if not name then
    return problem
  end
  local stack, count = things.stack(name), tonumber(how_many == "" and "1" or how_many:match("^%d+$"))
  if not (count and count >= 1 and count <= stack:get_stack_max()) then
    return ("The count is a whole number from 1 to %d."):format(stack:get_stack_max())
  end
  stack:set_count(count)
  items.give(core.get_player_by_name(player), stack)
  text.tell(player, ("You get %d × %s."):format(count, things.label_of(name)))
end

return supplies
