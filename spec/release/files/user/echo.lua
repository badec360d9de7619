-- Keeps grids and a queue in sim.vars: each board depends on the one three steps before.
local moongrid = require "moongrid"

return moongrid.rule {
  header = { "rows", "cols", "steps" },
  wrap = true,
  counters = { "rise", "fall" },
  vars = { past = {}, mood = "even", weight = 0.5, odd = false },
  step = function(board, sim)
    local vars = sim.vars
    table.insert(vars.past, board:copy())
    local old = #vars.past > 2 and table.remove(vars.past, 1) or board:shifted(1, 1)
    board:assign((old:shifted "left" + 1) % 3)
    vars.odd, vars.weight = not vars.odd, 1.5 - vars.weight
    vars.mood = vars.odd and "odd" or "even"
    sim:count("rise", board:eq(2):count())
    sim:count("fall", -1)
  end,
  answer = function(_, sim) return sim.vars.mood, sim.vars.odd, #sim.vars.past, sim.vars.past[1] end,
}
