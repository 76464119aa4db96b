-- Tries the helper. The scenarios beside it hold the expectations.

local pw = require("petwright")
local language = require("checks.language")
local mistakes = require("checks.mistakes")
local Entity, World, column, life, petting, registry = pw.Entity, pw.World, pw.column, pw.life, pw.petting, pw.registry

local COPIES = {
  ["probe:flag"] = "sneaking",
  ["probe:text"] = "name",
  ["probe:item"] = "holding",
  ["probe:words"] = "tags",
  ["probe:counts"] = "inventory",
  ["probe:entity"] = "riding",
}

---A list with a null wherever it is given nil.
local function list(...)
  local items = pw.list()
  for index = 1, select("#", ...) do
    local item = select(index, ...)
    items[index] = item == nil and pw.null or item
  end
  return items
end

local function map(items, convert)
  local converted = pw.list()
  for index, item in ipairs(items) do
    converted[index] = convert(item)
  end
  return converted
end

local function map_rows(opened, convert)
  local converted = pw.list()
  for row in opened() do
    table.insert(converted, convert(row))
  end
  return converted
end

local function find(items, key, wanted)
  for _, item in ipairs(items) do
    if item[key] == wanted then return item end
  end
  error("the scenario names something that isn't there")
end

local function entity(label) return assert(Entity.find(label)) end
local function world(name) return assert(World.find(name)) end
---@return pw.Entry
local function entry(key) return find(registry.entries("probe/news"), "key", key) end
local function point(at) return { x = at[1], y = at[2], z = at[3] } end
local function listed(at) return at and { at.x, at.y, at.z } end
local function tell(what) pw.emit("probed", { what = what }) end
local function tell_code(failure) tell(failure.code) end

local function crash()
  error("BowlError: the bowl is empty")
end

local opened

