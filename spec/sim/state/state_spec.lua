local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local here = shell.scratch(before_each, after_each)

local function load_rule(hooks, above)
  here:rule(hooks, above)
  return moongrid.load(here.path .. "/r.lua")
end

describe("a clone", function()
  it("has its own memo", function()
    local sim = load_rule(
      [[move = function(board, _, n) calls = calls + (memo[n] and 0 or 1); memo[n] = n * n
          board:add(memo[n]) end,
        answer = function(board) return board:sum(), calls end]],
      "local memo, calls = {}, 0"
    ):sim "0"
    sim:play(2)
    local clone = sim:clone()
    clone:play(3)
    clone:play(2)
    sim:play(2)
    assert.same({ { 17, 2 }, { 8, 1 } }, { clone:answer(), sim:answer() })
  end)

  it("has its own closures, which share upvalues as the originals do", function()
    local sim = load_rule [[
      setup = function(board, sim)
        local n = 0
        sim.vars.bump = function() n = n + 1; board:add(10) end
        sim.vars.peek = function() return n end
      end,
      step = function(_, sim) sim.vars.bump() end]]:sim "0"
    sim:step()
    local clone = sim:clone()
    clone:step(2)
    assert.same(
      { 3, "30", 1, "10" },
      { clone.vars.peek(), clone:text(), sim.vars.peek(), sim:text() }
    )
  end)

  it("keeps the rule's tables by identity, beside a memo of masks", function()
    local rule = load_rule(
      [[vars = { way = EAST }, step = function(board, sim)
          masks[1] = masks[1] or board:col(1)
          board:shift(sim.vars.way == EAST and "right" or "left") end]],
      "local EAST, masks = { 0, 1 }, {}"
    )
    local first, second = rule:sim "1 0 0", rule:sim "1 0 0"
    first:step()
    local clone = first:clone()
    second:step()
    clone:step()
    assert.same({ "0 1 0", "0 1 0", "0 0 1" }, { first:text(), second:text(), clone:text() })
  end)

  it("leaves the locals of the hook that made it alone", function()
    local rule = load_rule(
      [[step = function() n = n + 1 end, outputs = { n = function() return n end },
        answer = function(_, sim)
          local clone = sim:clone()
          clone:step(5)
          n = n + 100
          clone:step()
          return n, clone:output "n"
        end]],
      "local n = 0"
    )
    assert.same({ 102, 8 }, (rule:run("0", { steps = 2 })))
  end)

  it("made in setup runs to the header's step count", function()
    here:rule [[header = { "rows", "cols", "steps" }, counters = { "ahead" }, answer = "ahead",
      setup = function(_, sim) local c = sim:clone(); c:run(); sim:count("ahead", c.board:sum()) end,
      step = function(board) board:add(board:lt(9), 1) end]]
    assert.equal("3\n5\n", here:output("moongrid run r.lua", "1 1 3\n0\n1 1 5\n0\n"))
  end)

  it("of a program's own rule leaves the program's locals alone", function()
    local calls = 0
    local sim = moongrid
      .rule({ step = function() calls = calls + 1 end, answer = function() return calls end })
      :sim "0"
    sim:step(2)
    local clone = sim:clone()
    clone:step(3)
    assert.same({ 2, 5, 2 }, { calls, clone:answer(), sim:answer() })
  end)

  for above, says in pairs {
    ["local deal = coroutine.create(print)"] = "the local 'deal' holds a coroutine",
    ['local deal = ("ab"):gmatch "."'] = "the local 'deal' holds an iterator",
    ["local deal = { (pairs {}) }"] = "the local 'deal' holds an iterator",
  } do
    it("is refused after " .. above, function()
      local sim = load_rule("step = function() return deal and nil end", above):sim "0"
      assert.error_matches(function() sim:clone() end, says, 1, true)
    end)
  end

  it("is refused by the name of a var that holds another sim", function()
    local sim = load_rule("step = function(_, sim) sim.vars.best = sim:clone() end"):sim "0"
    sim:step()
    assert.error_matches(function() sim:clone() end, "sim.vars.best holds another sim", 1, true)
  end)
end)

