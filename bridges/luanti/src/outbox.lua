-- Actions that wait for the next exchange: clicks, commands and what follows from them.

local import = ...
local link, text = import("link"), import("text")

local MAX_UNANSWERED = 16

local outbox = {}

---@type { verb: string, action: table, listener: Listener? }[]
local queue = {}
---@type table<string, integer> by player
local unanswered = {}

---@param verb string
---@param action table
---@param listener Listener?
function outbox.push(verb, action, listener)
  table.insert(queue, { verb = verb, action = action, listener = listener })
end

---Sends something that a player did, and tells them if it comes to nothing.
---@param name string
---@param verb string
---@param action table
---@param on_result fun(result: any)?
function outbox.ask(name, verb, action, on_result)
  if link.is_away() then
    return text.tell(name, link.NEEDED)
  elseif unanswered[name] == MAX_UNANSWERED then
    return text.tell(name, "That is too much at once. Try again.")
  end
  unanswered[name] = (unanswered[name] or 0) + 1
  outbox.push(verb, action, function(result, problem)
    unanswered[name] = unanswered[name] > 1 and unanswered[name] - 1 or nil
    if problem then
      text.tell(name, problem)
    elseif on_result then
      on_result(result)
    end
  end)
end

---Runs a guest's command with a player's permissions.
---@param name string
---@param guest string
---@param command string
---@param args table?
---@param on_result fun(result: any)?
function outbox.call(name, guest, command, args, on_result)
  outbox.ask(name, "call", { by = name, guest = guest, command = command, args = args }, on_result)
end

---@param batch Batch
function outbox.report(batch)
  local waiting = queue
  queue = {}
  for _, entry in ipairs(waiting) do
    if batch:has_room() then
      batch:add(entry.verb, entry.action, entry.listener)
    else
      table.insert(queue, entry)
    end
  end
end

function outbox.reset()
  for name in pairs(unanswered) do
    text.tell(name, "The pet host missed what you last did. Try again.")
  end
  queue, unanswered = {}, {}
end

return outbox