---The commands of conformance.json. Each is given the items of `args`.
local CONFORMANCE = {
  ["log.write"] = function(level, text) pw.log[level](text) end,
  ["log.last-words"] = crash,

  ["world.now"] = pw.now,
  ["world.random"] = function()
    local first = pw.random()
    return { first, first ~= pw.random() }
  end,
  ["world.names"] = function() return map(World.all(), World.name) end,
  ["world.sky"] = function(name) return world(name):sky() end,
  ["world.species"] = function(id) return find(pw.species(), "id", id) end,
  ["world.block"] = function(name, at) return world(name):block(point(at)) end,
  ["world.set-block"] = function(name, at, kind, state) world(name):set_block(point(at), kind, state) end,
  ["world.block-matches"] = function(name, at, kinds) return world(name):block_matches(point(at), kinds) end,
  ["world.item-matches"] = pw.item_matches,
  ["world.find-blocks"] = function(name, near, ...) return map(world(name):find_blocks(point(near), ...), listed) end,
  ["world.is-under-sky"] = function(name, at) return world(name):is_under_sky(point(at)) end,
  ["world.attempt"] = function(what, details)
    for key, convert in pairs({ who = entity, target = entity, at = point, world = world }) do
      details[key] = details[key] and convert(details[key])
    end
    return pw.attempt(what, details)
  end,
  ["rules.guard"] = pw.guard,
  ["rules.unguard"] = pw.unguard,

  ["entity.attribute"] = function(who, attribute) return entity(who):get(attribute) end,
  ["entity.get"] = function(who, attribute) return list(entity(who):get(attribute)) end,
  ["entity.set"] = function(who, attribute, value) entity(who):set(attribute, value) end,
  ["get-numbers"] = function(who, attribute)
    local numbers = entity(who):get_numbers(attribute)
    return list(numbers.x, numbers.y)
  end,
  ["set-numbers"] = function(who, attribute, numbers) entity(who):set_numbers(attribute, numbers) end,
  ["entity.find"] = function(label) return list(Entity.find(label)) end,
  ["entity.kind"] = function(who) return entity(who):kind() end,
  ["entity.body-of"] = function(who)
    local body = entity(who):body()
    return { world = body.world, at = listed(body.at), yaw = body.yaw, width = body.width, height = body.height }
  end,
  ["entity.matches"] = function(who, pattern) return entity(who):matches(pattern) end,
  ["entity.all"] = Entity.all,
  ["entity.nearest"] = function(name, near, ...) return world(name):nearest(point(near), ...) end,
  ["entity.has-permission"] = function(who, permission) return entity(who):has_permission(permission) end,
  ["entity.spawn"] = function(name, label, kind, at, options) return world(name):spawn(label, kind, point(at), options) end,
  ["entity.remove"] = function(who, reason) entity(who):remove(reason) end,
  ["entity.give"] = function(who, item, count) entity(who):give(item, count) end,
  ["sight.in-line"] = function(who, range) return entity(who):in_line(range) end,

  ["motion.go"] = function(who, to, speed, within) entity(who):go(point(to), speed, within) end,
  ["motion.halt"] = function(who) entity(who):halt() end,
  ["motion.look"] = function(who, at) entity(who):look(point(at)) end,
  ["motion.place"] = function(who, at, yaw) entity(who):place(point(at), yaw) end,
  ["motion.steer"] = function(labels, at, yaw)
    local intents = pw.Intents.new()
    for _, label in ipairs(labels) do
      intents:place(entity(label), point(at), yaw)
    end
    return map(intents:finish(), function(refused) return { refused.who, refused.code } end)
  end,
  ["motion.teleport"] = function(who, to, name) entity(who):teleport(point(to), name and world(name)) end,
  ["motion.is-clear"] = function(who, to) return entity(who):is_clear(point(to)) end,
  ["motion.nearest-reachable"] = function(who, goals, within)
    return list(listed(entity(who):nearest_reachable(map(goals, point), within)))
  end,
  ["motion.spot-beside"] = function(who, at, body) return list(listed(entity(who):spot_beside(point(at), body))) end,
  ["motion.foothold"] = function(who, near) return list(listed(entity(who):foothold(point(near)))) end,
  ["motion.leap"] = function(who, to) return entity(who):leap(point(to)) end,
  ["motion.nearest-outdoors"] = function(who, floors, around, range)
    return list(listed(entity(who):nearest_outdoors(floors, point(around), range)))
  end,
  ["motion.hazard"] = function(who, at) return list(entity(who):hazard(point(at))) end,
  ["motion.nearest-safe"] = function(who, around, ...) return list(listed(entity(who):nearest_safe(point(around), ...))) end,

  ["leases.take"] = function(who, priority, ticks) return entity(who):borrow(priority, ticks) end,
  ["leases.give-back"] = function(who) entity(who):give_back() end,
  ["leases.insist"] = function(who, priority) entity(who):insist(priority) end,

  ["tables.open"] = function(pattern)
    opened = pw.table({ id = column.entity(), world = column.world(), at = column.position(), health = column.number() }, pattern)
  end,
  ["tables.skip"] = function(who, ticks) entity(who):skip_until(pw.now() + ticks) end,
  ["table"] = function() return map_rows(opened, function(row) return { row.id, row.world, listed(row.at), row.health } end) end,

  ["events.listen"] = function(name, pattern)
    pw.on_event(name, pattern, function(event) tell(list(event.subject, event.other, event.details)) end)
  end,
  ["events.consume"] = function() pw.on_event("used", {}, pw.consume) end,
  ["events.emit"] = pw.emit,
  ["events.sound"] = function(who, sound) entity(who):sound(sound) end,
  ["events.particle"] = function(who, particle) entity(who):particle(particle) end,
  ["events.message"] = function(who, key, text) entity(who):message(key, text) end,
  ["events.dialog"] = function(who, form) entity(who):dialog(form) end,

  ["rows.get"] = function(key) return list(pw.rows.get(key)) end,
  ["rows.set"] = pw.rows.set,
  ["rows.scan"] = pw.rows.scan,
  ["store.get"] = pw.store.get,
  ["store.merge"] = pw.store.merge,
  ["store.put"] = pw.store.put,
  ["store.unwatch"] = pw.store.unwatch,
  ["store-update"] = function(key, more) pw.store.update(key, function(value) return { coins = value.coins + more } end) end,

  ["registry.put"] = registry.put,
  ["registry.remove"] = registry.remove,
  ["registry.clear"] = registry.clear,
  ["registry.clear-all"] = registry.clear_all,
  ["registry.entries"] = function(topic)
    return map(registry.entries(topic), function(each) return { each.owner, each.key, each.priority, each.data } end)
  end,
  ["registry.is-loaded"] = registry.is_loaded,
  ["registry.holds-for"] = function(key, who) return entry(key):holds_for(entity(who)) end,
  ["registry.holds-for-value"] = function(key, value) return entry(key):holds_for_value(value) end,
  ["registry.ask"] = function(key, name, question) return list(entry(key):ask(name, question)) end,
  ["registry.notify"] = function(key, name, notice)
    registry.notify({ entry(key):recipient(name), registry.traced("probed", { what = "notified" }) }, notice)
  end,
  ["requests.send"] = function(guest, command, args) pw.request_now(guest, command, args, tell, tell_code) end,
  ["requests.send-when-loaded"] = function(guest, command, args) pw.request(guest, command, args, tell, tell_code) end,
  ["requests.query"] = pw.query,

  ["petting.add-kind"] = petting.add_kind,
  ["petting.remove-kind"] = petting.remove_kind,
  ["petting.add-rule"] = function()
    petting.add_rule("Npc", "ham", function(target) return target:label() == "ham" end)
    petting.add_rule("Hand", "brush", function(item) return item == "brush" end)
    petting.add_rule("Hand", "comb", { item = "comb" })
  end,
  ["petting.remove-rule"] = petting.remove_rule,
  ["petting.subscribe"] = function()
    petting.subscribe("CanPet", "shy", function(pet)
      return not pet.patter:get("sneaking") or { cancel = pet.target_label .. " is shy" }
    end, { filter = { kind = "pig" } })
    petting.subscribe("PetStart", "tell", function(pet)
      tell({ "PetStart", pet.patter, pet.target, pet.mode })
    end, { target_kind = "Npc" })
    -- What it returns isn't JSON, and must be dropped.
    petting.subscribe("PetStart", "careless", function() return 0 / 0 end)
    petting.subscribe("PetEnd", "tell", function(pet)
      tell({ "PetEnd", pet.patter_label, pet.target_label, pet.reason })
    end, { filter = function(target) return target:kind() == "pig" end })
  end,
  ["petting.unsubscribe"] = petting.unsubscribe,
  ["petting.refuse"] = petting.refuse,
  ["petting.clear"] = petting.clear,
  ["petting.sessions"] = function(who)
    return map(petting.sessions(entity(who)), function(session)
      return { session.patter, session.target, session.source, pw.now() - session.started_tick }
    end)
  end,
  ["petting.apply"] = function(patter, target, options) petting.apply(entity(patter), entity(target), options, tell) end,
  ["petting.release"] = function(patter, target) petting.release(entity(patter), entity(target), {}, tell) end,
  ["petting.may-touch"] = function(patter, target)
    petting.may_touch(entity(patter), entity(target), function() tell("may touch") end)
  end,
  ["petting.may-hold"] = function(patter, target)
    petting.may_hold(entity(patter), entity(target), function() tell("may hold") end)
  end,
  ["petting.request"] = function(command, args) petting.request(command, args, tell) end,

  ["life.add-need"] = life.add_need,
  ["life.add-furniture"] = life.add_furniture,
  ["life.add-food"] = life.add_food,
  ["life.add-activity"] = function()
    life.add_activity({
      name = "rolling", need = "itch", block = "moss", length = "2s", needs = { itch = -100 }, urgency = "errand",
      wants = function(it) return it.pet:label() == "rex" and { why = it.pet_label .. " itches" } end,
      on_start = function(it) tell({ "start", it.activity, it.pet, listed(it.block) }) end,
      on_end = function(it) tell({ "end", it.activity, it.pet_label, it.finished }) end,
    })
  end,
  ["life.remove"] = function(what, name) life.remove(what, name, tell) end,
  ["life.additions"] = function() life.additions(tell) end,
  ["life.needs"] = function(who) return life.needs(entity(who)) end,
  ["life.status"] = function(who) life.status(entity(who), tell) end,
  ["life.order"] = function(who, order) life.order(entity(who), order) end,
  ["life.rest-spot"] = function(who, at) life.rest_spot(entity(who), point(at), tell) end,
  ["life.adjust"] = function(who, needs) life.adjust(entity(who), needs, tell) end,
  ["life.doing"] = function(who, doing) life.doing(entity(who), doing) end,

  ["catch"] = function()
    ---@type boolean, any
    local _, caught = pcall(Entity.label, Entity.from_id(999))
    return pw.is_refusal(caught) and caught.code
  end,
  ---@diagnostic disable-next-line: param-type-mismatch
  ["wrong-argument"] = function() entity("daisy"):go({ x = 0, y = 0, z = 0 }, "fast") end,
}

