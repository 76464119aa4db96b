-- Puts a pet's body together from parts, by its species' look and its pose.

local import = ...
local art, parts, plans, species = import("art"), import("parts"), import("plans"), import("species")

local bodies = {}

-- In sixteenths of a body.
local LEG_LENGTHS = { short = 2.5, medium = 5, long = 7.5 }
local TAIL_SIZE, HEADROOM = 6, 1

local DARK_EYES, BEAK, IVORY = "#181818", "#e8a33a", "#e8e0c8"
local ON_HEAD = { blaze = true, horns = true, mane = true }

---The poses that aren't drawn as standing.
---@type table<string, Stance>
local STANCES = {
  ["hind-legs"] = "sit", sit = "sit", squat = "sit", perched = "sit",
  ["head-down"] = "stoop", crouch = "stoop",
  lying = "lie", rolling = "lie", sleep = "lie", ["chin-on-paws"] = "lie", curled = "lie", ["legs-folded"] = "lie",
  roost = "lie", ["head-in"] = "lie", hunkered = "lie", flat = "lie", ["wings-folded"] = "lie", ball = "lie",
}

---@class Piece
---@field item string for an entity to wear
---@field offset vector of its middle from the pet's, in nodes
---@field size vector in nodes

local function tail_frame(trunk, stance)
  local root = stance == "sit" and trunk[2] + 2.2 or trunk[2] + (trunk[3] - trunk[2]) * 0.6
  return { TAIL_SIZE / 2, root, root + TAIL_SIZE, trunk[4] - TAIL_SIZE, trunk[4] }
end

---Calls `add` with each part, its frame and its colour, of which any may be missing.
---@param look SpeciesLook
---@param stance Stance
local function each_part(look, stance, frames, add)
  local plan, colours, trunk, head = plans[look.plan], look.colours, frames.trunk, frames.head
  local coat, accent = colours.coat, colours.accent
  local function add_tipped(part, frame, tips)
    add(part, frame, coat)
    add(part and part .. "_tips", frame, tips)
  end

  add("block", trunk, coat)
  add("block", head ~= trunk and head or nil, coat)
  add("belly", trunk, colours.belly)
  add(plan.limbs, trunk, coat)
  add(plan.trim, trunk, accent or coat)
  add_tipped(plan.legs, frames.legs, colours.paws)
  add_tipped((look.ears or plan.ears or "none") .. "_ears", head, accent)
  add_tipped((look.tail or plan.tail or "none") .. "_tail", tail_frame(trunk, stance), accent)

  local muzzle = look.muzzle or plan.muzzle
  if muzzle == "beak" then
    add(muzzle, head, accent or BEAK)
    add("face", head, colours.face)
  elseif muzzle then
    add(muzzle, head, colours.face or coat)
  else
    add("face", head, colours.face)
  end
  add(stance == "lie" and "shut_eyes" or "eyes", head, colours.eyes or DARK_EYES)

  for _, marking in ipairs(look.markings or {}) do
    add(marking.kind, ON_HEAD[marking.kind] and head or trunk, art.as_colour(marking.colour))
  end
  for _, extra in ipairs(look.extras or {}) do
    add(extra, ON_HEAD[extra] and head or trunk, accent or (extra == "horns" and IVORY or coat))
  end
end

---@param pet Pet
---@return Stance
function bodies.stance_of(pet)
  local attributes = pet.attributes
  if attributes.asleep == true or attributes.activity == "sleep" then
    return "lie"
  end
  return STANCES[attributes.pose] or "stand"
end

---@param pet Pet one whose size is known
---@return Piece[]
function bodies.of(pet)
  local look, width, height = species.look_of(pet), pet.size[1], pet.size[2]
  local plan, leg = plans[look.plan], LEG_LENGTHS[look.legs] or LEG_LENGTHS.medium
  local stance = bodies.stance_of(pet)
  -- Standing, it fills its hit box, however long its legs are.
  local across = (plan.is_stout and width or math.max(width, height)) * 1.2 / 16
  local up = height / (plan.frames(leg, "stand").head[3] + HEADROOM)

  local pieces, numbers = {}, {}
  each_part(look, stance, plan.frames(leg, stance), function(part, frame, colour)
    local item = part and frame and colour and parts.item(part, colour)
    if not item then
      return
    end
    -- Two of one part in one place would flicker, so the later replaces the earlier.
    local place, half, bottom, top, back, front = part .. tostring(frame), unpack(frame)
    numbers[place] = numbers[place] or #pieces + 1
    pieces[numbers[place]] = {
      item = item,
      offset = vector.new(0, (bottom + top) / 2 * up - height / 2, (back + front) / 2 * across),
      size = vector.new(2 * half * across, (top - bottom) * up, (front - back) * across),
    }
  end)
  return pieces
end

return bodies
