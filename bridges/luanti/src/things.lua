-- Guests' own blocks and items. Each is a blank of the right shape, with its name, label and colour in its meta.
--
-- The meta is saved with the map and the inventories, so a thing stays itself while the host or its guest is away.

local import = ...
local art, catalogue, palette = import("art"), import("catalogue"), import("palette")
local shapes, states, text = import("shapes"), import("states"), import("text")

---The host's name, in a stack's meta and a node's.
local NAME = "petwright:name"
---In a node's meta, the item that it is dug up as.
local ITEM = "petwright:item"

local things = {}

---@param name string the host's
---@return boolean
function things.is_offered(name)
  return catalogue.blocks[name] or catalogue.items[name] or false
end

---@param name string the host's
---@return ThingLook
local function look_of(name)
  return catalogue.looks.blocks[name] or catalogue.looks.items[name] or {}
end

---@param name string the host's
---@return string label plain
function things.label_of(name)
  return text.plain(look_of(name).label or text.title(text.without_prefix(name)))
end

---@param name string the host's
---@return ItemStack one which can be placed if a guest has a block of that name
function things.stack(name)
  local look = look_of(name)
  local stack = ItemStack(shapes.blank(catalogue.blocks[name] and "block" or "item", look.shape))
  local meta, colour = stack:get_meta(), art.as_colour(look.colour) or art.colour_from(name)
  meta:set_string(NAME, name)
  meta:set_string("description", text.for_meta(things.label_of(name)))
  meta:set_string("color", colour)
  if catalogue.blocks[name] then
    meta:set_int("palette_index", palette.index_of(colour))
  end
  return stack
end

---@param stack ItemStack
---@return string? name the host's, if it is a guest's
function things.name_of(stack)
  return stack:get_meta():get(NAME)
end

---@param node string
function things.is_blank(node)
  return core.get_item_group(node, "petwright_block") > 0
end

---@param pos vector
---@return string? name the host's, if a guest's block is there
function things.name_at(pos)
  return things.is_blank(core.get_node(pos).name) and core.get_meta(pos):get(NAME) or nil
end

local function stamp(pos, stack, state)
  local meta = core.get_meta(pos)
  meta:set_string(NAME, things.name_of(stack) or "")
  meta:set_string(ITEM, stack:peek_item():to_string())
  meta:mark_as_private({ NAME, ITEM })
  states.write(pos, stack:get_description(), state)
end

---@param pos vector
---@param name string one of the catalogue's blocks
---@param state table
function things.put(pos, name, state)
  local stack = things.stack(name)
  core.set_node(pos, { name = stack:get_name(), param2 = stack:get_meta():get_int("palette_index") })
  stamp(pos, stack, state)
end

shapes.register({
  after_place_node = function(pos, _, stack) stamp(pos, stack, {}) end,
  preserve_metadata = function(_, _, meta, drops)
    -- Its guest may have changed its look since it was placed.
    drops[1] = catalogue.blocks[meta[NAME]] and things.stack(meta[NAME]) or ItemStack(meta[ITEM])
  end,
})

return things
