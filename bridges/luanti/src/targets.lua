-- The entity that a player means: by its name, by `me`, or by pointing at it and saying `this`.

local import = ...
local adoption, figures, pets, players = import("adoption"), import("figures"), import("pets"), import("players")
local space, spelling = import("space"), import("spelling")

---In nodes.
local POINTING_RANGE = 16

local targets = {}

local function is_seen_by(name, pet)
  return pet.attributes.visible_to_others ~= false or pet.attributes.owner == name
end

---@param name string a player who is online
---@return string? id
function targets.pointed_at(name)
  local player = core.get_player_by_name(name)
  local eyes = vector.offset(player:get_pos(), 0, player:get_properties().eye_height, 0)
  for hit in core.raycast(eyes, eyes + player:get_look_dir() * POINTING_RANGE) do
    if hit.type == "node" then
      local definition = core.registered_nodes[core.get_node(hit.under).name]
      if not definition or definition.walkable then
        return nil
      end
    elseif hit.ref:is_player() and hit.ref ~= player then
      return hit.ref:get_player_name()
    else
      local pet = figures.pet_of(hit.ref)
      if pet and pets.live[pet.id] == pet and is_seen_by(name, pet) then
        return pet.id
      end
    end
  end
end

---Whatever a player could name. Where two share a name, the first is meant: their own pets, players, then the nearest.
---@return { name: string, id: string }[]
local function candidates(name)
  local found, others, here = {}, {}, core.get_player_by_name(name):get_pos()
  for _, pet in ipairs(adoption.pets_of(name)) do
    table.insert(found, { name = adoption.name_of(pet), id = pet.id })
  end
  for _, player in ipairs(core.get_connected_players()) do
    table.insert(found, { name = player:get_player_name(), id = player:get_player_name() })
  end
  for id, pet in pairs(pets.live) do
    if is_seen_by(name, pet) then
      local distance = pet.attributes.owner == name and 0 or vector.distance(here, space.pos(pet.at))
      table.insert(others, { name = adoption.name_of(pet), id = id, distance = distance })
    end
  end
  table.sort(others, function(a, b) return a.distance < b.distance end)
  table.insert_all(found, others)
  return found
end

---@param name string a player who is online
---@param word Word in quotes, `me` and `this` are only names
---@return string? id, string? problem
function targets.find(name, word)
  local typed, known = word.text:lower(), {}
  if typed == "me" and not word.is_quoted then
    return name
  elseif typed == "this" and not word.is_quoted then
    return targets.pointed_at(name), "You aren't pointing at a pet."
  end
  for _, candidate in ipairs(candidates(name)) do
    if candidate.name:lower() == typed or candidate.id == word.text then
      if pets.live[candidate.id] or players.is_mirrored(candidate.id) then
        return candidate.id
      end
      return nil, ("%s is too far off to hear."):format(candidate.name)
    end
    table.insert(known, candidate.name)
  end
  local advice = spelling.suggest(word.text, known) or "`/pet mine` lists yours, and `this` is the one you point at."
  return nil, ("No pet here is called `%s`. %s"):format(word.text, advice)
end

return targets
