-- A wizard turns blocks of ice, and the exposed ice melts (Baekjoon 20058, Firestorm).
--
-- A spell of level L turns each block of 2^L by 2^L cells clockwise. Then each cell that touches
-- fewer than three cells with ice loses 1. The answer is the ice that is left, and its largest lump.
local moongrid = require "moongrid"

return moongrid.rule {
  read = function(input)
    local level, spells = input:numbers(2)
    return { board = input:board(1 << level, 1 << level), moves = { input:numbers(spells) } }
  end,

  move = function(board, _, level)
    board:rotate(1, { block = 1 << level })
    local ice = board:gt(0)
    board:add(ice & ice:neighbour_count("cross"):lt(3), -1)
  end,

  answer = function(board) return board:sum() .. "\n" .. board:gt(0):group_sizes():max() end,
}
