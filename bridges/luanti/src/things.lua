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

---An item with no look of its own has that of its block.
---@param name string the host's
---@return ThingLook
local function item_look(name)
  return catalogue.looks.items[name] or catalogue.looks.blocks[name] or {}
end

---@param name string the host's
---@param look ThingLook
---@return string label plain
local function label_with(name, look)
  return text.plain(look.label or text.title(text.without_prefix(name)))
end

---@param name string the host's
---@return string label plain, as it is in the hand
function things.label_of(name)
  return label_with(name, item_look(name))
end

---@param name string the host's
---@param look ThingLook
---@return ItemStack
local function stack_with(name, look)
  local stack = ItemStack(shapes.blank(catalogue.blocks[name] and "block" or "item", look.shape))
  local meta, colour = stack:get_meta(), art.as_colour(look.colour) or art.colour_from(name)
  meta:set_string(NAME, name)
  meta:set_string("description", text.for_meta(label_with(name, look)))
  meta:set_string("color", colour)
  if catalogue.blocks[name] then
    meta:set_int("palette_index", palette.index_of(colour))
  end
  return stack
end

---@param name string the host's
---@return ItemStack one which can be placed if a guest has a block of that name
function things.stack(name)
  return stack_with(name, item_look(name))
end

---@param stack ItemStack
---@return string? name the host's, if it is a guest's
function things.name_of(stack)
  return stack:get_meta():get(NAME)
end

---@param node string a node's name in the game
---@return boolean is_blank whether it is one of those that stand for guests' blocks
function things.is_blank(node)
  return core.get_item_group(node, "petwright_block") > 0
end

---@param pos vector
---@return string? name the host's, if a guest's block is there
function things.name_at(pos)
  return things.is_blank(core.get_node(pos).name) and core.get_meta(pos):get(NAME) or nil
end

---@param pos vector
---@param stack ItemStack what it is dug up as
---@param label string
---@param state table
local function stamp(pos, stack, label, state)
  local meta = core.get_meta(pos)
  meta:set_string(NAME, things.name_of(stack) or "")
  meta:set_string(ITEM, stack:peek_item():to_string())
  meta:mark_as_private({ NAME, ITEM })
  states.write(pos, label, state)
end

---@param pos vector
---@param name string one of the catalogue's blocks
---@param state table
function things.put(pos, name, state)
  local block = stack_with(name, catalogue.looks.blocks[name] or {})
  core.set_node(pos, { name = block:get_name(), param2 = block:get_meta():get_int("palette_index") })
  stamp(pos, things.stack(name), block:get_description(), state)
end

shapes.register({
  after_place_node = function(pos, _, stack)
    local name = things.name_of(stack)
    if catalogue.blocks[name] then
      -- The engine gave it the item's look, which may not be the block's.
      things.put(pos, name, {})
    else
      stamp(pos, stack, stack:get_description(), {})
    end
  end,
  preserve_metadata = function(_, _, meta, drops)
    -- Its guest may have changed its look since it was placed.
    drops[1] = catalogue.blocks[meta[NAME]] and things.stack(meta[NAME]) or ItemStack(meta[ITEM])
  end,
})

return things
