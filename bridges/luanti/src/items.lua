-- Moves the items that guests take, give and drop into and out of the game.

local import = ...
local furniture, names, text, things = import("furniture"), import("names"), import("text"), import("things")

local MOST_AT_ONCE = 999

local items = {}

---The tick at which each player last couldn't pay, having got rid of an item while their click was on its way.
---@type table<string, integer>
local defaulted = {}

---@param stack ItemStack
---@return string name the host's, which is empty for an empty stack
function items.name_of(stack)
  return things.name_of(stack) or names.for_host(names.items, stack:get_name()) or stack:get_name()
end

---@return integer count what was still owed when their inventory ran out
local function take(player, item, count)
  local inventory, list = player:get_inventory(), player:get_wield_list()
  local size = inventory:get_size(list)
  for offset = 0, size - 1 do
    local slot = (player:get_wield_index() - 1 + offset) % size + 1
    local stack = inventory:get_stack(list, slot)
    if count > 0 and items.name_of(stack):lower() == item then
      count = count - stack:take_item(count):get_count()
      inventory:set_stack(list, slot, stack)
    end
  end
  return count
end

---@return ItemStack stack which is empty if neither the game nor a guest has such an item
local function stack_of(item, count)
  local name = names.for_game(names.items, item) or furniture.item_for(item)
  if not (name or things.is_offered(item)) then
    text.log("warning", ("A guest made the item `%s`, which this game lacks."):format(item))
    return ItemStack("")
  end
  local stack = name and ItemStack(name) or things.stack(item)
  stack:set_count(math.min(count, MOST_AT_ONCE))
  return stack
end

local function lay(pos, stack)
  if not stack:is_empty() then
    core.add_item(vector.offset(pos, 0, 0.3, 0), stack)
  end
end

---@param pos vector
---@param item string the host's name
---@param count integer
function items.drop(pos, item, count)
  lay(pos, stack_of(item, count))
end

---What doesn't fit is laid at their feet.
---@param player ObjectRef
---@param stack ItemStack
function items.give(player, stack)
  lay(player:get_pos(), player:get_inventory():add_item("main", stack))
end

---@param event table an `item` event
function items.follow(event)
  local player = event.guest and core.get_player_by_name(event.who)
  if not player then
    return
  elseif event.count < 0 then
    if take(player, event.item, -event.count) > 0 then
      defaulted[event.who] = event.tick
    end
  elseif defaulted[event.who] ~= event.tick then
    items.give(player, stack_of(event.item, event.count))
  end
end

core.register_on_leaveplayer(function(player) defaulted[player:get_player_name()] = nil end)

return items
