-- Gives each parameter of each helper every sort of wrong value. mistakes.json holds the expectations.

local pw = require("petwright")

local AT = { x = 1, y = 0, z = 1 }
local function run() end
local NEVER_RIGHT = coroutine.create(run)
local WRONG = table.pack(
  NEVER_RIGHT, nil, pw.null, true, -1, 0.5, 2 ^ 70, 0 / 0, "\xff", { pw.null }, { x = 1, y = 0, z = "1" }, { [2] = -1 }
)

---Each function, the names of its parameters, and right arguments.
---@param pet pw.Entity
local function calls(pet)
  local world, intents = pet:world(), pw.Intents.new()
  pw.registry.put("probe/mistakes", "key", nil)
  local entry = pw.registry.entries("probe/mistakes")[1]
  return {
    { pw.Entity.find, "label", "a" },
    { pw.Entity.all, "pattern", {} },
    { pet.get, "self attribute", pet, "name" },
    { pet.set, "self attribute value", pet, "name", "a" },
    { pet.get_numbers, "self attribute", pet, "probe:numbers" },
    { pet.set_numbers, "self attribute numbers", pet, "probe:numbers", {} },
    { pet.matches, "self pattern", pet, {} },
    { pet.nearest, "self range pattern limit", pet, 1, {}, 1 },
    { pet.in_line, "self range", pet, 1 },
    { pet.has_permission, "self permission", pet, "a" },
    { pet.give, "self item count", pet, "a", 1 },
    { pet.remove, "self reason", pw.Entity.from_id(999), "a" },
    { pet.sound, "self sound", pet, "a" },
    { pet.particle, "self particle", pet, "a" },
    { pet.message, "self key text", pet, "a", "a" },
    { pet.dialog, "self form", pet, {} },
    { pet.borrow, "self priority ticks", pet, 1, 1 },
    { pet.insist, "self priority", pet, 1 },
    { pet.skip_until, "self tick", pet, 1 },
    { pet.go, "self to speed within", pet, AT, 1, 1 },
    { pet.look, "self at", pet, AT },
    { pet.place, "self at yaw", pet, AT, 1 },
    { pet.teleport, "self to world", pet, AT, world },
    { pet.leap, "self to", pet, AT },
    { pet.is_clear, "self to", pet, AT },
    { pet.nearest_reachable, "self goals within", pet, { AT }, 1 },
    { pet.nearest_outdoors, "self floors around range", pet, { "grass" }, AT, 1 },
    { pet.hazard, "self at", pet, AT },
    { pet.nearest_safe, "self around range options", pet, AT, 1, {} },
    { pet.foothold, "self near", pet, AT },
    { pet.spot_beside, "self preferred body", pet, AT, pet:body() },
    { intents.go, "self who to speed within", intents, pet, AT, 1, 1 },
    { intents.halt, "self who", intents, pet },
    { intents.look, "self who at", intents, pet, AT },
    { intents.place, "self who at yaw", intents, pet, AT, 1 },
    { intents.skip_until, "self who tick", intents, pet, 1 },
    { pw.World.find, "name", "a" },
    { world.block, "self at", world, AT },
    { world.set_block, "self at kind state", world, AT, "air", {} },
    { world.block_matches, "self at kinds", world, AT, { "a" } },
    { world.find_blocks, "self near range kinds limit", world, AT, 1, { "a" }, 1 },
    { world.is_under_sky, "self at", world, AT },
    { world.nearest, "self near range pattern limit", world, AT, 1, {}, 1 },
    { world.spawn, "self label kind at options", world, "daisy", "cow", AT, {} },
    { pw.item_matches, "item kinds", "a", { "a" } },
    { pw.attempt, "what details", "haunt", {} },
    { pw.guard, "key attempts role pattern", "a", { "haunt" }, "actor", {} },
    { pw.unguard, "key", "a" },
    { pw.table, "shape pattern", { id = pw.column.entity() }, {} },
    { pw.on_tick, "run", run },
    { pw.on_stop, "run", run },
    { pw.on_event, "event pattern run", "species", {}, run },
    { pw.on_command, "name run", "a", run },
    { pw.callback, "provider name run", "a", "a", run },
    { pw.emit, "event keys", "probed", {} },
    { pw.rows.get, "key", "a" },
    { pw.rows.set, "key value", "a", 1 },
    { pw.rows.scan, "prefix", "a" },
    { pw.store.get, "key", "a" },
    { pw.store.merge, "key patch", "a", {} },
    { pw.store.put, "key value expected", "a", 1, 0 },
    { pw.store.update, "key change", "a", run },
    { pw.store.unwatch, "key", "a" },
    { pw.request, "guest command args on_result on_failure", "a", "a", 1, run, run },
    { pw.query, "guest prefix", "a", "a" },
    { pw.registry.put, "topic key data options", "a/a", "a", 1, {} },
    { pw.registry.remove, "topic key options", "a/a", "a", {} },
    { pw.registry.clear, "provider options", "a", {} },
    { pw.registry.entries, "topic", "a/a" },
    { pw.registry.is_loaded, "owner", "a" },
    { pw.registry.traced, "event keys", "probed", {} },
    { pw.registry.notify, "recipients notice", {}, 1 },
    { entry.holds_for, "self entity", entry, pet },
    { entry.holds_for_value, "self value", entry, 1 },
    { entry.ask, "self callback question", entry, "a", 1 },
    { entry.recipient, "self callback", entry, "a" },
    { pw.life.add_need, "need", {} },
    { pw.life.add_activity, "activity", {} },
    { pw.life.remove, "what name", "need", "a" },
    { pw.life.needs, "pet", pet },
    { pw.life.order, "pet order", pet, "stay" },
    { pw.life.rest_spot, "pet at", pet, AT },
    { pw.life.adjust, "pet needs", pet, {} },
    { pw.petting.add_kind, "kind options", "cow", {} },
    { pw.petting.add_rule, "rule key predicate options", "Npc", "a", {}, {} },
    { pw.petting.subscribe, "hook key run options", "PetEnd", "a", run, {} },
    { pw.petting.refuse, "key pattern reason", "a", {}, "a" },
    { pw.petting.sessions, "target", pet },
    { pw.petting.apply, "patter target options", pet, pet, {} },
    { pw.petting.release, "patter target options", pet, pet, {} },
    { pw.petting.request, "command args", "GetVersion", {} },
  }
