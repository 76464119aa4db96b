local ffi = require("ffi")
local sqrt, sin, cos, atan2, pi = math.sqrt, math.sin, math.cos, math.atan2, math.pi
local IDLE_RADIUS, SNAP_RADIUS, BEHIND, EYE_HEIGHT, STRIDE = 3, 24, 1.5, 1.62, 0.35
local RADIANS, DEGREES = pi / 180, 180 / pi
local LOOK, PLACE = 2, 3
local numbers = ffi.typeof("double *")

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
      local goal_x, goal_z = owner_x + sin(yaw * RADIANS) * BEHIND, owner_z - cos(yaw * RADIANS) * BEHIND
      if gap > SNAP_RADIUS * SNAP_RADIUS then
        x, y, z = goal_x, owner_y, goal_z
      else
        dx, dz = goal_x - x, goal_z - z
        local share = STRIDE / sqrt(dx * dx + dy * dy + dz * dz)
        x, y, z, yaw = x + dx * share, y + dy * share, z + dz * share, atan2(-dx, dz) * DEGREES
      end
    end
    local at = pet * 5
    output[at], output[at + 1], output[at + 2], output[at + 3], output[at + 4] = verb, x, y, z, yaw
  end
end
