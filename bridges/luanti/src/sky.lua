-- Tells the host the time of day.

local DAY, STEP = 24000, 100
---The host's day starts at six in the morning, and Luanti's at midnight.
local DAWN = 6000

local sky = {}
local told

---@param batch Batch
function sky.report(batch)
  local time = (math.floor(core.get_timeofday() * DAY / STEP) * STEP - DAWN) % DAY
  if time ~= told then
    told = time
    batch:add("world", { time = time })
  end
end

function sky.reset()
  told = nil
end

return sky