end

---The message of the error that a call raises, unless that is a refusal.
local function mistake_in(call, place, wrong)
  local arguments = { table.unpack(call, 3) }
  arguments[place] = wrong
  local succeeded, caught = pcall(call[1], table.unpack(arguments, 1, #call - 2))
  if not succeeded and not pw.is_refusal(caught) then return caught end
  return nil
end

---Returns how many parameters were tried, and each mistake that passed or wasn't named, for one part of the calls.
local function sweep(pet, part, parts)
  local tried, unnamed, all = 0, pw.list(), calls(pet)
  for index = part + 1, #all, parts do
    local call, place = all[index], 0
    for name in call[2]:gmatch("%S+") do
      tried, place = tried + 1, place + 1
      for which = 1, WRONG.n do
        local mistake = mistake_in(call, place, WRONG[which])
        local is_named = mistake and mistake:find("^checks/mistakes%.lua:%d+: `" .. name)
        if not is_named and (mistake or WRONG[which] == NEVER_RIGHT) then
          table.insert(unnamed, ("call %d, `%s`, value %d: %s"):format(index, name, which, mistake))
        end
      end
    end
  end
  return { tried = tried, unnamed = unnamed }
end

local FAULTS = {
  async = function() coroutine.yield() end,
  unwritable = function() return run end,
  ["throw-value"] = function() error({ reason = "odd" }) end,
  parse = function() pw.json.decode("{") end,
}

function FAULTS.recurse()
  return 1 + FAULTS.recurse()
end

local function fault(call)
  return FAULTS[call.args]()
end

---An entity and a world as they are printed, and the error for an entity in place of a whole number.
local function shown(pet)
  return { tostring(pet), tostring(pet:world()), (select(2, pcall(pet.give, pet, "bone", pet))) }
end

---Tells whether columns that are unset give nil.
local function tell_unset()
  local cows = pw.table({ mount = pw.column.entity("riding"), where = pw.column.world("riding.world") }, { kind = "cow" })
  pw.on_tick(function()
    for cow in cows() do
      pw.emit("probed", { what = { cow.mount == nil, cow.where == nil } })
    end
  end)
end

return { sweep = sweep, fault = fault, shown = shown, tell_unset = tell_unset }
