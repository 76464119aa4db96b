-- Arithmetic on the positions that the helper returns.

local check = require("petwright.check")
local host = require("petwright.host")

---A position that can be added, subtracted, scaled, compared and printed.
---@class pw.Vec3: pw.Position
---@operator add(pw.Position): pw.Vec3
---@operator sub(pw.Position): pw.Vec3
---@operator mul(number): pw.Vec3
---@operator div(number): pw.Vec3
---@operator unm: pw.Vec3
local Vec3 = host.Vec3

local vec3 = {}

---@type fun(x: number, y: number, z: number): pw.Vec3
vec3.new = host.vec3

---@type fun(a: pw.Position, b: pw.Position): number
vec3.distance = host.distance

---A position as scenarios and commands write one.
function vec3.to_list(at, name)
  check.position(at, name)
  return { at.x, at.y, at.z }
end

function Vec3.__add(a, b)
  check.position(a, "a")
  check.position(b, "b")
  return vec3.new(a.x + b.x, a.y + b.y, a.z + b.z)
end

function Vec3.__sub(a, b)
  check.position(a, "a")
  check.position(b, "b")
  return vec3.new(a.x - b.x, a.y - b.y, a.z - b.z)
end

function Vec3.__mul(at, factor)
  if type(at) == "number" then
    at, factor = factor, at
  end
  if type(factor) ~= "number" then host.wrong_type(factor, "factor", "a number") end
  return vec3.new(at.x * factor, at.y * factor, at.z * factor)
end

function Vec3.__div(at, divisor)
  if type(divisor) ~= "number" then host.wrong_type(divisor, "divisor", "a number") end
  return vec3.new(at.x / divisor, at.y / divisor, at.z / divisor)
end

function Vec3.__unm(at)
  return at * -1
end

function Vec3.__eq(a, b)
  return a.x == b.x and a.y == b.y and a.z == b.z
end

function Vec3.__tostring(at)
  return ("(%s, %s, %s)"):format(at.x, at.y, at.z)
end

return vec3
