-- What guests call this game's nodes and items. Add to these lists to suit another game.
--
-- The first row that matches wins, and what no row matches goes by its own name. When a guest places a block or
-- gives an item, it becomes the first of the row's plain names that is registered.

---@class Row
---@field name string the host's name
---@field shape string? a node matches only if it has this shape, which by default is `solid`
---@field [integer] string an item's name, or `group:` and a group

local names = {}

---@type Row[]
names.blocks = {
  { name = "air", shape = "open", "air", "group:petwright_light" },
  { name = "water", shape = "water", "default:water_source", "mapgen_water_source", "group:water" },
  { name = "lava", shape = "burning", "group:lava" },
  { name = "fire", shape = "burning", "fire:basic_flame", "group:fire" },
  { name = "fence", shape = "fence", "group:fence" },
  { name = "snow", shape = "open", "default:snow" },
  { name = "snow_block", "default:snowblock" },
  { name = "ice", "default:ice" },
  { name = "grass", "default:dirt_with_grass", "mapgen_dirt_with_grass", "group:spreading_dirt_type" },
  { name = "dirt", "default:dirt", "group:soil" },
  { name = "sand", "default:sand", "group:sand" },
  { name = "stone", "default:stone", "mapgen_stone" },
  { name = "planks", "default:wood", "group:wood" },
  { name = "log", "default:tree", "group:tree" },
  { name = "leaves", "default:leaves", "group:leaves" },
  { name = "wool", "wool:white", "group:wool" },
  { name = "hay", "farming:straw" },
  { name = "bed", "group:bed" },
}

---Doors and gates, as patterns of node names. The upper half of a door is as open as the node below it.
names.doors = {
  open = { "^doors:door_.*_[cd]$", "^xpanes:door_.*_[cd]$", "^doors:gate_.*_open$" },
  shut = { "^doors:door_.*_[ab]$", "^xpanes:door_.*_[ab]$" },
  upper_half = "doors:hidden",
}

---@type Row[]
names.items = {
  { name = "pet_food", "petwright:pet_food" },
  { name = "pet_whistle", "petwright:pet_whistle" },
  { name = "pet_waste_bag", "petwright:pet_waste_bag" },
  { name = "ash", "petwright:ash" },
  { name = "charcoal", "default:coal_lump", "group:coal" },
  { name = "water_bucket", "bucket:bucket_water", "group:water_bucket" },
  { name = "bucket", "bucket:bucket_empty" },
  { name = "shovel", "group:shovel" },
  { name = "sand", "default:sand", "group:sand" },
  { name = "apple", "default:apple", "group:food_apple" },
  { name = "wheat", "farming:wheat", "group:food_wheat" },
  { name = "seeds", "farming:seed_wheat", "group:seed" },
  { name = "bread", "farming:bread", "group:food_bread" },
  { name = "berries", "default:blueberries", "group:food_berry" },
  { name = "hay", "farming:straw" },
  { name = "carrot", "group:food_carrot" },
  { name = "meat", "group:food_meat_raw", "group:food_meat" },
  { name = "fish", "group:food_fish_raw", "group:food_fish" },
}

---What `/pet adopt` always offers, and the species that each is.
names.adoptable = { dog = "wolf", cat = "cat", lavae = "lavae" }

local function resolve(item)
  return core.registered_aliases[item] or item
end

---@param rows Row[]
---@param item string
---@param shape string? for a node
---@return string? name the host's
function names.for_host(rows, item, shape)
  for _, row in ipairs(rows) do
    for _, member in ipairs((not shape or shape == (row.shape or "solid")) and row or {}) do
      local group = member:match("^group:(.*)")
      if group and core.get_item_group(item, group) > 0 or resolve(member) == item then
        return row.name
      end
    end
  end
end

---@param rows Row[]
---@param name string the host's
---@return string? item
function names.for_game(rows, name)
  for _, row in ipairs(rows) do
    for _, member in ipairs(row.name == name and row or {}) do
      if core.registered_items[resolve(member)] then
        return resolve(member)
      end
    end
  end
  return name:find(":") and core.registered_items[name] and name or nil
end

return names
