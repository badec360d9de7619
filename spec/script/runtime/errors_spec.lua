local shell = require "spec.support.shell"

describe("a wrong script", function()
  local here = shell.scratch(before_each, after_each)

  for code, says in pairs {
    ['board:gravty "down"'] = "unknown method 'gravty' (did you mean 'gravity'?)",
    ['board:gravity "dwon"'] = "unknown direction 'dwon' (did you mean 'down'?)",
    ['board:gravity("down", { fix = board:eq(1) })'] = "unknown option 'fix' (did you mean 'fixed'?)",
    ['board:eq(1):neighbours "sqare"'] = "did you mean 'square'",
    ['board:eq(1):neighbours("square", 101)'] = "from 0 to 100",
    ['sim:count "scor"'] = "unknown counter 'scor' (did you mean 'score'?)",
    ["return sim.params.fuze"] = "did you mean 'fuse'",
    ["return sim.layers.ise"] = "did you mean 'ice'",
    ["return sim.tik"] = "did you mean 'tick'",
    ["return moongrid.grd(1, 1)"] = "did you mean 'grid'",
    ["return moongrid.grid(0, 1)"] = "from 1 to 1048576",
    ["return board:mapped(3)"] = "expected a table or a function",
    ["return sim:step()"] = "inside its own hook",
    ["return mtah.floor(1)"] = "did you mean 'math'",
    ["for group in board:groups() do print(group.colour) end"] = "unknown field of a group 'colour'",
    ["board:clear(moongrid.mask(3, 4))"] = "the sizes differ: 1x2 and 3x4",
    ["total = 1"] = "sim.vars",
    ["sim.total = 1"] = "sim.vars",
    ["math.pi = 3"] = "sim.vars",
    ["sim.params.fuse = 1"] = "read-only",
    ["sim.counters.score = 1"] = "sim:count",
    ["sim.layers.ice = board"] = "sim.layers.ice:assign(grid)",
    ["board:fill(board == 3, 1)"] = ":eq()",
    ["board:clear(board > 3)"] = "grid:lt(n)",
    ["board:clear(board)"] = "expected a mask",
    ["board:clear(sim.vars.missing)"] = "got nil",
    ["board:sum(sim.vars.missing)"] = "got nil",
    ["board:fill(board:eq(1))"] = "a value after the mask",
    ['board:eq "1"'] = "cells hold numbers",
    ["board:eq(1.5)"] = "whole number",
    ["board:count(3)"] = "grid:eq(n):count()",
    ["return sim.symbols.A"] = "unknown symbol 'A'",
    ['board:neighbours { shape = "square" }'] = "a table with the key 'shape'",
    ['board:group_count({ shape = "square" }, 2)'] = "nothing after the options",
    ["board:min(3)"] = "moongrid.min(a, b)",
    ["board:rotate(90)"] = "quarter turns",
    ["board:any(1)"] = "takes at most 0 arguments",
    ["board.eq(1)"] = "with a colon",
    ["return board[1][1]"] = "grid:get(row, col)",
    ["return board / 2"] = "divide with //",
    ["return board // 0"] = "division by zero",
    ["board:get(0, 1)"] = "row 0, column 1 is outside the 1x2 grid",
    ["board:add(2147483647)"] = "overflow",
    ["board:set(1, 1, 1 << 32)"] = "overflow",
    ["return board + 1"] = "board:assign(grid)",
    ["error { 1 }"] = "error: a table",
    ['assert(false, "mine")'] = "mine",
    ["return nil + 1"] = "arithmetic on a nil value",
    ["pairs(3)"] = "expected a table",
    ["local function f() return f() + 1 end; f()"] = "stack overflow",
  } do
    it("explains " .. code, function()
      here:rule('params = { fuse = 3 }, counters = { "score" }, layers = { "ice" },\nstep = \z
          function(board, sim) if sim.tick < 2 then return end; ' .. code .. " end")
      assert.equal(
        "",
        (here:fails(3, "moongrid run r.lua", "1 2", "moongrid: r.lua:4: ", says, "(in step 2)"))
      )
    end)
  end

  for fields, says in pairs {
    ["\nstpe = function() end"] = "r.lua:4: unknown hook 'stpe' (did you mean 'step'?)",
    ['symbol = ".O", step = print'] = "r.lua:2: unknown key 'symbol' (did you mean 'symbols'?)",
    ['symbols = ".O"'] = "r.lua:2: a rule needs a 'step' or a 'move' hook",
    ['symbols = "..", step = print'] = "listed twice",
    ['header = { "row", "cols" }, step = print'] = "did you mean 'rows'",
    ['counters = { "score" }, answer = "scor", step = print'] = "did you mean 'score'",
    ['counters = { "steps" }, step = print'] = "is taken",
    ["phases = 0, step = print"] = "phases is 0",
    ['wrap = "horizontl", step = print'] = "did you mean 'horizontal'",
    ['symbols = ".O", colours = { O = "rde" }, step = print'] = "did you mean 'red'",
    ['symbols = ".O", colours = { X = "red" }, step = print'] = "neither a symbol nor a value",
    ["step = 3"] = "'step' must be a function",
    ['extends = "r.lua"'] = "is there a circle",
    ["step = function(board)\nif board:all() then\nboard = board - 1 end end"] = "r.lua:5: \z
      assigning to the board only rebinds a local; write board:assign(grid)",
    ["step = function("] = "r.lua:4:",
    ["vars = { x = math.random() }, step = print"] = "draw in a hook",
    ["setup = function(board) return board + 1 end, step = print"] = "setup returned a grid",
    ["answer = function() end"] = "answer returned nil",
    ["answer = function(board) return board:tally() end"] = "cannot print a table",
    ["read = function(input) input:board() end, step = print"] = "read must return a grid",
    ['symbols = "01", step = function(board) board:fill(2) end'] = "row 1, column 1 holds 2",
  } do
    it("explains " .. says, function()
      here:rule(fields)
      here:fails(3, "moongrid run r.lua", "0 1", "r.lua", says)
    end)
  end

  it("names a long path in full, and a helper's own line", function()
    local folder = ("folder/"):rep(12)
    here:write(folder .. "helper.lua", "return function()\n  return nil + 1\nend")
    here:write(folder .. "r.lua", 'return require("moongrid").rule { step = require "helper" }')
    here:fails(
      3,
      "moongrid run " .. folder .. "r.lua",
      "1",
      "moongrid: " .. folder .. "helper.lua:2: "
    )
  end)

  it("says when a file returns no rule", function()
    here:write("r.lua", "return {}")
    here:fails(3, "moongrid run r.lua", "1", "return moongrid.rule")
  end)

  it("prints to standard error", function()
    here:rule 'step = function(board) print("board", board) end'
    assert.same({ "1 2\n", "board\t1 2\n" }, { here:output("moongrid run r.lua", "1 2") })
  end)
end)
