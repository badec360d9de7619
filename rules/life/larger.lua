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

---The rows of a neighbourhood that have one width.
---@class life.Band
---@field rows integer[][] as offsets from the centre
---@field new_cols integer[][] the offsets along them that no narrower row has

---@param range integer
---@param half_width fun(range: integer, row: integer): integer
---@return life.Band[] bands from the narrowest
---@return integer size the number of cells
local function bands_of(range, half_width)
  local bands, size, covered = {}, 0, -1
  for row = range, 0, -1 do
    local half = half_width(range, row)
    if half > covered then table.insert(bands, { rows = {}, new_cols = {} }) end
    local band = bands[#bands]
    for col = covered + 1, half do
      table.insert(band.new_cols, { 0, col })
      if col > 0 then table.insert(band.new_cols, { 0, -col }) end
    end
    table.insert(band.rows, { row, 0 })
    if row > 0 then table.insert(band.rows, { -row, 0 }) end
    size, covered = size + (2 * half + 1) * (row > 0 and 2 or 1), half
  end
  return bands, size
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
  local range, states, uncounted = tonumber(r), math.max(tonumber(c), 2), m == "0" and 1 or 0
  if range < 1 or range > MOST_RANGE then refuse("must have a range from 1 to " .. MOST_RANGE) end
  local bands, size = bands_of(range, HALF_WIDTHS[n])
  local s = read_range(s_least, s_most, size - uncounted, refuse)
  local b = read_range(b_least, b_most, size - uncounted, refuse)
  local form = "R%d,C%s,M%s,S%d..%d,B%d..%d,N%s"
  return {
    name = form:format(range, states > 2 and states or 0, m, s[1], s[2], b[1], b[2], n),
    states = states,
    range = range,
    bands = bands,
    -- The bands always count the centre, which is alive in a cell that is to survive.
    survival_range = { s[1] + uncounted, s[2] + uncounted },
    birth_range = b,
  }
end

return larger
