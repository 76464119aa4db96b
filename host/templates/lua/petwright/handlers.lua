-- Registering what the host's calls run. Do so in `start`.

local check = require("petwright.check")
local host = require("petwright.host")

---What each field holds for each event is in wit/subscriptions.wit, under `listen`.
---@class pw.Event
---@field subject pw.Entity Who it happened to. Nil for an event that has none, such as `sky`.
---@field other pw.Entity?
---@field details table<string, pw.Json>

---@class pw.Call
---@field args pw.Json They fit the command's schema.
---@field player pw.Entity? The player who asked.
---@field owner string The guest that asked, or else the name that the call gave with `as`.
---@field is_guest boolean

local handlers = {}

---What exports.lua hands the host's calls to.
local registered = { tickers = {}, stoppers = {}, listeners = {}, commands = {}, callbacks = {}, replies = {} }
handlers.registered = registered

---Runs on each tick, with the clock. There are 20 ticks in a second.
---@param run fun(now: integer)
function handlers.on_tick(run)
  table.insert(registered.tickers, check.callable(run, "run"))
end

---Runs last, except after a fault or a crash.
---@param run fun(cause: "unload"|"reload"|"shutdown")
function handlers.on_stop(run)
  table.insert(registered.stoppers, check.callable(run, "run"))
end

---Runs for each such event whose subject matches the pattern.
---@param event string Such as `arrived`, `used`, `changed:health` or `emitted:petting/pet-start`.
---@param pattern pw.Pattern
---@param run fun(event: pw.Event)
function handlers.on_event(event, pattern, run)
  check.callable(run, "run")
  registered.listeners[host.events_listen(event, pattern)] = run
end

---Implements a command that the manifest declares. What `run` returns is its result.
---@param name string
---@param run fun(call: pw.Call): pw.Json?
function handlers.on_command(name, run)
  registered.commands[check.text(name, "name")] = check.callable(run, "run")
end

---Lets another guest call `run`.
---@param provider string
---@param name string
---@param run fun(message: pw.Json): pw.Json?
---@return { callback: string } handler What to send to that guest.
function handlers.callback(provider, name, run)
  registered.callbacks[check.text(provider, "provider") .. "/" .. check.text(name, "name")] = check.callable(run, "run")
  return { callback = name }
end

---While handling `used`: neither the remaining guests nor the world will see this click.
function handlers.consume()
  host.events_consume()
end

---Adds an event that the manifest declares to the trace.
---@param event string
---@param keys? table<string, pw.Json>
function handlers.emit(event, keys)
  host.events_emit(event, keys or {})
end

return handlers
