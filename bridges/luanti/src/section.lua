-- One map block of 16 x 16 x 16 nodes, and what the host believes is in it.

local import = ...
local blocks, space = import("blocks"), import("space")

local SIDE = 16

---@class Section
---@field min vector its lowest corner
---@field private told Block[] in the order of a VoxelManip: x fastest, then y, then z
local Section = { SIDE = SIDE }
Section.__index = Section

local contents = {}

local function index(x, y, z)
  return (z * SIDE + y) * SIDE + x + 1
end

---@param min vector
---@return Section
function Section.new(min)
  return setmetatable({ min = min, told = {} }, Section)
end

---@param pos vector
---@return Block? what the host believes, unless it was never told
function Section:get(pos)
  return self.told[index(pos.x % SIDE, pos.y % SIDE, pos.z % SIDE)]
end

---@param pos vector
---@param block Block
function Section:set(pos, block)
  self.told[index(pos.x % SIDE, pos.y % SIDE, pos.z % SIDE)] = block
end

---Makes the next report a whole one.
function Section:doubt()
  self.told = {}
end

---Reads the map, and returns the corners of the box that holds every change, counted from `min`.
---@private
---@return vector?, vector?
function Section:read()
  VoxelManip(self.min, vector.add(self.min, SIDE - 1)):get_data(contents)
  local told, by_content = self.told, blocks.by_content
  local low, high = vector.new(SIDE, SIDE, SIDE), vector.new(-1, -1, -1)
  for z = 0, SIDE - 1 do
    for y = 0, SIDE - 1 do
      for x = 0, SIDE - 1 do
        local i = index(x, y, z)
        local block = by_content[contents[i]] or blocks.at(vector.offset(self.min, x, y, z))
        if block ~= told[i] then
          told[i] = block
          low.x, low.y, low.z = math.min(low.x, x), math.min(low.y, y), math.min(low.z, z)
          high.x, high.y, high.z = math.max(high.x, x), math.max(high.y, y), math.max(high.z, z)
        end
      end
    end
  end
  if high.x >= 0 then
    return low, high
  end
end

---Tells the host whatever has changed.
---@param batch Batch
---@param declared table<string, true> the names whose forms it has had
function Section:report(batch, declared)
  local low, high = self:read()
  if not low then
    return
  end
  local palette, numbers, runs, forms = {}, {}, {}, {}
  local run, previous
  for y = low.y, high.y do
    for z = low.z, high.z do
      for x = low.x, high.x do
        local block = self.told[index(x, y, z)]
        if not numbers[block] then
          numbers[block] = #palette
          table.insert(palette, block.state and { block = block.name, state = block.state } or block.name)
          if block.form and not declared[block.name] then
            declared[block.name], forms[block.name] = true, block.form
          end
        end
        if block ~= previous then
          run, previous = { 0, numbers[block] }, block
          table.insert(runs, run)
        end
        run[1] = run[1] + 1
      end
    end
  end
  if next(forms) then
    batch:add("declare", { blocks = forms })
  end
  local at, to = space.cell(self.min + low), space.cell(self.min + high)
  batch:add("terrain", { at = at, to = to, palette = palette, runs = runs })
end

---@param batch Batch
function Section:withdraw(batch)
  batch:add("place", { block = "unknown", at = space.cell(self.min), to = space.cell(vector.add(self.min, SIDE - 1)) })
end

return Section
