-- Forwards players' clicks and blows.

local import = ...
local kennel, outbox, space = import("kennel"), import("outbox"), import("space")

---In seconds. A button that stays down for longer is being held.
local LONGEST_CLICK = 0.35

local touch = {}

---@type table<string, { pet: string, lasted: number, is_held: boolean? }> by player
local presses = {}

---@param player ObjectRef
---@param pet Pet
function touch.click_pet(player, pet)
  local name = player:get_player_name()
  outbox.ask(name, "use", { who = name, on = pet.id })
  if player:get_wielded_item():is_empty() and kennel.pets[pet.id] then
    presses[name] = { pet = pet.id, lasted = 0 }
  end
end

---@param player ObjectRef?
---@param pos vector
function touch.click_node(player, pos)
  -- Machines from other mods click too, with a stand-in for a player.
  local name = player and player:get_player_name()
  if not (name and core.get_player_by_name(name)) then
    return
  elseif core.is_protected(pos, name) then
    return core.record_protection_violation(pos, name)
  end
  outbox.ask(name, "use", { who = name, on = space.cell(pos) })
end

---The host only judges a blow. Taking the health is the game's part.
---@param player ObjectRef
---@param pet Pet
---@param damage number
function touch.punch(player, pet, damage)
  local name = player:get_player_name()
  local is_fair_game = pet.attributes.owner == name or core.settings:get_bool("enable_pvp", true)
  if damage <= 0 or not is_fair_game or not core.settings:get_bool("enable_damage") then
    return
  end
  local blow = { what = "damage", who = name, target = pet.id, amount = damage, cause = "punch" }
  outbox.ask(name, "attempt", blow, function(is_allowed)
    if is_allowed and pet.attributes.health then
      pet.attributes.health = math.max(0, pet.attributes.health - damage)
      -- An earlier blow may have been its last.
      outbox.push("set", { who = pet.id, to = { health = pet.attributes.health } }, function() end)
      if kennel.pets[pet.id] then
        kennel.keep(pet)
      end
    end
  end)
end

---The engine reports only a button's going down, so this watches for the rest.
---@param elapsed number seconds
function touch.step(elapsed)
  for name, press in pairs(presses) do
    local player = core.get_player_by_name(name)
    press.lasted = press.lasted + elapsed
    if not (player and player:get_player_control().place) then
      presses[name] = nil
      if player and press.is_held then
        outbox.push("use", { who = name, hold = false }, function() end)
      end
    elseif press.lasted > LONGEST_CLICK and not press.is_held then
      press.is_held = true
      outbox.push("use", { who = name, on = press.pet, hold = true }, function() end)
    end
  end
end

return touch
