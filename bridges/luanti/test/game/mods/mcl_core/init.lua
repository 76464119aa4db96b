-- Made up, but with the names and groups of the MineClone family.

local function node(name, definition)
  definition.tiles = { "blank.png^[noalpha" }
  core.register_node("mcl_core:" .. name, definition)
end

local function low(name, top, definition)
  definition.drawtype = "nodebox"
  definition.node_box = { type = "fixed", fixed = { -0.5, -0.5, -0.5, 0.5, top - 0.5, 0.5 } }
  node(name, definition)
end

node("dirt", { groups = { soil = 1 } })
node("wood", { groups = { wood = 1, flammable = 3 } })
node("fireproof_wood", { groups = { wood = 1 } })
node("bookshelf", { paramtype2 = "facedir", groups = { flammable = 3 } })
node("cactus", {})
node("embers", { damage_per_second = 1 })
node("flower", { drawtype = "plantlike", walkable = false })
low("slab", 0.5, { paramtype2 = "facedir", groups = { slab = 1 } })
low("carpet", 1 / 16, {})
low("farmland", 15 / 16, { groups = { soil = 2 } })
low("snow", 1 / 8, { walkable = false })
node("drift", {
  drawtype = "nodebox",
  paramtype2 = "leveled",
  leveled = 8,
  node_box = { type = "leveled", fixed = { -0.5, -0.5, -0.5, 0.5, 0.5, 0.5 } },
})
node("lamp", {
  drawtype = "nodebox",
  paramtype2 = "wallmounted",
  node_box = { type = "wallmounted", wall_side = { -0.5, -0.25, -0.25, 0, 0.25, 0.25 } },
})
node("fence", {
  drawtype = "nodebox",
  groups = { fence = 1 },
  node_box = { type = "connected", fixed = { -0.1, -0.5, -0.1, 0.1, 0.5, 0.1 } },
  collision_box = { type = "connected", fixed = { -0.1, -0.5, -0.1, 0.1, 1.01, 0.1 } },
  on_rightclick = function() end,
})
node("railing", { drawtype = "fencelike" })
node("cobweb", {
  drawtype = "plantlike",
  walkable = false,
  liquidtype = "source",
  liquid_range = 0,
  liquid_alternative_source = "mcl_core:cobweb",
  liquid_alternative_flowing = "mcl_core:cobweb",
})

-- Slips that the engine lets pass.
node("stool", { node_box = { type = "fixed", fixed = { { -0.5, -0.5, -0.5, 0.5, -0.25, 0.5 }, { 0, -0.5, 0 } } } })
node("plaque", {
  paramtype2 = "wallmounted",
  node_box = { type = "wallmounted", wall_top = { { -0.5, 0.4, -0.5, 0.5, 0.5, 0.5 } } },
})

-- Only the settings say what these are.
for _, name in ipairs({ "hedge", "peat", "thorns", "curtain", "curtain_drawn" }) do
  node(name, {})
end
core.register_craftitem("mcl_core:acorn", {})

core.register_craftitem("mcl_core:apple", { groups = { food = 2, eatable = 4 } })
