-- Makes a failing sample smaller, for as long as it still fails: fewer moves, steps, rows and
-- columns, and simpler cells. The result is minimal: after any one more such change, it passes.
local samples = require "testing.samples"

local shrink = {}

local SMALL_STEPS, MOST_CELLS_TRIED_SINGLY, LONGEST_DETOUR = 16, 400, 4

---@class shrink.Search
---@field best Sample
---@field fails fun(sample: Sample): boolean
---@field square boolean whether the board must stay square
---@field fixed_size boolean
---@field fixed_board? boolean only the moves and the steps may change
---@field fixed_timing? boolean only the board may change
---@field least_steps integer
---@field is_spent fun(): boolean whether to stop, though the sample may not be minimal

---@param search shrink.Search
---@param changes Sample the fields that differ from the best so far
---@return boolean taken
local function attempt(search, changes)
  if search.is_spent() then return false end
  local candidate = {}
  for name, kept in pairs(search.best) do
    candidate[name] = changes[name] or kept
  end
  if not search.fails(candidate) then return false end
  search.best = candidate
  return true
end

---Removes one move, or else a few in a row: a detour cannot be taken out a move at a time.
---@param search shrink.Search
---@return boolean
local function fewer_moves(search)
  local moves = search.best.moves or {}
  for count = 1, LONGEST_DETOUR do
    for first = #moves - count + 1, 1, -1 do
      local rest =
        table.move(moves, first + count, #moves, first, table.move(moves, 1, first - 1, 1, {}))
      if attempt(search, { moves = rest }) then return true end
    end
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
    if attempt(search, { steps = fewer }) then return true end
  end
  for power = 62, 0, -1 do
    if steps - (1 << power) > SMALL_STEPS and attempt(search, { steps = steps - (1 << power) }) then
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
      if attempt(search, { board = cut(search.best.board, first, count) }) then return true end
    end
    if side % count ~= 0 and attempt(search, { board = cut(search.best.board, 1, count) }) then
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
    if part:any() and attempt(search, { board = part:choose(simplest, board) }) then return true end
  end
  return false
end

---Removing a line before the cell that a move names would leave that move at the wrong cell. So this
---cuts off the first row or column, or both, and renumbers the moves.
---@param search shrink.Search
---@param down 0|1
---@param across 0|1
---@return boolean
local function crop_before_moves(search, down, across)
  local board = search.best.board --[[@as moongrid.Grid]]
  local moves, names_cell = {}, false
  for i, move in ipairs(not search.fixed_timing and search.best.moves or {}) do
    moves[i] = move
    if samples.names_cell(move) then
      names_cell, moves[i] =
        true, {
          move[1] - down,
          move[2] - across,
          table.unpack(move --[[@as table]], 3),
        }
    end
  end
  local rows, cols = board:rows() - down, board:cols() - across
  if not names_cell or rows == 0 or cols == 0 then return false end
  return attempt(search, { board = board:cropped(1 + down, 1 + across, rows, cols), moves = moves })
end

---@param search shrink.Search
---@return boolean
local function smaller_board(search)
  local rows, cols = search.best.board:size()
  if search.square then
    return fewer_lines(search, without_both, rows) or crop_before_moves(search, 1, 1)
  end
  return fewer_lines(search, without_rows, rows)
    or fewer_lines(search, without_cols, cols)
    or crop_before_moves(search, 1, 0)
    or crop_before_moves(search, 0, 1)
end

---@param search shrink.Search
---@return boolean
local function improve(search)
  if not search.fixed_timing and (fewer_moves(search) or fewer_steps(search)) then return true end
  if search.fixed_board or not search.best.board then return false end
  return not search.fixed_size and smaller_board(search) or simpler_cells(search)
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
