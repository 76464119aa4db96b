-- The nodes and items that pets use.

local import = ...
local art, states, text, touch = import("art"), import("states"), import("text"), import("touch")

local furniture = {
  ---The host's name for each of these nodes.
  ---@type table<string, string>
  block_of = {},
}

---A square tray, with walls this high round a filling this deep.
local function tray(half, height, depth)
  return {
    { -half, 0, -half, half, depth, half },
    { -half, 0, -half, half, height, 1 - half }, { -half, 0, half - 1, half, height, half },
    { -half, 0, -half, 1 - half, height, half }, { half - 1, 0, -half, half, height, half },
  }
end

---The tiles of a tray: from above, its rim round its filling.
local function tray_tiles(half, rim, filling, fleck)
  local top = art.paint(16, 16, function(x, y)
    local is_inside = math.max(math.abs(x - 7.5), math.abs(y - 7.5)) < half - 1
    return not is_inside and rim or art.grain(x, y) > 0.6 and fleck or filling
  end)
  return { top, art.surface(rim, rim) }
end

local function bowl(rim, bottom, filling, fleck, recipe)
  return {
    is_clicked = true,
    recipe = recipe,
    look = { boxes = tray(5, 4, 1), tiles = tray_tiles(5, rim, bottom, bottom) },
    other_look = { boxes = tray(5, 4, 3), tiles = tray_tiles(5, rim, filling, fleck) },
    has_other_look = function(state) return (tonumber(state.servings) or 0) > 0 end,
  }
end

local WOOD, STONE, STICK, WOOL, SAND = "group:wood", "group:stone", "group:stick", "group:wool", "group:sand"

local PIECES = {
  food_bowl = bowl("#c8453c", "#8f2f29", "#9a5f2c", "#d19a55", { { STICK, "", STICK }, { "", WOOD, "" } }),
  water_bowl = bowl("#d8dde2", "#9aa2aa", "#3f8fdc", "#7ab8f0", { { STICK, "", STICK }, { "", STONE, "" } }),
  pet_bed = {
    recipe = { { STICK, WOOL, STICK }, { WOOD, WOOD, WOOD } },
    look = { boxes = tray(8, 3, 1), tiles = tray_tiles(8, "#5a4a8c", "#d9cfee", "#c8bce4") },
  },
  litter_box = {
    is_clicked = true,
    recipe = { { STICK, SAND, STICK }, { WOOD, WOOD, WOOD } },
    look = { boxes = tray(7, 4, 1), tiles = tray_tiles(7, "#4f8a8b", "#e0d5b5", "#c9bd98") },
    other_look = { boxes = tray(7, 4, 1), tiles = tray_tiles(7, "#4f8a8b", "#e0d5b5", "#6b4a2a") },
    has_other_look = function(state) return (tonumber(state.waste) or 0) > 0 end,
  },
  cat_tree = {
    is_solid = true,
    recipe = { { WOOL }, { STICK }, { WOOD } },
    look = {
      boxes = { { -6, 0, -6, 6, 1, 6 }, { -2, 1, -2, 2, 14, 2 }, { -7, 14, -7, 7, 16, 7 } },
      tiles = { art.surface("#cdb892", "#b8a27a") },
    },
  },
  pet_mess = {
    look = {
      boxes = { { -2, 0, -2, 2, 1, 2 }, { -1, 1, -1, 1, 2, 1 } },
      tiles = { art.surface("#5d3f22", "#4a3019") },
    },
    other_look = {
      boxes = { { -5, 0, -3, 5, 0.2, 3 }, { -3, 0, -5, 4, 0.2, 4 } },
      tiles = { art.surface("#d8c653", "#e4d678") },
    },
    has_other_look = function(state) return state.type == "puddle" end,
  },
}

local function node_of(block, is_other)
  return "petwright:" .. block .. (is_other and "_other" or "")
end

local function register(block, piece, is_other)
  local node, look = node_of(block, is_other), is_other and piece.other_look or piece.look
  furniture.block_of[node] = block
  core.register_node(node, {
    description = text.title(block),
    drawtype = "nodebox",
    node_box = art.node_box(look.boxes),
    tiles = look.tiles,
    paramtype = "light",
    sunlight_propagates = true,
    is_ground_content = false,
    walkable = piece.is_solid == true,
    buildable_to = not piece.recipe,
    drop = piece.recipe and node_of(block) or "",
    groups = { dig_immediate = 2, not_in_creative_inventory = (is_other or not piece.recipe) and 1 or nil },
    on_rightclick = piece.is_clicked and function(pos, _, player) touch.click_node(player, pos) end or nil,
  })
end

for block, piece in pairs(PIECES) do
  register(block, piece, false)
  if piece.other_look then
    register(block, piece, true)
  end
  if piece.recipe then
    core.register_craft({ output = node_of(block), recipe = piece.recipe })
  end
end

for _, item in ipairs({ "pet_food", "ash", "pet_waste_bag", "pet_whistle" }) do
  core.register_craftitem("petwright:" .. item, { description = text.title(item), inventory_image = art.icons[item] })
end
core.override_item("petwright:pet_whistle", {
  stack_max = 1,
  on_place = function(_, player, pointed) touch.click_node(player, pointed.under) end,
})
core.register_craft({ output = "petwright:pet_whistle", recipe = { { STICK, STICK, STONE } } })
core.register_craft({ output = "petwright:ash", type = "cooking", recipe = STICK })

---@param block string
function furniture.has(block)
  return PIECES[block] ~= nil
end

---@param block string
---@return string? item that places it
function furniture.item_for(block)
  return PIECES[block] and node_of(block)
end

---@param pos vector
---@param block string
---@param state table
function furniture.put(pos, block, state)
  local piece = PIECES[block]
  core.set_node(pos, { name = node_of(block, piece.other_look and piece.has_other_look(state)) })
  states.write(pos, text.title(block), state)
end

return furniture
