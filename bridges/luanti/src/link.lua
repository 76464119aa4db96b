-- Exchanges with the host, one at a time: sessions, retries, and saying when it is away.

local import = ...
local Batch, json, pace, route = import("batch"), import("json"), import("pace"), import("route")
local settings, text = import("settings"), import("text")

local TICK, MAX_TICKS = 0.05, 20
-- In seconds. The waits grow because the engine logs every fetch that fails.
local TIMEOUT, FIRST_WAIT, LONGEST_WAIT, AWAY_AFTER = 10, 0.25, 5, 1.5
---Deeper than the host nests anything.
local MAX_DEPTH = 256

---After these, the same bytes would only be refused again.
local ENDS_SESSION = { ["unknown-session"] = true, ["out-of-order"] = true, malformed = true, ["too-large"] = true }

local link = {
  AWAY = "The pet host is away, so pets will wait until it is back.",
  NEEDED = "That needs the pet host, which is away.",
}

---@class Game
---@field begin_session fun(): integer forgets what the host was told, and returns the saved clock
---@field fill fun(batch: Batch)
---@field learn fun(catalogue: table)
---@field receive fun(reply: table)
local game
local http, token
local session, sequence = nil, 0
---@type { timing: string, batch: Batch, handle: any }? kept until it is answered
local exchange
local unticked, wait = 0, 0
---Seconds that the game has run since it was last asked for news, less the part of a tick that was left over.
local unasked = 0
---@type { lasted: number, next_wait: number, cause: string? }?
local outage
local is_away, last_try_failed = false, false

local function announce(message)
  for _, player in ipairs(core.get_connected_players()) do
    text.tell(player:get_player_name(), message)
  end
end

---@param cause string
---@param lasted number? how long this try went on
local function fail(cause, lasted)
  outage = outage or { lasted = lasted or 0, next_wait = FIRST_WAIT }
  wait, outage.next_wait = outage.next_wait, math.min(outage.next_wait * 2, LONGEST_WAIT)
  token, unticked, unasked, last_try_failed = nil, 0, 0, true
  if outage.lasted < AWAY_AFTER then
    return
  end
  if not is_away then
    is_away = true
    announce(link.AWAY)
  end
  if cause ~= outage.cause then
    outage.cause = cause
    text.log("warning", "The host is away: " .. cause)
  end
end

local function recover()
  if is_away then
    announce("The pet host is back.")
    text.log("action", "The host is back.")
  end
  outage, is_away = nil, false
end

---@return table? exchange unless there is no need of one yet
local function compose()
  local batch = Batch.new()
  local timing
  if session then
    game.fill(batch)
    if batch:is_empty() and not pace.is_due() then
      return nil
    end
    local ticks = math.floor(unticked / TICK)
    unticked = unticked - ticks * TICK
    timing = ('"ticks":%d'):format(math.min(ticks, MAX_TICKS))
  else
    -- An opening carries nothing, so it is as good after an hour of retries as it is now.
    session, sequence = core.sha1(("%d %.0f %.17g"):format(os.time(), core.get_us_time(), math.random())), 0
    timing = ('"ticks":0,"clock":%.0f'):format(game.begin_session())
  end
  return { timing = timing, batch = batch }
end

---@return string body the same bytes at each try, unless a call has been withdrawn
local function body_of_exchange()
  local body = '{"version":1,"session":"%s","sequence":%d,%s,"actions":%s}'
  return body:format(session, sequence, exchange.timing, exchange.batch:to_json())
end

local function send()
  token = token or settings.token()
  if not token then
    return fail("there is no token in " .. settings.token_file)
  end
  exchange = exchange or compose()
  if not exchange then
    return
  end
  last_try_failed = false
  pace.note_exchange()
  exchange.handle = http.fetch_async({
    url = settings.url,
    method = "POST",
    data = body_of_exchange(),
    timeout = TIMEOUT,
    extra_headers = { "Content-Type: application/json", "Authorization: Bearer " .. token },
  })
end

---A player chooses a call's arguments, so one that the host can't read fails alone. The refusal left the exchange's
---sequence unused, so the rest go again under it.
---@param refusal { code: string, message: string, action: integer? } `action` counts from 0
---@return boolean is_withdrawn
local function withdraw_unreadable_call(refusal)
  if type(refusal.action) ~= "number" then
    return false
  end
  local reason = tostring(refusal.message):gsub("^`actions%.%d+`: ", "")
  return exchange.batch:withdraw_call(refusal.action + 1, "The pet host can't read that: " .. reason)
end

local function conclude(response)
  local reply = response.succeeded and response.data:find("^%s*{") and json.read(response.data, 1, MAX_DEPTH) or {}
  if response.code == 200 and reply.sequence == sequence then
    local batch = exchange.batch
    exchange, sequence = nil, sequence + 1
    if reply.catalogue then
      game.learn(reply.catalogue)
    end
    -- An opening is empty, and no proof that the host will take what the game has to say.
    if reply.sequence > 0 then
      recover()
      game.receive(reply)
      batch:settle(reply.results)
    end
  elseif type(reply.error) == "table" and reply.error.code then
    if withdraw_unreadable_call(reply.error) then
      return
    end
    local cause = ("it answered `%s`: %s"):format(reply.error.code, reply.error.message)
    if ENDS_SESSION[reply.error.code] then
      exchange, session = nil, nil
      if reply.error.code == "unknown-session" then
        -- It has restarted, and is ready.
        return
      end
      text.log("error", "The session with the host is over, as " .. cause)
    end
    fail(cause)
  else
    local cause = (response.succeeded and "no bridge is at " or "nothing answers at ") .. settings.url
    fail(cause, response.timeout and TIMEOUT or 0)
  end
end

---@param api table? the engine's HTTP functions, if it granted them
---@param hooks Game
function link.start(api, hooks)
  local problem = not api and "add petwright to the setting secure.http_mods, and restart." or route.proxy_problem()
  if problem then
    is_away, link.AWAY = true, "Pets are off: " .. problem
    return text.log("error", link.AWAY)
  end
  http, game = api, hooks
  -- It is still worth trying, as a forwarded port may answer on IPv6 too.
  local obstacle = route.binding_problem()
  if obstacle then
    text.log("error", obstacle)
  end
end

---@param elapsed number seconds
function link.step(elapsed)
  if not http then
    return
  end
  unticked, unasked, wait = unticked + elapsed, unasked + elapsed, wait - elapsed
  if outage then
    outage.lasted = outage.lasted + elapsed
  end
  if exchange and exchange.handle then
    local response = http.fetch_async_get(exchange.handle)
    if not response.completed then
      return
    end
    exchange.handle = nil
    conclude(response)
  end
  -- An exchange for each tick at most, which is well under the host's limit.
  if wait <= 0 and unasked >= TICK and not (last_try_failed and pace.is_resting()) then
    unasked = unasked % TICK
    if not session then
      unticked, unasked = 0, 0
    end
    send()
  end
end

function link.is_away()
  return is_away
end

core.register_on_joinplayer(function(player)
  if is_away then
    text.tell(player:get_player_name(), link.AWAY)
  end
end)

return link
