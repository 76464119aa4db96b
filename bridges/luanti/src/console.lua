-- Lists, explains and runs guests' commands. Each function is a verb of `/pet`, and returns any problem.

local import = ...
local arguments, catalogue, link, manual = import("arguments"), import("catalogue"), import("link"), import("manual")
local json, outbox, settings = import("json"), import("outbox"), import("settings")
local spelling, text = import("spelling"), import("text")

local console = {}

local function tell_all(player, lines)
  for _, line in ipairs(lines) do
    text.tell(player, line)
  end
end

---@param key "name"|"guest"|"command"
---@return Command[]
local function commands_with(key, typed)
  local found = {}
  for _, command in ipairs(catalogue.commands) do
    if text.fold(command[key]) == text.fold(typed) then
      table.insert(found, command)
    end
  end
  return found
end

---@param key "name"|"guest"|"command"
---@return string[]
local function every(key, commands)
  local values = {}
  for index, command in ipairs(commands) do
    values[index] = command[key]
  end
  return values
end

---A command goes by its guest's name and its own, or by its own alone if no other guest has one like it.
---@return Command?, string? problem
local function find(typed)
  if link.is_away() then
    return nil, link.NEEDED
  elseif typed == "" then
    return nil, "Which command? `/pet commands` lists them."
  end
  for _, key in ipairs({ "name", "command", "guest" }) do
    local found = commands_with(key, typed)
    if #found == 1 and key ~= "guest" then
      return found[1]
    elseif #found > 0 then
      return nil, ("Which command? There is %s."):format(table.concat(every("name", found), ", "))
    end
  end
  local has_guest = typed:find(".", 1, true)
  local suggestion = spelling.suggest(typed, every(has_guest and "name" or "command", catalogue.commands))
  return nil, ("There is no command `%s`. %s"):format(typed, suggestion or "`/pet commands` lists them.")
end

---Those with no description are mostly for programs, so they are only counted.
local function list_described(player)
  local undescribed = {}
  for _, command in ipairs(catalogue.commands) do
    if command.description then
      text.tell(player, manual.summary(command))
    else
      undescribed[command.guest] = true
    end
  end
  if next(undescribed) then
    local guests = table.concat(json.keys(undescribed), ", ")
    text.tell(player, ("These guests have more, which `/pet commands GUEST` lists: %s."):format(guests))
  end
end

---@param player string
---@param guest string or empty for all of them
---@return string? problem
function console.list(player, guest)
  local commands = commands_with("guest", guest)
  if link.is_away() then
    return link.NEEDED
  elseif guest == "" then
    list_described(player)
  elseif #commands == 0 then
    local suggestion = spelling.suggest(guest, every("guest", catalogue.commands))
    return ("No guest called `%s` has commands. %s"):format(guest, suggestion or "`/pet commands` lists them all.")
  end
  for _, command in ipairs(commands) do
    text.tell(player, manual.summary(command))
  end
  text.tell(player, "`/pet help COMMAND` explains one, and `/pet run COMMAND` runs it.")
end

---@param player string
---@param name string
---@return string? problem
function console.help(player, name)
  local command, problem = find(name)
  if not command then
    return problem
  end
  tell_all(player, manual.help(command))
end

---@param player string
---@param line string the command's name, and its arguments
---@return string? problem
function console.run(player, line)
  if not core.get_player_privs(player)[settings.privilege] then
    return ("Running a command needs the privilege `%s`."):format(settings.privilege)
  end
  local name, rest = text.first_word(line)
  local command, unknown = find(name)
  if not command then
    return unknown
  end
  local args, problem = arguments.parse(player, command, rest)
  if args == nil then
    return ("%s Usage: %s"):format(problem, manual.usage(command))
  end
  outbox.call(player, command.guest, command.command, args, function(result)
    tell_all(player, manual.result(result))
  end)
end

return console
