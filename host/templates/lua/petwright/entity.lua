-- Entities one at a time. For many on every tick, use a table.

local attributes = require("petwright.attributes")
local check = require("petwright.check")
local host = require("petwright.host")

local DEFAULT_LIMIT = 16

---What an attribute holds: a flag, a number, text, an entity, a position, words or counts.
---@alias pw.Value nil|boolean|number|string|pw.Entity|pw.Position|string[]|table<string, integer>

---What is wrong with a place, for some entity. Swimming does no harm.
---@alias pw.Hazard "fire"|"harmful"|"drowning"|"buried"|"swimming"

---@class pw.Body
---@field world pw.World
---@field at pw.Vec3 The middle of its feet.
---@field yaw number In degrees: 0 faces +z, and 90 faces -x.
---@field width number
---@field height number

---Compare two with `==`, or use one as a key. Only its driver may move an entity.
---@class pw.Entity
---@field id integer
local Entity = host.Entity
Entity.__index = Entity

function Entity:__tojson()
  return self:label()
end

function Entity:__tostring()
  local is_there, label = pcall(host.entity_label, self)
  return is_there and label or "entity " .. self.id
end

---The entity that scenarios and traces call this.
---@param label string
---@return pw.Entity?
function Entity.find(label)
  return host.entity_find(label)
end

---Every entity that matches.
---@param pattern pw.Pattern
---@return pw.Entity[]
function Entity.all(pattern)
  return host.entity_all(pattern)
end

---The entity with this `id`, which may have gone.
---@param id integer
---@return pw.Entity
function Entity.from_id(id)
  return host.entity_from_id(id)
end

---What scenarios and traces call it.
---@return string
function Entity:label()
  return host.entity_label(self)
end

---The id of its species.
---@return string
function Entity:kind()
  return host.entity_kind(self)
end

---Where it is, and how big.
---@return pw.Body
function Entity:body()
  return host.entity_body_of(self)
end

---@return pw.Vec3
function Entity:at()
  return host.entity_body_of(self).at
end

---@return pw.World
function Entity:world()
  return host.entity_body_of(self).world
end

---Reads an attribute.
---@param attribute string
---@return any value One of `pw.Value`, as the attribute's type has it.
function Entity:get(attribute)
  return host.entity_get(check.entity(self, "self"), attributes.id_of(attribute))
end

---Writes one of the host's attributes, or one that this guest declared.
---@param attribute string
---@param value pw.Value Nil restores the default.
function Entity:set(attribute, value)
  host.entity_set(check.entity(self, "self"), attributes.id_of(attribute), value)
end

---Reads an attribute that holds `numbers`.
---@param attribute string
---@return table<string, number>
function Entity:get_numbers(attribute)
  return host.json_decode(Entity.get(self, attribute) or "{}")
end

---Writes an attribute that holds `numbers`.
---@param attribute string
---@param numbers table<string, number>
function Entity:set_numbers(attribute, numbers)
  check.entity(self, "self"):set(attribute, attributes.numbers_text(numbers, "numbers"))
end

---@param pattern pw.Pattern
---@return boolean
function Entity:matches(pattern)
  return host.entity_matches(self, pattern)
end

---The matching entities near it, nearest first. It is among them if it matches.
---@param range number 128 at most.
---@param pattern pw.Pattern
---@param limit? integer The default is 16.
---@return pw.Entity[]
function Entity:nearest(range, pattern, limit)
  local body = host.entity_body_of(self)
  return host.entity_nearest(body.world, body.at, range, pattern, limit or DEFAULT_LIMIT)
end

---The entities that it is looking at, nearest first.
---@param range number 128 at most.
---@return pw.Entity[]
function Entity:in_line(range)
  return host.sight_in_line(self, range)
end

---Whether a player holds this permission, or a wildcard that covers it.
---@param permission string
---@return boolean
function Entity:has_permission(permission)
  return host.entity_has_permission(self, permission)
end

---Adds to its inventory, or takes if `count` is negative.
---@param item string
---@param count? integer The default is 1.
function Entity:give(item, count)
  host.entity_give(self, item, count or 1)
end

---Removes an entity other than a player.
---@param reason string It shows in the trace.
function Entity:remove(reason)
  host.entity_remove(self, reason)
end

---@param sound string
function Entity:sound(sound)
  host.events_sound(self, sound)
