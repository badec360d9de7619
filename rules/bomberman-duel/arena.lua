-- How the board of bomberman-duel is written and coloured, and a random one.
local A, B, WALL, CRATE = 1, 2, 3, 4

local arena = {}

-- The bombs have layers of their own, so that a player can stand on one.
arena.symbols = {
  ["."] = 0,
  A = A,
  B = B,
  ["#"] = WALL,
  X = CRATE,
  O = { bombs = 1 },
  a = { board = A, bombs = 1 },
  b = { board = B, bombs = 1 },
  ["*"] = { flames = 1 },
}

arena.colours = {
  A = "sky",
  B = "green",
  ["#"] = "grey",
  X = "orange",
  O = "purple",
  a = "blue",
  b = "#00694c",
  ["*"] = "yellow",
}

for fuse = 1, 9 do
  arena.symbols[tostring(fuse)], arena.colours[tostring(fuse)] = { fuses = fuse }, "red"
end

---Pillars and crates, with room for A to hide from a first bomb.
---@param board moongrid.Grid
function arena.generate(board)
  local row, col = board:row_numbers(), board:col_numbers()
  board:fill((row + col):gt(5):sample(0.4), CRATE)
  board:fill((row % 2 + col % 2):eq(0), WALL)
  board:set(1, 1, A)
end

return arena
