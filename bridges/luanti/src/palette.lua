-- The 256 colours that a placed node can have: every mix of six reds, greens and blues, and then greys.

local import = ...
local art = import("art")

local SIZE, STEP = 256, 51

local palette = {}

---@type number[][] red, green and blue
local colours = {}
for red = 0, 255, STEP do
  for green = 0, 255, STEP do
    for blue = 0, 255, STEP do
      table.insert(colours, { red, green, blue })
    end
  end
end
local greys = SIZE - #colours
for shade = 1, greys do
  local level = math.floor(255 * shade / (greys + 1))
  table.insert(colours, { level, level, level })
end

palette.texture = art.paint(SIZE, 1, function(index) return ("#%02x%02x%02x"):format(unpack(colours[index + 1])) end)

---@param colour string as `#rrggbb`
---@return integer index of the nearest, counting from 0
function palette.index_of(colour)
  local red, green, blue = core.colorspec_to_bytes(colour):byte(1, 3)
  local nearest, least = 0, math.huge
  for number, other in ipairs(colours) do
    local distance = (other[1] - red) ^ 2 + (other[2] - green) ^ 2 + (other[3] - blue) ^ 2
    if distance < least then
      nearest, least = number - 1, distance
    end
  end
  return nearest
end

return palette
