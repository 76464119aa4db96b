-- The chat command `/pet`.

local import = ...
local adoption, console, json = import("adoption"), import("console"), import("json")
local outbox, pets, spelling, status = import("outbox"), import("pets"), import("spelling"), import("status")
local supplies, text = import("supplies"), import("text")

local LONGEST_LINE = 500

local function no_such_pet(name)
  return ("You have no pet called `%s`. `/pet mine` lists yours."):format(name)
end

---Each takes the player's name and the rest of the line, and returns the problem if there is one.
---@type table<string, fun(player: string, rest: string): string?>
local verbs = {
  commands = console.list,
  run = console.run,
  items = supplies.list,
  get = supplies.give,
}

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
  return adoption.adopt(player, text.first_word(rest))
end

function verbs.mine(player)
  local own = adoption.pets_of(player)
  for _, pet in ipairs(own) do
    text.tell(player, status.describe(pet))
  end
  return #own == 0 and "You have adopted no pet." or nil
end

function verbs.order(player, rest)
  local order, name = text.first_word(rest)
  local pet = adoption.find(player, name)
  if not pet then
    return no_such_pet(name)
  elseif not pets.live[pet.id] then
    return ("%s is too far off to hear."):format(adoption.name_of(pet))
  end
  outbox.call(player, "life", "order", { pet = pet.id, order = order }, function(result)
    text.tell(player, ("%s will %s."):format(adoption.name_of(pet), result.order))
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
  .. "order <order> <name> | release <name> | commands [<guest>] | help <command> | run <command> [<arguments>] | "
  .. "items | get <item> [<count>]"

function verbs.help(player, command)
  if command == "" then
    return "/pet " .. USAGE
  end
  return console.help(player, command)
end

local function no_such_verb(verb)
  local suggestion = verb ~= "" and spelling.suggest(verb, json.keys(verbs))
  return (suggestion and suggestion .. " " or "") .. "/pet " .. USAGE
end

core.register_chatcommand("pet", {
  params = USAGE,
  description = "Choose a cosmetic pet, adopt a living one, or use what pet mods add",
  func = function(player, line)
    if not core.get_player_by_name(player) then
      return false, "Only a player in the game can have a pet."
    elseif #line > LONGEST_LINE then
      return false, "That line is too long."
    end
    local verb, rest = text.first_word(text.plain(line))
    local run = verbs[verb:lower()] or function() return no_such_verb(verb) end
    local problem = run(player, rest)
    if problem then
      text.tell(player, problem)
    end
    return true
  end,
})
