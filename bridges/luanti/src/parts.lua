-- The parts that bodies are made of. An entity can wear a node in any colour, so each part is registered as one.
--
-- A part is stretched to fit a frame, such as the head's. Its boxes are in sixteenths of that frame, with y from its
-- floor and x and z from its middle, and face +z. What lies on another part stands a little proud of it.

local import = ...
local art = import("art")

local parts = {}

---Each box and its reflection, so that a part lists only its right side.
local function pair(...)
  local boxes = {}
  for _, box in ipairs({ ... }) do
    table.insert(boxes, box)
    table.insert(boxes, { -box[4], box[2], box[3], -box[1], box[5], box[6] })
  end
  return boxes
end

---@type table<string, number[][]>
local BOXES = {
  block = { { -8, 0, -8, 8, 16, 8 } },

  -- In the head's frame.
  eyes = pair({ 3, 8.5, 7, 6, 11.5, 9 }),
  shut_eyes = pair({ 2.5, 8.5, 7, 6.5, 9.5, 9 }),
  face = { { -7, 0.5, 7, 7, 13, 8.3 } },
  long_muzzle = { { -3.5, 0, 7, 3.5, 6, 15 } },
  short_muzzle = { { -4, 0.5, 7, 4, 6, 10.5 } },
  beak = { { -2.5, 3, 7, 2.5, 7, 14 } },
  blaze = { { -1.5, 6, 0, 1.5, 16.4, 8.6 } },
  horns = pair({ 2.5, 16, -1, 5, 21, 2 }, { 3, 20, -4, 4.5, 24, 0 }),
  mane = { { -10.5, -3, -10, 10.5, 18, -2 } },
  pointed_ears = pair({ 3, 16, -5, 8, 20, -2 }, { 4.5, 20, -5, 7.5, 23, -2 }),
  pointed_ears_tips = pair({ 4.2, 20.1, -5.3, 7.8, 23.3, -1.7 }),
  round_ears = pair({ 4.5, 15, -5, 10, 20, -2 }),
  round_ears_tips = pair({ 4.2, 18.5, -5.3, 10.3, 20.3, -1.7 }),
  floppy_ears = pair({ 8, 4, -5, 10.5, 16.5, 2 }),
  floppy_ears_tips = pair({ 8.1, 3.7, -5.3, 10.8, 8, 2.3 }),
  long_ears = pair({ 2.5, 16, -5, 6.5, 31, -2 }),
  long_ears_tips = pair({ 2.2, 27, -5.3, 6.8, 31.3, -1.7 }),

  -- In the trunk's frame.
  belly = { { -8.3, -0.3, -6.5, 8.3, 5, 8.2 }, { -5, 5, 7, 5, 12, 8.2 } },
  saddle = { { -8.6, 8, -5.5, 8.6, 16.3, 2.5 } },
  stripes = { { -8.9, 5, -6.8, 8.9, 16.6, -5.2 }, { -8.9, 5, -2.8, 8.9, 16.6, -1.2 },
    { -8.9, 5, 1.2, 8.9, 16.6, 2.8 } },
  spots = pair({ 7, 9, -6, 9.2, 13, -3.5 }, { 7, 5.5, -1.5, 9.2, 9, 0.8 }, { 7, 10, 3, 9.2, 13.5, 5 },
    { 1.5, 15, -2.4, 5.5, 16.9, -0.2 }),
  spines = { { -1, 16, -7, 1, 20, -5 }, { -1, 16, -3.5, 1, 22, -1.5 }, { -1, 16, 0, 1, 21, 2 } },
  wings = pair({ 7, 14, -3, 16, 15.5, 5 }, { 15, 15.5, -5, 23, 17, 5 }, { 22, 17, -1, 28, 18.5, 5 }),
  arms = pair({ 8, -1, -7, 13.5, 15.5, 7 }),
  fins = pair({ 0, 16, -3, 1, 22, 4 }, { 8, 3, 1, 15, 4, 5 }, { 0, 4, -11, 1, 12, -8 }, { 0, -1, -14, 1, 17, -11 }),
  segments = { { -6.5, 0, -13, 6.5, 13, -8 }, { -4, 0, -17, 4, 8, -13 } },

  -- In the legs' frame.
  four_legs = pair({ 2, 0, 4.5, 7.5, 16, 7.8 }, { 2, 0, -7.8, 7.5, 16, -4.5 }),
  four_legs_tips = pair({ 1.7, -0.1, 4.3, 7.8, 5, 8.4 }, { 1.7, -0.1, -8, 7.8, 5, -3.9 }),
  two_legs = pair({ 1, 0, -8, 8, 16, 8 }),
  two_legs_tips = pair({ 0.7, -0.1, -8.4, 8.3, 4, 11 }),
  eight_legs = {},
  eight_legs_tips = {},
  tentacles = pair({ 3, 0, 3, 6, 16, 6 }, { 3, 3, -6, 6, 16, -3 }, { 0, 1, -1.5, 1.5, 16, 1.5 }),
  tentacles_tips = pair({ 2.8, -0.2, 2.8, 6.2, 4, 6.2 }, { 2.8, 2.8, -6.2, 6.2, 7, -2.8 }),

  -- In the tail's frame, whose front edge is at the root.
  thin_tail = { { -1.3, 0, 2, 1.3, 2.6, 8 }, { -1.3, 0, -0.6, 1.3, 12, 2 } },
  thin_tail_tips = { { -1.6, 8.5, -0.9, 1.6, 12.3, 2.3 } },
  bushy_tail = { { -3.5, -3, -5, 3.5, 4, 8 } },
  bushy_tail_tips = { { -3.8, -3.3, -5.3, 3.8, 4.3, -1 } },
  thick_tail = { { -3.5, -5, 1, 3.5, 2, 8 }, { -2.3, -5.5, -5, 2.3, -1, 1 }, { -1.3, -5.5, -10, 1.3, -3, -5 } },
  thick_tail_tips = { { -1.6, -5.8, -10.3, 1.6, -2.7, -6 } },
  stub_tail = { { -2, 0, 4.5, 2, 4, 8 } },
  stub_tail_tips = { { -2.3, -0.3, 4.2, 2.3, 4.3, 6 } },
}

for z = -7, 7, 4.5 do
  table.insert_all(BOXES.eight_legs, pair({ 2, 13, z, 8, 16, z + 1.2 }, { 7, 0, z, 8, 13, z + 1.2 }))
  table.insert_all(BOXES.eight_legs_tips, pair({ 6.8, -0.1, z - 0.2, 8.2, 4, z + 1.4 }))
end

local FUR = art.paint(16, 16, art.pale_grain)
local NOSE = art.paint(16, 16, function(x, y)
  return math.abs(x - 7.5) < 2 and (y == 10 or y == 11) and "#403030" or art.pale_grain(x, y)
end)

for part, boxes in pairs(BOXES) do
  core.register_node("petwright:part_" .. part, {
    drawtype = "nodebox",
    node_box = art.node_box(boxes),
    tiles = { FUR, FUR, FUR, FUR, part:find("muzzle") and NOSE or FUR, FUR },
    paramtype = "light",
    groups = { not_in_creative_inventory = 1, dig_immediate = 3 },
  })
end

---@param part string
---@param colour string
---@return string? item for an entity to wear, if there is such a part
function parts.item(part, colour)
  if BOXES[part] then
    local stack = ItemStack("petwright:part_" .. part)
    stack:get_meta():set_string("color", colour)
    return stack:to_string()
  end
end

return parts
