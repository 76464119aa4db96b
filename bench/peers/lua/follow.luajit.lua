local ffi, band = require("ffi"), require("bit").band
local sqrt, abs, floor, min, pi = math.sqrt, math.abs, math.floor, math.min, math.pi
local IDLE_RADIUS, SNAP_RADIUS, BEHIND, EYE_HEIGHT, STRIDE = 3, 24, 1.5, 1.62, 0.35
local RADIANS, DEGREES = pi / 180, 180 / pi
local LOOK, PLACE = 2, 3
local numbers = ffi.typeof("double *")

-- The SDK's trigonometry, which LuaJIT runs faster than it calls the C library. A branch would split the trace.
local RIGHT_SINES = ffi.new("double[5]", 0, 1, 0, -1, 0)
local STEP_SINES = ffi.new("double[5]", 0, 0.3826834323650898, sqrt(0.5), 0.9238795325112867, 1)

local function sin_cos(degrees)
  local quarters = floor(degrees * (1 / 90) + 0.5)
  local index, x = band(quarters, 3), (degrees - quarters * 90) * RADIANS
  local x2 = x * x
  local x4 = x2 * x2
  local sin = x * (1 - x2 * (1 / 6) + x4 * (1 / 120 - x2 * (1 / 5040)
    + x4 * (1 / 362880 - x2 * (1 / 39916800) + x4 * (1 / 6227020800 - x2 * (1 / 1307674368000)))))
  local cos = 1 - x2 * 0.5 + x4 * (1 / 24 - x2 * (1 / 720)
    + x4 * (1 / 40320 - x2 * (1 / 3628800) + x4 * (1 / 479001600 - x2 * (1 / 87178291200))))
  local base_sin, base_cos = RIGHT_SINES[index], RIGHT_SINES[index + 1]
  return base_sin * cos + base_cos * sin, base_cos * cos - base_sin * sin
end

local function is_negative(x)
  return min(-floor(min(x, 0)), 1)
end

local function atan2(y, x)
  local rise, run = abs(y), abs(x)
  local steps = is_negative(run * 0.198912 - rise) + is_negative(run * 0.668179 - rise)
    + is_negative(run * 1.496606 - rise) + is_negative(run * 5.027339 - rise)
  local sin, cos = STEP_SINES[steps], STEP_SINES[4 - steps]
  local t = (rise * cos - run * sin) / (run * cos + rise * sin + 1e-300)
  local t2 = t * t
  local t4 = t2 * t2
  local rest = t * (1 - t2 * (1 / 3) + t4 * (1 / 5 - t2 * (1 / 7)
    + t4 * (1 / 9 - t2 * (1 / 11) + t4 * (1 / 13 - t2 * (1 / 15) + t4 * (1 / 17 - t2 * (1 / 19))))))
  return (90 - (90 - steps * 22.5 - rest * DEGREES) * (1 - 2 * is_negative(x))) * (1 - 2 * is_negative(y))
end

return function(input, output, pets)
  input, output = ffi.cast(numbers, input), ffi.cast(numbers, output)
  for pet = 0, pets - 1 do
    local x, y, z = input[pet], input[pets + pet], input[2 * pets + pet]
    local owner_x, owner_y, owner_z = input[3 * pets + pet], input[4 * pets + pet], input[5 * pets + pet]
    local dx, dy, dz = owner_x - x, owner_y - y, owner_z - z
    local gap = dx * dx + dy * dy + dz * dz
    local verb, yaw = PLACE, 0
    if gap <= IDLE_RADIUS * IDLE_RADIUS then
      verb, x, y, z = LOOK, owner_x, owner_y + EYE_HEIGHT, owner_z
    else
      yaw = input[6 * pets + pet]
      local sin, cos = sin_cos(yaw)
      local goal_x, goal_z = owner_x + sin * BEHIND, owner_z - cos * BEHIND
      if gap > SNAP_RADIUS * SNAP_RADIUS then
        x, y, z = goal_x, owner_y, goal_z
      else
        dx, dz = goal_x - x, goal_z - z
        local share = STRIDE / sqrt(dx * dx + dy * dy + dz * dz)
        x, y, z, yaw = x + dx * share, y + dy * share, z + dz * share, atan2(-dx, dz)
      end
    end
    local at = pet * 5
    output[at], output[at + 1], output[at + 2], output[at + 3], output[at + 4] = verb, x, y, z, yaw
  end
end
