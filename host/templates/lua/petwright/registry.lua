-- Entries that guests make under each other's topics: how one guest extends another's service.
-- A topic is `<provider>/<anything>`.

local check = require("petwright.check")
local host = require("petwright.host")
local requests = require("petwright.requests")

local DEFAULT_PRIORITY = 100

---@class pw.Whose
---@field for_caller? boolean Whether it is about the entries of whoever asked for the running command.

---@class pw.EntryOptions: pw.Whose
---@field priority? integer The lowest comes first. The default is 100.
---@field condition? pw.Pattern What `holds_for` tests.

---One step of a notice's delivery.
---@class pw.Recipient

---One owner's entry under a topic. Its methods are for the topic's provider.
---@class pw.Entry
---@field id integer A newer entry has a higher id.
---@field owner string
---@field key string
---@field priority integer
---@field data pw.Json
local Entry = { __name = "Entry" }
Entry.__index = Entry

local function id_of(self)
  if getmetatable(self) ~= Entry then host.wrong_type(self, "self", "an Entry") end
  return self.id
end

---Whether an entity meets its condition, if it has one.
---@param entity pw.Entity
---@return boolean
function Entry:holds_for(entity)
  return host.registry_holds_for(id_of(self), entity)
end

---@param value pw.Json
---@return boolean
function Entry:holds_for_value(value)
  return host.registry_holds_for_value(id_of(self), value)
end

---Calls back its owner now. The callback can only read.
---@param callback string
---@param question pw.Json
---@return pw.Json answer
function Entry:ask(callback, question)
  local answer = host.registry_ask(id_of(self), callback, question)
  return answer and requests.decode_theirs(answer, "the answer of `" .. self.owner .. "`")
end

---Its owner's callback, for `registry.notify`.
---@param callback string
---@return pw.Recipient
function Entry:recipient(callback)
  return { entry = id_of(self), callback = check.text(callback, "callback") }
end

local registry = { Entry = Entry }

local function is_for_caller(options)
  return check.options(options, "options", { "for_caller" }).for_caller
end

---Makes an entry, or replaces the one with this key.
---@param topic string
---@param key string
---@param data pw.Json
---@param options? pw.EntryOptions
function registry.put(topic, key, data, options)
  options = check.options(options, "options", { "priority", "condition", "for_caller" })
  host.registry_put(options.for_caller, topic, key, options.priority or DEFAULT_PRIORITY, options.condition, data)
end

---@param topic string
---@param key string
---@param options? pw.Whose
---@return boolean was_there
function registry.remove(topic, key, options)
  return host.registry_remove(is_for_caller(options), topic, key)
end

---Removes the entries under all of a provider's topics.
---@param provider string
---@param options? pw.Whose
---@return integer count
function registry.clear(provider, options)
  return host.registry_clear(is_for_caller(options), provider)
end

---Removes everyone's entries under this guest's topics. Only during a command that the operator asked for.
---@return integer count
function registry.clear_all()
  return host.registry_clear_all()
end

---By priority, and then oldest first. The topic's provider sees them all, and any other guest its own.
---@param topic string
---@return pw.Entry[]
function registry.entries(topic)
  local entries = host.registry_entries(topic)
  for _, entry in ipairs(entries) do
    setmetatable(entry, Entry)
  end
  return entries
end

---Whether a guest, or an owner that a call named with `as`, is loaded.
---@param owner string
---@return boolean
function registry.is_loaded(owner)
  return host.registry_is_loaded(owner)
end

---One of this guest's events, for `registry.notify` to add to the trace in its turn.
---@param event string
---@param keys? table<string, pw.Json>
---@return pw.Recipient
function registry.traced(event, keys)
  return { event = check.text(event, "event"), keys = check.json_table(keys or {}, "keys") }
end

---Tells the recipients, in order, once this call has returned.
---@param recipients pw.Recipient[]
---@param notice pw.Json
function registry.notify(recipients, notice)
  host.registry_notify(recipients, notice)
end

return registry
