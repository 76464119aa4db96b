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

---The rows with this prefix, of those that a loaded guest publishes.
---@param guest string
---@param prefix string
---@return pw.KeyedRow[]
function requests.query(guest, prefix)
  return host.requests_query(guest, prefix)
end

return requests
