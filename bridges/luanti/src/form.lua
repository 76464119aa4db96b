-- Shows guests' forms, and sends them the answers.
--
-- A client is told only what to draw. The guest, the command, the keys, the choices' values and the context stay here.

local import = ...
local fields, formspec, json = import("fields"), import("formspec"), import("json")
local outbox, text = import("outbox"), import("text")

---Enough to tell that an answer is too long, at four bytes for a character.
local LONGEST_DRAFT = 4 * (fields.LONGEST_ANSWER + 1)

local form = {}

---@class Form
---@field title string?
---@field submit string? the words on its button, unless it is only read
---@field fields Field[]
---@field send fun(name: string, form: Form)?
---@field drafts table<integer, string> the last that the client sent for each field. It sends a tick box only once.
---@field id string new at each showing, so that a late answer to one form can't be taken for the next one's
---@field is_open boolean false while an answer is on its way

---The last form that each player was shown.
---@type table<string, Form>
local latest = {}
local showings = 0

local function show(name, shown, problem)
  if core.get_player_by_name(name) then
    showings = showings + 1
    shown.id, shown.is_open, latest[name] = "petwright:form" .. showings, true, shown
    core.show_formspec(name, shown.id, formspec.draw(shown, problem))
  end
end

local function close(name, shown)
  if latest[name] == shown then
    latest[name] = nil
    core.close_formspec(name, shown.id)
  end
end

local function open(name, new)
  new.drafts = {}
  for number, field in ipairs(new.fields) do
    new.drafts[number] = field.initial
  end
  show(name, new)
end

---Sends what was changed. A field that is wrong is left out, so that the others aren't lost with it.
local function send_changes(name, dialog, guest)
  local changes = {}
  close(name, dialog)
  for number, field in ipairs(dialog.fields) do
    if dialog.drafts[number] ~= field.initial then
      local problem
      changes[field.key], problem = fields.read(field, dialog.drafts[number])
      if problem then
        text.tell(name, problem)
      end
    end
  end
  if next(changes) then
    outbox.call(name, guest, "edit", changes)
  end
end

---@param event table a `dialog` event
function form.show_dialog(event)
  local editable = {}
  for _, field in ipairs(fields.from(event.fields)) do
    if field.key then
      -- To a dialog this is only how far a slider moves, and the guest takes what lies between.
      field.step = nil
      table.insert(editable, field)
    end
  end
  if event.guest then
    local function send(name, dialog) send_changes(name, dialog, event.guest) end
    open(event.to, { submit = "Save", fields = editable, send = send })
  end
end

---Sends every field, or none. After a problem the form stays as it was left, unless another has taken its place.
local function send_all(name, answered, event)
  local function ask_again(problem)
    if latest[name] == answered then
      show(name, answered, problem)
    end
  end
  local args = json.object()
  for number, field in ipairs(answered.fields) do
    if field.key then
      local problem
      args[field.key], problem = fields.read(field, answered.drafts[number])
      if problem then
        text.tell(name, problem)
        return ask_again(problem)
      end
    end
  end
  if event.context ~= nil then
    args.context = event.context
  end
  outbox.call(name, event.guest, event.command, args, function() close(name, answered) end, ask_again)
end

---@param event table a `petwright:form` event
function form.show(event)
  local new = { title = event.title, fields = fields.from(event.fields) }
  if event.command then
    new.submit = event.submit or "OK"
    new.send = function(name, answered) send_all(name, answered, event) end
  end
  open(event.to, new)
end

core.register_on_player_receive_fields(function(player, id, answers)
  local name = player:get_player_name()
  local shown = latest[name]
  if not (shown and shown.is_open and shown.id == id) then
    return
  end
  for number, field in ipairs(shown.fields) do
    local sent = answers[formspec.name_of(number)]
    if field.key and sent then
      shown.drafts[number] = sent == field.initial and sent or text.plain(sent:sub(1, LONGEST_DRAFT))
    end
  end
  if shown.send and (answers.save or answers.key_enter) then
    shown.is_open = false
    shown.send(name, shown)
  elseif answers.quit then
    latest[name] = nil
  end
  return true
end)

core.register_on_leaveplayer(function(player) latest[player:get_player_name()] = nil end)

return form
