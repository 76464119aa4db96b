-- The service `petting`. Registering makes entries under its topics, so it works whether or not the engine is loaded.
-- Using a key again replaces what it named.

local check = require("petwright.check")
local Entity = require("petwright.entity")
local handlers = require("petwright.handlers")
local json = require("petwright.json")
local registry = require("petwright.registry")
local requests = require("petwright.requests")

---@alias pw.Hook "CanPet"|"ReachAngle"|"PetStart"|"PetHold"|"PetEnd"
---@alias pw.PettingRule "Npc"|"Player"|"PlayerRequirement"|"Hand"
---@alias pw.PettingMode "Tap"|"Hold"
---@alias pw.PettingSource "Local"|"Synced"|"Manual"
---@alias pw.PettingReason "Released"|"Timeout"|"TargetLost"|"Replaced"|"WorldUnload"|"Manual"

---@class pw.Definition
---@field display_name? string
---@field allow_world_pet? boolean
---@field show_chat_button? boolean
---@field button_text? string

---@class pw.PettingTerms
---@field definition? pw.Definition
---@field priority? integer The lower number wins. The default is 100.

---@class pw.HookOptions
---@field priority? integer
---@field target_kind? "Player"|"Npc"
---@field filter? pw.Pattern|fun(target: pw.Entity): any

---What a hook's function sees.
---@class pw.Petting
---@field patter pw.Entity
---@field target pw.Entity By the end it may have gone.
---@field patter_label string
---@field target_label string
---@field source pw.PettingSource
---@field tick integer
---@field issuer string The owner that applied the pet.
---@field mode pw.PettingMode? For `PetStart`.
---@field reason pw.PettingReason? For `PetEnd`.

---@class pw.Session
---@field patter pw.Entity
---@field target pw.Entity
---@field source pw.PettingSource
---@field issuer string
---@field started_tick integer
---@field last_refresh_tick integer

local ENGINE = "petting"
local API_VERSION = 2
local HIGH_PRIORITY = 0
local KIND_KEY = "definition"
local SOURCES = { "Local", "Synced", "Manual" }

local petting = {}

local function hook_topic(hook)
  return ENGINE .. "/hook/" .. check.one_of(hook, "hook", { "CanPet", "ReachAngle", "PetStart", "PetHold", "PetEnd" })
end

local function rule_topic(rule)
  return ENGINE .. "/rule/" .. check.one_of(rule, "rule", { "Npc", "Player", "PlayerRequirement", "Hand" })
end

---The kind is spelt as the host spells species.
local function kind_topic(kind)
  local folded = check.text(kind, "kind"):match("^%s*(.-)%s*$"):lower():gsub("[- ]", "_"):gsub("^minecraft:", "")
  return ENGINE .. "/kind/" .. folded
end

---The engine passes over an entry that it can't read, so a mistake must be caught here.
local function check_terms(options)
  options = check.options(options, "options", { "definition", "priority" })
  local definition =
    check.options(options.definition, "definition", { "display_name", "allow_world_pet", "show_chat_button", "button_text" })
  check.optional(check.text, definition.display_name, "definition.display_name")
  check.optional(check.flag, definition.allow_world_pet, "definition.allow_world_pet")
  check.optional(check.flag, definition.show_chat_button, "definition.show_chat_button")
  check.optional(check.text, definition.button_text, "definition.button_text")
  return definition, options.priority
end

local function check_predicate(predicate, name)
  return type(predicate) == "function" and predicate or check.json_table(predicate, name)
end

---Makes an entry, with its predicate as the entry's condition or as a callback.
local function put(topic, key, data, priority, predicate)
  if type(predicate) ~= "function" then
    registry.put(topic, key, data, { priority = priority, condition = predicate })
    return
  end
  data.predicate = ("%s %s predicate"):format(topic, key)
  handlers.callback(ENGINE, data.predicate, function(subject)
    return not not predicate(subject.item or Entity.from_id(subject.id))
  end)
  registry.put(topic, key, data, { priority = priority })
end

---Makes a species pettable, and any that is `like` it. Doing so again changes only the definition.
---@param kind string
---@param options? pw.PettingTerms
function petting.add_kind(kind, options)
  local topic = kind_topic(kind)
  local definition, priority = check_terms(options)
  local earlier = registry.entries(topic)[1]
  put(topic, KIND_KEY, { definition = definition }, earlier and earlier.priority or priority)
end

---@param kind string
---@return boolean was_there
function petting.remove_kind(kind)
  return registry.remove(kind_topic(kind), KIND_KEY)
end

---@param rule pw.PettingRule
---@param key string
---@param predicate pw.Pattern|fun(subject: any): any A function is given the target, or for `Hand` the item's name.
---@param options? pw.PettingTerms For an `Npc` rule.
function petting.add_rule(rule, key, predicate, options)
  local definition, priority = check_terms(options)
  put(rule_topic(rule), key, { definition = definition }, priority, check_predicate(predicate, "predicate"))
end

---@param rule pw.PettingRule
---@param key string
---@return boolean was_there
function petting.remove_rule(rule, key)
  return registry.remove(rule_topic(rule), key)
end