describe("a local table that is also in the vars", function()
  local WALKS = "step = function(_, sim) sim.vars.at.col = sim.vars.at.col + START.col end"

  it("is copied from the first vars, if the hooks only read its fields", function()
    local rule = load_rule("vars = { at = START }, " .. WALKS, "local START = { col = 1 }")
    assert.equal(4, select(2, rule:run("0", { steps = 3 })).vars.at.col)
  end)

  it("is copied under a program's variant too", function()
    local base = load_rule("vars = { at = START }, " .. WALKS, "local START = { col = 1 }")
    local variant = moongrid.rule { extends = base, answer = function() return 0 end }
    variant:run("0", { steps = 3 })
    assert.same({ 1, 1 }, { variant:sim("0").vars.at.col, base:sim("0").vars.at.col })
  end)

  it("keeps its identity if a hook indexes it, and still starts afresh for each sim", function()
    local rule = load_rule(
      "vars = { at = START }, step = function(_, sim) sim.vars.at[1] = sim.vars.at[1] + START[1] end",
      "local START = { 1 }"
    )
    assert.equal(8, select(2, rule:run("0", { steps = 3 })).vars.at[1])
    assert.equal(1, rule:sim("0").vars.at[1])
  end)

  it("shows each sim's own contents to the program", function()
    local rule = load_rule(
      "setup = function(_, sim) sim.vars.at = START end, " .. WALKS,
      "local START = { col = 1 }"
    )
    local first, second = rule:sim "0", rule:sim "0"
    first:step(3)
    second:step()
    assert.same({ 8, 2 }, { first.vars.at.col, second.vars.at.col })
  end)

  it("is refused to a hook that would see the wrong sim's", function()
    local rule = load_rule(
      "setup = function(_, sim) sim.vars.at = START end, "
        .. WALKS
        .. [[,
      answer = function(_, sim) local c = sim:clone(); c:step(); return c.vars.at.col end]],
      "local START = { col = 1 }"
    )
    assert.error_matches(function() rule:run("0", { steps = 0 }) end, "also a local of the rule")
  end)
end)

describe("vars that a step is the first to use", function()
  local FIRST_USED_IN_A_STEP = [[
    step = function(_, sim) sim.vars.n = ((sim.vars.n or 0) + 1) % 7 end,
    answer = function(_, sim) return sim.vars.n end]]

  it("are kept when a run proves endless", function()
    local sim = load_rule(FIRST_USED_IN_A_STEP):sim "0"
    assert.error_matches(function() sim:settle() end, "never settles")
    assert.equal(sim.steps % 7, sim.vars.n)
  end)

  it("are kept when the start of a cycle is reported", function()
    here:rule(FIRST_USED_IN_A_STEP)
    assert.matches(
      '"answer": ?2%f[%D]',
      (here:output("moongrid run r.lua --steps 100 --json", "0"))
    )
  end)
end)

describe("an answer that is a local", function()
  it("survives the next sim", function()
    local rule = load_rule(
      "step = function(board) seen[#seen + 1] = board:sum() end, answer = function() return seen end",
      "local seen = {}"
    )
    local first, second = rule:run("1", { steps = 2 }), rule:run("7", { steps = 1 })
    assert.same({ { 1, 1 }, { 7 } }, { first, second })
  end)
end)

describe("the vars of a base rule", function()
  before_each(
    function()
      here:write(
        "base.lua",
        'return require("moongrid").rule { vars = { t = { n = 0 } }, step = print }'
      )
    end
  )

  it("are state, so no step that changes them is skipped and no case inherits them", function()
    here:rule(
      [[header = { "rows", "cols", "steps" }, answer = function() return base.vars.t.n end,
        step = function() local t = base.vars.t; t.n = t.n + 1 end]],
      'local base = moongrid.load "base.lua"'
    )
    assert.equal("500\n3\n", here:output("moongrid run r.lua", "1 1 500\n0\n1 1 3\n0\n"))
  end)

  it("keep a grid that a step stores in them", function()
    here:rule(
      [[step = function(board) local t = base.vars.t
          if t.grid then board:assign(board * 100 + t.grid) else t.grid = board + 1 end end]],
      'local base = moongrid.load "base.lua"'
    )
    assert.equal("304\n", here:output("moongrid run r.lua --steps 2", "3"))
  end)
end)

