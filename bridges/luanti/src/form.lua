-- Shows a guest's `dialog` as a form, and sends what was changed to that guest's command `edit`.

local import = ...
local outbox, text = import("outbox"), import("text")

local FORM = "petwright:dialog"
local LONGEST_ANSWER, MOST_FIELDS = 1024, 12

local form = {}

---@class Field
---@field key string
---@field value string|number|boolean
---@field min number?
---@field max number?
---@field max_length integer?

---A client reports a tick box only as it is clicked, so `ticks` collects those, by the field's number.
---@type table<string, { guest: string, fields: Field[], ticks: table<integer, boolean> }>
local open = {}

local function shown_value(field)
  return type(field.value) == "table" and "" or text.plain(field.value or "")
end

local function has_range(field)
  return type(field.min) == "number" and type(field.max) == "number"
end

---@param event table a `dialog` event
function form.show(event)
  local fields, parts, y = {}, {}, 0.4
  for _, field in ipairs(type(event.fields) == "table" and event.fields or {}) do
    if type(field) == "table" and type(field.key) == "string" and #fields < MOST_FIELDS then
      table.insert(fields, field)
      local range = has_range(field) and (" (%g to %g)"):format(field.min, field.max) or ""
      local label = core.formspec_escape(text.title(field.key) .. range)
      if type(field.value) == "boolean" then
        table.insert(parts, ("checkbox[0.5,%g;field%d;%s;%s]"):format(y + 0.3, #fields, label, tostring(field.value)))
        y = y + 0.7
      else
        local value = core.formspec_escape(shown_value(field))
        table.insert(parts, ("field[0.5,%g;6,0.8;field%d;%s;%s]"):format(y + 0.4, #fields, label, value))
        y = y + 1.4
      end
    end
  end
  local frame = "formspec_version[4]size[7,%g]%sbutton_exit[0.5,%g;2.9,0.8;cancel;Cancel]"
    .. "button_exit[3.6,%g;2.9,0.8;save;Save]"
  if event.guest and core.get_player_by_name(event.to) then
    open[event.to] = { guest = event.guest, fields = fields, ticks = {} }
    core.show_formspec(event.to, FORM, frame:format(y + 1.4, table.concat(parts), y + 0.2, y + 0.2))
  end
end

---@return string|number|nil value, string? problem
local function read(field, typed)
  if #typed > LONGEST_ANSWER then
    return nil, ("%s is too long."):format(text.title(field.key))
  elseif type(field.value) ~= "number" then
    return text.plain(typed)
  end
  local number, min, max = tonumber(typed), -1e15, 1e15
  if has_range(field) then
    min, max = field.min, field.max
  end
  if number and number >= min and number <= max then
    return number
  end
  return nil, ("%s must be a number from %g to %g."):format(text.title(field.key), min, max)
end

---A field that is wrong is left out, so that the others aren't lost with it.
local function submit(name, dialog, answers)
  local changes = {}
  for number, field in ipairs(dialog.fields) do
    local typed, problem = answers["field" .. number]
    if type(field.value) == "boolean" then
      if dialog.ticks[number] ~= field.value then
        changes[field.key] = dialog.ticks[number]
      end
    elseif typed and typed ~= shown_value(field) then
      changes[field.key], problem = read(field, typed)
    end
    if problem then
      text.tell(name, problem)
    end
  end
  if next(changes) then
    outbox.call(name, dialog.guest, "edit", changes)
  end
end

core.register_on_player_receive_fields(function(player, form_name, answers)
  local name = player:get_player_name()
  local dialog = open[name]
  if form_name ~= FORM or not dialog then
    return
  end
  for number, field in ipairs(dialog.fields) do
    if type(field.value) == "boolean" and answers["field" .. number] then
      dialog.ticks[number] = answers["field" .. number] == "true"
    end
  end
  if answers.save or answers.key_enter then
    submit(name, dialog, answers)
  end
  if answers.quit then
    open[name] = nil
  end
  return true
end)

core.register_on_leaveplayer(function(player) open[player:get_player_name()] = nil end)

return form
