-- Lists of nodes or items, as the settings and names.lua write them.
--
-- An entry is a name, in which `*` stands for anything, or `group:` and a group. A leading `-` leaves those out.

local lists = {}

---@param entry string with no leading `-`
---@param item string
---@return boolean
function lists.entry_covers(entry, item)
  local group = entry:match("^group:(.*)")
  if group then
    return core.get_item_group(item, group) > 0
  elseif entry:find("*", 1, true) then
    local pattern = entry:gsub("%p", "%%%0"):gsub("%%%*", ".*")
    return item:find("^" .. pattern .. "$") ~= nil
  end
  return (core.registered_aliases[entry] or entry) == item
end

---The last entry that covers the item decides.
---@param list string[]
---@param item string
---@param otherwise any what holds if none does
---@return boolean
function lists.has(list, item, otherwise)
  for index = #list, 1, -1 do
    local minus, entry = list[index]:match("^(%-?)(.*)")
    if lists.entry_covers(entry, item) then
      return minus == ""
    end
  end
  return otherwise and true or false
end

return lists
