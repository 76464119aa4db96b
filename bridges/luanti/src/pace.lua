-- How often to exchange. The engine leaks memory on every fetch, so none is made without a reason.
--
-- Whatever the game has to say goes at once. The waits only delay news of what the host starts by itself.

-- In seconds between exchanges. The first two are under the second for which the host keeps a session from others.
local WITH_PETS, WITHOUT_PETS, DESERTED = 0.25, 0.5, 30
-- In seconds. The second lets guests finish what they do about a player's leaving, and adopted pets be put away.
local QUIET_AFTER, DESERTED_AFTER = 1, 10

local pace = {}

local since_exchange, quiet_for, empty_for = math.huge, 0, 0
local has_pets = false

---@param elapsed number seconds
---@param any_players boolean
---@param any_pets boolean
function pace.step(elapsed, any_players, any_pets)
  since_exchange, quiet_for, has_pets = since_exchange + elapsed, quiet_for + elapsed, any_pets
  empty_for = any_players and 0 or empty_for + elapsed
end

---Notes that something has happened, so more may follow.
function pace.stir()
  quiet_for = 0
end

function pace.note_exchange()
  since_exchange = 0
end

---Whether nobody has been online for a while, and the last exchange is recent enough for that.
---@return boolean
function pace.is_resting()
  return empty_for >= DESERTED_AFTER and since_exchange < DESERTED
end

---@return boolean
function pace.is_due()
  -- This comes first, as a guest's own creature is never put away, and may never keep still.
  if pace.is_resting() then
    return false
  elseif quiet_for < QUIET_AFTER then
    return true
  end
  return since_exchange >= (has_pets and WITH_PETS or WITHOUT_PETS)
end

return pace
