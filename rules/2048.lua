-- Tiles slide to a wall, and equal ones merge (2048).
--
-- The moves are left, right, up and down; one that changes nothing is illegal. A merge scores
-- the new tile. With `spawn`, a 2 or, one time in ten, a 4 appears after each move, and an empty
-- board starts with two of them.
local moongrid = require "moongrid"

---@param board moongrid.Grid
---@param count integer
local function spawn(board, count) board:fill_random(board:eq(0):pick(count), { 2, 4 }, { 9, 1 }) end

---@param board moongrid.Grid
---@param direction moongrid.Direction
---@return boolean
local function slides(board, _, direction)
  local before = board:copy()
  board:merge(direction)
  return board ~= before
end

return moongrid.rule {
  params = { spawn = false },
  counters = { "score" },

  generate = function(board, params)
    if not params.spawn then board:fill_random { 0, 2, 2, 4, 8 } end
  end,

  setup = function(board, sim)
    if sim.params.spawn and not board:any() then spawn(board, 2) end
  end,

  move = function(board, sim, direction)
    local merged = board:merge(direction)
    sim:count("score", board:sum(merged))
    if sim.params.spawn then spawn(board, 1) end
  end,

  moves = { "left", "right", "up", "down", try = slides },
}
