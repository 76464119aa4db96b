-- The pets that the host has now. One that the game keeps is there only while a player is near.

local import = ...
local blocks, figures, items, kennel = import("blocks"), import("figures"), import("items"), import("kennel")
local json, link, outbox, space = import("json"), import("link"), import("outbox"), import("space")
local terrain, text = import("terrain"), import("text")

---How many surveys a kept pet stays for once it is alone, which gives it time to catch up with its owner.
local LINGERS = 16

local pets = {
  ---@type table<string, Pet>
  live = {},
  ---Why the host wouldn't have each of these kept pets.
  ---@type table<string, string>
  refused = {},
}

---@type table<string, integer> by id, in surveys
local alone_for = {}
---@type table<string, Listener> by id
local newcomers = {}
---The attributes that are sent one by one, for pets that the host refused whole. One may be of a mod that has gone.
---@type table<string, table<string, true>> by id
local doubted = {}
local is_review_due = false

local function drop(id)
  pets.live[id], alone_for[id] = nil, nil
  figures.erase(id)
end

local function has_ground(pet)
  local feet = space.node_pos(pet.at)
  return terrain.told(feet) ~= blocks.UNKNOWN and terrain.told(vector.offset(feet, 0, -1, 0)) ~= blocks.UNKNOWN
end

---@return table<string, true>? keys
local function mods_attributes(pet)
  local keys = {}
  for key in pairs(pet.attributes) do
    if key:find(":") and not key:find("^petwright:") then
      keys[key] = true
    end
  end
  return next(keys) and keys
end

---One that the host won't have stays in the pet's record, for when its mod is back.
---@param send fun(verb: string, action: table, listener: Listener)
local function offer_doubted(pet, send)
  local keys = doubted[pet.id] or {}
  for key in pairs(keys) do
    send("set", { who = pet.id, to = { [key] = pet.attributes[key] } }, function(_, problem)
      keys[key] = problem and true
    end)
  end
end

local function wake(batch, pet)
  local spawn = { id = pet.id, kind = pet.kind, at = pet.at, yaw = pet.yaw }
  local held_back = doubted[pet.id] and mods_attributes(pet)
  for key, value in pairs(pet.attributes) do
    if not (held_back and held_back[key]) then
      spawn[key] = value
    end
  end
  doubted[pet.id] = held_back
  pets.live[pet.id] = pet
  batch:add("spawn", spawn, function(result, problem)
    local listener = newcomers[pet.id]
    newcomers[pet.id] = nil
    if problem then
      drop(pet.id)
    end
    if listener then
      listener(result, problem)
    elseif problem and not held_back and mods_attributes(pet) then
      doubted[pet.id] = {}
    elseif problem then
      pets.refused[pet.id] = problem
      text.log("warning", ("The host won't have %s, whose record is kept: %s"):format(pet.id, problem))
    end
  end)
  offer_doubted(pet, function(...) batch:add(...) end)
end

---@param batch Batch
function pets.report(batch)
  if not is_review_due then
    return
  end
  is_review_due = false
  for id, pet in pairs(kennel.pets) do
    if not batch:has_room() then
      return
    elseif pets.live[id] then
      if (alone_for[id] or 0) > LINGERS then
        drop(id)
        batch:add("remove", { who = id })
      end
    elseif not pets.refused[id] and terrain.is_near_player(space.pos(pet.at)) and has_ground(pet) then
      wake(batch, pet)
    end
  end
end

function pets.survey()
  is_review_due = true
  for id, pet in pairs(pets.live) do
    if terrain.is_near_player(space.pos(pet.at)) then
      alone_for[id] = nil
    else
      alone_for[id] = (alone_for[id] or 0) + 1
    end
  end
end

function pets.reset()
  for id in pairs(pets.live) do
    drop(id)
  end
  pets.refused, doubted = {}, {}
end

function pets.try_refused_again()
  pets.refused = {}
  for _, pet in pairs(pets.live) do
    offer_doubted(pet, outbox.push)
  end
end

---Keeps a new pet.
---@param pet Pet
---@param listener Listener hears whether the host would have it
function pets.add(pet, listener)
  kennel.keep(pet)
  newcomers[pet.id], is_review_due = listener, true
end

---Removes a pet from both sides, for good.
---@param id string
function pets.discard(id)
  if pets.live[id] then
    -- It may have died in the exchange that is under way, which is just as good.
    outbox.push("remove", { who = id }, function() end)
  end
  drop(id)
  kennel.discard(id)
  newcomers[id], pets.refused[id], doubted[id] = nil, nil, nil
end

---@param event table an `update` event
function pets.update(event)
  local pet = pets.live[event.id]
  if not pet and not (event.kind and event.at) then
    return
  end
  pet = pet or { id = event.id, attributes = {} }
  pets.live[pet.id] = pet
  for _, key in ipairs({ "kind", "at", "yaw", "size" }) do
    pet[key] = event[key] or pet[key]
  end
  for key, value in pairs(event.attributes or {}) do
    if value == json.NULL then
      value = nil
    end
    pet.attributes[key] = value
  end

  if pet.kind == "item" then
    items.drop(space.pos(pet.at), pet.attributes.item or "", pet.attributes.count or 1)
    pets.discard(pet.id)
  elseif event.keep == false then
    kennel.discard(pet.id)
  elseif event.keep or kennel.pets[pet.id] then
    kennel.keep(pet)
  end
end

---@param event table a `remove` event. If it is the echo of the game's own, the pet is no longer live.
function pets.remove(event)
  local pet = pets.live[event.id]
  if pet then
    if kennel.pets[pet.id] and pet.attributes.owner then
      text.tell(pet.attributes.owner, ("%s is gone (%s)."):format(pet.attributes.name or pet.id, event.reason))
    end
    drop(pet.id)
    kennel.discard(pet.id)
  end
end

---@return vector[]
function pets.positions()
  local positions = {}
  for id, pet in pairs(pets.live) do
    if kennel.pets[id] then
      table.insert(positions, space.pos(pet.at))
    end
  end
  return positions
end

function pets.draw()
  for id, pet in pairs(pets.live) do
    local owner = pet.attributes.owner
    -- With the host away, nothing else would take a cosmetic pet off with its owner.
    if link.is_away() and not kennel.pets[id] and owner and not core.get_player_by_name(owner) then
      figures.erase(id)
    elseif pet.size then
      figures.draw(pet)
    end
  end
end

return pets