end

---@param particle string
function Entity:particle(particle)
  host.events_particle(self, particle)
end

---Sends a player plain text.
---@param key string Stable, for translation.
---@param text string
function Entity:message(key, text)
  host.events_message(self, key, text)
end

---Shows a player a form. The answer comes as a call of its `command`.
---@param form pw.Form|pw.FormField[]
function Entity:dialog(form)
  host.events_dialog(self, form)
end

---Takes over as its driver, or renews the lease. It needs the grant `entities`.
---@param priority integer The lowest number wins.
---@param ticks integer 1200 at most.
---@return boolean is_borrowed
function Entity:borrow(priority, ticks)
  return host.leases_take(self, priority, ticks)
end

---Ends this guest's lease, if it has one.
function Entity:give_back()
  host.leases_give_back(self)
end

---For its claimant: holds it at this priority against borrowers.
---@param priority? integer With none, it is held at its claim's priority again.
function Entity:insist(priority)
  host.leases_insist(self, priority)
end

---Leaves it out of this guest's tables before that tick. Events about it still come.
---@param tick integer
function Entity:skip_until(tick)
  host.tables_skip(self, tick)
end

---Sets off along a path. The event `arrived` or `blocked` tells how it ended.
---@param to pw.Position
---@param speed number In blocks a second.
---@param within? number How near is near enough. The default is 0.
function Entity:go(to, speed, within)
  host.motion_go(self, to, speed, within or 0)
end

---Stops going somewhere.
function Entity:halt()
  host.motion_halt(self)
end

---Faces a point whenever it is standing still.
---@param at pw.Position
function Entity:look(at)
  host.motion_look(self, at)
end

---Puts it somewhere, with no path and no event.
---@param at pw.Position
---@param yaw number
function Entity:place(at, yaw)
  host.motion_place(self, at, yaw)
end

---@param to pw.Position
---@param world? pw.World The default is its own.
function Entity:teleport(to, world)
  host.motion_teleport(self, world or Entity.world(self), to)
end

---Jumps to a point at most 8 blocks off.
---@param to pw.Position
---@return boolean had_room
function Entity:leap(to)
  return host.motion_leap(self, to)
end

---Whether it could get there in a straight line, 48 blocks long at most.
---@param to pw.Position
---@return boolean
function Entity:is_clear(to)
  return host.motion_is_clear(self, to)
end

---The goal with the shortest path. It is refused with `limit` once this tick's searches are spent.
---@param goals pw.Position[]
---@param within? number The default is 0.
---@return pw.Position? goal
---@return integer? index Its place in `goals`.
function Entity:nearest_reachable(goals, within)
  local offset = host.motion_nearest_reachable(self, goals, within or 0)
  if not offset then return nil, nil end
  return goals[offset + 1], offset + 1
end

---The nearest place under the sky on one of these kinds of block. It can be refused as `nearest_reachable` can.
---@param floors string[]
---@param around pw.Position
---@param range number 64 at most.
---@return pw.Vec3?
function Entity:nearest_outdoors(floors, around, range)
  return host.motion_nearest_outdoors(self, floors, around, range)
end

---What would be wrong with a place for it. Any guest may ask.
---@param at pw.Position
---@return pw.Hazard?
function Entity:hazard(at)
  return host.motion_hazard(self, at)
end

---The place with the shortest path that has no hazard, within `range` of `around`. It may be where it is. If someone
---stands there, it is a free place close by. It can be refused as `nearest_reachable` can.
---@param around pw.Position
---@param range number 64 at most.
---@param options? { may_swim?: boolean } With `may_swim`, a place where it would be swimming will do.
---@return pw.Vec3?
function Entity:nearest_safe(around, range, options)
  options = check.options(options, "options", { "may_swim" })
  return host.motion_nearest_safe(self, around, range, options.may_swim)
end

---Where it could stand at a point, a little above it, or up to 32 blocks below.
---@param near pw.Position
---@return pw.Vec3?
function Entity:foothold(near)
  return host.motion_foothold(self, near)
end

---The place beside it, closest to `preferred`, where such a body fits.
---@param preferred pw.Position
---@param body { width: number, height: number, airborne?: boolean }
---@return pw.Vec3?
function Entity:spot_beside(preferred, body)
  return host.motion_spot_beside(self, preferred, body)
end

return Entity
