-- Made up, but it keeps its sleepers where the MineClone family does.

local sleepers = {}
rawset(_G, "mcl_beds", { player = sleepers })

core.register_node("mcl_beds:bed", {
  tiles = { "blank.png^[noalpha" },
  drawtype = "nodebox",
  paramtype2 = "facedir",
  node_box = { type = "fixed", fixed = { { -0.5, -0.5, 0.4, 0.5, 0.5, 0.5 }, { -0.5, -0.3, -0.5, 0.5, 1 / 16, 0.4 } } },
  groups = { bed = 1 },
  on_rightclick = function(_, _, player)
    local name = player:get_player_name()
    sleepers[name] = not sleepers[name] and 1 or nil
  end,
})
