-- Tetris: each move steers the falling piece, which then sinks a row or lands. Full rows vanish.
local moongrid = require "moongrid"

-- Each shape's cells, as rows and columns from the cell that it turns about.
local SHAPES = {
  { { 0, -1 }, { 0, 0 }, { 0, 1 }, { 0, 2 } },
  { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 } },
  { { 0, -1 }, { 0, 0 }, { 0, 1 }, { 1, 0 } },
  { { 0, 0 }, { 0, 1 }, { 1, -1 }, { 1, 0 } },
  { { 0, -1 }, { 0, 0 }, { 1, 0 }, { 1, 1 } },
  { { 0, -1 }, { 0, 0 }, { 0, 1 }, { 1, 1 } },
  { { 0, -1 }, { 0, 0 }, { 0, 1 }, { 1, -1 } },
}

---@alias bench.Piece { shape: integer, row: integer, col: integer, turns: integer }

---@param piece bench.Piece
---@param offset integer[]
---@return integer row
---@return integer col
local function place(piece, offset)
  local down, right = offset[1], offset[2]
  for _ = 1, piece.turns do
    down, right = right, -down
  end
  return piece.row + down, piece.col + right
end

---Moves the piece if there is room for it.
---@param board moongrid.Grid
---@param piece bench.Piece
---@param down integer
---@param right integer
---@param turns integer
---@return boolean moved
local function nudge(board, piece, down, right, turns)
  local moved =
    { row = piece.row + down, col = piece.col + right, turns = (piece.turns + turns) % 4 }
  for _, offset in ipairs(SHAPES[piece.shape]) do
    local row, col = place(moved, offset)
    if not board:contains(row, col) or board:get(row, col) ~= 0 then return false end
  end
  piece.row, piece.col, piece.turns = moved.row, moved.col, moved.turns
  return true
end

---@param board moongrid.Grid
---@param sim moongrid.Sim
local function spawn(board, sim)
  sim.vars.piece = { shape = math.random(#SHAPES), row = 2, col = board:cols() // 2, turns = 0 }
  if not nudge(board, sim.vars.piece, 0, 0, 0) then sim:stop "lost" end
end

---@param board moongrid.Grid
---@param sim moongrid.Sim
local function land(board, sim)
  for _, offset in ipairs(SHAPES[sim.vars.piece.shape]) do
    local row, col = place(sim.vars.piece, offset)
    board:set(row, col, 1)
  end
  local full = board:runs(board:cols(), "horizontal")
  sim:count("score", sim.vars.piece.row + 10 * full:count())
  board:clear(full)
  board:close_up "down"
  spawn(board, sim)
end

return moongrid.rule {
  symbols = ".#",
  counters = { "score" },
  generate = function(board) board:fill((board:row(board:rows()) & ~board:col(1)):sample(0.8), 1) end,
  setup = spawn,
  moves = function() return { "left", "right", "turn", "wait", "drop" } end,
  move = function(board, sim, move)
    local piece = sim.vars.piece
    if move == "left" then nudge(board, piece, 0, -1, 0) end
    if move == "right" then nudge(board, piece, 0, 1, 0) end
    if move == "turn" then nudge(board, piece, 0, 0, 1) end
    local falling = nudge(board, piece, 1, 0, 0)
    while falling and move == "drop" do
      falling = nudge(board, piece, 1, 0, 0)
    end
    if not falling then land(board, sim) end
  end,
}
