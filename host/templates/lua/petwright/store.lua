-- Values that outlast the world, shared with every host that uses the same database. It needs the grant `store`.
-- No call waits: using a key watches it, and the event `stored` follows when it has loaded or changed.

local check = require("petwright.check")
local host = require("petwright.host")

---@class pw.Stored
---@field value pw.Json
---@field version integer It counts the writes to its key.
---@field loading boolean Whether the database has yet to answer.

local store = {}

---@param key string
---@return pw.Stored
function store.get(key)
  return host.store_get(key)
end

---Sets some keys of an object, and removes those that are `pw.null`. It works while the key is loading.
---@param key string
---@param patch table<string, pw.Json>
function store.merge(key, patch)
  host.store_merge(key, patch)
end

---Replaces a value. It is refused with `unavailable` while loading, and with `conflict` at another version.
---@param key string
---@param value pw.Json Nil removes it.
---@param expected integer The version that it must still have.
function store.put(key, value, expected)
  if value == host.null then value = nil end
  host.store_put(key, value, expected)
end

---A `get`, and then a `put` of what `change` returns.
---@param key string
---@param change fun(value: pw.Json): pw.Json
function store.update(key, change)
  check.callable(change, "change")
  local stored = store.get(key)
  local returned = table.pack(change(stored.value))
  -- A forgotten `return` would otherwise delete the value.
  if returned.n == 0 then host.raise("`change` must return the new value, or nil to remove it") end
  store.put(key, returned[1], stored.version)
end

---Stops watching a key. Its writes are still saved.
---@param key string
function store.unwatch(key)
  host.store_unwatch(key)
end

return store
