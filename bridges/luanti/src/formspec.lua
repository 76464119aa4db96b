-- Lays a form out in the engine's markup. Every word that isn't the mod's own goes through `escape`.

local import = ...
local text = import("text")

-- In the formspec's units. Fields that need more than TALLEST are scrolled.
local WIDTH, MARGIN, TALLEST, LINE_HEIGHT, BOX_HEIGHT, GAP = 10, 0.5, 8, 0.45, 0.8, 0.25
local INNER = WIDTH - 2 * MARGIN
---A guess, since the client chooses the font. A note that needs more room gets a scroll bar.
local CHARACTERS_PER_LINE = 48
---How far a scroll container moves for each unit of its bar, by default.
local SCROLL_FACTOR = 0.1

local formspec = {}

local function escape(words)
  return core.formspec_escape(text.plain(words))
end

---@class Column
---@field y number how far down the next element goes
---@field [integer] string

---Adds an element that is this high. The first blank in its markup is its y.
local function add(column, height, markup, ...)
  table.insert(column, markup:format(column.y, ...))
  column.y = column.y + height
end

---Wrapped text, in a box with no name, which can't be edited.
local function add_paragraph(column, paragraph)
  local lines, count = {}, 0
  for line in (paragraph .. "\n"):gmatch("(.-)\r?\n") do
    table.insert(lines, escape(line))
    count = count + math.max(1, math.ceil(text.length(line) / CHARACTERS_PER_LINE))
  end
  local height = math.min(count * LINE_HEIGHT + 0.15, TALLEST / 2)
  add(column, height, "textarea[0,%g;%g,%g;;;%s]", INNER, height, table.concat(lines, "\n"))
end

local function hint_for(field)
  local hint = text.range(field.min, field.max)
  if field.max_length then
    hint = ("up to %.14g characters"):format(field.max_length)
  end
  return hint and (" (%s)"):format(hint:gsub("^from ", "")) or ""
end

local function add_caption(column, field)
  if field.label ~= "" then
    -- A label's y is that of its middle.
    table.insert(column, ("label[0,%g;%s]"):format(column.y + 0.2, escape(field.label .. hint_for(field))))
    column.y = column.y + LINE_HEIGHT
  end
end

---@type table<string, fun(column: Column, field: Field, name: string, draft: string)>
local drawers = {}

function drawers.note(column, field)
  add_caption(column, field)
  add_paragraph(column, field.value)
end

function drawers.flag(column, field, name, draft)
  column.y = column.y + GAP
  add(column, GAP, "checkbox[0,%g;%s;%s;%s]", name, escape(field.label), tostring(draft == "true"))
end

function drawers.choice(column, field, name, draft)
  local labels = {}
  for index, choice in ipairs(field.choices) do
    labels[index] = escape(choice.label)
  end
  local selected = labels[tonumber(draft)] and tonumber(draft) or tonumber(field.initial)
  add_caption(column, field)
  -- With `true`, the client answers with a choice's number and not its label, which two may share.
  add(column, BOX_HEIGHT, "dropdown[0,%g;%g,%g;%s;%s;%d;true]", INNER, BOX_HEIGHT, name, table.concat(labels, ","),
    selected)
end

function drawers.text(column, field, name, draft)
  add_caption(column, field)
  add(column, BOX_HEIGHT, "field[0,%g;%g,%g;%s;;%s]", INNER, BOX_HEIGHT, name, escape(draft))
  table.insert(column, ("field_close_on_enter[%s;false]"):format(name))
end

drawers.number = drawers.text

---The name under which a client answers a field.
---@param number integer
---@return string
function formspec.name_of(number)
  return "field" .. number
end

local function add_fields(page, form)
  local column = { y = 0 }
  for number, field in ipairs(form.fields) do
    drawers[field.kind](column, field, formspec.name_of(number), form.drafts[number])
    column.y = column.y + GAP
  end
  if column.y <= TALLEST then
    return add(page, column.y, "container[0,%g]%scontainer_end[]", table.concat(column))
  end
  local range = math.ceil((column.y - TALLEST) / SCROLL_FACTOR)
  table.insert(page, ("scrollbaroptions[max=%d;thumbsize=%d]"):format(range, math.ceil(range * TALLEST / column.y)))
  table.insert(page, ("scrollbar[%g,%g;0.3,%g;vertical;scroll;0]"):format(INNER + 0.1, page.y, TALLEST))
  add(page, TALLEST + GAP, "scroll_container[0,%g;%g,%g;scroll;vertical]%sscroll_container_end[]", INNER, TALLEST,
    table.concat(column))
end

---It is the server that closes a form once it is answered: a client that is closing one may miss the next.
local function add_buttons(page, submit)
  local width = (INNER - GAP) / 2
  add(page, 0, "button_exit[0,%g;%g,%g;cancel;%s]", width, BOX_HEIGHT, submit and "Cancel" or "Close")
  if submit then
    table.insert(page, ("button[%g,%g;%g,%g;save;%s]"):format(width + GAP, page.y, width, BOX_HEIGHT, escape(submit)))
  end
  page.y = page.y + BOX_HEIGHT
end

---@param form Form
---@param problem string? what was wrong with the last answer
---@return string
function formspec.draw(form, problem)
  local page = { y = 0 }
  if form.title then
    page.y = 0.1
    add(page, 0.6, "style_type[label;font=bold]label[0,%g;%s]style_type[label;font=normal]", escape(form.title))
  end
  add_fields(page, form)
  if problem then
    table.insert(page, "style_type[textarea;textcolor=#ffb0a0]")
    add_paragraph(page, problem)
  end
  add_buttons(page, form.submit)
  local frame = "formspec_version[4]size[%g,%g]container[%g,%g]%scontainer_end[]"
  return frame:format(WIDTH, page.y + 2 * MARGIN, MARGIN, MARGIN, table.concat(page))
end

return formspec
