-- The chat command `/pet`.

local import = ...
local adoption, names, outbox, pets = import("adoption"), import("names"), import("outbox"), import("pets")
local space, text = import("space"), import("text")

local LONGEST_LINE = 500

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end

local function first_word(line)
  return line:match("^%s*(%S*)%s*(.-)%s*$")
end

local function no_such_pet(name)
  return ("You have no pet called `%s`. `/pet mine` lists yours."):format(name)
end

---@param pet Pet
local function describe(pet)
  local facts = { "at " .. core.pos_to_string(space.node_pos(pet.at)) }
  for _, key in ipairs({ "health", "hunger", "thirst", "energy", "mood", "order", "activity" }) do
    local value = pet.attributes[key]
    if value then
      table.insert(facts, key .. " " .. (type(value) == "number" and math.floor(value + 0.5) or tostring(value)))
    end
  end
  table.insert(facts, pets.refused[pet.id] and "away, as " .. pets.refused[pet.id])
  return ("%s (%s): %s"):format(adoption.name_of(pet), pet.kind, table.concat(facts, ", "))
end

---Each takes the player's name and the rest of the line, and returns the problem if there is one.
---@type table<string, fun(player: string, rest: string): string?>
local verbs = {}

function verbs.list(player)
  outbox.call(player, "pets", "menu", nil, function(menu)
    local allowed = {}
    for _, pet in ipairs(menu.pets) do
      table.insert(allowed, pet.allowed and pet.id or nil)
    end
    text.tell(player, #allowed > 0 and "You may choose: " .. table.concat(allowed, ", ") or "You may choose no pet.")
  end)
end

function verbs.choose(player, species)
  if species == "" then
    return "Choose what? `/pet list` shows the choice."
  end
  outbox.call(player, "pets", "select", { pet = species }, function(profile)
    text.tell(player, ("Your pet is now: %s."):format(text.title(profile.pet)))
  end)
end

for verb, command in pairs({ edit = "settings", recall = "recall", dismiss = "dismiss" }) do
  verbs[verb] = function(player) outbox.call(player, "pets", command) end
end

function verbs.adopt(player, rest)
  local animal, name = first_word(rest)
  if not names.adoptable[animal:lower()] then
    return "You may adopt: " .. table.concat(sorted_keys(names.adoptable), ", ")
  end
  return adoption.adopt(player, animal:lower(), name)
end

function verbs.mine(player)
  local own = adoption.pets_of(player)
  for _, pet in ipairs(own) do
    text.tell(player, describe(pet))
  end
  return #own == 0 and "You have adopted no pet." or nil
end

function verbs.order(player, rest)
  local order, name = first_word(rest)
  local pet = adoption.find(player, name)
  if not pet then
    return no_such_pet(name)
  elseif not pets.live[pet.id] then
    return ("%s is too far off to hear."):format(adoption.name_of(pet))
  end
  outbox.call(player, "life", "order", { pet = pet.id, order = order }, function(status)
    text.tell(player, ("%s will %s."):format(adoption.name_of(pet), status.order))
  end)
end

function verbs.release(player, name)
  local pet = adoption.find(player, name)
  if not pet then
    return no_such_pet(name)
  end
  pets.discard(pet.id)
  text.tell(player, ("%s has left for good."):format(adoption.name_of(pet)))
end

local USAGE = "list | choose <species> | edit | recall | dismiss | adopt <animal> [<name>] | mine | "
  .. "order <order> <name> | release <name>"

core.register_chatcommand("pet", {
  params = USAGE,
  description = "Choose a cosmetic pet, or adopt a living one",
  func = function(player, line)
    if not core.get_player_by_name(player) then
      return false, "Only a player in the game can have a pet."
    elseif #line > LONGEST_LINE then
      return false, "That line is too long."
    end
    local verb, rest = first_word(text.plain(line))
    local run = verbs[verb:lower()] or function() return "/pet " .. USAGE end
    local problem = run(player, rest)
    if problem then
      text.tell(player, problem)
    end
    return true
  end,
})
