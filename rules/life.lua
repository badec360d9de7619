-- Conway's Life and its relatives, on Golly's pattern files.
--
-- The rule string comes from the file or from --set rule=, as in B36/S23, 345/2/4, B2-a/S12 or
-- B3/S23:T40,30. Without bounds the universe is infinite, and the live part of it is shown.
local moongrid = require "moongrid"
local notation = require "life.notation"
local unchanged = require "life.unchanged"
local universe = require "life.universe"

return moongrid.rule {
  symbols = ".O23456789",
  params = { rule = "B3/S23" },

  read = function(input)
    local pattern = input:pattern()
    local box = { rows = pattern.rows, cols = pattern.cols, row = pattern.row, col = pattern.col }
    box.rule = pattern.rule
    return { board = pattern.board, params = { rule = pattern.rule }, vars = { box = box } }
  end,

  generate = function(board) board:fill_random({ 0, 1 }, { 0.65, 0.35 }) end,

  setup = function(board, sim)
    sim.vars.law = notation.parse(sim.params.rule)
    universe.create(board, sim.vars.law, sim.vars.box, sim)
    sim.vars.box = nil
  end,

  step = function(board, sim)
    local law = sim.vars.law
    universe.keep_room(board, law, sim)
    board:add(~unchanged(board, law), 1) -- empty to alive, alive to dying, and on to the last state
    board:clear(board:eq(law.states))
  end,

  view = function(board, sim)
    local shown = universe.shown(board, sim.vars.law, sim)
    return sim.vars.law.states <= 10 and shown or shown:to_text()
  end,

  outputs = {
    population = function(board) return board:count() end,
    rle = function(board, sim)
      local law = sim.vars.law
      return universe.shown(board, law):to_rle(law.name)
    end,
    cells = function(board, sim) return universe.shown(board, sim.vars.law):to_text ".O" end,
  },
}
