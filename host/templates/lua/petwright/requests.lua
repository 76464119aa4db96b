-- Using another guest's commands and published rows.

local check = require("petwright.check")
local host = require("petwright.host")
local registered = require("petwright.handlers").registered

local requests = {}

local function send(import, guest, command, args, on_result, on_failure)
  local request = {
    on_result = check.optional(check.callable, on_result, "on_result"),
    on_failure = check.optional(check.callable, on_failure, "on_failure"),
    where = host.location(),
  }
  registered.replies[import(guest, command, args)] = request
end

---Runs another guest's command after this call, or once that guest loads.
---@param guest string
---@param command string
---@param args? pw.Json
---@param on_result? fun(result: pw.Json)
---@param on_failure? fun(failure: pw.Refusal) Without it, a failure is logged.
function requests.request(guest, command, args, on_result, on_failure)
  send(host.requests_send_when_loaded, guest, command, args, on_result, on_failure)
end

---As `request`, but it fails as `unavailable` if the guest isn't loaded.
---@param guest string
---@param command string
---@param args? pw.Json
---@param on_result? fun(result: pw.Json)
---@param on_failure? fun(failure: pw.Refusal) Without it, a failure is logged.
function requests.request_now(guest, command, args, on_result, on_failure)
  send(host.requests_send, guest, command, args, on_result, on_failure)
end

---What another guest wrote is no reason for this one to fault.
---@param text string
---@param what string
---@return pw.Json
function requests.decode_theirs(text, what)
  local is_json, value = pcall(host.json_decode, text)
  if is_json then return value end
  error(setmetatable({ code = "invalid", message = what .. " isn't JSON", where = host.location() }, host.Refusal))
end

---The rows with this prefix, of those that a loaded guest publishes.
---@param guest string
---@param prefix string
---@return pw.KeyedRow[]
function requests.query(guest, prefix)
  local found = host.requests_query(guest, prefix)
  for _, row in ipairs(found) do
    row[2] = requests.decode_theirs(row[2], "the row `" .. row[1] .. "` of `" .. guest .. "`")
  end
  return found
end

return requests