local cows, word

local function cow_ids()
  return table.unpack(map_rows(cows, function(cow) return cow.id end))
end

---The commands of the other scenarios.
---@type table<string, fun(call: pw.Call): pw.Json?>
local OTHERS = {
  ["entity.label"] = function(call) return call.player:label() end,
  print = function()
    print(word, "one\ntwo")
    pw.log.warn("three")
  end,
  sleep = function() return os.time() end,
  random = function() return math.random() end,
  copy = function(call)
    local cow = call.player:get("riding")
    for name, attribute in pairs(COPIES) do
      cow:set(name, call.player:get(attribute))
    end
    cow:set("probe:position", call.player:at())
    cow:set("probe:position", cow:get("probe:position"))
  end,
  rows = function() return map_rows(cows, function(cow) return list(cow.id, cow.at.z, cow.owner and cow.owner.id) end) end,
  -- It gives more intents than one batch holds.
  steer = function()
    local intents, daisy, wild = pw.Intents.new(), cow_ids()
    for z = 0, 4999 do
      intents:place(daisy, { x = 3, y = 0, z = z }, 0)
    end
    intents:go(daisy, { x = 0, y = 0, z = 0 }, 5)
    intents:halt(daisy)
    intents:look(daisy, { x = 9, y = 0, z = 4999 })
    intents:halt(Entity.from_id(999))
    intents:go(wild, { x = 5, y = 0, z = 15 }, 5, 2)
    return map(intents:finish(), function(refused) return { refused.who.id, refused.code } end)
  end,
  skip = function(call)
    local intents, daisy, wild = pw.Intents.new(), cow_ids()
    daisy:skip_until(call.args[1])
    intents:skip_until(wild, call.args[2])
    intents:finish()
  end,
  refuse = function() error(pw.refusal("not today")) end,
  nearest = function(call) return call.player:nearest(9, { kind = "cow" }) end,
  find = function(call) return Entity.find(call.args) and entity(call.args):kind() end,
  form = function(call) call.player:dialog({ title = "Hello", fields = { { text = "There" } } }) end,
  stale = function() return Entity.from_id(999):label() end,
  crash = function() crash() end,
  mistakes = function(call) return mistakes.sweep(entity("daisy"), table.unpack(call.args)) end,
  fault = mistakes.fault,
  shown = function() return mistakes.shown(entity("daisy")) end,
  unset = mistakes.tell_unset,
  ["stale-tick"] = function() pw.on_tick(function() Entity.from_id(999):label() end) end,
}