describe("an illegal move", function()
  local MEDDLES = [[layers = { "marks" }, counters = { "c" }, vars = { log = {} },
    moves = function() listed = listed + 1; return { "ok", "bad" } end,
    move = function(board, sim, move)
      tried[#tried + 1] = math.random(1000); table.insert(sim.vars.log, move); sim:count "c"
      board:add(1); sim.layers.marks:add(2)
      if move == "bad" then sim:stop "lost"; return false end
    end,
    answer = function(board, sim) return listed, table.concat(tried, " "), table.concat(sim.vars.log),
      sim.counters.c, board:sum(), sim.layers.marks:sum(), sim.turns, sim:text "outcome" end]]
  local rule

  before_each(function() rule = load_rule(MEDDLES, "local listed, tried = 0, {}") end)

  for _, move in ipairs { "bad", "unlisted" } do
    it("changes nothing: " .. move, function()
      local sim = rule:sim "0"
      sim:play "ok"
      local log = sim.vars.log
      assert.error_matches(function() sim:play(move) end, "move 2, '" .. move .. "', is illegal")
      sim:play "ok"
      assert.same(rule:run("0", { moves = "ok,ok" }), sim:answer())
      assert.is_true(rawequal(log, sim.vars.log))
    end)
  end

  it("in a list leaves the sim as the moves before it did", function()
    local sim = rule:sim("0", { moves = "ok,ok,ok,bad,ok" })
    assert.error_matches(function() sim:run() end, "move 4, 'bad', is illegal")
    assert.same(rule:run("0", { moves = "ok,ok,ok" }), sim:answer())
  end)

  it("in a list does not make the rule print twice", function()
    here:rule [[vars = { n = 0 }, move = function(_, _, move) print(move); return move ~= "c" end]]
    local status, _, err = here:run("moongrid run r.lua --moves a,b,c", "0")
    assert.same({ 2, "a\nb\nc\n" }, { status, err:match "^(.-)moongrid:" })
  end)

  it("takes back vars that it was the first to use", function()
    local sim = load_rule("move = function(_, sim) sim.vars.x = 1; return false end"):sim "0"
    assert.has_error(function() sim:play "a" end)
    assert.same({}, sim.vars)
  end)
end)

describe("a move that its hook changes", function()
  it("is whole again for the next case", function()
    here:rule [[header = { "rows", "cols" },
      move = function(board, _, move) move[2] = move[2] + 1; board:set(move[1], move[2], 1) end]]
    assert.equal(
      "1 0\n1 0\n",
      here:output("moongrid run r.lua --moves '1 0'", "1 2\n0 0\n1 2\n0 0\n")
    )
  end)
end)

describe("a view", function()
  it("changes nothing, whether traced or printed", function()
    here:rule(
      [[vars = { n = 0 }, step = function(board, sim) board:add(1 + sim.vars.n + looks) end,
        view = function(board, sim) sim.vars.n, looks = 5, looks + 1; board:add(100); return board end,
        outputs = { sum = function(board) return board:sum() end }]],
      "local looks = 0"
    )
    local command = "moongrid run r.lua --steps 3 --trace --print board --print sum --print board"
    assert.equal("103\n3\n103\n", here:output(command, "0"))
  end)
end)

describe("a program's own rule", function()
  local dice, random, library = {}, math.random, math
  function dice.roll() return math.random(1 << 30) end
  dice.random = math.random

  for name, step in pairs {
    ["a table of helpers"] = function(board) board:fill(dice.roll()) end,
    ["a field"] = function(board) board:fill(dice.random(1 << 30)) end,
    ["a local"] = function(board) board:fill(random(1 << 30)) end,
    ["a local of the library"] = function(board) board:fill(library.random(1 << 30)) end,
  } do
    it("draws from the sim's generator through " .. name, function()
      local function draw(hook)
        return moongrid.rule({ step = hook }):run("0", { steps = 1, seed = 7 })
      end
      assert.equal(
        tostring(draw(function(board) board:fill(math.random(1 << 30)) end)),
        tostring(draw(step))
      )
    end)
  end

  it("leaves the program its own generator", function()
    moongrid.rule { step = function(board) board:fill(dice.roll()) end }
    math.randomseed(3)
    local expected = math.random(1 << 30)
    math.randomseed(3)
    assert.equal(expected, dice.roll())
  end)
end)
