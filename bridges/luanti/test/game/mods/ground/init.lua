-- A game that shares nothing with Minetest Game but its groups.

local function node(name, colour, definition)
  definition.tiles = { "blank.png^[noalpha^[colorize:" .. colour .. ":255" }
  core.register_node("ground:" .. name, definition)
end

node("lawn", "#6aa84f", { groups = { spreading_dirt_type = 1 } })
node("snow", "#f4f8ff", {})
node("water", "#3f76e4", { walkable = false, groups = { water = 1 } })
node("rock", "#808080", {})

core.register_alias("mapgen_stone", "ground:lawn")
core.register_alias("mapgen_water_source", "ground:water")
core.register_alias("mapgen_river_water_source", "ground:water")
core.register_alias("default:snowblock", "ground:snow")

core.register_craftitem("ground:full_pail", { groups = { water_bucket = 1 } })
core.register_craftitem("ground:pail", {})
core.register_alias("bucket:bucket_empty", "ground:pail")
