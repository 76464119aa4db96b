-- Fits Lua's standard library to a guest, which has no files and no system. It runs before any other script.

local host = require("petwright.host")

local TICKS_PER_SECOND = 20

for _, name in ipairs({ "dofile", "loadfile" }) do
  rawset(_G, name, nil)
end
for _, name in ipairs({ "execute", "exit", "getenv", "remove", "rename", "setlocale", "tmpname" }) do
  rawset(os, name, nil)
end

rawset(os, "clock", function()
  return host.world_now() / TICKS_PER_SECOND
end)

-- `load` hands some errors to the message handler of the call around it, which would take them for faults.
local bare_load = load
rawset(_G, "load", host.keep_caller(function(...)
  local succeeded, chunk, message = pcall(bare_load, ...)
  if not succeeded then host.raise((tostring(chunk):gsub("'%?'", "'load'"))) end
  if chunk then return chunk end
  return nil, message
end))

-- Else an error in a finalizer would pass unseen.
warn("@on")

local function find_script(module)
  local stem = module:gsub("%.", "/")
  for _, path in ipairs({ stem .. ".lua", stem .. "/init.lua" }) do
    if host.scripts[path] then return host.scripts[path], path end
  end
  return ("the project has no %s.lua or %s/init.lua"):format(stem, stem)
end

local find_preloaded = package.searchers[1]
package.searchers = { find_preloaded, find_script }
