-- Calls one primitive `repeats` times on a random board of 1024x1024, and answers with a number that
-- depends on the last result.
local moongrid = require "moongrid"

local COLOURS = { 1, 2, 3, 4 }

local WORKS = {
  group_count = { values = COLOURS, run = function(board) return board:group_count() end },
  group_sizes = { values = COLOURS, run = function(board) return board:group_sizes():sum() end },
  in_groups = { values = COLOURS, run = function(board) return board:in_groups(5):count() end },
  distances = {
    values = { 0, 1, 1, 1 },
    run = function(board) return (board:row(1) & board:eq(1)):distances(board:eq(1)):max() end,
  },
  fill_random = {
    values = { 0 },
    run = function(board)
      board:fill_random(5)
      return board:sum()
    end,
  },
  merge = {
    values = { 0, 2, 2, 4, 8 },
    run = function(board) return board:copy():merge("left"):count() end,
  },
}

return moongrid.rule {
  params = { work = "group_count", repeats = 1 },
  answer = function(_, sim)
    local work, board, check = WORKS[sim.params.work], moongrid.grid(1024, 1024), nil
    board:fill_random(work.values)
    for _ = 1, sim.params.repeats do
      check = work.run(board)
    end
    return check
  end,
}
