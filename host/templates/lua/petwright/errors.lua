-- Refusals, and what becomes of an error that the guest doesn't catch.

local check = require("petwright.check")
local host = require("petwright.host")

---The error that the host raises when it turns a call down. Uncaught, it is logged or fails the command, and is no fault.
---@class pw.Refusal
---@field code string Such as `invalid`, `gone`, `denied`, `conflict`, `limit`, `unavailable`, `faulted` or `failed`.
---@field message string
---@field where? string The script's file and line.
---@field config_path? string Set it for a `start` that fails: a JSON pointer to the config value at fault.
---@field is_own? boolean Whether the guest made it.
local Refusal = host.Refusal

local errors = {}

local function located(message, where)
  return where and ("%s (%s)"):format(message, where) or message
end

function Refusal:__tostring()
  return located(self.message, self.where)
end

function Refusal.__concat(left, right)
  return tostring(left) .. tostring(right)
end

---What to give to `error`, for a command that fails or a guest that won't start.
---@param message string
---@param code? string The default is `failed`.
---@return pw.Refusal
function errors.refusal(message, code)
  message, code = check.text(message, "message"), check.text(code or "failed", "code")
  return setmetatable({ code = code, message = message, where = host.location(), is_own = true }, Refusal)
end

---Whether what `pcall` caught is a refusal, and not a mistake.
---@param caught any
---@return boolean
function errors.is_refusal(caught)
  return getmetatable(caught) == Refusal
end

---The host takes only UTF-8, and a message may hold any byte.
function errors.printable(text)
  if utf8.len(text) then return text end
  return (text:gsub("[\x80-\xff]", function(byte)
    return ("\\x%02x"):format(byte:byte())
  end))
end

local function is_in_helper(place)
  return place:find("^%s*petwright/") ~= nil
end

---Lua puts the place in front of a message, and again for each coroutine that it leaves. The innermost is the last.
local function split_place(message)
  local where
  while true do
    local place, rest = message:match("^([^\n:]+%.lua:%d+): (.*)$")
    if not place then return message, where end
    message, where = rest, is_in_helper(place) and where or place
  end
end

---The frames from the script's innermost to its outermost, without the helper's.
local function log_traceback()
  local lines, last_in_script = {}, 0
  for line in debug.traceback():gmatch("\n\t([^\n]*)") do
    local gap = line:match("%(skipping.*") or line:match("^%(%.%.%.tail calls.*")
    if gap and #lines > 0 then
      table.insert(lines, gap)
    elseif not gap and not line:find("^%[C%]") and not is_in_helper(line) then
      table.insert(lines, "at " .. line)
      last_in_script = #lines
    end
  end
  for index = 1, last_in_script do
    host.log_write("warn", errors.printable(lines[index]))
  end
end

local function describe(thrown)
  if type(thrown) ~= "table" or (getmetatable(thrown) or {}).__tostring then return tostring(thrown) end
  local is_json, text = pcall(host.json_encode, thrown)
  return is_json and text or "a table was raised as an error"
end

-- It runs before the stack unwinds.
local function inspect(thrown)
  if errors.is_refusal(thrown) then return thrown end
  log_traceback()
  local message, where = split_place(describe(thrown))
  return { message = message, where = where or host.location() }
end

---For an error with no frame of the script's, such as a result that can't be JSON.
local function definition_of(handler)
  local info = debug.getinfo(handler, "S")
  if info.what == "Lua" and not is_in_helper(info.short_src) then return info.short_src .. ":" .. info.linedefined end
end

local function settle(handler, succeeded, outcome)
  if succeeded then return nil, outcome end
  if errors.is_refusal(outcome) then return outcome end
  -- Lua doesn't run `inspect` when it is out of memory, or when `inspect` itself fails.
  if type(outcome) ~= "table" then outcome = { message = tostring(outcome) } end
  error(errors.printable(located(outcome.message, outcome.where or definition_of(handler))), 0)
end

---Runs a handler, and returns its refusal or else nil and its result. Any other error is raised again, for a fault.
---@return pw.Refusal?, any
function errors.guarded(handler, ...)
  return settle(handler, xpcall(handler, inspect, ...))
end

---As `guarded`, with the result as JSON text.
---@return pw.Refusal?, string?
function errors.guarded_json(handler, argument)
  local refusal, result = errors.guarded(handler, argument)
  if refusal then return refusal end
  return settle(handler, xpcall(host.json_encode, inspect, result, "result"))
end

return errors
