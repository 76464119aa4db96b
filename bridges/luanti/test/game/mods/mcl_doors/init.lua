-- Made up, but with the names, groups and meta of the MineClone family.

local function node(name, groups, box, is_walkable)
  core.register_node("mcl_doors:" .. name, {
    tiles = { "blank.png^[noalpha" },
    drawtype = "nodebox",
    paramtype2 = "facedir",
    node_box = { type = "fixed", fixed = box },
    groups = groups,
    walkable = is_walkable,
  })
end

local UPRIGHT, FLAT = { -0.5, -0.5, -0.5, 0.5, 0.5, -5 / 16 }, { -0.5, -0.5, -0.5, 0.5, -5 / 16, 0.5 }

for _, part in ipairs({ "b_1", "t_1", "b_2", "t_2" }) do
  node("elm_door_" .. part, { door = 1 }, UPRIGHT)
end
node("hatch", { trapdoor = 1 }, FLAT)
node("hatch_raised", { trapdoor = 2 }, UPRIGHT)
node("wicket", { fence_gate = 1 }, UPRIGHT)
node("wicket_ajar", { fence_gate = 1 }, UPRIGHT, false)