---@type pw.Manifest
local manifest = {
  name = "probe",
  fuel = { base = 400e6 },
  grants = { "blocks", "spawn", "entities", "store" },
  config = { type = "object", properties = { word = { type = "string" } } },
  claims = { { pattern = { kind = "cow" }, priority = 0 } },
  attributes = {
    ["probe:position"] = { holds = { type = "position" } },
    ["probe:numbers"] = { holds = { type = "numbers", min = 0, max = 9 } },
  },
  events = { probed = { keys = { "what" } }, bare = { keys = {} } },
  commands = { forgotten = {} },
  items = {},
  blocks = { ["probe:griddle"] = { traits = { "harmful" } }, ["probe:shelf"] = { bottom = 0.25, top = 0.5, traits = {} } },
  item_traits = { ["probe:kibble"] = { "food" }, ["probe:pebble"] = {} },
}
for name in pairs(COPIES) do
  manifest.attributes[name] = { holds = { type = name:match(":(.*)") } }
end
for _, commands in ipairs({ CONFORMANCE, OTHERS, language }) do
  for name in pairs(commands) do
    manifest.commands[name] = {}
  end
end

---@param begun pw.Start
local function start(begun)
  word = begun.config.word
  if word == "refuse" then
    local refusal = pw.refusal("not that word")
    refusal.config_path = "/word"
    error(refusal)
  end
  local cow = { id = column.entity(), at = column.position(), owner = column.linked({ id = column.entity() }) }
  cows = pw.table(cow, { kind = "cow" })
  pw.on_event("teleported", { kind = "cow" }, function(event) tell(event.subject) end)
  pw.on_stop(tell)
  pw.request("petting", "GetVersion", pw.list(), tell)
  pw.request("petting", "RegisterReachAngle", { 2, pw.callback("petting", "angle", function() return 0.5 end) })

  for name, run in pairs(CONFORMANCE) do
    pw.on_command(name, function(call)
      local result = run(table.unpack(call.args or {}))
      return result
    end)
  end
  for _, commands in ipairs({ OTHERS, language }) do
    for name, run in pairs(commands) do
      pw.on_command(name, run)
    end
  end
end

return { manifest = manifest, start = start }
