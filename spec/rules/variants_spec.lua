-- Variants that count on 2048 and match3 listing their moves with a function that gives a list.
local compiled = require "spec.support.compiled"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local spell = compiled.spell_moves

local function slides(board)
  local legal = {}
  for _, direction in ipairs { "left", "right", "up", "down" } do
    local trial = board:copy()
    trial:merge(direction)
    if trial ~= board then table.insert(legal, direction) end
  end
  return legal
end

local function makes_run(board, row, col, direction)
  local to_row, to_col = row + model.STEPS[direction][1], col + model.STEPS[direction][2]
  if not board:contains(to_row, to_col) then return false end
  local here, there, trial = board:get(row, col), board:get(to_row, to_col), board:copy()
  trial:swap(row, col, to_row, to_col)
  local runs = trial:runs(3)
  return here ~= there and here * there ~= 0 and (runs:get(row, col) or runs:get(to_row, to_col))
end

local function swaps(board)
  local legal = {}
  for _, direction in ipairs { "down", "left", "right", "up" } do
    for row, col in board:ge(0):cells() do
      if makes_run(board, row, col, direction) then table.insert(legal, { row, col, direction }) end
    end
  end
  return legal
end

local function for_boards(check)
  math.randomseed(1)
  for _, size in ipairs { { 1, 3 }, { 2, 2 }, { 4, 4 }, { 8, 8 }, { 5, 13 }, { 10, 13 } } do
    for _ = 1, 6 do
      check(compiled.board(size, math.random(0, 1), 4))
    end
  end
end

for name, legal_moves in pairs { ["2048"] = slides, match3 = swaps } do
  describe(name, function()
    local here = shell.scratch(before_each, after_each)

    local function variant(hooks)
      local above = ("local base = moongrid.load %q"):format(name)
      return compiled.rule(here, "extends = base, " .. hooks, above)
    end

    it("lists its moves in a fixed order, and its hook gives them as a list", function()
      local rule = moongrid.load(name)
      for_boards(function(board)
        local sim, expected = rule:sim(board), legal_moves(board)
        assert.same(expected, sim:moves())
        assert.same(expected, rule.moves(sim.board, sim))
        assert.same(
          legal_moves(board:flipped "vertical"),
          rule.moves(board:flipped "vertical", sim)
        )
        assert.same({ true, 0 }, { sim.board == board, sim.counters.score })
      end)
    end)

    it("keeps its moves in a variant of 'move'", function()
      local rule = variant 'move = function(_, sim) sim:count("score", 1000) end'
      for_boards(function(board)
        local sim, expected = rule:sim(board), legal_moves(board)
        assert.same(expected, sim:moves())
        assert.equal(expected[1] ~= nil, (pcall(sim.play, sim, expected[1] or "left")))
        assert.equal(expected[1] ~= nil, sim.counters.score >= 1000)
      end)
    end)

    it("lets a variant of 'moves' edit its list", function()
      local rule = variant [[moves = function(board, sim)
        local list = base.moves(board, sim)
        table.remove(list, #list > 0 and 1 or nil)
        return list
      end]]
      for_boards(function(board)
        local sim, expected = rule:sim(board), legal_moves(board)
        local dropped = table.remove(expected, 1)
        assert.same(expected, sim:moves())
        if dropped then assert.matches("is illegal", select(2, pcall(sim.play, sim, dropped))) end
      end)
    end)

    it("lets a variant ask for its moves in a step, or take its hook whole", function()
      local rule = variant [[moves = base.moves, step = function(board, sim)
        sim:count("score", #base.moves(board, sim))
      end]]
      for_boards(function(board)
        local sim, expected = rule:sim(board), legal_moves(board)
        assert.same(expected, sim:moves())
        sim:settle()
        assert.same({ #expected, 1 }, { sim.counters.score, sim.steps })
      end)
    end)

    it("is not changed by a variant", function()
      variant 'moves = function() return { "left" } end'
      local board = moongrid.grid "1 1 2 1\n0 3 3 0"
      assert.equal(spell(legal_moves(board)), spell(moongrid.load(name):sim(board):moves()))
    end)
  end)
end

describe("a variant", function()
  local here = shell.scratch(before_each, after_each)

  it("of 2048 can allow a slide that changes nothing", function()
    here:rule 'extends = "2048", moves = function() return { "left" } end'
    assert.equal("2 0\n", (here:output("moongrid run r.lua --moves left,left", "2 0")))
  end)

  it(
    "of 2048 can ask for the moves of a board alone",
    function() assert.same({ "right" }, moongrid.load("2048").moves(moongrid.grid "2 0")) end
  )

  it("is told its own line when it misuses its base's moves", function()
    here:rule(
      "extends = base, moves = function(_, sim)\nlocal list = base.moves(3, sim); return list end",
      'local base = moongrid.load "2048"'
    )
    here:fails(3, "moongrid run r.lua --moves left", "2 0", "r.lua:4: ")
  end)

  it("is compiled though it calls its base's moves", function()
    here:write(
      "base.lua",
      'return require("moongrid").rule { move = function() end, moves = function() return { 1 } end }'
    )
    local hooks = "extends = base, moves = function(board, sim) return base.moves(board, sim) end"
    here:rule(hooks, 'local base = moongrid.load "base.lua"')
    local _, err = here:output("moongrid run r.lua --moves 1,1,1 --explain", "0")
    assert.matches("moves: compiled, in 1 path; 1 of 3 calls", err)
  end)

  it("has its own copy of the locals that its base's moves change", function()
    here:write(
      "base.lua",
      [[local n = 0
      local function count() n = n + 1; return { n } end
      return require("moongrid").rule { move = function() end, moves = count }]]
    )
    local above = 'local base = moongrid.load "base.lua"; local moves = base.moves'
    local rule = compiled.rule(here, "move = function() end, moves = moves", above)
    local sim, other = rule:sim "0", rule:sim "0"
    assert.same({ { 1 }, { 2 }, { 1 } }, { sim:moves(), sim:clone():moves(), other:moves() })
    assert.same({ 2 }, sim:moves())
  end)

  it("of match3 gets the swaps as a list from swaps.list", function()
    local hooks = 'extends = "match3", moves = function(board) return swaps.list(board) end'
    local rule = compiled.rule(here, hooks, 'local swaps = require "match3.swaps"')
    for_boards(function(board) assert.same(swaps(board), rule:sim(board):moves()) end)
  end)
end)
