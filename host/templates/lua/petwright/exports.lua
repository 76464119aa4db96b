-- The WIT's exports, which runtime/exports.c calls. They hand each of the host's calls to what guest.lua registered.
-- Each returns its refusal, or else nil and its result. An error that one raises is a fault.

require("petwright")
local errors = require("petwright.errors")
local host = require("petwright.host")
local registered = require("petwright.handlers").registered

local MANIFEST_LISTS = { "grants", "claims", "items", "publishes" }

local exports = {}

local function for_the_log(refusal)
  return refusal and { code = refusal.code, message = errors.printable(tostring(refusal)) }
end

---Whoever asked is given the guest's own words with no file and line.
local function for_the_caller(refusal, result)
  if not refusal then return nil, result end
  local message = errors.printable(refusal.is_own and refusal.message or tostring(refusal))
  return { code = refusal.code, message = message, config_path = refusal.config_path }
end

---The world may have moved on since an event or a request, so a missing entity is no mistake.
local function log_unless_gone(refusal)
  if refusal and refusal.code ~= "gone" then host.log_write("error", for_the_log(refusal).message) end
end

local function run_each(handlers, argument)
  for _, run in ipairs(handlers) do
    local refusal = errors.guarded(run, argument)
    if refusal then return for_the_log(refusal) end
  end
end

---@return pw.Guest
local function load_guest()
  local guest = require("guest")
  if type(guest) ~= "table" or type(guest.manifest) ~= "table" or type(guest.start) ~= "function" then
    error("guest.lua must end with `return { manifest = manifest, start = start }`", 0)
  end
  return guest
end

---An empty table would be written as an object.
local function mark_as_list(value)
  if type(value) == "table" and next(value) == nil then setmetatable(value, host.Array) end
end

---The host reports a manifest's wrong types, so anything but a table is passed over.
local function entries_of(value)
  return pairs(type(value) == "table" and value or {})
end

local function manifest_text()
  local manifest = load_guest().manifest
  for _, key in ipairs(MANIFEST_LISTS) do
    mark_as_list(manifest[key])
  end
  for _, event in entries_of(manifest.events) do
    mark_as_list(type(event) == "table" and event.keys)
  end
  for _, block in entries_of(manifest.blocks) do
    mark_as_list(type(block) == "table" and block.traits)
  end
  for _, traits in entries_of(manifest.item_traits) do
    mark_as_list(traits)
  end
  return host.json_encode(manifest, "manifest")
end

function exports.declare()
  local refusal, manifest = errors.guarded(manifest_text)
  if refusal then error(for_the_log(refusal).message, 0) end
  return nil, manifest
end

function exports.start(cause, config)
  math.randomseed(math.floor(host.world_random() * 2 ^ 53))
  local refusal, guest = errors.guarded(load_guest)
  return for_the_caller(refusal or errors.guarded(guest.start, { cause = cause, config = config }))
end

function exports.stop(cause)
  return run_each(registered.stoppers, cause)
end

function exports.tick(now)
  return run_each(registered.tickers, now)
end

function exports.handle(subscription, subject, other, details)
  log_unless_gone(errors.guarded(registered.listeners[subscription], { subject = subject, other = other, details = details }))
end

function exports.call(command, args, owner, is_guest, player)
  local run = registered.commands[command]
  if not run then return { code = "failed", message = ("`%s` is declared but not implemented"):format(command) } end
  return for_the_caller(errors.guarded_json(run, { args = args, owner = owner, is_guest = is_guest, player = player }))
end

function exports.call_back(provider, name, message)
  local run = registered.callbacks[provider .. "/" .. name]
  if not run then return { code = "failed", message = ("there is no callback `%s` for `%s`"):format(name, provider) } end
  local refusal, answer = errors.guarded_json(run, message)
  return for_the_log(refusal), answer
end

function exports.reply(ticket, succeeded, outcome)
  local request = registered.replies[ticket] or {}
  registered.replies[ticket] = nil
  if not succeeded then
    outcome.where = request.where
    setmetatable(outcome, host.Refusal)
  end

  if succeeded and request.on_result then
    log_unless_gone(errors.guarded(request.on_result, outcome))
  elseif not succeeded and request.on_failure then
    log_unless_gone(errors.guarded(request.on_failure, outcome))
  elseif not succeeded then
    log_unless_gone(outcome)
  end
end

return exports
