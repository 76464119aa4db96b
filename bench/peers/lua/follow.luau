--!native
--!optimize 2
local read, write = buffer.readf64, buffer.writef64
local IDLE_RADIUS, SNAP_RADIUS, BEHIND, EYE_HEIGHT, STRIDE = 3, 24, 1.5, 1.62, 0.35
local LOOK, PLACE = 2, 3

local function decide(output: buffer, at: number, verb: number, x: number, y: number, z: number, yaw: number)
  write(output, at, verb)
  write(output, at + 8, x)
  write(output, at + 16, y)
  write(output, at + 24, z)
  write(output, at + 32, yaw)
end

return function(input: buffer, output: buffer, pets: number)
  local column = pets * 8
  for row = 0, column - 8, 8 do
    local x, y, z = read(input, row), read(input, column + row), read(input, 2 * column + row)
    local owner_x, owner_y = read(input, 3 * column + row), read(input, 4 * column + row)
    local owner_z = read(input, 5 * column + row)
    local dx, dy, dz = owner_x - x, owner_y - y, owner_z - z
    local gap = dx * dx + dy * dy + dz * dz
    if gap <= IDLE_RADIUS * IDLE_RADIUS then
      decide(output, row * 5, LOOK, owner_x, owner_y + EYE_HEIGHT, owner_z, 0)
      continue
    end
    local yaw = read(input, 6 * column + row)
    local angle = math.rad(yaw)
    local goal_x, goal_z = owner_x + math.sin(angle) * BEHIND, owner_z - math.cos(angle) * BEHIND
    if gap > SNAP_RADIUS * SNAP_RADIUS then
      decide(output, row * 5, PLACE, goal_x, owner_y, goal_z, yaw)
      continue
    end
    dx, dz = goal_x - x, goal_z - z
    local share = STRIDE / math.sqrt(dx * dx + dy * dy + dz * dz)
    decide(output, row * 5, PLACE, x + dx * share, y + dy * share, z + dz * share, math.deg(math.atan2(-dx, dz)))
  end
end
