-- Particles round a pet. Those of a hidden pet go to its owner only.

local import = ...
local art, space = import("art"), import("space")

---In microseconds.
local HINT_EVERY = 4e5

local effects = {}

---@type table<Pet, number>
local next_hint = setmetatable({}, { __mode = "k" })

---@param pet Pet?
---@param particle string `heart`, or anything else for a sparkle
function effects.burst(pet, particle)
  local is_hidden = pet and pet.attributes.visible_to_others == false
  if not (pet and pet.size) or (is_hidden and not core.get_player_by_name(pet.attributes.owner or "")) then
    return
  end
  local top, spread = vector.offset(space.pos(pet.at), 0, pet.size[2], 0), vector.new(pet.size[1], 0.2, pet.size[1]) / 2
  core.add_particlespawner({
    amount = 3,
    time = 0.3,
    pos = { min = top - spread, max = top + spread },
    vel = { min = vector.new(-0.2, 0.5, -0.2), max = vector.new(0.2, 0.9, 0.2) },
    exptime = 0.9,
    size = 2,
    glow = core.LIGHT_MAX,
    texture = particle == "heart" and art.icons.heart or art.icons.sparkle,
    playername = is_hidden and pet.attributes.owner or nil,
  })
end

---Shows an owner where a pet is that has no figure.
---@param pet Pet
function effects.hint_at(pet)
  if core.get_us_time() >= (next_hint[pet] or 0) then
    next_hint[pet] = core.get_us_time() + HINT_EVERY
    effects.burst(pet, "sparkle")
  end
end

return effects
