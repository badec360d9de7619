-- Langton's ant on a torus. Its state is numbers and a nested table in sim.vars.
local moongrid = require "moongrid"

local HEADINGS = { { -1, 0 }, { 0, 1 }, { 1, 0 }, { 0, -1 } }

return moongrid.rule {
  header = { "size", "steps" },
  symbols = ".#",
  counters = { "painted" },
  vars = { heading = 1, at = { row = 1, col = 1 } },
  step = function(board, sim)
    local vars, at = sim.vars, sim.vars.at
    local cell = board:get(at.row, at.col)
    vars.heading = (vars.heading + 2 * cell) % 4 + 1
    board:set(at.row, at.col, 1 - cell)
    sim:count("painted", 1 - cell)
    at.row = (at.row + HEADINGS[vars.heading][1] - 1) % board:rows() + 1
    at.col = (at.col + HEADINGS[vars.heading][2] - 1) % board:cols() + 1
  end,
  outputs = {
    place = function(_, sim) return sim.vars.at.row, sim.vars.at.col, sim.vars.heading end,
  },
}
