local compiled = require "spec.support.compiled"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local spell = compiled.spell_moves

-- More calls than a hook makes before it is compiled.
local OFTEN = 12

local function problem_of(f, ...)
  local ok, problem = pcall(f, ...)
  assert(not ok, "it did not fail")
  return (problem:gsub("^%S*/r%.lua", "r.lua"))
end

local function says(part, problem) assert.matches(part, problem, nil, true) end

describe("moves as masks", function()
  local here = shell.scratch(before_each, after_each)

  local function giving(code, above)
    local hooks = "move = function(board, _, move) board:set(move[1], move[2], #move) end,\n"
    return compiled.rule(here, hooks .. "moves = function(board) return " .. code .. " end", above)
  end

  local function add_cells(list, cells, value, word)
    model.each(cells, function(held, row, col)
      if held == value then table.insert(list, { row, col, word }) end
    end)
    return list
  end

  it("come with their words sorted, and their cells row by row", function()
    local rule = giving "{ up = board:eq(1), a = board:eq(2), none = false, Z = board:eq(1) }"
    model.for_all(function(case)
      local cells, expected = case:cells(0, 3), {}
      add_cells(add_cells(add_cells(expected, cells, 1, "Z"), cells, 2, "a"), cells, 1, "up")
      for _ = 1, 2 do
        assert.equal(spell(expected), spell(rule:sim(cells):moves()), case.name)
      end
    end, 1)
    assert.is_true(compiled.calls(rule, "moves") > 100)
  end)

  it("have no word if the mask is alone", function()
    local rule = giving "board:eq(1)"
    model.for_all(function(case)
      local cells = case:cells(0, 3)
      assert.equal(spell(add_cells({}, cells, 1)), spell(rule:sim(cells):moves()), case.name)
    end, 1)
  end)

  it("may be a constant, the same mask twice, or none", function()
    for code, expected in pairs {
      ["{ up = FIXED, down = FIXED }"] = "1 2 down, 1 2 up",
      ["{ up = false }"] = "",
      ["{}"] = "",
    } do
      local sim = giving(code, 'local FIXED = moongrid.mask ".#"'):sim "0 0"
      for _ = 1, OFTEN do
        assert.equal(expected, spell(sim:moves()))
      end
    end
  end)

  it("are played in any spelling, and others are refused", function()
    local rule = giving "{ up = board:eq(1), down = board:eq(0) }"
    for _ = 1, OFTEN do
      local sim = rule:sim "1 0 1"
      sim:play { 1, 3, "up" }
      sim:play "1:2:down"
      assert.equal("1 3 3", tostring(sim))
      says(
        "move 3, '1 1 down', is illegal: the legal moves are 1 1 up",
        problem_of(sim.play, sim, "1 1 down")
      )
    end
  end)

  for code, message in pairs {
    ["{ up = board }"] = "expected a mask of moves, such as grid:eq(1), got a grid",
    ["{ up = board:eq(1), down = 3 }"] = "expected a mask of moves, such as grid:eq(1), got 3",
    ["{ up = board:eq(1), [2] = board:eq(1) }"] = "each mask of moves under a word",
    ['{ ["two words"] = board:eq(1) }'] = "each mask of moves under a word",
    ['{ ["12"] = board:eq(1) }'] = "each mask of moves under a word",
    ['{ "left", up = board:eq(1) }'] = "list of moves",
    ["{ board:eq(1) }"] = "a move is a word, a number or a list of them",
    ["board"] = "expected a list of moves or a mask, got a grid",
    ["nil"] = "expected a list of moves or a mask, got nil",
  } do
    it("cannot be " .. code, function()
      local sim = giving(code):sim "1 0"
      for _ = 1, OFTEN do
        says(message, problem_of(sim.moves, sim))
      end
      here:fails(3, "moongrid run r.lua --moves up", "1 0", "r.lua:4: ", message, "(in moves)")
    end)
  end
end)