---@return pw.Petting
local function petting_of(message)
  return {
    patter = Entity.from_id(message.patter.id),
    target = Entity.from_id(message.target.id),
    patter_label = message.patter.label,
    target_label = message.target.label,
    source = message.source,
    tick = message.tick,
    issuer = message.issuer,
    mode = message.mode,
    reason = message.reason,
  }
end

---For `CanPet`, `run` answers true, false or `{ cancel = reason }`, and for `ReachAngle` a number or nil. Both may only read.
---@param hook pw.Hook
---@param key string
---@param run fun(petting: pw.Petting): boolean|number|{ cancel: string }|nil
---@param options? pw.HookOptions
function petting.subscribe(hook, key, run, options)
  local topic = hook_topic(hook)
  check.callable(run, "run")
  options = check.options(options, "options", { "priority", "target_kind", "filter" })
  if options.target_kind ~= nil then check.one_of(options.target_kind, "target_kind", { "Player", "Npc" }) end
  check.optional(check_predicate, options.filter, "filter")
  local handler = handlers.callback(ENGINE, hook .. " " .. check.text(key, "key"), function(message)
    local answer = run(petting_of(message))
    if hook == "CanPet" or hook == "ReachAngle" then return answer end
    return nil
  end)
  put(topic, key, { handler = handler, target_kind = options.target_kind }, options.priority, options.filter)
end

---@param hook pw.Hook
---@param key string
---@return boolean was_there
function petting.unsubscribe(hook, key)
  return registry.remove(hook_topic(hook), key)
end

---Refuses taps on the targets that match. It needs no callback, so it holds while this guest is faulted.
---@param key string
---@param pattern pw.Pattern
---@param reason string
function petting.refuse(key, pattern, reason)
  local handler = { cancel = check.text(reason, "reason") }
  put(hook_topic("CanPet"), key, { handler = handler }, HIGH_PRIORITY, check.json_table(pattern, "pattern"))
end

---Removes all of this guest's kinds, rules and hooks.
---@return integer count
function petting.clear()
  return registry.clear(ENGINE)
end

---A target's open sessions. It needs no request, so it works inside a hook too.
---@param target pw.Entity
---@return pw.Session[]
function petting.sessions(target)
  local prefix = ("session/%d/"):format(check.entity(target, "target").id)
  local sessions = json.list()
  if not registry.is_loaded(ENGINE) then return sessions end
  for index, row in ipairs(requests.query(ENGINE, prefix)) do
    local session = row[2]
    session.patter, session.target = Entity.from_id(session.patter.id), target
    sessions[index] = session
  end
  return sessions
end

---Runs one of the engine's commands, with the version put in front of `args`.
---@param command string
---@param args pw.Json[]
---@param on_result? fun(result: pw.Json)
function petting.request(command, args, on_result)
  requests.request_now(ENGINE, command, { API_VERSION, table.unpack(check.json_table(args, "args")) }, on_result)
end

---A hold is checked only for a living target: ask `may_hold` first, and apply it again every 10 ticks.
---@param patter pw.Entity
---@param target pw.Entity
---@param options? { mode?: pw.PettingMode, source?: pw.PettingSource }
---@param on_result? fun(outcome: { applied: boolean, code: string, reason?: string })
function petting.apply(patter, target, options, on_result)
  options = check.options(options, "options", { "mode", "source" })
  local mode = check.one_of(options.mode or "Tap", "mode", { "Tap", "Hold" })
  local source = check.one_of(options.source or "Local", "source", SOURCES)
  petting.request("ApplyPet", { check.entity(patter, "patter"), check.entity(target, "target"), mode, source }, on_result)
end

---Ends a session.
---@param patter pw.Entity
---@param target pw.Entity
---@param options? { source?: pw.PettingSource }
---@param on_result? fun(was_open: boolean)
function petting.release(patter, target, options, on_result)
  local source = check.one_of(check.options(options, "options", { "source" }).source or "Local", "source", SOURCES)
  petting.request("EndPet", { check.entity(patter, "patter"), check.entity(target, "target"), "Released", source }, on_result)
end

---Runs `run` if the patter can pet with what they hold, and the target's definition has `allow_world_pet`. The engine
---leaves both checks to its consumers. With no engine loaded, nothing runs.
---@param patter pw.Entity
---@param target pw.Entity
---@param run fun()
function petting.may_touch(patter, target, run)
  check.entity(patter, "patter")
  check.entity(target, "target")
  check.callable(run, "run")
  if not registry.is_loaded(ENGINE) then return end
  petting.request("IsPetHand", { patter }, function(is_pet_hand)
    if not is_pet_hand then return end
    petting.request("GetDefinition", { target }, function(definition)
      if definition and definition.allow_world_pet then run() end
    end)
  end)
end

---As `may_touch`, but it must also pass every check that the engine makes of a tap, except the cooldown.
---@param patter pw.Entity
---@param target pw.Entity
---@param run fun()
function petting.may_hold(patter, target, run)
  check.callable(run, "run")
  petting.may_touch(patter, target, function()
    petting.request("CanPet", { patter, target }, function(can_pet)
      if can_pet then run() end
    end)
  end)
end

return petting
