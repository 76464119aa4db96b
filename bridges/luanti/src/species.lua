-- How each species looks: as its guest says, over what the mod knows or guesses.

local import = ...
local art, catalogue, plans = import("art"), import("catalogue"), import("plans")

---@class SpeciesLook
---@field plan string?
---@field colours table<string, string>?
---@field markings { kind: string, colour: string }[]?
---@field ears string?
---@field tail string?
---@field legs string?
---@field extras string[]?
---@field muzzle string? a part, which only the mod's own looks name

local species = {}

---@return SpeciesLook
local function known(plan, coat, look)
  look = look or {}
  look.plan, look.colours = plan, { coat = coat }
  return look
end

local SHORT = "short_muzzle"

local KNOWN = {
  wolf = known("beast", "#c9a877"),
  fox = known("beast", "#e8823a", { tail = "bushy" }),
  cat = known("beast", "#8d8f99", { muzzle = SHORT }),
  ocelot = known("beast", "#e3c264", { muzzle = SHORT }),
  rabbit = known("beast", "#d9c7b0", { muzzle = SHORT, ears = "long", tail = "stub", legs = "short" }),
  pig = known("beast", "#f0a5a5", { muzzle = SHORT, tail = "stub", legs = "short" }),
  sheep = known("beast", "#f2f0ea", { muzzle = SHORT, ears = "floppy", tail = "stub" }),
  cow = known("beast", "#75563f", { ears = "round" }),
  lavae = known("grub", "#ff8a24"),
  slime = known("cube", "#7fd069"),
  magma_cube = known("cube", "#a8381c"),
  ghast = known("drifter", "#f4f4f4"),
  creeper = known("biped", "#62b857"),
  skeleton = known("biped", "#dcdcd2"),
  parrot = known("bird", "#e0453a"),
  chicken = known("bird", "#faf6ee"),
  bee = known("bird", "#f2c230"),
  bat = known("bird", "#5c4b43"),
  allay = known("bird", "#6fd3f5"),
  phantom = known("bird", "#4d5c94"),
}

local function guess(pet)
  return known(pet.size[2] >= 1.8 * pet.size[1] and "biped" or "beast", art.colour_from(pet.kind))
end

---@param pet Pet one whose size is known
---@return SpeciesLook look with a plan and a coat at least
function species.look_of(pet)
  local usual, given = KNOWN[pet.kind] or guess(pet), catalogue.looks.species[pet.kind] or {}
  local plan = plans[given.plan] and given.plan or usual.plan
  local look = plan == usual.plan and table.copy(usual) or {}
  for key, value in pairs(given) do
    look[key] = value
  end
  look.plan, look.colours = plan, { coat = usual.colours.coat }
  for place, colour in pairs(given.colours or {}) do
    look.colours[place] = art.as_colour(colour) or look.colours[place]
  end
  return look
end

return species
