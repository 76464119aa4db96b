-- The host knows an attribute by a number, which is looked up once.

local host = require("petwright.host")

local ids = {}

local attributes = {}

function attributes.id_of(attribute)
  local id = ids[attribute]
  if not id then
    id = host.entity_attribute(attribute)
    ids[attribute] = id
  end
  return id
end

---An attribute that holds `numbers` takes them as JSON text.
function attributes.numbers_text(numbers, name)
  if type(numbers) ~= "table" then host.wrong_type(numbers, name, "a table") end
  return host.json_encode(numbers, name)
end

return attributes
