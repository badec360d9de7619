-- Makes a failing sample smaller, for as long as it still fails: fewer moves, steps, rows and
-- columns, and simpler cells. The result is minimal: after any one more such change, it passes.
local shrink = {}

local SMALL_STEPS, MOST_CELLS_TRIED_SINGLY = 16, 400

---@class shrink.Search
---@field best Sample
---@field fails fun(sample: Sample): boolean
---@field square boolean whether the board must stay square
---@field fixed_size boolean
---@field fixed_board? boolean only the moves and the steps may change
---@field least_steps integer
---@field is_spent fun(): boolean whether to stop, though the sample may not be minimal

---@param search shrink.Search
---@param key string
---@param value any
---@return boolean taken
local function attempt(search, key, value)
  if search.is_spent() then return false end
  local candidate = {}
  for name, kept in pairs(search.best) do
    candidate[name] = kept
  end
  candidate[key] = value
  if not search.fails(candidate) then return false end
  search.best = candidate
  return true
end

---@param search shrink.Search
---@return boolean
local function fewer_moves(search)
  local moves = search.best.moves or {}
  for index = #moves, 1, -1 do
    local rest = table.move(moves, index + 1, #moves, index, table.move(moves, 1, index - 1, 1, {}))
    if attempt(search, "moves", rest) then return true end
  end
  return false
end

---A failure may show only at some step counts, such as those that end in one phase, so bisection
---would miss it. Every small count is tried, and then the count less each power of two.
---@param search shrink.Search
---@return boolean
local function fewer_steps(search)
  local steps = search.best.steps or 0
  for fewer = search.least_steps, math.min(steps - 1, SMALL_STEPS) do
    if attempt(search, "steps", fewer) then return true end
  end
  for power = 62, 0, -1 do
    if steps - (1 << power) > SMALL_STEPS and attempt(search, "steps", steps - (1 << power)) then
      return true
    end
  end
  return false
end

---@param board moongrid.Grid
---@param first integer
---@param count integer
---@return moongrid.Grid
local function without_rows(board, first, count)
  local rows, cols = board:size()
  local rest = board:cropped(1, 1, rows - count, cols)
  if first + count <= rows then
    rest:paste(board:cropped(first + count, 1, rows - first - count + 1, cols), first, 1)
  end
  return rest
end

---@param board moongrid.Grid
---@param first integer
---@param count integer
---@return moongrid.Grid
local function without_cols(board, first, count)
  return without_rows(board:transposed(), first, count):transposed()
end

---@param board moongrid.Grid
---@param first integer
---@param count integer
---@return moongrid.Grid
local function without_both(board, first, count)
  return without_cols(without_rows(board, first, count), first, count)
end

---Cuts halves, then quarters, and so on down to single lines.
---@param search shrink.Search
---@param cut fun(board: moongrid.Grid, first: integer, count: integer): moongrid.Grid
---@param side integer
---@return boolean
local function fewer_lines(search, cut, side)
  local count = side // 2
  while count >= 1 do
    for first = side - count + 1, 1, -count do
      if attempt(search, "board", cut(search.best.board, first, count)) then return true end
    end
    if side % count ~= 0 and attempt(search, "board", cut(search.best.board, 1, count)) then
      return true
    end
    count = count // 2
  end
  return false
end

---Sets whole rows, then single cells, to 0, or to the lowest value if the board has no 0. Since
---that value is already on the board, a valid board stays valid.
---@param search shrink.Search
---@return boolean
local function simpler_cells(search)
  local board = search.best.board --[[@as moongrid.Grid]]
  local simplest = board:eq(0):any() and 0 or board:min()
  local others, parts = board:ne(simplest), {}
  for row = 1, board:rows() do
    parts[row] = others & board:row(row)
  end
  for row, col in (others:count() <= MOST_CELLS_TRIED_SINGLY and others or others ~ others):cells() do
    parts[#parts + 1] = board:cell(row, col)
  end
  for _, part in ipairs(parts) do
    if part:any() and attempt(search, "board", part:choose(simplest, board)) then return true end
  end
  return false
end

---@param search shrink.Search
---@return boolean
local function improve(search)
  if fewer_moves(search) or fewer_steps(search) then return true end
  if search.fixed_board or not search.best.board then return false end
  if search.fixed_size then return simpler_cells(search) end
  local rows, cols = search.best.board:size()
  if search.square then return fewer_lines(search, without_both, rows) or simpler_cells(search) end
  return fewer_lines(search, without_rows, rows)
    or fewer_lines(search, without_cols, cols)
    or simpler_cells(search)
end

---@param search shrink.Search
---@return Sample
---@return boolean finished false if the search was spent first
function shrink.minimise(search)
  while improve(search) do
    if search.is_spent() then break end
  end
  return search.best, not search.is_spent()
end

return shrink
