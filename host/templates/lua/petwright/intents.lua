-- Moving many entities in one call to the host. The methods are in runtime/intents.c.

local host = require("petwright.host")

---@class pw.RefusedIntent
---@field who pw.Entity
---@field code string
---@field message string

---A batch of what `Entity:go` and its like do, which is quicker for a tick that moves many entities.
---@class pw.Intents
---@field go fun(self: pw.Intents, who: pw.Entity, to: pw.Position, speed: number, within?: number)
---@field halt fun(self: pw.Intents, who: pw.Entity)
---@field look fun(self: pw.Intents, who: pw.Entity, at: pw.Position)
---@field place fun(self: pw.Intents, who: pw.Entity, at: pw.Position, yaw: number)
---@field skip_until fun(self: pw.Intents, who: pw.Entity, tick: integer)
---@field finish fun(self: pw.Intents): pw.RefusedIntent[] Call it last. It has them done, and returns those refused.

local Intents = {}

---Makes an empty batch. It can be used again after each `finish`.
---@return pw.Intents
function Intents.new()
  return host.new_intents()
end

return Intents
