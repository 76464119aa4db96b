-- The service `life`: adding to living pets, and telling them what to do.
-- Make additions on every start. They wait for `life` to load, and a refusal is logged.

local check = require("petwright.check")
local Entity = require("petwright.entity")
local handlers = require("petwright.handlers")
local json = require("petwright.json")
local requests = require("petwright.requests")
local vec3 = require("petwright.vec3")

---Points, by need.
---@alias pw.Levels table<string, number>
---@alias pw.Order "roam"|"follow"|"stay"
---@alias pw.Addition { name: string, owner: string, priority: integer }

---@class pw.Need
---@field name string
---@field rate number Points a minute. If it is negative, the need is best at 100 and falls.
---@field threshold number The level from which the pet wants an activity that has this `need`.
---@field label? string
---@field pets? pw.Pattern
---@field start? number
---@field priority? integer

---What an activity's function is asked or told about.
---@class pw.Occasion
---@field activity string
---@field pet pw.Entity By the end it may have gone.
---@field pet_label string
---@field entity pw.Entity? The entity that the pet went to.
---@field block pw.Vec3? The block that the pet went to.
---@field finished boolean For `on_end`: whether it ran its whole length.

---Give at least one of `need`, `when`, `every` and `wants`. All that are given must hold.
---@class pw.Activity
---@field name string
---@field pets? pw.Pattern
---@field urgency? "pastime"|"errand"|"pressing"
---@field priority? integer
---@field need? string
---@field when? pw.Pattern
---@field every? pw.Time
---@field wants? fun(occasion: pw.Occasion): boolean|nil|{ why?: string, entity?: pw.Entity|string } It may only read.
---@field cooldown? pw.Time
---@field block? string The kind of block to go to.
---@field entity? "owner"|pw.Pattern The entity to go to.
---@field shared? boolean
---@field length? pw.Time
---@field needs? pw.Levels
---@field pose? string
---@field sound? string
---@field why? string
---@field story? string
---@field on_start? fun(occasion: pw.Occasion)
---@field on_end? fun(occasion: pw.Occasion)

---@class pw.Furniture
---@field block string
---@field like "pet_bed"|"cat_tree"|"bird_perch"|"food_bowl"|"water_bowl"|"trough"|"litter_box"|"pee_pad"
---@field pets? pw.Pattern
---@field needs? pw.Levels
---@field priority? integer

---@class pw.Food
---@field item string
---@field servings? integer With 0 it is only a treat.
---@field needs? pw.Levels What it adds when it is given by hand.
---@field pets? pw.Pattern
---@field sound? string
---@field priority? integer

---@class pw.Status
---@field needs pw.Levels
---@field order pw.Order
---@field rest_spot [number, number, number]?
---@field activity string
---@field why string
---@field cannot string[]
---@field reserved [number, number, number]?
---@field lent boolean

local LIFE = "life"

local life = {}

local function copy(original)
  local result = {}
  for key, value in pairs(original) do
    result[key] = value
  end
  return result
end

---@param need pw.Need
---@param on_result? fun(result: pw.Json)
function life.add_need(need, on_result)
  requests.request(LIFE, "add-need", check.json_table(need, "need"), on_result)
end

---@return pw.Occasion
local function occasion_of(message)
  return {
    activity = message.activity,
    pet = Entity.from_id(message.pet.id),
    pet_label = message.pet.label,
    entity = message.entity and Entity.from_id(message.entity.id),
    block = message.block and vec3.new(table.unpack(message.block)),
    finished = message.finished or false,
  }
end

---Add the needs that it names first.
---@param activity pw.Activity
---@param on_result? fun(result: pw.Json)
function life.add_activity(activity, on_result)
  local args = copy(check.table(activity, "activity"))
  for _, key in ipairs({ "wants", "on_start", "on_end" }) do
    local run = args[key]
    if type(run) == "function" then
      args[key] = handlers.callback(LIFE, check.text(activity.name, "activity.name") .. " " .. key, function(message)
        local answer = run(occasion_of(message))
        if key ~= "wants" then return nil end
        if type(answer) == "table" and (answer.why or answer.entity) then return answer end
        -- As in an `if`, so that `return pet:get("owner")` means yes.
        return not not answer
      end)
    end
  end
  requests.request(LIFE, "add-activity", check.json_table(args, "activity"), on_result)
end

---Makes a kind of block a bed, a bowl or a toilet.
---@param furniture pw.Furniture
---@param on_result? fun(result: pw.Json)
function life.add_furniture(furniture, on_result)
  requests.request(LIFE, "add-furniture", check.json_table(furniture, "furniture"), on_result)
end

---Makes an item a food or a treat.
---@param food pw.Food
---@param on_result? fun(result: pw.Json)
function life.add_food(food, on_result)
  requests.request(LIFE, "add-food", check.json_table(food, "food"), on_result)
end

---Takes back one of this guest's additions.
---@param what "need"|"activity"|"furniture"|"food"
---@param name string
---@param on_result? fun(was_added: boolean)
function life.remove(what, name, on_result)
  check.one_of(what, "what", { "need", "activity", "furniture", "food" })
  -- It waits as an addition does, or it would overtake one.
  requests.request(LIFE, "remove", { what = what, name = check.text(name, "name") }, on_result)
end

---Lists everyone's additions.
---@param on_result fun(additions: table<"needs"|"activities"|"furniture"|"foods", pw.Addition[]>)
function life.additions(on_result)
  requests.request_now(LIFE, "additions", {}, on_result)
end

---The levels of its added needs. The built-in ones are attributes, such as `hunger`.
---@param pet pw.Entity
---@return pw.Levels
function life.needs(pet)
  return check.entity(pet, "pet"):get_numbers("life:needs")
end

local function tell(command, pet, args, on_result)
  args.pet = check.entity(pet, "pet")
  requests.request_now(LIFE, command, args, on_result)
end

---@param pet pw.Entity
---@param on_result fun(status: pw.Status)
function life.status(pet, on_result)
  tell("status", pet, {}, on_result)
end

---It needs the grant `entities`, as do `rest_spot` and `adjust`.
---@param pet pw.Entity
---@param order pw.Order
---@param on_result? fun(status: pw.Status)
function life.order(pet, order, on_result)
  tell("order", pet, { order = check.one_of(order, "order", { "roam", "follow", "stay" }) }, on_result)
end

---@param pet pw.Entity
---@param at? pw.Position Nil clears it.
---@param on_result? fun(status: pw.Status)
function life.rest_spot(pet, at, on_result)
  tell("rest-spot", pet, { at = at and vec3.to_list(at, "at") or json.null }, on_result)
end

---Adds to its needs.
---@param pet pw.Entity
---@param needs pw.Levels
---@param on_result? fun(status: pw.Status)
function life.adjust(pet, needs, on_result)
  tell("adjust", pet, { needs = check.json_table(needs, "needs") }, on_result)
end

---Says what a pet that this guest has borrowed is doing.
---@param pet pw.Entity
---@param doing { activity: string, why?: string, pose?: string, story?: string }
---@param on_result? fun(result: pw.Json)
function life.doing(pet, doing, on_result)
  tell("doing", pet, copy(check.json_table(doing, "doing")), on_result)
end

return life
