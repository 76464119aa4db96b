-- The helper turns values into JSON and back by itself. These are for what a Lua table can't say, and for raw text.

local check = require("petwright.check")
local host = require("petwright.host")

local json = {}

---JSON's null, for where nil can't go: in a list, a pattern or a patch.
---@type lightuserdata
json.null = host.null

---Marks a table as a list, so that it is written as `[]` and not `{}` while it is empty.
---@generic T
---@param items? T[]
---@return T[]
function json.list(items)
  return setmetatable(check.table(items or {}, "items"), host.Array)
end

---@param value pw.Json
---@return string text The keys of each object are sorted.
function json.encode(value)
  return host.json_encode(value)
end

---@param text string
---@return pw.Json
function json.decode(text)
  return host.json_decode(text)
end

return json
