-- Larger than Life: R5,C0,M1,S34..58,B34..45,NM, or the same in Kellie Evans's form, 5,34,45,34,58.
local larger = {}

local MOST_RANGE = 500

-- By the letter after N: how far the neighbourhood reaches to each side, so many rows from its centre.
-- The circle holds the cells that are nearer than the range and a half.
local HALF_WIDTHS = {
  M = function(range) return range end,
  N = function(range, row) return range - math.abs(row) end,
  C = function(range, row) return math.floor(math.sqrt(range * range + range - row * row)) end,
}

---One addition towards the count of neighbours: the grid `name` becomes `still` plus a shifted `moved`.
---At first "alive" and "row" are the live cells, and "crowd" is 0. At the end that is the count.
---@alias life.Sum { name: string, still: string, moved: string, down: integer, right: integer }

---Plans to add to one grid another, shifted by each of `first` to `last` steps, on both sides. Doubling
---takes a logarithmic number of additions. Each side is done alone, so that nothing is shifted back
---after it has left a closed edge.
---@param sums life.Sum[]
---@param line { name: string, moved: string, down: integer, right: integer }
---@param first integer
---@param last integer
local function add_line(sums, line, first, last)
  for sense = -1, 1, 2 do
    local function plan(name, still, moved, steps)
      local down, right = sense * steps * line.down, sense * steps * line.right
      table.insert(sums, { name = name, still = still, moved = moved, down = down, right = right })
    end
    local piece, length, done, count = line.moved, 1, 0, last - first + 1
    while done < count do
      if count & length ~= 0 then
        plan(line.name, line.name, piece, first + done)
        done = done + length
      end
      if done < count then plan("piece", piece, piece, length) end
      piece, length = "piece", 2 * length
    end
  end
end

local ACROSS = { name = "row", moved = "alive", down = 0, right = 1 }
local DOWN = { name = "crowd", moved = "row", down = 1, right = 0 }

---The rows of the neighbourhood are taken from the narrowest, so that the sum along each grows out of
---the one before, and rows of one width are taken together.
---@param range integer
---@param half_width fun(range: integer, row: integer): integer
---@return life.Sum[] sums which count the centre too
---@return integer size the number of cells
local function plan_sums(range, half_width)
  local sums, size, covered, farthest = {}, 0, 0, range
  for row = range, 0, -1 do
    local half = half_width(range, row)
    if row == 0 or half_width(range, row - 1) > half then
      add_line(sums, ACROSS, covered + 1, half)
      add_line(sums, DOWN, math.max(row, 1), farthest)
      covered, farthest = half, row - 1
    end
    size = size + (2 * half + 1) * (row > 0 and 2 or 1)
  end
  table.insert(sums, { name = "crowd", still = "crowd", moved = "row", down = 0, right = 0 })
  return sums, size
end

---@param least string
---@param most string
---@param size integer
---@param refuse fun(cause: string)
---@return integer[]
local function read_range(least, most, size, refuse)
  local range = { tonumber(least), tonumber(most) }
  if range[2] > size then refuse(("counts %s neighbours where there are %d"):format(most, size)) end
  if range[1] > range[2] then refuse(("has %s..%s, which runs backwards"):format(least, most)) end
  return range
end

---@param text string without spaces or bounds
---@param refuse fun(cause: string)
---@return life.Law
function larger.parse(text, refuse)
  text = text:upper():gsub("^(%d+),(%d+),(%d+),(%d+),(%d+)$", "R%1,C0,M1,S%4..%5,B%2..%3,NM")
  local r, c, m, s_least, s_most, b_least, b_most, n =
    text:match "^R(%d+),C(%d+),M([01]),S(%d+)%.%.(%d+),B(%d+)%.%.(%d+),N([MNC])$"
  if not r then
    refuse "is not a Larger than Life rule like R5,C0,M1,S34..58,B34..45,NM, with NM, NN or NC"
  end
  local range, states, uncounted = tonumber(r) or 0, math.max(tonumber(c) or 0, 2), 1 - tonumber(m)
  if range < 1 or range > MOST_RANGE then refuse("must have a range from 1 to " .. MOST_RANGE) end
  local sums, size = plan_sums(range, HALF_WIDTHS[n])
  local s = read_range(s_least, s_most, size - uncounted, refuse)
  local b = read_range(b_least, b_most, size - uncounted, refuse)
  local form = "R%d,C%s,M%s,S%d..%d,B%d..%d,N%s"
  return {
    name = form:format(range, states > 2 and states or 0, m, s[1], s[2], b[1], b[2], n),
    states = states,
    range = range,
    sums = sums,
    -- The sums always count the centre, which is alive in a cell that is to survive.
    survival_range = { s[1] + uncounted, s[2] + uncounted },
    birth_range = b,
  }
end

return larger
