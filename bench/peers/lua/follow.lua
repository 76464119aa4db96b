local sqrt, sin, cos, atan = math.sqrt, math.sin, math.cos, math.atan
local IDLE_RADIUS <const> = 3.0
local SNAP_RADIUS <const> = 24.0
local BEHIND <const> = 1.5
local EYE_HEIGHT <const> = 1.62
local STRIDE <const> = 0.35
local RADIAN <const> = 0.017453292519943295

return function(pet)
  local x, y, z = pet:position()
  local owner_x, owner_y, owner_z, yaw = pet:owner()
  local dx, dy, dz = owner_x - x, owner_y - y, owner_z - z
  local gap = dx * dx + dy * dy + dz * dz
  if gap <= IDLE_RADIUS * IDLE_RADIUS then
    return pet:look(owner_x, owner_y + EYE_HEIGHT, owner_z)
  end
  local goal_x, goal_z = owner_x + sin(yaw * RADIAN) * BEHIND, owner_z - cos(yaw * RADIAN) * BEHIND
  if gap > SNAP_RADIUS * SNAP_RADIUS then
    return pet:place(goal_x, owner_y, goal_z, yaw)
  end
  dx, dz = goal_x - x, goal_z - z
  local share = STRIDE / sqrt(dx * dx + dy * dy + dz * dz)
  return pet:place(x + dx * share, y + dy * share, z + dz * share, atan(-dx, dz) / RADIAN)
end
