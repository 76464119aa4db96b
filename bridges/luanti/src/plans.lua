-- Body plans: where the trunk, the head and the legs are in each stance, in sixteenths of a body that faces +z.

---@class Frame
---@field [1] number half of its width
---@field [2] number its bottom
---@field [3] number its top
---@field [4] number its back
---@field [5] number its front

---@alias Stance "stand"|"stoop"|"sit"|"lie"

---@class Plan
---@field frames fun(leg: number, stance: Stance): { trunk: Frame, head: Frame, legs: Frame? } for legs of this length
---@field legs string? the part
---@field muzzle string? the part
---@field limbs string? a part of the trunk that has the coat's colour
---@field trim string? a part of the trunk that has the accent's colour
---@field ears string? unless the look says otherwise
---@field tail string? unless the look says otherwise
---@field is_stout boolean? whether it is no longer than it is wide

---@type table<string, Plan>
local plans = {}

local function folded(leg, stance)
  return (stance == "sit" or stance == "lie") and 0.5 or leg
end

plans.beast = {
  legs = "four_legs",
  muzzle = "long_muzzle",
  ears = "pointed",
  tail = "thin",
  frames = function(leg, stance)
    local head = { 2.8, leg + 4, leg + 9, 2, 6.5 }
    if stance == "lie" then
      return { trunk = { 2.5, 0, 5, -6, 3 }, head = { 2.8, 1, 6, 2, 6.5 }, legs = { 3.2, 0, 1.2, -4, 8 } }
    elseif stance == "sit" then
      return { trunk = { 2.3, 0, leg + 5, -2.5, 3 }, head = head, legs = { 3, 0, leg * 0.7, -2.3, 4.4 } }
    elseif stance == "stoop" then
      head = { 2.8, leg / 2, leg / 2 + 5, 2.5, 7 }
    end
    return { trunk = { 2.3, leg, leg + 5, -6, 3 }, head = head, legs = { 2.3, 0, leg, -6, 3 } }
  end,
}

plans.bird = {
  legs = "two_legs",
  muzzle = "beak",
  trim = "wings",
  tail = "bushy",
  frames = function(leg, stance)
    local hip = folded(leg * 0.6, stance)
    local chin = hip + ((stance == "stoop" or stance == "lie") and 4 or 6.5)
    return { trunk = { 2.6, hip, hip + 7, -4, 3 }, head = { 2.4, chin, chin + 5, -0.5, 4.5 },
      legs = { 1.6, 0, hip, -0.5, 0.8 } }
  end,
}

plans.biped = {
  legs = "two_legs",
  limbs = "arms",
  is_stout = true,
  frames = function(leg, stance)
    local hip = folded(leg * 1.2, stance)
    return { trunk = { 4, hip, hip + 6, -2, 2 }, head = { 4, hip + 6, hip + 10, -4, 4 }, legs = { 4, 0, hip, -2, 2 } }
  end,
}

plans.fish = {
  trim = "fins",
  frames = function()
    return { trunk = { 2, 1, 11, -4, 4 }, head = { 1.8, 2, 10, 4, 7.5 } }
  end,
}

plans.spider = {
  legs = "eight_legs",
  frames = function(leg, stance)
    local hip = folded(leg * 0.6, stance)
    return { trunk = { 3.5, hip, hip + 9, -7, 2 }, head = { 2.6, hip, hip + 7, 2, 6.5 },
      legs = { 8, 0, hip + 4, -4, 4 } }
  end,
}

plans.grub = {
  limbs = "segments",
  is_stout = true,
  frames = function(_, stance)
    local top = stance == "lie" and 9 or 13
    return { trunk = { 5.5, 0, top - 2, -3.5, 3 }, head = { 6, 0, top + 1, 3, 8 } }
  end,
}

plans.cube = {
  is_stout = true,
  frames = function(_, stance)
    local whole = { 6.5, 0, stance == "lie" and 10 or 14, -6.5, 6.5 }
    return { trunk = whole, head = whole }
  end,
}

plans.drifter = {
  legs = "tentacles",
  is_stout = true,
  frames = function(leg)
    local bell = { 6.5, leg, leg + 10, -6.5, 6.5 }
    return { trunk = bell, head = bell, legs = { 6.5, 0, leg, -6.5, 6.5 } }
  end,
}

return plans
