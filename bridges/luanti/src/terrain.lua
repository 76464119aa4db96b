-- Which sections of the map the host holds, and when each is looked at.

local import = ...
local Section, blocks, settings, space = import("section"), import("blocks"), import("settings"), import("space")

-- In nodes. A door swings with no callback, so whatever is in a player's reach is looked at in every survey.
local HEIGHT, ROUND_PETS, REACH = 16, 16, 5
-- Sections for each exchange: new or changed ones, and others in case they have changed unannounced.
local URGENT, ROUTINE = 12, 2
-- In microseconds. Past this, only the routine ones and as many urgent ones are done.
local TIME_ALLOWED = 8000
local SURVEYS_KEPT = 20
-- The engine's positions wrap round soon after this, and the host's world is far wider.
local MAP_EDGE = 32000

local terrain = {}

---@class Watched: Section
---@field key number
---@field wanted integer the last survey in which anything was near
---@field visited integer? the last survey in which a player was near
---@field distance number from the nearest player or pet
---@field waited integer? exchanges, since it went stale

---@type table<number, Watched>
local sections = {}
---@type table<Watched, true>
local stale = {}
---@type Watched[]
local round, abandoned = {}, {}
local declared = {}
local surveys = 0

local function place_of(pos)
  return vector.floor(vector.divide(vector.round(pos), Section.SIDE))
end

local function section_at(pos)
  return sections[core.hash_node_position(place_of(pos))]
end

---@param visit fun(section: Watched)
local function want(centre, width, height, visit)
  if math.max(math.abs(centre.x), math.abs(centre.y), math.abs(centre.z)) > MAP_EDGE then
    return
  end
  local span = vector.new(width, height, width)
  space.each(place_of(centre - span), place_of(centre + span), function(place)
    local key = core.hash_node_position(place)
    local section = sections[key]
    if not section then
      section = Section.new(place * Section.SIDE)
      section.key, sections[key], stale[section] = key, section, true
    end
    local distance = vector.distance(centre, vector.add(section.min, Section.SIDE / 2))
    section.distance = section.wanted == surveys and math.min(section.distance, distance) or distance
    section.wanted = surveys
    visit(section)
  end)
end

---Decides which sections are worth holding.
---@param players vector[]
---@param pets vector[]
function terrain.survey(players, pets)
  surveys = surveys + 1
  for _, pos in ipairs(players) do
    want(pos, settings.range, HEIGHT, function(section) section.visited = surveys end)
    want(pos, REACH, REACH, function(section) stale[section] = true end)
  end
  for _, pos in ipairs(pets) do
    want(pos, ROUND_PETS, ROUND_PETS, function() end)
  end
  for key, section in pairs(sections) do
    if surveys - section.wanted > SURVEYS_KEPT then
      sections[key], stale[section] = nil, nil
      if section:get(section.min) then
        table.insert(abandoned, section)
      end
    end
  end
end

---@param batch Batch
function terrain.report(batch)
  -- These go first, as a section may be wanted again by now.
  while #abandoned > 0 do
    if not batch:has_room() then
      return
    end
    table.remove(abandoned):withdraw(batch)
  end

  local function look_at(section)
    if sections[section.key] == section and batch:has_room() then
      stale[section], section.waited = nil, nil
      section:report(batch, declared)
    end
  end

  local due = {}
  for section in pairs(stale) do
    section.waited = (section.waited or 0) + 1
    table.insert(due, section)
  end
  -- Waiting counts as nearness, so that a crowd's doorsteps can't hold up the rest for ever.
  table.sort(due, function(a, b) return a.distance - a.waited < b.distance - b.waited end)
  local deadline = core.get_us_time() + TIME_ALLOWED
  for index = 1, math.min(#due, URGENT) do
    if index <= ROUTINE or core.get_us_time() < deadline then
      look_at(due[index])
    end
  end

  if #round == 0 then
    for _, section in pairs(sections) do
      table.insert(round, section)
    end
  end
  for _ = 1, math.min(#round, ROUTINE) do
    look_at(table.remove(round))
  end
end

function terrain.reset()
  sections, stale, round, abandoned, declared = {}, {}, {}, {}, {}
end

---What the host believes is at a node's position.
---@param pos vector
---@return Block
function terrain.told(pos)
  local section = section_at(pos)
  return section and section:get(pos) or blocks.UNKNOWN
end

---Notes that the host has changed a block. If the map doesn't come to agree, the host is told so.
---@param pos vector
---@param block Block
function terrain.note(pos, block)
  local section = section_at(pos)
  if section then
    section:set(pos, block)
    stale[section] = true
  end
end

---Sends everything again.
function terrain.doubt()
  for _, section in pairs(sections) do
    section:doubt()
    stale[section] = true
  end
end

---@param pos vector
function terrain.is_near_player(pos)
  local section = section_at(pos)
  return section ~= nil and section.visited == surveys
end

local function on_change(pos)
  local section = section_at(pos)
  if section then
    stale[section] = true
  end
end

core.register_on_placenode(on_change)
core.register_on_dignode(on_change)
core.register_on_generated(function(min, max)
  space.each(place_of(min), place_of(max), function(place) on_change(place * Section.SIDE) end)
end)

return terrain
