-- Textures, drawn here as rows of letters and sent to clients as PNGs.

local art = {}

---@param width integer
---@param height integer
---@param colour_at fun(x: integer, y: integer): string? from the top left, counting from 0. Nil is clear.
---@return string texture
function art.paint(width, height, colour_at)
  local pixels = {}
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      table.insert(pixels, core.colorspec_to_bytes(colour_at(x, y) or "#00000000"))
    end
  end
  return "[png:" .. core.encode_base64(core.encode_png(width, height, table.concat(pixels)))
end

---A shade from 0 to 1 that varies from pixel to pixel, but is the same at each start.
function art.grain(x, y)
  return (x * x * 7 + y * y * 13 + x * y * 5 + x * 3) % 11 / 10
end

---A surface for the engine to tint.
---@return string colour
function art.pale_grain(x, y)
  return art.grain(x, y) > 0.7 and "#e6e6e6" or "#ffffff"
end

---@param value any a guest's
---@return string? colour if that is all that it is
function art.as_colour(value)
  return type(value) == "string" and value:match("^#%x%x%x%x%x%x$") or nil
end

---A light colour that is always the same for this name.
---@param name string
---@return string
function art.colour_from(name)
  return "#" .. core.sha1(name):sub(1, 6):gsub("(.)(.)", function(high, low)
    return ("%x%s"):format(7 + tonumber(high, 16) % 8, low)
  end)
end

---A surface of one colour, with flecks of another.
---@param colour string
---@param fleck string
function art.surface(colour, fleck)
  return art.paint(16, 16, function(x, y) return art.grain(x, y) > 0.7 and fleck or colour end)
end

local function icon(colours, rows)
  return art.paint(#rows[1], #rows, function(x, y) return colours[rows[y + 1]:sub(x + 1, x + 1)] end)
end

local HEAP = { "........", "........", "...ab...", "..abaa..", ".aaaaba.", ".baabaa.", "aabaaaab", "........" }

art.icons = {
  heart = icon({ a = "#e8384f", b = "#ffb3bd" },
    { ".aa.aa..", "abaaaaa.", "aaaaaaa.", "aaaaaaa.", ".aaaaa..", "..aaa...", "...a....", "........" }),
  sparkle = icon({ a = "#ffe9a0", b = "#ffffff" },
    { "...a....", "...a....", "..aba...", "aabbbaa.", "..aba...", "...a....", "...a....", "........" }),
  pet_food = icon({ a = "#9a5f2c", b = "#d19a55" }, HEAP),
  ash = icon({ a = "#6f6b68", b = "#b0aaa4" }, HEAP),
  pet_whistle = icon({ a = "#c4ccd4", b = "#3b4148" },
    { "........", "........", "aaaabaa.", "aaaaaaaa", "...aabaa", "...aaaaa", "....aaa.", "........" }),
  pet_waste_bag = icon({ a = "#3f7a4a", b = "#d9c36a" },
    { "..a..a..", "...aa...", "...bb...", "..aaaa..", ".aaaaaa.", ".aaaaaa.", ".aaaaaa.", "..aaaa.." }),
}

---Turns boxes in sixteenths, with y from the floor and x and z from the middle, into a node box.
---@param boxes number[][]
function art.node_box(boxes)
  local fixed = {}
  for index, b in ipairs(boxes) do
    fixed[index] = { b[1] / 16, b[2] / 16 - 0.5, b[3] / 16, b[4] / 16, b[5] / 16 - 0.5, b[6] / 16 }
  end
  return { type = "fixed", fixed = fixed }
end

return art