describe("moves as candidates", function()
  local here = shell.scratch(before_each, after_each)

  local MOVE = [[counters = { "c" }, move = function(board, sim, n)
    board:add(n + math.random(0, 0)); sim:count("c", math.random(9)); %s
    if board:gt(5):any() then return false, "too much" end
    if n == 2 then sim:stop "won" end
  end, ]]

  it(
    "are those that the move does not refuse, in their order, and trying leaves no trace",
    function()
      for _, extra in ipairs { "", "sim.vars.n = n", "calls = calls + n; board:add(calls - n)" } do
        local rule =
          compiled.rule(here, MOVE:format(extra) .. "moves = { 3, 1, 9, 2 }", "local calls = 0")
        for seed = 1, OFTEN do
          local sim, untried = rule:sim("2", { seed = seed }), rule:sim("2", { seed = seed })
          assert.same({ 3, 1, 2 }, sim:moves())
          assert.is_nil(sim.vars.n)
          sim:play(1)
          untried:play(1)
          assert.equal(compiled.state(untried, {}, { "c" }), compiled.state(sim, {}, { "c" }))
        end
      end
    end
  )

  it("are refused with the move's own cause, or else with the legal ones", function()
    local rule = compiled.rule(here, MOVE:format "" .. "moves = { 3, 1, 9, 2 }")
    for _ = 1, OFTEN do
      local sim = rule:sim "2"
      says("move 1, '9', is illegal: too much", problem_of(sim.play, sim, 9))
      says("move 1, '0', is illegal: the legal moves are 3, 1, 2", problem_of(sim.play, sim, 0))
      assert.equal("2", tostring(sim))
      sim:play(2)
      assert.same({}, sim:moves())
    end
  end)

  it("are judged by 'try', if there is one, and then by the move", function()
    local try = "try = function(board, _, n) board:clear(); if n == 1 then return nil, 'no' end end"
    local rule = compiled.rule(here, MOVE:format "" .. "moves = { 3, 1, 9, " .. try .. " }")
    for _ = 1, OFTEN do
      local sim = rule:sim "2"
      assert.same({ 3, 9 }, sim:moves())
      says("the legal moves are 3, 9", problem_of(sim.play, sim, 1))
      says("too much", problem_of(sim.play, sim, 9))
      sim:play(3)
      assert.equal("5", tostring(sim))
    end
  end)

  it("may have several words, and the hook may change the list that it gets", function()
    local sim = compiled
      .rule(
        here,
        [[moves = { "1 2 up", { 3, "down" }, "1 2 3 4 5", "-7" },
        move = function(_, _, move) if type(move) == "table" then move[1] = 0 end end]]
      )
      :sim "0"
    for i = 1, OFTEN do
      local legal = sim:moves()
      assert.same({ { 1, 2, "up" }, { 3, "down" }, { 1, 2, 3, 4, 5 }, -7 }, legal)
      sim:play(legal[i % 4 + 1])
      legal[1][1], legal[3][1] = 8, 8
    end
  end)

  it("print nothing while they are tried", function()
    here:rule [[moves = { "a", "b" }, move = function(_, _, move) print("made " .. move) end]]
    local _, err = here:fails(2, "moongrid run r.lua --moves b,c", "0", "the legal moves are a, b")
    assert.equal("made b\n", err:match "^(.-)moongrid:")
  end)

  it("leave the sim as it was if trying one fails", function()
    local hooks =
      'moves = { 1, 2 }, move = function(board, _, n) board:add(n)\nif n == 2 then error "no" end end'
    local sim = compiled.rule(here, hooks):sim "0"
    for turns = 0, OFTEN do
      assert.equal("r.lua:4: no (in moves)", problem_of(sim.moves, sim))
      assert.same({ tostring(turns), turns }, { tostring(sim), sim.turns })
      sim:play(1)
    end
  end)

  it("cannot be listed while one is tried, but can in a step", function()
    local sim =
      compiled.rule(here, "moves = { 1 },\nmove = function(_, sim) sim:moves() end"):sim "0"
    for _, problem in ipairs { problem_of(sim.moves, sim), problem_of(sim.play, sim, 1) } do
      says(
        "r.lua:4: sim:moves() tries each candidate, so it cannot be called while one is tried",
        problem
      )
    end
    local step = 'step = function(_, sim) if #sim:moves() == 0 then sim:stop "stuck" end end'
    local rule = compiled.rule(here, MOVE:format "" .. "moves = { 3 }, " .. step)
    for _ = 1, OFTEN do
      assert.equal("stuck", select(2, rule:run("0", { moves = { 3 } })).outcome)
      assert.is_nil(select(2, rule:run("-1", { moves = { 3 } })).outcome)
    end
  end)

  for code, message in pairs {
    ["{}"] = "a list of candidates",
    ["{ try = function() end }"] = "a list of candidates",
    ['{ "up", other = 1 }'] = "a list of candidates",
    ['{ "up", try = 1 }'] = "'try' must be a function, not 1",
    ['{ "1 up", { 1, "up" } }'] = "'1 up' is listed twice",
    ["{ true }"] = "a move is",
    ["{ {} }"] = "a move is",
    ['"up"'] = "'moves' must be a function or a table",
  } do
    it("cannot be " .. code, function()
      here:rule("move = function() end, moves = " .. code)
      here:fails(3, "moongrid run r.lua", "0", "r.lua:", message)
    end)
  end
end)

