-- Attempts, and the guards that refuse them.

local check = require("petwright.check")
local host = require("petwright.host")
local vec3 = require("petwright.vec3")

---@class pw.Attempt
---@field who? pw.Entity The entity that acts.
---@field target? pw.Entity The entity that it acts on.
---@field amount? number
---@field cause? string
---@field item? string
---@field block? string
---@field into? string
---@field at? pw.Position
---@field world? pw.World

local ATTEMPT_KEYS = { "who", "target", "amount", "cause", "item", "block", "into", "at", "world" }

local rules = {}

---Makes an attempt, such as `damage`, which is carried out unless a guard refuses it.
---@param what string
---@param details? pw.Attempt
---@return boolean was_allowed
function rules.attempt(what, details)
  details = check.options(details, "details", ATTEMPT_KEYS)
  return host.world_attempt(what, details.who, details.target, {
    amount = details.amount,
    cause = details.cause,
    item = details.item,
    block = details.block,
    into = details.into,
    at = details.at and vec3.to_list(details.at, "at"),
    world = check.optional(check.world, details.world, "world"),
  })
end

---Refuses these attempts whenever the entity in that role matches, even while this guest is faulted.
---@param key string Using it again replaces its guard.
---@param attempts string[]
---@param role "actor"|"target"
---@param pattern pw.Pattern
function rules.guard(key, attempts, role, pattern)
  host.rules_guard(key, attempts, role, pattern)
end

---@param key string
function rules.unguard(key)
  host.rules_unguard(key)
end

return rules
