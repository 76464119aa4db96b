-- The recipes for pet food, whose ingredients no one group names in every game.

local import = ...
local settings = import("settings")

local OUTPUT = "petwright:pet_food 4"

if #settings.pet_food_recipe > 0 then
  core.register_craft({ output = OUTPUT, type = "shapeless", recipe = settings.pet_food_recipe })
elseif core.get_modpath("mcl_farming") then
  core.register_craft({ output = OUTPUT, recipe = { { "mcl_farming:wheat_item", "mcl_core:apple" } } })
else
  core.register_craft({ output = OUTPUT, recipe = { { "group:food_wheat", "group:food_apple" } } })
end
