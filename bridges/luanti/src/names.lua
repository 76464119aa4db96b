-- What guests call this game's nodes and items. Add to these lists to suit another game.
--
-- The first row that matches wins, and what no row matches goes by its own name. When a guest places a block or
-- gives an item, it becomes the first of the row's plain names that is registered.

---@class Row
---@field name string the host's name
---@field shape string? a node matches only if it has this shape, which by default is `solid`, or this is `any`
---@field [integer] string an item's name, or `group:` and a group

local import = ...
local lists = import("lists")

local names = {}

---@type Row[]
names.blocks = {
  { name = "air", shape = "open", "air", "group:petwright_light" },
  { name = "water", shape = "water", "default:water_source", "mapgen_water_source", "group:water" },
  { name = "lava", shape = "burning", "group:lava" },
  { name = "fire", shape = "burning", "fire:basic_flame", "mcl_fire:fire", "group:fire" },
  { name = "fence", shape = "fence", "group:fence" },
  { name = "snow", shape = "any", "default:snow", "mcl_core:snow" },
  { name = "snow_block", "default:snowblock", "mcl_core:snowblock" },
  { name = "ice", "default:ice", "mcl_core:ice" },
  { name = "grass", "default:dirt_with_grass", "mcl_core:dirt_with_grass", "mapgen_dirt_with_grass",
    "group:spreading_dirt_type" },
  { name = "dirt", "default:dirt", "mcl_core:dirt", "group:soil" },
  { name = "sand", "default:sand", "mcl_core:sand", "group:sand" },
  { name = "stone", "default:stone", "mapgen_stone" },
  { name = "planks", "default:wood", "mcl_core:wood", "group:wood" },
  { name = "log", "default:tree", "mcl_core:tree", "group:tree" },
  { name = "leaves", "default:leaves", "mcl_core:leaves", "group:leaves" },
  { name = "wool", "wool:white", "mcl_wool:white", "group:wool" },
  { name = "hay", "farming:straw", "mcl_farming:hay_block" },
  { name = "bed", "group:bed" },
}

---@type Row[]
names.items = {
  { name = "pet_food", "petwright:pet_food" },
  { name = "pet_whistle", "petwright:pet_whistle" },
  { name = "pet_waste_bag", "petwright:pet_waste_bag" },
  { name = "ash", "petwright:ash" },
  { name = "charcoal", "default:coal_lump", "mcl_core:charcoal_lump", "group:coal" },
  { name = "water_bucket", "bucket:bucket_water", "mcl_buckets:bucket_water", "group:water_bucket" },
  { name = "bucket", "bucket:bucket_empty", "mcl_buckets:bucket_empty" },
  { name = "shovel", "group:shovel" },
  { name = "sand", "default:sand", "mcl_core:sand", "group:sand" },
  { name = "apple", "default:apple", "mcl_core:apple", "group:food_apple" },
  { name = "wheat", "farming:wheat", "mcl_farming:wheat_item", "group:food_wheat" },
  { name = "seeds", "farming:seed_wheat", "mcl_farming:wheat_seeds", "group:seed" },
  { name = "bread", "farming:bread", "mcl_farming:bread", "group:food_bread" },
  { name = "berries", "default:blueberries", "group:food_berry" },
  { name = "hay", "farming:straw", "mcl_farming:hay_block" },
  { name = "bone", "mcl_mobitems:bone" },
  { name = "carrot", "mcl_farming:carrot_item", "group:food_carrot" },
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
    local fits = not shape or row.shape == "any" or shape == (row.shape or "solid")
    for _, member in ipairs(fits and row or {}) do
      if lists.entry_covers(member, item) then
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
