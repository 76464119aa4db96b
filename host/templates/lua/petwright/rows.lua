-- The guest's own keyed values, kept with the world. They outlast faults, reloads and restarts.

local host = require("petwright.host")

---A key and its value.
---@alias pw.KeyedRow [string, pw.Json]

local rows = {}

---@param key string
---@return pw.Json
function rows.get(key)
  return host.rows_get(key)
end

---@param key string
---@param value? pw.Json Nil removes the row.
function rows.set(key, value)
  if value == host.null then value = nil end
  host.rows_set(key, value)
end

---The rows whose keys start with `prefix`, in key order.
---@param prefix string
---@return pw.KeyedRow[]
function rows.scan(prefix)
  local found = host.rows_scan(prefix)
  for _, row in ipairs(found) do
    row[2] = host.json_decode(row[2])
  end
  return found
end

return rows
