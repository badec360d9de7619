local shell = require "spec.support.shell"

describe("a scenario that expects a solution", function()
  local here = shell.scratch(before_each, after_each)

  local function batch(status, keys, ...)
    here:write("s.scenario.lua", 'defaults { rule = "sokoban" }\nscenario { ' .. keys .. " }")
    local out, err = here:fails(status, "moongrid batch s.scenario.lua --strict")
    for _, part in ipairs { ... } do
      assert.matches(part, out .. err, 1, true)
    end
  end

  it("passes with the right length, or the right verdict", function()
    batch(0, 'board = "#@ $.#", expect = { shortest = 2, solvable = true, turns = 0 }')
    batch(0, 'board = "#$@.#", expect = { solvable = false }')
    batch(0, 'board = "#@*#", expect = { shortest = 0 }')
    local line = '{"rule": "sokoban", "board": "#@$.#", "expect": {"shortest": 1.0}}'
    here:output("moongrid batch - --strict", line)
  end)

  it("says what the solver found", function()
    local found = "but the fewest moves that win are 2: right,right"
    batch(1, 'board = "#@ $.#", expect = { shortest = 3 }', "shortest: expected 3, " .. found)
    batch(1, 'board = "#@ $.#", expect = { solvable = false }', "expected false, " .. found)
    batch(1, 'board = "#$@.#", expect = { shortest = 1 }', "expected 1, but no moves win")
    batch(
      1,
      'board = "#$.#", expect = { refused = true, solvable = false }',
      "solvable: not compared"
    )
  end)

  it("is solved after its moves", function()
    batch(0, 'board = "#@ $.#", moves = "right", expect = { shortest = 1 }')
    batch(0, 'board = "#.@$ #", moves = "right,up", expect = { refused = true, solvable = false }')
  end)

  it("is otherwise solved as it starts, even if it would never settle", function()
    here:rule [[moves = { "wait" }, move = function() end, steps_per_turn = 1, wrap = true,
      step = function(board, sim)
        board:shift "right"
        if sim.turns > 0 and board:get(1, 3) == 1 then sim:stop "won" end
      end]]
    batch(0, 'rule = "r.lua", board = "1 0 0", expect = { shortest = 2 }')
  end)

  it("is not run just to be solved", function()
    here:rule [[moves = { "win" }, move = function(_, sim) sim:stop "won" end, wrap = true,
      step = function(board) board:shift "right" end]]
    batch(0, 'rule = "r.lua", board = "1 0 0", expect = { shortest = 1 }')
  end)

  it("refuses what makes no sense", function()
    batch(2, 'board = "#@#", expect = { shortest = -1 }', "'shortest' must be a number of moves")
    batch(2, 'board = "#@#", expect = { solvable = 1 }', "'solvable' must be true or false")
    batch(2, 'rule = "puyo", board = "R", expect = { solvable = true }', "cannot be solved")
  end)

  it("runs under Busted and LuaUnit", function()
    here:write(
      "s.scenario.lua",
      [[defaults { rule = "sokoban", board = "#@ $.#" }
      scenario { expect = { shortest = 2 } }
      scenario { expect = { solvable = false } }]]
    )
    here:write("s_spec.lua", 'require("moongrid.busted").scenarios "s.scenario.lua"')
    here:write(
      "unit.lua",
      [[TestLevels = require("moongrid.luaunit").scenarios "s.scenario.lua"
      os.exit(require("luaunit").LuaUnit.run())]]
    )
    for _, arguments in ipairs { '"$(command -v busted)" s_spec.lua', "unit.lua" } do
      local _, out = here:run(shell.lua .. " " .. arguments)
      assert.matches("1 success.*1 failure", out)
      assert.matches("solvable: expected false, but the fewest", out)
    end
  end)
end)
