-- How high a node's collision boxes start and end, above the floor of its cell.

local heights = {}

---Heights are rounded to the steps of a leveled node.
heights.STEPS = 64
---The host's limit.
local TALLEST = 1.5

local X, Y, Z = 1, 2, 3
---For each facedir from 0, the axis of the node's boxes that points up. It is negative if it points down.
local UPWARD = { [0] = Y, Y, Y, Y, -Z, X, Z, -X, Z, -X, -Z, X, -X, -Z, X, Z, X, Z, -X, -Z, -Y, -Y, -Y, -Y }
local FACEDIR_OF_WALLMOUNTED = { [0] = 20, 0, 17, 15, 8, 6, 21, 1 }

local CUBE = { -0.5, -0.5, -0.5, 0.5, 0.5, 0.5 }
local ON_CEILING, ON_FLOOR = { -0.5, 7 / 16, -0.5, 0.5, 0.5, 0.5 }, { -0.5, -0.5, -0.5, 0.5, -7 / 16, 0.5 }

---@alias Box number[] two opposite corners, from the node's centre

---The engine takes whatever is missing or isn't a number for 0, so a mod may have such a slip and never know.
---@param given any
---@return Box
local function as_box(given)
  local box = {}
  for index = 1, 6 do
    box[index] = type(given) == "table" and tonumber(given[index]) or 0
  end
  return box
end

---@param given any a box or a list of them. Anything else is none.
---@return Box[]
local function as_list(given)
  if type(given) ~= "table" then
    return {}
  elseif tonumber(given[1]) then
    return { as_box(given) }
  end
  local boxes = {}
  for index, box in ipairs(given) do
    boxes[index] = as_box(box)
  end
  return boxes
end

---@param definition table
---@return table outline the node box that the engine collides with
local function outline_of(definition)
  local outline = definition.collision_box
  return outline and #as_list(outline.fixed) > 0 and outline or definition.node_box or {}
end

---@param definition table
---@param param2 integer
---@return integer
local function upward_axis(definition, param2)
  local kind = definition.paramtype2 or ""
  if kind:find("facedir$") then
    return UPWARD[param2 % 32 % 24]
  elseif kind:find("wallmounted$") then
    return UPWARD[FACEDIR_OF_WALLMOUNTED[param2 % 8]]
  end
  return Y
end

---@param definition table
---@param param2 integer
---@return Box[] boxes, integer upward
local function boxes_of(definition, param2)
  local outline, boxes = outline_of(definition), {}
  if outline.type == "fixed" then
    return as_list(outline.fixed), upward_axis(definition, param2)
  elseif outline.type == "leveled" then
    local level = definition.paramtype2 == "leveled" and param2 % 128 or 0
    level = level > 0 and level or definition.leveled or 0
    for index, box in ipairs(as_list(outline.fixed)) do
      boxes[index] = { box[1], box[2], box[3], box[4], level / heights.STEPS - 0.5, box[6] }
    end
    return boxes, upward_axis(definition, param2)
  elseif outline.type == "wallmounted" then
    local facing = upward_axis(definition, param2)
    local box = facing == -Y and (outline.wall_top or ON_CEILING) or facing == Y and (outline.wall_bottom or ON_FLOOR)
    return { as_box(box or outline.wall_side or CUBE) }, Y
  elseif outline.type == "connected" then
    -- Its neighbours aren't looked at, so it has every arm.
    for _, part in pairs(outline) do
      table.insert_all(boxes, as_list(part))
    end
    return boxes, Y
  end
  return { CUBE }, Y
end

---@param box Box
---@param upward integer
---@return number bottom, number top
local function span_of(box, upward)
  local axis, sign = math.abs(upward), upward > 0 and 1 or -1
  local one, other = 0.5 + sign * box[axis], 0.5 + sign * box[axis + 3]
  return math.min(one, other), math.max(one, other)
end

---@param height number
---@return number
local function rounded(height)
  return math.floor(height * heights.STEPS + 0.5) / heights.STEPS
end

---@param definition table a walkable node's
---@param param2 integer
---@return number? bottom, number? top neither, if it has nothing in its own cell
function heights.of(definition, param2)
  local boxes, upward = boxes_of(definition, param2)
  local bottom, top = math.huge, -math.huge
  for _, box in ipairs(boxes) do
    local low, high = span_of(box, upward)
    bottom, top = math.min(bottom, low), math.max(top, high)
  end
  if top <= 0 or bottom >= 1 then
    return nil, nil
  end
  -- The host wants some thickness, even of a sheet.
  local thinnest = 1 / heights.STEPS
  top = math.max(thinnest, math.min(rounded(top), TALLEST))
  return math.max(0, math.min(rounded(bottom), math.min(top, 1) - thinnest)), top
end

---The top of its broadest box, which for a bed is the mattress and not the headboard.
---@param definition table a walkable node's
---@return number?
function heights.of_seat(definition)
  local widest, seat = 0, nil
  for _, box in ipairs((boxes_of(definition, 0))) do
    local area, top = math.abs((box[4] - box[1]) * (box[6] - box[3])), rounded(select(2, span_of(box, Y)))
    if area > widest and top > 0 then
      widest, seat = area, math.min(top, TALLEST)
    end
  end
  return seat
end

return heights
