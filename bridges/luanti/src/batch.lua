-- The actions of one exchange, and who wants to hear their results.

local import = ...
local json = import("json")

-- Half of the host's limits, which leaves room for whatever is added after the last look at `has_room`.
local MAX_BYTES, MAX_ACTIONS = 512 * 1024, 2048

---@alias Listener fun(result: any, problem: string?)

---@class Batch
---@field private actions string[] each as JSON
---@field private listeners table<integer, Listener>
---@field private bytes integer
local Batch = {}
Batch.__index = Batch

---@return Batch
function Batch.new()
  return setmetatable({ actions = {}, listeners = {}, bytes = 0 }, Batch)
end

function Batch:has_room()
  return self.bytes < MAX_BYTES and #self.actions < MAX_ACTIONS
end

---@param verb string
---@param action table its other keys
---@param listener Listener? without one, an error is logged
function Batch:add(verb, action, listener)
  action["do"] = verb
  local encoded = json.encode(action)
  table.insert(self.actions, encoded)
  self.listeners[#self.actions] = listener
  self.bytes = self.bytes + #encoded
end

function Batch:to_json()
  return "[" .. table.concat(self.actions, ",") .. "]"
end

---@param results table[]
function Batch:settle(results)
  for index, outcome in ipairs(results) do
    local problem = outcome.error and outcome.error.message
    if self.listeners[index] then
      self.listeners[index](outcome.result, problem)
    elseif problem then
      core.log("warning", ("[petwright] The host refused %s: %s"):format(self.actions[index]:sub(1, 200), problem))
    end
  end
end

return Batch
