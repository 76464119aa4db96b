-- What pets look like: a few body plans of boxes, tinted and stretched to suit each species.
--
-- An entity can wear a node, so each plan and stance is registered as one. Boxes are in sixteenths and face +z.

local import = ...
local art = import("art")

local bodies = {}

---Adds each box and its reflection, so that a plan lists only its right side.
local function both_sides(boxes, ...)
  for _, box in ipairs({ ... }) do
    table.insert(boxes, box)
    table.insert(boxes, { -box[4], box[2], box[3], -box[1], box[5], box[6] })
  end
  return boxes
end

---Each stance of a four-legged body: its trunk and tail, its legs, and the height of its chin.
local FOUR_LEGS = {
  stand = { { -2, 5, -6, 2, 10, 3 }, { -0.5, 9, -8, 0.5, 13, -6 }, chin = 9,
    legs = { { 0.5, 0, 1, 2, 5, 3 }, { 0.5, 0, -6, 2, 5, -4 } } },
  sit = { { -2, 0, -4, 2, 6, 1 }, { -2, 4, -1, 2, 10, 3 }, { -0.5, 0, -8, 0.5, 1, -4 }, chin = 9,
    legs = { { 0.5, 0, 1.5, 2, 5, 3 }, { 2, 0, -4, 3, 3, 0 } } },
  lie = { { -2.5, 0, -6, 2.5, 5, 3 }, { -0.5, 0, -8, 0.5, 1, -6 }, chin = 1, legs = { { 1, 0, 3, 2.5, 1, 8 } } },
}
FOUR_LEGS.stoop = { FOUR_LEGS.stand[1], FOUR_LEGS.stand[2], chin = 3, legs = FOUR_LEGS.stand.legs }

local function four_legs(snout)
  return function(stance)
    local body = FOUR_LEGS[stance]
    local chin = body.chin
    local boxes = { { -3, chin, 2, 3, chin + 5, 6 }, { -1, chin - 1, 5, 1, chin + 1, 6 + snout }, unpack(body) }
    return both_sides(boxes, { 1, chin + 5, 3, 3, chin + 7, 4 }, unpack(body.legs)), chin + 2, chin
  end
end

---Each returns its boxes, and the heights of its eyes and nose.
---@type table<string, fun(stance: string): number[][], integer, integer?>
local PLANS = {
  dog = four_legs(2),
  cat = four_legs(0.5),
  upright = function()
    local boxes = { { -4, 12, -4, 4, 16, 4 }, { -4, 6, -2, 4, 12, 2 } }
    return both_sides(boxes, { 0.5, 0, -2, 4, 6, 2 }, { 4, 6, -2, 7, 11.5, 2 }), 14
  end,
  winged = function()
    local boxes = { { -3, 3, -4, 3, 10, 3 }, { -3, 10, -1, 3, 16, 4 }, { -1, 11, 4, 1, 13, 7 },
      { -2, 5, -8, 2, 6, -4 } }
    return both_sides(boxes, { 1, 0, -1, 2, 3, 1 }, { 3, 8, -3, 8, 9, 2 }), 13
  end,
  blob = function(stance)
    local top = stance == "lie" and 9 or 13
    return { { -6, 0, -3, 6, top, 8 }, { -5, 0, -6, 5, top - 3, -3 }, { -3, 0, -8, 3, top - 6, -6 },
      { -4, top, -1, 4, top + 3, 6 } }, top - 4
  end,
}

---Species with a plan or a colour of their own. The rest get a plan from their hit box, and a colour from their name.
local SPECIES = {
  wolf = { "dog", "#c9a877" }, fox = { "dog", "#e8823a" }, cat = { "cat", "#8d8f99" }, ocelot = { "cat", "#e3c264" },
  rabbit = { "cat", "#d9c7b0" }, pig = { "cat", "#f0a5a5" }, sheep = { "cat", "#f2f0ea" }, cow = { "dog", "#75563f" },
  lavae = { "blob", "#ff8a24" }, slime = { "blob", "#7fd069" }, magma_cube = { "blob", "#a8381c" },
  ghast = { "blob", "#f4f4f4" }, creeper = { "upright", "#62b857" }, skeleton = { "upright", "#dcdcd2" },
  parrot = { "winged", "#e0453a" }, chicken = { "winged", "#faf6ee" }, bee = { "winged", "#f2c230" },
  bat = { "winged", "#5c4b43" }, allay = { "winged", "#6fd3f5" }, phantom = { "winged", "#4d5c94" },
}

local STANCES = { stand = "stand", leap = "stand", ["hind-legs"] = "sit", sit = "sit", squat = "sit", perched = "sit",
  ["head-down"] = "stoop" }

local function coat(x, y)
  return art.grain(x, y) > 0.7 and "#e6e6e6" or "#ffffff"
end

local function node_of(plan, stance)
  return ("petwright:body_%s_%s"):format(plan, stance)
end

for plan, build in pairs(PLANS) do
  for stance in pairs(FOUR_LEGS) do
    local boxes, eyes, nose = build(stance)
    local fur = art.paint(16, 16, coat)
    local face = art.paint(16, 16, function(x, y)
      local across, height = math.abs(x - 7.5), 15 - y
      if height == eyes and across == 1.5 then
        return stance == "lie" and "#909090" or "#181818"
      end
      return height == nose and across == 0.5 and "#403030" or coat(x, y)
    end)
    core.register_node(node_of(plan, stance), {
      drawtype = "nodebox",
      node_box = art.node_box(boxes),
      tiles = { fur, fur, fur, fur, face, fur },
      paramtype = "light",
      groups = { not_in_creative_inventory = 1, dig_immediate = 3 },
    })
  end
end

local function colour_from(kind)
  return "#" .. core.sha1(kind):sub(1, 6):gsub("(.)(.)", function(high, low)
    return ("%x%s"):format(7 + tonumber(high, 16) % 8, low)
  end)
end

---@param pet Pet
---@return string item for the entity to wear
---@return vector size in nodes
function bodies.of(pet)
  local width, height = pet.size[1], pet.size[2]
  local species = SPECIES[pet.kind] or { height >= 1.8 * width and "upright" or "dog", colour_from(pet.kind) }
  -- Guests name many ways of lying down, and few of anything else.
  local stack = ItemStack(node_of(species[1], STANCES[pet.attributes.pose or "stand"] or "lie"))
  stack:get_meta():set_string("color", species[2])
  local breadth = (species[1] == "upright" or species[1] == "blob") and width * 1.2 or math.max(width, height) * 1.2
  return stack:to_string(), vector.new(breadth, height, breadth)
end

return bodies
