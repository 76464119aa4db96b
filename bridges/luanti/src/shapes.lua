-- The blank nodes and items that stand in for guests' own: one of each for every shape that a look can have.
--
-- The engine registers these only as it starts, which is before the host has said what guests offer.

local import = ...
local art, palette, touch = import("art"), import("palette"), import("touch")

local shapes = {}

---Boxes are in sixteenths. Pets walk into most furniture, so only what is bulky stops a player.
local SHAPES = {
  cube = { is_solid = true, { -8, 0, -8, 8, 16, 8 } },
  slab = { is_solid = true, { -8, 0, -8, 8, 8, 8 } },
  post = { is_solid = true, { -5, 0, -5, 5, 2, 5 }, { -2, 2, -2, 2, 16, 2 } },
  ball = { { -2, 0, -2, 2, 8, 2 }, { -3, 1, -3, 3, 7, 3 }, { -4, 2, -2, 4, 6, 2 }, { -2, 2, -4, 2, 6, 4 } },
  bowl = { { -4, 0, -4, 4, 1, 4 }, { -5, 1, -5, 5, 4, -4 }, { -5, 1, 4, 5, 4, 5 }, { -5, 1, -4, -4, 4, 4 },
    { 4, 1, -4, 5, 4, 4 } },
  cushion = { { -6, 0, -6, 6, 4, 6 }, { -7, 1, -7, 7, 3, 7 } },
  stick = { { -7, 0, -1, 7, 2, 1 }, { 2, 2, -0.5, 3, 4, 0.5 } },
  gem = { { -1, 0, -1, 1, 10, 1 }, { -2, 2, -2, 2, 9, 2 }, { -3, 4, -3, 3, 8, 3 }, { -4, 6, -4, 4, 7, 4 } },
}

---The shape from the side, in the middle of the picture.
local function icon_of(boxes)
  local top = 0
  for _, box in ipairs(boxes) do
    top = math.max(top, box[5])
  end
  return art.paint(16, 16, function(x, y)
    local across, height = x - 7.5, 7.5 - y + math.ceil(top / 2)
    for _, box in ipairs(boxes) do
      if across > box[1] and across < box[4] and height > box[2] and height < box[5] then
        return art.pale_grain(x, y)
      end
    end
  end)
end

---Any block may take an item, as a bowl takes food. But a node that has its own use for a click keeps it.
local function use_on_node(stack, player, pointed)
  local definition = core.registered_nodes[core.get_node(pointed.under).name]
  if definition and definition.on_rightclick then
    return core.item_place(stack, player, pointed)
  end
  touch.click_node(player, pointed.under)
end

---@param group "block"|"item"
---@param shape string?
---@return string name of the blank node or item
function shapes.blank(group, shape)
  return ("petwright:%s_%s"):format(group, SHAPES[shape] and shape or group == "block" and "cube" or "gem")
end

---@param hooks table what a node's definition needs in order to keep its name as it is placed and dug
function shapes.register(hooks)
  for shape, boxes in pairs(SHAPES) do
    core.register_node(shapes.blank("block", shape), {
      drawtype = "nodebox",
      node_box = art.node_box(boxes),
      tiles = { art.paint(16, 16, art.pale_grain) },
      paramtype = "light",
      paramtype2 = "color",
      palette = palette.texture,
      sunlight_propagates = shape ~= "cube",
      is_ground_content = false,
      walkable = boxes.is_solid == true,
      groups = { petwright_block = 1, dig_immediate = 2, not_in_creative_inventory = 1 },
      on_rightclick = function(pos, _, player) touch.click_node(player, pos) end,
      after_place_node = hooks.after_place_node,
      preserve_metadata = hooks.preserve_metadata,
    })
    core.register_craftitem(shapes.blank("item", shape), {
      inventory_image = icon_of(boxes),
      groups = { not_in_creative_inventory = 1 },
      on_place = use_on_node,
    })
  end
end

return shapes
