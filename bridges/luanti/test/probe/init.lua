-- Acts for the test's player, whose client has no hands, and reports what the engine holds.
--
-- It knows the mod only from outside. The test writes request.json in the world's folder, and reads reply.json.

local NAME, PACE = "ana", 4.3
local folder = core.get_worldpath()
local heard = { chat = {}, particles = {} }
local destination, protected_from_x, watched

local function listen(name, listener)
  local original = core[name]
  core[name] = function(...)
    listener(...)
    return original(...)
  end
end

listen("chat_send_player", function(_, message) table.insert(heard.chat, message) end)
listen("show_formspec", function(_, name, spec)
  if spec ~= "" then
    heard.form = { name = name, spec = spec }
  elseif heard.form and heard.form.name == name then
    heard.form.is_closed = true
  end
end)
listen("add_particlespawner", function(spawner)
  table.insert(heard.particles, { only_for = spawner.playername or "" })
end)

function core.is_protected(pos)
  return protected_from_x ~= nil and pos.x >= protected_from_x
end

local function pos_of(list) return vector.new(list[1], list[2], list[3]) end
local function list_of(pos) return { pos.x, pos.y, pos.z } end
local function player() return core.get_player_by_name(NAME) end

local function object_named(nametag)
  for _, entity in pairs(core.luaentities) do
    if entity.object:get_properties().nametag == nametag then
      return entity.object, entity
    end
  end
  error("no object is called " .. nametag)
end

-- Another mod's mob, which has a use of its own for the field `pet`.
core.register_entity("probe:stray", { initial_properties = { nametag = "Stray", static_save = false }, pet = true })

local commands = {}

function commands.add_stray() core.add_entity(vector.offset(player():get_pos(), 0, 4, 1), "probe:stray") end
function commands.remove(nametag) object_named(nametag):remove() end

function commands.say(line)
  for _, callback in ipairs(core.registered_on_chat_messages) do
    if callback(NAME, line) then
      return
    end
  end
end

---In one step, so that they share an exchange.
function commands.say_all(lines)
  for _, line in ipairs(lines) do
    commands.say(line)
  end
end

function commands.answer(fields, form_name)
  for _, callback in ipairs(core.registered_on_player_receive_fields) do
    callback(player(), form_name or heard.form.name, fields)
  end
end

function commands.walk(to) destination = pos_of(to) end
function commands.teleport(to) player():set_pos(pos_of(to)) end
function commands.wield(item) player():set_wielded_item(item) end
function commands.set_time(time) core.set_timeofday(time) end
function commands.protect_from(x) protected_from_x = x end

function commands.set_privilege(privilege, is_held)
  local privileges = core.get_player_privs(NAME)
  privileges[privilege] = is_held or nil
  core.set_player_privs(NAME, privileges)
end

function commands.look_at(nametag)
  local eyes = vector.offset(player():get_pos(), 0, player():get_properties().eye_height, 0)
  local way = nametag and vector.direction(eyes, object_named(nametag):get_pos()) or vector.new(0, 1, 0)
  player():set_look_horizontal(core.dir_to_yaw(way))
  player():set_look_vertical(-math.asin(way.y))
end

---Both in one step, so that the host never sees the player's health at 0 unless it is told.
function commands.die_and_respawn(reason)
  player():set_hp(0, reason)
  player():set_hp(20)
end

function commands.dig(at)
  core.node_dig(pos_of(at), core.get_node(pos_of(at)), player())
end

function commands.wielded()
  local stack = player():get_wielded_item()
  local colour = stack:get_meta():get("color")
  return { name = stack:get_name(), label = stack:get_description(), colour = colour, count = stack:get_count() }
end

function commands.empty_pockets() player():get_inventory():set_list("main", {}) end

---What is attached to an object, as the part and the colour of each.
function commands.pieces(nametag)
  local pieces = {}
  for _, child in ipairs(object_named(nametag):get_children()) do
    local stack = ItemStack(child:get_properties().wield_item)
    table.insert(pieces, stack:get_name():match("part_(.*)") .. " " .. stack:get_meta():get_string("color"))
  end
  return pieces
end

function commands.punch(nametag, damage)
  object_named(nametag):punch(player(), 10, { full_punch_interval = 1, damage_groups = { fleshy = damage } })