describe("play, after the moves were listed,", function()
  local here = shell.scratch(before_each, after_each)

  -- Counts the calls of `moves` in which Lua ran or a walk was made.
  local function listings(rule)
    local replays, in_lua = compiled.calls(rule, "moves")
    return replays + in_lua
  end

  local function listing(code, above)
    local hooks = [[layers = { "marks" }, counters = { "c" }, move = function() end,
      step = function() end, moves = function(board, sim) return { %s } end]]
    return compiled.rule(here, hooks:format(code), above)
  end

  it("does not list them again, nor does a clone", function()
    local rule = listing "board:get(1, 1), 7"
    local sim = rule:sim "4"
    sim:moves()[1] = 5
    sim:clone():play(7)
    says("the legal moves are 4, 7", problem_of(sim.play, sim, 5))
    sim:play(4)
    assert.equal(1, listings(rule))
  end)

  for code, change in pairs {
    ["board:get(1, 1)"] = function(sim) sim.board:fill(1) end,
    ["board:cols() - 1"] = function(sim) sim.board:assign(moongrid.grid "0 0") end,
    ["board:eq(0):shifted(0, 1):count()"] = function(sim) sim.board:wrap "both" end,
    ["sim.layers.marks:get(1, 1)"] = function(sim) sim.layers.marks:fill(1) end,
    ["sim.counters.c"] = function(sim) sim:count "c" end,
    ["sim.vars.n or 0"] = function(sim) sim.vars.n = 1 end,
    ["sim.steps"] = function(sim) sim:step() end,
    ["sim.turns"] = function(sim) sim:play(0) end,
  } do
    it("lists them again if " .. code .. " has changed", function()
      local sim = listing(code):sim "0"
      assert.same({ 0 }, sim:moves())
      change(sim)
      says("the legal moves are 1", problem_of(sim.play, sim, 0))
    end)
  end

  it("lists them again if that draws, or changes a local", function()
    for _, code in ipairs { "math.random(1000000)", "count()" } do
      local sim =
        listing(code, "local n = 0; local function count() n = n + 1; return n end"):sim "0"
      says("is illegal", problem_of(sim.play, sim, sim:moves()[1]))
    end
  end)

  it("does not take one case's moves for the next, which has other parameters", function()
    here:rule [[params = { n = 1 }, move = function() end, moves = function(_, sim) return { sim.params.n } end,
      setup = function(_, sim) if sim.params.n == 1 then sim:moves() end end, header = { "rows", "cols", "n" }]]
    for _, flag in ipairs { "", " --no-compile" } do
      local cases = "1 1 1\n0\n1 1 2\n0\n"
      here:fails(2, "moongrid run r.lua --moves 1" .. flag, cases, "the legal moves are 2")
    end
  end)

  it("lists them again if the program around the rule has changed what they depend on", function()
    local n, box = 0, { n = 0 }
    finally(function() _G.shared = nil end)
    for moves, change in pairs {
      [function() return { n } end] = function() n = 1 end,
      [function() return { box.n } end] = function() box.n = 1 end,
      [load "return { shared }"] = function() _G.shared = 1 end,
    } do
      _G.shared = 0
      local sim = moongrid.rule({ move = function() end, moves = moves }):sim "0"
      assert.same({ 0 }, sim:moves())
      change()
      says("the legal moves are 1", problem_of(sim.play, sim, 0))
    end
  end)
end)

describe("a sweep", function()
  local here = shell.scratch(before_each, after_each)

  it("makes no move once 'moves' has stopped the game", function()
    here:rule [[counters = { "c" }, move = function(_, sim) sim:count "c" end,
      moves = function(_, sim) if sim.turns == 2 then sim:stop "lost" end return { "a" } end]]
    for _, player in ipairs { "random", "greedy" } do
      local out = here:output("moongrid sweep r.lua --runs 12 -j 1 --player " .. player)
      assert.matches("lost: 100.*c: mean 2 ", out)
    end
  end)
end)
