-- Finds the word that a player meant.

local import = ...
local text = import("text")

local spelling = {}

---How many letters must be added, dropped, changed or swapped to make one word the other.
local function distance(a, b)
  local rows = {}
  for i = 0, #a do
    rows[i] = {}
    for j = 0, #b do
      local best = math.max(i, j)
      if i > 0 and j > 0 then
        local change = a:byte(i) == b:byte(j) and 0 or 1
        best = math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + change)
      end
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        best = math.min(best, rows[i - 2][j - 2] + 1)
      end
      rows[i][j] = best
    end
  end
  return rows[#a][#b]
end

---@param typed string
---@param words string[]
---@return string? question such as "Did you mean `fox`?", if any of the words is close
function spelling.suggest(typed, words)
  local nearest, limit = nil, 1 + math.min(math.floor(#typed / 5), 2)
  for _, word in ipairs(words) do
    local apart = math.abs(#word - #typed) <= limit and distance(text.fold(typed), text.fold(word))
    if apart and apart <= limit then
      nearest, limit = word, apart - 1
    end
  end
  return nearest and ("Did you mean `%s`?"):format(nearest)
end

return spelling
