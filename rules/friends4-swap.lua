-- A game: swap neighbours to make squares of one letter, and reach the goal within the moves.
--
-- A move such as "3 4 right" swaps that tile with its neighbour, and must make a 2 by 2 square.
-- Squares vanish and score 1 a tile. The rest falls, through any gaps (#), and the first `kinds`
-- letters refill the board at random. A board with no swap left is dealt again.
-- A level opens with its goal, its number of moves and its kinds.
local moongrid = require "moongrid"
local squares = require "friends4-swap.squares"
local swaps = require "match3.swaps"

local GAP = 27

local function tiles(board) return board:eq(GAP):choose(0, board) end

return moongrid.rule {
  header = { "goal", "moves", "kinds" },
  symbols = ".ABCDEFGHIJKLMNOPQRSTUVWXYZ#",
  colours = { A = "orange", B = "sky", C = "green", D = "yellow", E = "purple", ["#"] = "black" },
  params = { goal = 60, moves = 12, kinds = 4 },
  counters = { "score", "goal", "moves_left" },
  settle_first = true,

  setup = function(_, sim)
    local kinds = sim.params.kinds
    if kinds < 3 or kinds > 26 then moongrid.refuse "there must be from 3 to 26 kinds" end
    sim:count("goal", sim.params.goal) -- so that the player sees it beside the score
    sim:count("moves_left", sim.params.moves)
  end,

  moves = function(board) return squares.swaps(tiles(board)) end,

  move = function(board, sim, move)
    swaps.play(board, move, sim.layers)
    sim:count("moves_left", -1)
  end,

  step = function(board, sim)
    local matched, gaps = tiles(board):blocks(2), board:eq(GAP)
    if matched:any() then
      sim:count("score", matched:count())
      board:clear(matched)
    elseif board:eq(0):any() then
      board:gravity("down", { holes = gaps })
      board:fill_random(board:eq(0), sim.params.kinds)
    elseif sim.counters.score >= sim.params.goal then
      sim:stop "won"
    elseif sim.counters.moves_left <= 0 or not squares.have_room(~gaps) then
      sim:stop "lost"
    elseif not squares.can_swap(tiles(board)) then
      board:clear(~gaps)
    end
  end,

  generate = function(board, params) board:fill_random(params.kinds) end,
}
