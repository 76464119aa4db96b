-- Lines for the operator. `print` is the same as `info`.

local errors = require("petwright.errors")
local host = require("petwright.host")

local function writer(level)
  return function(...)
    local parts = table.pack(...)
    for index = 1, parts.n do
      parts[index] = tostring(parts[index])
    end
    for line in table.concat(parts, " "):gmatch("[^\n]+") do
      host.log_write(level, errors.printable(line))
    end
  end
end

---@type table<"debug"|"info"|"warn"|"error", fun(...: any)>
local log = { debug = writer("debug"), info = writer("info"), warn = writer("warn"), error = writer("error") }

-- Lua's own puts tabs between the values, which a timeline shows badly.
rawset(_G, "print", log.info)

return log
