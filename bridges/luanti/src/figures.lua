-- The engine's objects that show pets. They hold nothing and are never saved, so the engine may drop one at will.
--
-- A figure is one unseen object, which moves and is clicked, with an object attached for each piece of its body.

local import = ...
local bodies, catalogue, effects, lights = import("bodies"), import("catalogue"), import("effects"), import("lights")
local space, text, touch = import("space"), import("text"), import("touch")

---An object draws the node that it wears half as large again.
local WORN_SCALE = 1.5
---An attachment's position is in tenths of a node.
local ATTACHMENT_SCALE = 10

local figures = {}

---@type table<string, { object: ObjectRef, pieces: ObjectRef[], look: string?, at: Point?, yaw: number? }> by id
local shown = {}
---Whether the engine can show an object to one player only, which is unknown until there is an object to ask.
local has_observers

core.register_entity("petwright:pet", {
  initial_properties = {
    -- A sprite wouldn't turn what is attached to it.
    visual = "upright_sprite",
    textures = { "blank.png", "blank.png" },
    is_visible = false,
    physical = false,
    static_save = false,
    damage_texture_modifier = "",
    -- A client that expects a blow to kill draws smoke, but health is the host's.
    hp_max = 65535,
  },
  on_rightclick = function(self, player)
    if self.pet and player:is_player() then
      touch.click_pet(player, self.pet)
    end
  end,
  on_punch = function(self, player, _, _, _, damage)
    if self.pet and player and player:is_player() then
      touch.punch(player, self.pet, damage or 0)
    end
    return true
  end,
})

core.register_entity("petwright:piece", {
  initial_properties = {
    visual = "item",
    is_visible = false,
    physical = false,
    pointable = false,
    static_save = false,
    damage_texture_modifier = "",
  },
  -- No player can reach it, but a blast can.
  on_punch = function() return true end,
})

local function remove_pieces(figure, from)
  for number = #figure.pieces, from, -1 do
    table.remove(figure.pieces, number):remove()
  end
end

local function remove_object(id)
  if shown[id] then
    remove_pieces(shown[id], 1)
    shown[id].object:remove()
    shown[id] = nil
  end
end

local function is_whole(figure)
  for _, piece in ipairs(figure.pieces) do
    if not piece:get_pos() then
      return false
    end
  end
  return figure.object:get_pos() ~= nil
end

local function attach_pieces(figure, body, glow)
  for number, piece in ipairs(body) do
    local object = figure.pieces[number] or core.add_entity(figure.object:get_pos(), "petwright:piece")
    if not object then
      return
    end
    figure.pieces[number] = object
    object:set_attach(figure.object, "", piece.offset * ATTACHMENT_SCALE)
    object:set_properties({
      is_visible = true,
      wield_item = piece.item,
      visual_size = piece.size / WORN_SCALE,
      glow = glow,
    })
  end
  remove_pieces(figure, #body + 1)
end

local function dress(figure, pet)
  local attributes = pet.attributes
  local glow = attributes.glowing and core.LIGHT_MAX or lights.level(pet)
  local look = ("%s %s %s %g %g %d %s %s %d"):format(pet.kind, bodies.stance_of(pet), tostring(attributes.name),
    pet.size[1], pet.size[2], glow, tostring(attributes.visible_to_others), tostring(attributes.owner),
    catalogue.edition)
  if look == figure.look then
    return
  end
  figure.look, figure.at = look, nil
  local x, y = pet.size[1] / 2, pet.size[2] / 2
  if has_observers then
    figure.object:set_observers(attributes.visible_to_others == false and { [attributes.owner] = true } or nil)
  end
  figure.object:set_properties({
    is_visible = true,
    collisionbox = { -x, -y, -x, x, y, x },
    selectionbox = { -x, -y, -x, x, y, x },
    nametag = text.plain(attributes.name or ""),
    glow = glow,
  })
  attach_pieces(figure, bodies.of(pet), glow)
end

local function is_concealed(pet)
  local can_show_owner = has_observers and core.get_player_by_name(pet.attributes.owner or "")
  return pet.attributes.visible_to_others == false and not can_show_owner
end

---@param pet Pet one whose size is known
function figures.draw(pet)
  local middle = vector.offset(space.pos(pet.at), 0, pet.size[2] / 2, 0)
  if not core.compare_block_status(middle, "active") then
    return figures.erase(pet.id)
  end
  lights.shine(pet)
  if shown[pet.id] and not is_whole(shown[pet.id]) then
    remove_object(pet.id)
  end
  local figure = shown[pet.id]
  if not figure and (has_observers == nil or not is_concealed(pet)) then
    local object = core.add_entity(middle, "petwright:pet")
    if not object then
      return
    end
    figure, has_observers = { object = object, pieces = {} }, object.set_observers ~= nil
    shown[pet.id], object:get_luaentity().pet = figure, pet
  end
  if is_concealed(pet) then
    remove_object(pet.id)
    return effects.hint_at(pet)
  end
  dress(figure, pet)
  if figure.at ~= pet.at then
    figure.at = pet.at
    figure.object:move_to(middle, true)
  end
  if figure.yaw ~= pet.yaw then
    figure.yaw = pet.yaw
    figure.object:set_yaw(math.rad(pet.yaw))
  end
end

---@param object ObjectRef any, even another mod's
---@return Pet? pet the one that it shows
function figures.pet_of(object)
  local entity = object:get_luaentity()
  if entity and entity.name == "petwright:pet" then
    return entity.pet
  end
end

---@param id string
function figures.erase(id)
  remove_object(id)
  lights.put_out(id)
end

return figures
