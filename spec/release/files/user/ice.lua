-- Layers, a table of symbols, a view, and a count of cases. A frozen tile (F) thaws when hit.
local moongrid = require "moongrid"

return moongrid.rule {
  case_count = true,
  header = { "cols", "rows", "limit" },
  params = { limit = 1, towards = "down", label = false },
  layers = { "frozen", "age" },
  symbols = { ["."] = 0, T = 1, F = { board = 1, frozen = 1 }, ["#"] = -1 },
  colors = { T = "sky", F = "#ffffff" },
  setup = function(board, sim)
    if sim.params.limit < 1 then moongrid.refuse "the limit must be at least 1" end
    sim.layers.age:assign(board:eq(1):choose(board:row_numbers(), 0))
  end,
  step = function(board, sim)
    local frozen, params = sim.layers.frozen, sim.params
    frozen:clear(board:eq(sim.symbols.T):shifted(params.towards))
    local fixed = frozen:eq(1) | board:eq(sim.symbols["#"])
    board:gravity(params.towards, { fixed = fixed, limit = params.limit, carry = sim.layers.age })
  end,
  outputs = { label = function(_, sim) return tostring(sim.params.label) end },
}
