-- A player's own kept pets, which go by name.

local import = ...
local catalogue, json, kennel, link = import("catalogue"), import("json"), import("kennel"), import("link")
local names, pets, settings, space = import("names"), import("pets"), import("settings"), import("space")
local text = import("text")

local LONGEST_NAME = 48

local adoption = {}

---@param pet Pet
function adoption.name_of(pet)
  return pet.attributes.name or pet.id
end

---@param owner string
---@return Pet[]
function adoption.pets_of(owner)
  local own = {}
  for _, pet in pairs(kennel.pets) do
    if pet.attributes.owner == owner then
      table.insert(own, pet)
    end
  end
  table.sort(own, function(a, b) return a.id < b.id end)
  return own
end

---@param owner string
---@param name string
---@return Pet?
function adoption.find(owner, name)
  for _, pet in ipairs(adoption.pets_of(owner)) do
    if adoption.name_of(pet):lower() == name:lower() then
      return pet
    end
  end
end

---The usual animals, and guests' own species that have a look, which go without their prefix where they can.
---@return table<string, string> species by what a player calls each
local function adoptable()
  local animals = table.copy(names.adoptable)
  for _, kind in ipairs(json.keys(catalogue.looks.species)) do
    local short = text.without_prefix(kind)
    if short ~= kind then
      animals[animals[short] and kind or short] = kind
    end
  end
  return animals
end

---@param owner string a player who is online
---@param animal string
---@param name string
---@return string? problem
function adoption.adopt(owner, animal, name)
  local animals, usual_name = adoptable(), text.without_prefix(text.fold(animal))
  local kind = animals[text.fold(animal)]
  name = name ~= "" and name or text.title(usual_name)
  if not kind then
    return "You may adopt: " .. table.concat(json.keys(animals), ", ")
  elseif link.is_away() then
    return link.NEEDED
  elseif not core.get_player_privs(owner)[settings.privilege] then
    return ("Adopting needs the privilege `%s`."):format(settings.privilege)
  elseif #adoption.pets_of(owner) >= settings.max_adopted then
    return ("You may adopt %d at most. `/pet release NAME` makes room."):format(settings.max_adopted)
  elseif text.length(name) > LONGEST_NAME then
    return ("A name is at most %d characters."):format(LONGEST_NAME)
  elseif adoption.find(owner, name) then
    return ("You have a pet called %s. Give this one another name."):format(name)
  end
  local pet = {
    -- No player's name has a dot in it, and slashes are for guests' ids.
    id = ("%s.%s-%d"):format(owner, usual_name:gsub("%W", "_"), kennel.next_number()),
    kind = kind,
    at = space.point(core.get_player_by_name(owner):get_pos()),
    yaw = 0,
    attributes = { owner = owner, name = name },
  }
  pets.add(pet, function(_, problem)
    if problem then
      pets.discard(pet.id)
    end
    text.tell(owner, problem or ("%s is yours."):format(name))
  end)
end

return adoption
