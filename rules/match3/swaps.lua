-- The moves of match3: { row, col, direction } swaps that tile with its neighbour.
local moongrid = require "moongrid"

local swaps = {}

---The tiles that would complete a run by changing places with the tile one step away.
---@param tiles moongrid.Grid
---@param down integer
---@param right integer
---@return moongrid.Mask
local function completing(tiles, down, right)
  -- Whether the same tile lies so far ahead of the new place, and so far aside.
  local function same(ahead, aside)
    return tiles:eq(
      tiles:shifted(-down * (1 + ahead) - right * aside, -right * (1 + ahead) - down * aside)
    )
  end
  local in_line, one_side, other_side = same(1, 0) & same(2, 0), same(0, 1), same(0, -1)
  local across = one_side & (same(0, 2) | other_side) | other_side & same(0, -2)
  return (in_line | across) & ~same(0, 0) & tiles:ne(0) & tiles:shifted(-down, -right):ne(0)
end

---The tiles that can be swapped each way. Each swap is there from both of its ends.
---@param tiles moongrid.Grid
---@return table<moongrid.Direction, moongrid.Mask>
function swaps.legal(tiles)
  local down = completing(tiles, 1, 0) | completing(tiles, -1, 0):shifted "up"
  local right = completing(tiles, 0, 1) | completing(tiles, 0, -1):shifted "left"
  return { down = down, up = down:shifted "down", right = right, left = right:shifted "right" }
end

---The same as a list, for rules that add moves of their own.
---@param tiles moongrid.Grid
---@return moongrid.Move[]
function swaps.list(tiles)
  local moves = {}
  for direction, mask in pairs(swaps.legal(tiles)) do
    for row, col in mask:cells() do
      table.insert(moves, { row, col, direction })
    end
  end
  return moves
end

---@param board moongrid.Grid
---@param move any
---@param layers moongrid.Carry
function swaps.play(board, move, layers)
  local row, col, direction = table.unpack(move)
  local down, right = moongrid.offset(direction)
  board:swap(row, col, row + down, col + right, { carry = layers })
end

return swaps
