-- The actions of one exchange, and who wants to hear their results.

local import = ...
local json = import("json")

-- Half of the host's limits, which leaves room for whatever is added after the last look at `has_room`.
local MAX_BYTES, MAX_ACTIONS = 512 * 1024, 2048

---@alias Listener fun(result: any, problem: string?)

---@class Entry
---@field verb string
---@field encoded string the action, as JSON
---@field listener Listener?
---@field problem string? why it is no longer sent

---@class Batch
---@field private entries Entry[]
---@field private bytes integer
local Batch = {}
Batch.__index = Batch

---@return Batch
function Batch.new()
  return setmetatable({ entries = {}, bytes = 0 }, Batch)
end

---@return boolean
function Batch:is_empty()
  return #self.entries == 0
end

function Batch:has_room()
  return self.bytes < MAX_BYTES and #self.entries < MAX_ACTIONS
end

---@param verb string
---@param action table its other keys
---@param listener Listener? without one, an error is logged
function Batch:add(verb, action, listener)
  action["do"] = verb
  local encoded = json.encode(action)
  table.insert(self.entries, { verb = verb, encoded = encoded, listener = listener })
  self.bytes = self.bytes + #encoded
end

---@private
---@return Entry[]
function Batch:entries_to_send()
  local entries = {}
  for _, entry in ipairs(self.entries) do
    if not entry.problem then
      table.insert(entries, entry)
    end
  end
  return entries
end

function Batch:to_json()
  local actions = {}
  for index, entry in ipairs(self:entries_to_send()) do
    actions[index] = entry.encoded
  end
  return "[" .. table.concat(actions, ",") .. "]"
end

---Stops sending one action, if it is a call: the others describe the game, and can't be done without.
---Its listener hears of the problem in its turn, once the rest are answered.
---@param index integer its place in what was last sent, from 1
---@param problem string
---@return boolean is_withdrawn
function Batch:withdraw_call(index, problem)
  local entry = self:entries_to_send()[index]
  if not entry or entry.verb ~= "call" then
    return false
  end
  entry.problem = problem
  return true
end

---@param results table[] one for each action that was sent
function Batch:settle(results)
  local answered = 0
  for _, entry in ipairs(self.entries) do
    local result, problem = nil, entry.problem
    if not problem then
      answered = answered + 1
      local outcome = results[answered]
      result, problem = outcome.result, outcome.error and outcome.error.message
    end
    if entry.listener then
      entry.listener(result, problem)
    elseif problem then
      core.log("warning", ("[petwright] The host refused %s: %s"):format(entry.encoded:sub(1, 200), problem))
    end
  end
end

return Batch
