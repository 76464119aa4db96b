-- Luanti centres a node on whole numbers, and the host's block starts at them. So points differ by a half, and
-- a node's position is its block's.

local space = {}

---@alias Point number[] x, y and z, as the host has them

---@param pos vector
---@return Point
function space.point(pos)
  -- The engine's floats leave feet a hair inside the floor.
  local function shift(coordinate) return math.floor((coordinate + 0.5) * 100 + 0.5) / 100 end
  return { shift(pos.x), shift(pos.y), shift(pos.z) }
end

---@param point Point
---@return vector
function space.pos(point)
  return vector.new(point[1] - 0.5, point[2] - 0.5, point[3] - 0.5)
end

---@param node_pos vector
---@return Point
function space.cell(node_pos)
  return { node_pos.x, node_pos.y, node_pos.z }
end

---The node that holds a point.
---@param point Point
---@return vector
function space.node_pos(point)
  return vector.new(math.floor(point[1]), math.floor(point[2]), math.floor(point[3]))
end

---Calls `visit` with each whole position in a box.
---@param min vector
---@param max vector
---@param visit fun(pos: vector)
function space.each(min, max, visit)
  for y = min.y, max.y do
    for z = min.z, max.z do
      for x = min.x, max.x do
        visit(vector.new(x, y, z))
      end
    end
  end
end

return space
