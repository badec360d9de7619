-- Where a Life pattern lives: on a bounded plane or torus, or on a board that follows it about.
local moongrid = require "moongrid"

local universe = {}

local MOST_SIDE <const> = 1 << 20
local MOST_CELLS <const> = 1 << 30

---@alias life.Box { rows: integer, cols: integer, row?: integer, col?: integer, rule?: string }

---The rows above a pattern's corner and the columns to its left. As in Golly, there are none if its
---header gives a size of 0, or one that does not fit in the bounds that the file names.
---@param law life.Law has bounds
---@param box life.Box
---@return integer, integer
local function margins(law, box)
  if box.row then return law.rows // 2 + box.row, law.cols // 2 + box.col end
  local is_too_large = box.rule and (box.rows > law.rows or box.cols > law.cols)
  if box.rows == 0 or box.cols == 0 or is_too_large then return 0, 0 end
  return law.rows // 2 - box.rows // 2, law.cols // 2 - box.cols // 2
end

---@param board moongrid.Grid
---@return moongrid.Grid
local function live_part(board)
  if not board:any() then return moongrid.grid(1, 1) end
  return board:cropped(board:bounds())
end

---Says that the board's corner is about to move to this far outside that of its live part.
---@param board moongrid.Grid
---@param sim moongrid.Sim
---@param margin integer
local function move_origin(board, sim, margin)
  local row, col = board:bounds()
  sim:move_origin((row or 1) - 1 - margin, (col or 1) - 1 - margin)
end

---The empty border to give a pattern: enough for several steps, or what the size limit leaves of that.
---A sparse pattern gets more, since the engine then spends nothing on empty space.
---@param live moongrid.Grid
---@param range integer how far it can spread in a step
---@return integer
local function margin_for(live, range)
  local rows, cols = live:size()
  local is_sparse = live:count() < rows * cols // 500
  local margin = 7 + range + range // 4 + math.min(rows, cols, 4096) // (is_sparse and 5 or 32)
  while
    math.max(rows, cols) + 2 * margin > MOST_SIDE
    or (rows + 2 * margin) * (cols + 2 * margin) > MOST_CELLS
  do
    if margin == range then
      local form = "the pattern has %d columns and %d rows and needs a border of %d, \z
        and the limit is %d of each and %d cells"
      moongrid.refuse(form:format(cols, rows, range, MOST_SIDE, MOST_CELLS))
    end
    margin = math.max(margin // 2, range)
  end
  return margin
end

---A spaceship is moved back to the middle each time, which makes its flight a cycle to skip.
---@param board moongrid.Grid
---@param law life.Law
---@param sim? moongrid.Sim
local function recentre(board, law, sim)
  local live = live_part(board)
  local margin = margin_for(live, law.range or 1)
  if sim then move_origin(board, sim, margin) end
  board:assign(live:padded(margin))
end

---@param board moongrid.Grid the pattern, which becomes the universe
---@param law life.Law
---@param box? life.Box what its file declares
---@param sim? moongrid.Sim whose origin follows the board
function universe.create(board, law, box, sim)
  if board:max() >= law.states or board:min() < 0 then
    moongrid.refuse(
      ("the pattern has a cell that is not one of the %d states of %s"):format(law.states, law.name)
    )
  end
  if not law.rows then return recentre(board, law, sim) end
  box = box or { rows = board:rows(), cols = board:cols() }
  local whole = moongrid.grid(law.rows, law.cols)
  local row, col, rows, cols = board:bounds()
  if row then
    local above, beside = margins(law, box)
    local top, left = above + row, beside + col
    if not (whole:contains(top, left) and whole:contains(top + rows - 1, left + cols - 1)) then
      moongrid.refuse(
        ("the pattern, of %d columns and %d rows, does not fit in the bounds of %s"):format(
          cols,
          rows,
          law.name
        )
      )
    end
    whole:paste(live_part(board), top, left)
  end
  board:assign(whole)
  board:wrap(law.torus)
end

---In an infinite universe, clears the border before a step, so that the edge is never felt.
---@param board moongrid.Grid
---@param law life.Law
---@param sim? moongrid.Sim whose origin follows the board
function universe.keep_room(board, law, sim)
  if law.rows then return end
  local row, col, rows, cols = board:bounds()
  if not row then return end
  local range = law.range or 1
  local last_row, last_col = row + rows - 1 + range, col + cols - 1 + range
  if row <= range or col <= range or not board:contains(last_row, last_col) then
    recentre(board, law, sim)
  end
end

---@param board moongrid.Grid
---@param law life.Law
---@param sim? moongrid.Sim of a `view`, whose origin moves to what is shown
---@return moongrid.Grid
function universe.shown(board, law, sim)
  if law.rows then return board end
  if sim then move_origin(board, sim, 0) end
  return live_part(board)
end

return universe
