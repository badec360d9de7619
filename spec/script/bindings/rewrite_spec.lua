-- How the pictures and options of `rewrite` are read. spec/grid/rewrite_spec.lua checks what it does.
local compiled = require "spec.support.compiled"
local moongrid = require "moongrid"
local motions = require "spec.support.motions"
local shell = require "spec.support.shell"

local grid = moongrid.grid

local function after(text, ...)
  local board = grid(text)
  board:rewrite(...)
  return board:to_text()
end

describe("rewrite", function()
  local here = shell.scratch(before_each, after_each)

  it("takes a picture as text, as rows of text, or as rows of cells", function()
    for _, pair in ipairs {
      { "1?\n?0", "0?\n?1" },
      { "\n  1 ?\n  ? 0\n  ", "0?\r\n?1\r\n" },
      { { "1?", "?0" }, { { 0, "?" }, { "?", "1" } } },
    } do
      assert.equal("0 5\n6 1", after("1 5\n6 0", { pair }))
    end
    assert.equal("0 -70000", after("300 0", { { { { 300, 0 } }, { { 0, -70000 } } } }))
    assert.equal("0 1", after("1 0", { "🙂·", "·🙂" }, { symbols = "·🙂" }))
  end)

  it("draws a mask in its own symbols, and keeps it a mask", function()
    local mask = moongrid.mask "#.#"
    assert.equal(1, mask:rewrite { "#.", ".1" })
    assert.equal(".##", mask:to_text())
    assert.error_matches(function() mask:rewrite { "1", "2" } end, "a mask cannot hold 2")
  end)

  it("copies a class that is written more often than it is matched", function()
    local marks, classes = grid "7 8 9", { x = { 3, 4 } }
    assert.equal("4 4 4", after("4 0 0", { "x00", "?xx" }, { classes = classes, carry = marks }))
    assert.equal("7 0 0", marks:to_text())
  end)

  it("replaces nothing with no pairs, or a limit of 0", function()
    assert.equal("1", after("1", {}))
    assert.equal("1", after("1", { "1", "2" }, { limit = 0 }))
  end)

  it("gives a symbol its value on the grid that is rewritten", function()
    local rule = moongrid.rule {
      layers = { "goals", "spare" },
      symbols = { [" "] = 0, ["$"] = 5, ["."] = { goals = 2 } },
      step = function(board, sim)
        sim.layers.spare:assign(board)
        for _, each in ipairs { board, sim.layers.spare } do
          each:rewrite { "$ ", " $" }
        end
        sim.layers.goals:rewrite { ". ", " ." }
        board:rewrite { "$", "7" }
      end,
    }
    local sim = rule:sim "$ . $"
    sim:step()
    assert.equal("0 7 0 0 7", sim.board:to_text())
    assert.equal("0 5 0 0 5", sim.layers.spare:to_text())
    assert.equal("0 0 0 2 0", sim.layers.goals:to_text())
  end)

  it("tells apart the same pictures in other symbols, classes and tables", function()
    local function answer(symbols)
      local function step(board) board:rewrite { "ab", "ba" } end
      local sim = moongrid.rule({ symbols = symbols, step = step }):sim(grid "1 2 1")
      sim:step()
      return sim.board:to_text()
    end
    assert.same({ "2 1 1", "1 1 2" }, { answer ".ab", answer ".ba" })
    local pair, class = { "x", "0" }, { 1 }
    local options = { classes = { x = class } }
    assert.equal("0 2", after("1 2", pair, options))
    class[1] = 2
    assert.equal("1 0", after("1 2", pair, options))
    pair[2] = "3"
    assert.equal("1 3", after("1 2", pair, options))
  end)

  it("reads pictures that are too many to recognise, or come from a metatable", function()
    local pairs = {}
    for value = 1, 300 do
      pairs[value] = { { { value } }, { { value + 1 } } }
    end
    assert.equal("2 301", after("1 300", pairs))
    for digit = 2, 3 do
      local pair = setmetatable(
        {},
        { __index = { "1", tostring(digit) }, __len = function() return 2 end }
      )
      assert.equal(tostring(digit), after("1", { pair }))
    end
  end)

  it("gives the same whether or not it recognises pictures, or is compiled", function()
    local run = "moongrid run sand --level 2 --seed 5 --steps 60"
    local expected = here:output(run, "")
    assert.equal(expected, (here:output("MOONGRID_DISABLE=pictures,compile " .. run, "")))
  end)

  it("is compiled with pictures in the rule's symbols", function()
    local hooks =
      [[symbols = ".>", wrap = true, step = function(board) board:rewrite { ">.", ".>" } end]]
    local rule = compiled.rule(here, hooks)
    local sim = rule:sim(">......", { skip = false })
    sim:step(100)
    assert.equal("..>....", tostring(sim))
    assert.is_true(compiled.calls(rule, "step") > 80)
  end)

  it("is followed by motions", function()
    for pair, expected in pairs {
      [{ "1220", "0122" }] = "1:1,1>1,2 2:1,2>1,3 2:1,3>1,4",
      [{ "220", "002" }] = "2:1,2>1,4 2:1,3>",
      [{ "20", "03" }] = "2:1,3>1,4 3:>1,4",
      [{ "220", "202" }] = "2:1,3>1,4",
      [{ "20", "?2" }] = "2:>1,4",
      [{ "12", "21" }] = "2:1,2>1,1 1:1,1>1,2",
    } do
      local sim = moongrid.rule({ step = function(board) board:rewrite(pair) end }):sim "1 2 2 0"
      motions.checked(sim, "step")
      assert.equal(expected, motions.text(sim))
    end
  end)

  it("names what is wrong, and changes nothing", function()
    local SWAP = { "10", "01" }
    for message, arguments in pairs {
      ["a pair of pictures goes in braces"] = { "10" },
      ["pair 2 must be two pictures, before and after, and has 1"] = { { SWAP, { "1" } } },
      ["after picture of pair 1: it is 1x3, and the before picture 1x2"] = { { "10", "011" } },
      ["before picture of pair 1: row 2 has 1 cells, and row 1 has 2"] = { { "10\n1", "01" } },
      ["before picture of pair 1: it has no cells"] = { { "", "" } },
      ["it has over 1024 cells"] = { { ("1"):rep(1025), "1" } },
      ["'a' is no digit, and there are no symbols"] = { { "a", "1" } },
      ["'c' is not among the symbols '.ab'"] = { { "a", "c" }, { symbols = ".ab" } },
      ["' ' is not among the symbols '.@'"] = { { "@ ", " @" }, { symbols = ".@" } },
      ["write larger numbers as in"] = { { "10 0", "0 10" } },
      ["expected a list of rows"] = { { { { 1, 0 }, { 0, 1 } } } },
      ["the class 'x' is not in the before picture"] = { { "1", "x" }, { classes = { x = "1" } } },
      ["classes: '1' has a meaning already"] = { SWAP, { classes = { ["1"] = "2" } } },
      ["classes: 'xy' is not one character"] = { SWAP, { classes = { xy = "2" } } },
      ["unknown option 'but'"] = { SWAP, { classes = { x = { except = "1", but = "2" } } } },
      ["unknown option 'face'"] = { SWAP, { face = "up" } },
      ["'facing' lists no direction"] = { SWAP, { facing = {} } },
      ["unknown mirror 'left'"] = { SWAP, { mirror = "left" } },
      ["unknown order 'any'"] = { SWAP, { order = "any" } },
      ["limit is -1"] = { SWAP, { limit = -1 } },
      ["the sizes differ"] = { SWAP, { within = moongrid.mask(2, 2) } },
    } do
      local board = grid "1 0"
      local function call() board:rewrite(table.unpack(arguments)) end
      assert.error_matches(call, message, nil, true)
      assert.equal("1 0", board:to_text())
    end
  end)
end)
