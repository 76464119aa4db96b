-- The pets that the game keeps, and the host's clock, in the mod's storage.

local import = ...
local text = import("text")

local PREFIX = "pet:"
local SAVE_EVERY = 2

local storage = core.get_mod_storage()

---@class Pet
---@field id string
---@field kind string
---@field at Point
---@field yaw number
---@field attributes table<string, any>
---@field size number[]? its width and height, once the host has said

local kennel = {
  ---@type table<string, Pet>
  pets = {},
  clock = tonumber(storage:get_string("clock")) or 0,
}

---@type table<Pet, true>
local unsaved = {}
local since_save = 0

for key, json in pairs(storage:to_table().fields) do
  if key:sub(1, #PREFIX) == PREFIX then
    local pet = core.parse_json(json)
    if type(pet) == "table" and type(pet.kind) == "string" and type(pet.at) == "table" and #pet.at == 3 then
      pet.id, pet.attributes = key:sub(#PREFIX + 1), pet.attributes or {}
      kennel.pets[pet.id] = pet
    else
      text.log("error", ("The record `%s` can't be read, and is left as it is."):format(key))
    end
  end
end

---The clock goes with the pets, since their attributes hold times.
local function save()
  for pet in pairs(unsaved) do
    local record = { kind = pet.kind, at = pet.at, yaw = pet.yaw, attributes = pet.attributes }
    storage:set_string(PREFIX .. pet.id, assert(core.write_json(record)))
  end
  storage:set_string("clock", ("%.0f"):format(kennel.clock))
  unsaved, since_save = {}, 0
end

---Keeps a pet, or notes that it has changed.
---@param pet Pet
function kennel.keep(pet)
  local is_new = not kennel.pets[pet.id]
  kennel.pets[pet.id], unsaved[pet] = pet, true
  if is_new then
    save()
  end
end

---@param id string
function kennel.discard(id)
  local pet = kennel.pets[id]
  if pet then
    kennel.pets[id], unsaved[pet] = nil, nil
    storage:set_string(PREFIX .. id, "")
  end
end

---@return integer number one that this world has never given out
function kennel.next_number()
  storage:set_int("adoptions", storage:get_int("adoptions") + 1)
  return storage:get_int("adoptions")
end

---@param elapsed number seconds
function kennel.step(elapsed)
  since_save = since_save + elapsed
  if since_save >= SAVE_EVERY then
    save()
  end
end

core.register_on_shutdown(save)

return kennel
