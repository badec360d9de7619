-- A reader of its own, illegal moves, an outcome, and a history of moves in sim.vars.
local moongrid = require "moongrid"

return moongrid.rule {
  symbols = ".#",
  params = { goal = 99 },
  layers = { "marks" },
  counters = { "lines" },
  vars = { history = {}, title = "untitled" },
  read = function(input)
    local rows, cols = input:numbers(2)
    if rows == 0 then return nil end
    if input:word() ~= "goal" then input:refuse "expected a goal" end
    local goal, title = input:number(), input:line()
    return {
      board = input:board(rows, cols),
      layers = { marks = input:board(rows, cols, "digits") },
      params = { goal = goal },
      vars = { title = title, last = input:done() },
      moves = { input:numbers() },
    }
  end,
  move = function(board, sim, col)
    table.insert(sim.vars.history, col)
    if not board:contains(1, col) or board:get(1, col) ~= 0 then return false, "no room there" end
    board:set(1, col, 1)
    sim.layers.marks:set(1, col, sim.turns)
  end,
  step = function(board, sim)
    board:gravity("down", { carry = sim.layers })
    local full = board:runs(board:cols(), "horizontal")
    sim:count("lines", full:count() // board:cols())
    board:clear(full)
    if sim.counters.lines >= sim.params.goal then sim:stop "won" end
  end,
  answer = function(_, sim)
    return sim.vars.title, sim.counters.lines, table.concat(sim.vars.history, "-")
  end,
}
