-- Actions that wait for the next exchange: clicks, commands and what follows from them.

local import = ...
local link, text = import("link"), import("text")

local MAX_UNANSWERED = 16

local outbox = {}

---@type { verb: string, action: table, listener: Listener? }[]
local queue = {}
---What each player is waiting for, as the functions that would refuse it.
---@type table<string, fun(problem: string)[]>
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
---@param on_problem fun(problem: string)? runs once they have been told
function outbox.ask(name, verb, action, on_result, on_problem)
  local function refuse(problem)
    text.tell(name, problem)
    if on_problem then
      on_problem(problem)
    end
  end
  if link.is_away() then
    return refuse(link.NEEDED)
  elseif #(unanswered[name] or {}) == MAX_UNANSWERED then
    return refuse("That is too much at once. Try again.")
  end
  unanswered[name] = unanswered[name] or {}
  table.insert(unanswered[name], refuse)
  outbox.push(verb, action, function(result, problem)
    table.remove(unanswered[name], 1)
    unanswered[name] = unanswered[name][1] and unanswered[name]
    if problem then
      refuse(problem)
    elseif on_result then
      on_result(result)
    end
  end)
end

---Runs a guest's command with a player's permissions.
---@param name string
---@param guest string
---@param command string
---@param args any
---@param on_result fun(result: any)?
---@param on_problem fun(problem: string)?
function outbox.call(name, guest, command, args, on_result, on_problem)
  outbox.ask(name, "call", { by = name, guest = guest, command = command, args = args }, on_result, on_problem)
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
  for _, refusals in pairs(unanswered) do
    refusals[#refusals]("The pet host missed what you last did. Try again.")
  end
  queue, unanswered = {}, {}
end

return outbox
