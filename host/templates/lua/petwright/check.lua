-- Checks the arguments that the helper keeps or reshapes. The C checks those that go straight to the host.
-- Each function returns its value, or raises an error that names the parameter and points at the caller's line.

local host = require("petwright.host")

local check = {}

local function of_type(expected)
  return function(value, name)
    if type(value) ~= expected then host.wrong_type(value, name, "a " .. expected) end
    return value
  end
end

check.flag = of_type("boolean")
check.table = of_type("table")
check.callable = of_type("function")

function check.text(value, name)
  if type(value) ~= "string" then host.wrong_type(value, name, "a string") end
  if not utf8.len(value) then host.raise(("`%s` must be valid UTF-8"):format(name)) end
  return value
end

function check.entity(value, name)
  if getmetatable(value) ~= host.Entity then host.wrong_type(value, name, "an Entity") end
  return value
end

function check.world(value, name)
  if getmetatable(value) ~= host.World then host.wrong_type(value, name, "a World") end
  return value
end

function check.position(value, name)
  if type(value) ~= "table" or not (math.type(value.x) and math.type(value.y) and math.type(value.z)) then
    host.wrong_type(value, name, "a position { x = …, y = …, z = … }")
  end
  return value
end

---For a table that goes on under another name, so that an error in it has this one.
function check.json_table(value, name)
  host.json_encode(check.table(value, name), name)
  return value
end

---Runs one of the other checks, unless the value is nil.
function check.optional(check_value, value, name)
  if value ~= nil then check_value(value, name) end
  return value
end

local function contains(list, value)
  for _, item in ipairs(list) do
    if item == value then return true end
  end
  return false
end

function check.one_of(value, name, choices)
  if not contains(choices, check.text(value, name)) then
    host.raise(('`%s` must be one of %s, not "%s"'):format(name, table.concat(choices, ", "), value))
  end
  return value
end

---A misspelt key would otherwise be ignored. Nil counts as an empty table.
function check.options(options, name, keys)
  if options == nil then return {} end
  for key in pairs(check.table(options, name)) do
    if not contains(keys, key) then
      host.raise(("`%s` has no key `%s`: it takes %s"):format(name, key, table.concat(keys, ", ")))
    end
  end
  return options
end

return check
