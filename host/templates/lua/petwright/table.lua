-- Tables: a row for each matching entity, on each tick. runtime/tables.c makes the rows from the plan made here.

local check = require("petwright.check")
local host = require("petwright.host")

local NUMBER, FLAG, ENTITY, WORLD, POSITION, LINKED = 1, 2, 3, 4, 5, 6

local Field = {}
local fields_made = 0

---@return any # Each column is annotated as what it becomes in a row, so that an editor knows a row's fields.
local function field(kind, name, shape)
  fields_made = fields_made + 1
  name = check.optional(check.text, name, "name")
  return setmetatable({ kind = kind, name = name, shape = shape, serial = fields_made }, Field)
end

---The fields of a row. Each reads the column named by its key, or by `name` if that is given.
local column = {}

---NaN if it is absent.
---@param name? string
---@return number
function column.number(name)
  return field(NUMBER, name)
end

---@param name? string
---@return boolean
function column.flag(name)
  return field(FLAG, name)
end

---For `id`, or an attribute that names an entity. Nil if that is unset.
---@param name? string
---@return pw.Entity
function column.entity(name)
  return field(ENTITY, name)
end

---@param name? string
---@return pw.World
function column.world(name)
  return field(WORLD, name)
end

---@param name? string
---@return pw.Vec3
function column.position(name)
  return field(POSITION, name)
end

---A row of the entity that an attribute such as `owner` names, or nil.
---@generic Row
---@param shape Row
---@param name? string
---@return Row?
function column.linked(shape, name)
  return field(LINKED, name, check.table(shape, "shape"))
end

---A shape's keys in the order in which they were written, which `pairs` doesn't keep.
local function keys_of(shape, prefix)
  local keys = {}
  for key, wanted in pairs(shape) do
    if getmetatable(wanted) ~= Field then
      host.wrong_type(wanted, "shape." .. prefix .. tostring(key), "a column, such as `column.number()`")
    end
    table.insert(keys, key)
  end
  table.sort(keys, function(a, b) return shape[a].serial < shape[b].serial end)
  return keys
end

---Adds the columns that a shape needs. Returns each field's key, kind, first column and own plan, end to end.
local function plan_row(shape, prefix, columns)
  local plan = {}
  for _, key in ipairs(keys_of(shape, prefix)) do
    local wanted = shape[key]
    local name, first_column = prefix .. (wanted.name or key), #columns
    for _, suffix in ipairs(wanted.kind == POSITION and { ".x", ".y", ".z" } or { "" }) do
      table.insert(columns, name .. suffix)
    end
    local own_plan = wanted.kind == LINKED and plan_row(wanted.shape, name .. ".", columns)
    table.move({ key, wanted.kind, first_column, own_plan }, 1, 4, #plan + 1, plan)
  end
  return plan
end

---Asks for a row for each matching entity, on each tick. If it returns `wolves`, write `for wolf in wolves() do`.
---@generic Row
---@param shape Row A `column` under each key.
---@param pattern pw.Pattern For the entities that this guest drives, `{ driver = manifest.name }`.
---@return fun(): (fun(): Row)
local function open(shape, pattern)
  local columns = {}
  local plan = plan_row(check.table(shape, "shape"), "", columns)
  if #columns == 0 then host.raise("`shape` must have a column") end
  local index = host.tables_open(pattern, columns)
  return function(...)
    -- Only a `for` passes arguments, and it would go round for ever.
    if select("#", ...) > 0 then host.raise("call the table to get its rows, as in `for wolf in wolves() do`") end
    return host.table_rows(index, #columns, plan)
  end
end

return { column = column, open = open }