end

---With no callback, as an explosion or another mod would.
function commands.set_node(at, name, param2, meta)
  core.set_node(pos_of(at), { name = name, param2 = tonumber(param2) })
  if meta then
    core.get_meta(pos_of(at)):from_table({ fields = meta })
  end
end

function commands.fill(from, to, name)
  for x = from[1], to[1] do
    for y = from[2], to[2] do
      for z = from[3], to[3] do
        commands.set_node({ x, y, z }, name)
      end
    end
  end
end

---@param items string[] side by side
function commands.craft(items)
  return core.get_craft_result({ method = "normal", width = 3, items = items }).item:to_string()
end

---Notes a `passage` once the object is in this node.
function commands.watch(nametag, at) watched = { object = object_named(nametag), pos = pos_of(at) } end

function commands.has_observers() return player().set_observers ~= nil end
function commands.set_setting(key, value) core.settings:set(key, value) end

function commands.keep_active(at)
  for x = -16, 16, 16 do
    for z = -16, 16, 16 do
      assert(core.forceload_block(vector.offset(pos_of(at), x, 1, z), true))
    end
  end
end

function commands.click(nametag)
  local _, entity = object_named(nametag)
  entity:on_rightclick(player())
end

---Right-clicks the top of a node, which places what is wielded or else uses the node.
function commands.click_node(at)
  local stack, under = player():get_wielded_item(), pos_of(at)
  local pointed = { type = "node", under = under, above = vector.offset(under, 0, 1, 0) }
  player():set_wielded_item(stack:get_definition().on_place(stack, player(), pointed) or stack)
end

function commands.node(at)
  local pos = pos_of(at)
  return {
    name = core.get_node(pos).name,
    param2 = core.get_node(pos).param2,
    infotext = core.get_meta(pos):get_string("infotext"),
    light = core.get_node_light(pos),
  }
end

function commands.lights()
  local min, max = vector.new(-40, -2, -24), vector.new(40, 4, 24)
  core.load_area(min, max)
  return #core.find_nodes_in_area(min, max, "group:petwright_light")
end

function commands.player()
  local items = {}
  for _, stack in ipairs(player() and player():get_inventory():get_list("main") or {}) do
    table.insert(items, not stack:is_empty() and stack:to_string() or nil)
  end
  return player() and { at = list_of(player():get_pos()), items = items }
end

function commands.objects()
  local objects = {}
  for serial, entity in pairs(core.luaentities) do
    local look = entity.object:get_properties()
    if look and entity.name ~= "__builtin:item" and not entity.object:get_attach() then
      local box = look.collisionbox
      local feet = list_of(vector.offset(entity.object:get_pos(), 0, box[2], 0))
      table.insert(objects, {
        serial = serial,
        name = look.nametag,
        at = feet,
        height = box[5] - box[2],
        glow = look.glow,
        observers = entity.object.get_observers and entity.object:get_observers(),
      })
    end
  end
  return objects
end

function commands.dropped()
  local items = {}
  for _, entity in pairs(core.luaentities) do
    table.insert(items, entity.itemstring)
  end
  return items
end

function commands.heard(what) return heard[what] end
function commands.forget(what) heard[what] = nil end

local function stride(elapsed)
  local way = destination - player():get_pos()
  local length = math.min(way:length(), PACE * elapsed)
  player():set_look_horizontal(core.dir_to_yaw(way))
  player():set_pos(player():get_pos() + way:normalize() * length)
  if way:length() < 0.05 then
    destination = nil
  end
end

core.register_globalstep(function(elapsed)
  if destination and player() then
    stride(elapsed)
  end
  for _, entity in pairs(core.luaentities) do
    local pos = entity.object:get_pos()
    if pos and core.get_node(pos).name == "ground:rock" then
      heard.trespass = list_of(pos)
    end
    if pos and watched and entity.object == watched.object and vector.round(pos) == watched.pos then
      heard.passage = true
    end
  end
  local file = io.open(folder .. "/request.json")
  if file then
    local request = core.parse_json(file:read("*a"))
    file:close()
    os.remove(folder .. "/request.json")
    local result = commands[request.command](unpack(request.args))
    core.safe_file_write(folder .. "/reply.json", core.write_json({ result = result, is_done = true }))
  end
end)
