-- Tells the host who is playing, where they are and what they hold.

local import = ...
local deaths, items, settings = import("deaths"), import("items"), import("settings")
local space, text = import("space"), import("text")

---In nodes. Anything farther between two exchanges is a teleport.
local LONGEST_STRIDE = 16
---In microseconds. Privileges come from a database, and a mod can change them with no callback.
local PRIVILEGES_LAST = 1e6

core.register_privilege("petwright_admin", {
  description = "Has every permission that petwright's guests ask for",
  give_to_singleplayer = false,
})

local players = {}

---What the host has of a player.
---@class Known
---@field at Point
---@field yaw number
---@field attributes table<string, string> each as JSON, to compare
---@field permissions string[]?
---@field due number when to read the permissions again
---@field is_refused boolean?
---@field death { cause: string?, killer: string? }? one that the host has yet to hear of

---@type table<string, Known>
local told = {}

---@param name string
---@return string[]
local function permissions_of(name)
  local privileges = core.get_player_privs(name)
  if privileges.petwright_admin then
    return { "*" }
  elseif privileges[settings.privilege] then
    return { "petwright.pet.*", unpack(settings.permissions) }
  end
  return {}
end

---The engine knows nothing of sleep, but a mod for beds keeps a global table of who is in one.
---@param name string
---@return boolean
local function is_in_bed(name)
  for _, mod in ipairs(settings.bed_mods) do
    local beds = rawget(_G, mod)
    if type(beds) == "table" and type(beds.player) == "table" and beds.player[name] then
      return true
    end
  end
  return false
end

---Guests see only the stack in a player's hand.
local function attributes_of(player, name, known)
  local stack = player:get_wielded_item()
  local item = stack:is_empty() and "" or items.name_of(stack)
  if core.get_us_time() >= known.due then
    known.permissions, known.due = permissions_of(name), core.get_us_time() + PRIVILEGES_LAST
  end
  return {
    health = player:get_hp(),
    holding = item,
    inventory = item == "" and {} or { [item] = stack:get_count() },
    permissions = known.permissions,
    sleeping = is_in_bed(name),
    sneaking = player:get_player_control().sneak,
  }
end

local function changes_to(player, name, known)
  local changes = {}
  for key, value in pairs(attributes_of(player, name, known)) do
    local json = core.write_json(value)
    if json ~= known.attributes[key] then
      known.attributes[key], changes[key] = json, value
    end
  end
  return changes
end

---The host takes a death's cause from the blow before it. The player may be back on their feet by now.
local function report_death(batch, name, known)
  local cause, killer, health = known.death.cause, known.death.killer, tonumber(known.attributes.health)
  known.death = nil
  -- If it is 0, a guest did it.
  if health > 0 then
    killer = killer and players.is_mirrored(killer) and killer or nil
    batch:add("attempt", { what = "damage", who = killer, target = name, amount = health, cause = cause })
    batch:add("set", { who = name, to = { health = 0 } })
    known.attributes.health = core.write_json(0)
  end
end

local function report_one(batch, moves, player)
  local name, at = player:get_player_name(), space.point(player:get_pos())
  local yaw = math.floor(math.deg(player:get_look_horizontal()) + 0.5) % 360
  local known = told[name]
  if not known then
    told[name] = { at = at, yaw = yaw, attributes = {}, due = 0 }
    local spawn = changes_to(player, name, told[name])
    spawn.id, spawn.kind, spawn.at, spawn.yaw = name, "player", at, yaw
    return batch:add("spawn", spawn, function(_, problem)
      told[name].is_refused = problem ~= nil
      if problem then
        text.log("warning", ("The host won't have the player %s: %s"):format(name, problem))
      end
    end)
  elseif known.is_refused then
    -- Their name may be something else's id.
    return
  elseif known.death then
    report_death(batch, name, known)
  end
  local stride = vector.distance(space.pos(at), space.pos(known.at))
  if stride > LONGEST_STRIDE then
    batch:add("teleport", { who = name, to = at })
  end
  if (stride > 0 and stride <= LONGEST_STRIDE) or yaw ~= known.yaw then
    table.insert(moves, { who = name, to = at, yaw = yaw })
  end
  known.at, known.yaw = at, yaw
  local changes = changes_to(player, name, known)
  if next(changes) then
    batch:add("set", { who = name, to = changes })
  end
end

---@param batch Batch
function players.report(batch)
  for name, known in pairs(told) do
    if not core.get_player_by_name(name) then
      told[name] = nil
      if not known.is_refused then
        batch:add("quit", { who = name })
        batch:add("remove", { who = name })
      end
    end
  end
  local moves = {}
  for _, player in ipairs(core.get_connected_players()) do
    report_one(batch, moves, player)
  end
  if #moves > 0 then
    batch:add("move", { entities = moves })
  end
end

function players.reset()
  told = {}
end

---@param id string
function players.is_mirrored(id)
  return told[id] ~= nil and not told[id].is_refused
end

---@return vector[]
function players.positions()
  local positions = {}
  for index, player in ipairs(core.get_connected_players()) do
    positions[index] = player:get_pos()
  end
  return positions
end

---Whatever the host changed about a player is put right in the next report, unless the game comes to agree.
---@param event table an `update` event
function players.update(event)
  local known, player = told[event.id], core.get_player_by_name(event.id)
  known.at, known.yaw = event.at or known.at, event.yaw or known.yaw
  for key, value in pairs(event.attributes or {}) do
    local was = known.attributes[key]
    known.attributes[key] = core.write_json(value)
    if key == "health" and player and value ~= tonumber(was) then
      player:set_hp(math.max(0, player:get_hp() + math.floor(value - tonumber(was) + 0.5)))
    end
  end
end

---@param event table a `teleport` event
function players.teleport(event)
  local player = event.guest and told[event.id] and core.get_player_by_name(event.id)
  if player then
    player:set_pos(space.pos(event.at))
  end
end

core.register_on_dieplayer(function(player, reason)
  local known = told[player:get_player_name()]
  if known then
    local cause, killer = deaths.explain(reason or {})
    known.death = { cause = cause, killer = killer }
  end
end)

return players
