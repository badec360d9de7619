-- Swap two neighbours to line up three gems. Lines vanish, the rest fall, and new gems fill the top.
local moongrid = require "moongrid"

---@param board moongrid.Grid
---@param row integer
---@param col integer
---@param other_row integer
---@param other_col integer
---@return boolean
local function makes_line(board, row, col, other_row, other_col)
  if not board:contains(other_row, other_col) then return false end
  local trial = board:copy()
  trial:swap(row, col, other_row, other_col)
  return trial:runs(3):any()
end

return moongrid.rule {
  params = { colours = 5 },
  counters = { "score" },
  generate = function(board, params)
    board:fill_random(params.colours)
    while board:runs(3):any() do
      board:fill_random(board:runs(3), params.colours)
    end
  end,
  moves = function(board)
    local legal = {}
    for row, col in board:cells() do
      if makes_line(board, row, col, row, col + 1) then
        table.insert(legal, { row, col, row, col + 1 })
      end
      if makes_line(board, row, col, row + 1, col) then
        table.insert(legal, { row, col, row + 1, col })
      end
    end
    return legal
  end,
  move = function(board, _, move) board:swap(table.unpack(move)) end,
  step = function(board, sim)
    local lines = board:runs(3)
    if not lines:any() then return end
    sim:count("score", lines:count())
    board:clear(lines)
    board:gravity "down"
    board:fill_random(board:eq(0), sim.params.colours)
  end,
}
