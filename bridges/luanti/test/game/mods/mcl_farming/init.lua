-- Made up, but with the names and groups of the MineClone family, which has no `food_*` group.

core.register_craftitem("mcl_farming:wheat_item", {})
core.register_craftitem("mcl_farming:roast", { groups = { food = 2, eatable = 8 } })
core.register_craftitem("mcl_farming:cake", { groups = { food = 2, eatable = 2 } })
core.register_craftitem("mcl_farming:soup", { groups = { food = 3, eatable = 6 } })
core.register_craftitem("mcl_farming:turnip", { on_use = core.item_eat(1) })
core.register_craftitem("mcl_farming:hoe", { on_use = function() end })
