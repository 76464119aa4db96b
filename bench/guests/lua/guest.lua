-- The follow rule as a petwright guest.

local pw = require("petwright")
local column, distance = pw.column, pw.distance
local atan, cos, deg, rad, sin, sqrt = math.atan, math.cos, math.deg, math.rad, math.sin, math.sqrt

local IDLE_RADIUS, SNAP_RADIUS, BEHIND, EYE_HEIGHT, STRIDE = 3, 24, 1.5, 1.62, 0.35

local manifest = { name = "follow", fuel = { base = 5e9 } }

---@class Pet
local PET = {
  id = column.entity(),
  at = column.position(),
  owner = column.position("owner.at"),
  owner_yaw = column.number("owner.yaw"),
}

---@param pet Pet
---@param intents pw.Intents
local function follow(pet, intents)
  local at, owner = pet.at, pet.owner
  local gap = distance(at, owner)
  if gap <= IDLE_RADIUS then return intents:look(pet.id, { x = owner.x, y = owner.y + EYE_HEIGHT, z = owner.z }) end
  local angle = rad(pet.owner_yaw)
  local goal_x, goal_z = owner.x + sin(angle) * BEHIND, owner.z - cos(angle) * BEHIND
  if gap > SNAP_RADIUS then return intents:place(pet.id, { x = goal_x, y = owner.y, z = goal_z }, pet.owner_yaw) end
  local dx, dy, dz = goal_x - at.x, owner.y - at.y, goal_z - at.z
  local share = STRIDE / sqrt(dx * dx + dy * dy + dz * dz)
  return intents:place(pet.id, { x = at.x + dx * share, y = at.y + dy * share, z = at.z + dz * share }, deg(atan(-dx, dz)))
end

local function start()
  local pets = pw.table(PET, { driver = "follow" })
  local intents = pw.Intents.new()
  pw.on_tick(function()
    for pet in pets() do
      follow(pet, intents)
    end
    intents:finish()
  end)
end

return { manifest = manifest, start = start }
