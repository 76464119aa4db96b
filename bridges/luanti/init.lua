-- Wires the mod together. Each file in src/ is run once, and is given `import` to reach the others.

local folder = core.get_modpath(core.get_current_modname())
local modules = {}

---@param name string
local function import(name)
  modules[name] = modules[name] or assert(loadfile(folder .. "/src/" .. name .. ".lua"))(import) or true
  return modules[name]
end

local building, effects, form, items = import("building"), import("effects"), import("form"), import("items")
local kennel, link, outbox, pets = import("kennel"), import("link"), import("outbox"), import("pets")
local players, sky, terrain, touch = import("players"), import("sky"), import("terrain"), import("touch")
local catalogue, foods, pace, text = import("catalogue"), import("foods"), import("pace"), import("text")
import("commands")
import("recipes")

---What is done about each event. The rest are ignored.
---@type table<string, fun(event: table)>
local handlers = {
  update = function(event)
    local mirror = players.is_mirrored(event.id) and players or pets
    mirror.update(event)
  end,
  remove = pets.remove,
  teleport = players.teleport,
  block = building.follow,
  item = items.follow,
  dialog = form.show_dialog,
  ["petwright:form"] = form.show,
  message = function(event) text.tell(event.to, event.text) end,
  particle = function(event) effects.burst(pets.live[event.id], event.particle) end,
  ["pet-start"] = function(event) effects.burst(pets.live[event.target], "heart") end,
  ["pet-hold"] = function(event) effects.burst(pets.live[event.target], "heart") end,
  guest = function(event)
    if event.state == "loaded" or event.state == "reloaded" then
      pets.try_refused_again()
    end
  end,
}

-- The engine gives this out only to a mod's main scope.
link.start(core.request_http_api and core.request_http_api(), {
  begin_session = function()
    for _, part in ipairs({ outbox, foods, terrain, sky, players, pets }) do
      part.reset()
    end
    return kennel.clock
  end,
  -- In this order, so that nothing is placed before its ground, or used before it is placed.
  fill = function(batch)
    for _, part in ipairs({ foods, terrain, players, pets, outbox }) do
      part.report(batch)
    end
    if not batch:is_empty() then
      pace.stir()
    end
    -- The time of day is always changing, and can wait for an exchange.
    if pace.is_due() then
      sky.report(batch)
    end
  end,
  learn = catalogue.replace,
  receive = function(reply)
    kennel.clock = reply.tick
    for _, event in ipairs(reply.events) do
      if handlers[event.event] then
        handlers[event.event](event)
        -- A pet's needs change even while it lies still.
        if event.event ~= "update" or event.at or event.yaw then
          pace.stir()
        end
      end
    end
  end,
})

local SURVEY_EVERY = 0.5
local since_survey = SURVEY_EVERY

core.register_globalstep(function(elapsed)
  since_survey = since_survey + elapsed
  if since_survey >= SURVEY_EVERY then
    since_survey = 0
    terrain.survey(players.positions(), pets.positions())
    pets.survey()
  end
  touch.step(elapsed)
  pace.step(elapsed, #core.get_connected_players() > 0, next(pets.live) ~= nil)
  link.step(elapsed)
  pets.draw()
  kennel.step(elapsed)
end)
