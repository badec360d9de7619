local compiled = require "spec.support.compiled"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local function fails(part, f, ...)
  local ok, problem = pcall(f, ...)
  assert(not ok, "it did not fail")
  assert.matches(part, problem, nil, true)
end

local function finish(sim)
  local steps = 0
  while sim:advance() do
    steps = steps + 1
  end
  return steps
end

-- A move puts a tile at the left, and each step moves the tiles right, where they leave and count.
local BELT = [[
  counters = { "out" },
  moves = { "put", "wait", "never" },
  move = function(board, _, move)
    if move == "never" then return false, "not that" end
    if move == "put" then board:set(1, 1, 1) end
  end,
  step = function(board, sim)
    sim:count("out", board:get(1, board:cols()))
    board:shift "right"
  end,
]]

describe("steps_per_turn", function()
  local here = shell.scratch(before_each, after_each)

  it("makes a turn the move and that many steps, whether or not the board rests", function()
    local sim = compiled.rule(here, BELT .. "steps_per_turn = 2"):sim "0 0 0 0 0"
    sim:play "wait"
    sim:play "put"
    assert.same({ "0 0 1 0 0", 4 }, { tostring(sim), sim.steps })
  end)

  it("may be 0, and a variant goes back to settling with false", function()
    local base = compiled.rule(here, BELT .. "steps_per_turn = 0")
    assert.equal("1 0 0", tostring(select(2, base:run("0 0 0", { moves = "put" }))))
    local variant = moongrid.rule { extends = base, steps_per_turn = false }
    assert.equal(1, select(2, variant:run("0 0 0", { moves = "put" })).counters.out)
  end)

  it("goes on round the phases from turn to turn", function()
    local seen = {}
    moongrid
      .rule({
        phases = 3,
        steps_per_turn = 2,
        move = function() end,
        step = function(_, sim) table.insert(seen, sim.phase) end,
      })
      :run("0", { moves = "a,a,a" })
    assert.same({ 1, 2, 3, 1, 2, 3 }, seen)
  end)

  it("takes no steps in a run without moves or a step count", function()
    local rule = compiled.rule(here, BELT .. "steps_per_turn = 2")
    assert.equal(0, select(2, rule:run "1 0 0").steps)
    assert.equal("0 1 0", tostring(select(2, rule:run("1 0 0", { steps = 1 }))))
    here:rule(BELT .. 'steps_per_turn = 2, header = { "rows", "cols" }, answer = "steps"')
    here:write("b.txt", ("1 3\n1 0 0\n"):rep(3))
    assert.equal("0\n0\n0\n", (here:output "moongrid run r.lua b.txt"))
    assert.equal("1\n1\n1\n", (here:output "moongrid run r.lua b.txt --steps 1"))
    assert.not_matches("step 1", (here:output "moongrid run r.lua b.txt --trace 2>&1"))
  end)

  it("lets sim:run finish a turn that has begun", function()
    local sim = compiled.rule(here, BELT .. "steps_per_turn = 2"):sim "0 0 0 0"
    sim:begin "put"
    sim:run()
    assert.equal("0 0 1 0", tostring(sim))
  end)

  it("skips the steps of a turn whose move stops the game", function()
    local base = compiled.rule(here, BELT .. "steps_per_turn = 2")
    local rule = moongrid.rule { extends = base, move = function(_, sim) sim:stop "won" end }
    assert.equal(0, select(2, rule:run("1 0 0", { moves = "wait" })).steps)
  end)

  it("holds in a trace, a sweep and a diff", function()
    here:rule(BELT .. "steps_per_turn = 2")
    here:write("b.txt", "0 0 0 0 0\n")
    local trace = here:output "moongrid run r.lua b.txt --moves put,wait --trace 2>&1"
    assert.matches("move 2, step 4", trace)
    assert.not_matches("step 5", trace)
    for _, player in ipairs { "random", "greedy" } do
      local swept =
        here:output("moongrid sweep r.lua b.txt --runs 30 --budget 7 --player " .. player)
      assert.matches("steps: mean 14 .*max 14 ", swept)
    end
    here:write("v.lua", 'return require("moongrid").rule { extends = "r.lua", steps_per_turn = 3 }')
    assert.matches("They part after move", (here:fails(1, "moongrid diff r.lua v.lua")))
  end)

  it("is checked when the rule loads", function()
    for given, message in pairs {
      ["-1"] = "'steps_per_turn' must be a whole number from 0, not -1",
      ["1.5"] = "'steps_per_turn' must be a whole number from 0, not 1.5",
      ["1 << 31"] = "'steps_per_turn' is at most 2147483647",
      ["true"] = "'steps_per_turn' must be a number, not true",
    } do
      fails(message, compiled.rule, here, BELT .. "steps_per_turn = " .. given)
    end
    fails("needs a 'move' hook", moongrid.rule, { extends = "friends4", steps_per_turn = 1 })
    fails("needs a 'step' hook", moongrid.rule, { move = print, steps_per_turn = 1 })
  end)
end)

describe("settle_first", function()
  local here = shell.scratch(before_each, after_each)

  it("settles after setup, and leaves the counters as setup did and the clock at 0", function()
    local setup = 'setup = function(board, sim) board:set(1, 1, 1); sim:count("out", 10) end,'
    local sim = compiled.rule(here, BELT .. setup .. "settle_first = true"):sim "0 1 0"
    assert.same(
      { "0 0 0", 10, 0, 0, 0 },
      { tostring(sim), sim.counters.out, sim.steps, sim.last_change, sim.turns }
    )
  end)

  it("holds for every case of a file", function()
    here:rule(BELT .. 'settle_first = true, header = { "rows", "cols" }, answer = "out"')
    here:write("b.txt", ("1 3\n1 1 0\n"):rep(40))
    assert.equal(("0\n"):rep(40), (here:output "moongrid run r.lua b.txt"))
  end)

  local function stopping_if(is_won)
    local belt = compiled.rule(here, BELT)
    return moongrid.rule {
      extends = belt,
      settle_first = true,
      step = function(board, sim)
        belt.step(board, sim)
        if is_won(board, sim) then sim:stop "won" end
      end,
    }
  end

  it("takes back a stop that came from the counters, and keeps one from the board", function()
    local sim = stopping_if(function(_, sim) return sim.counters.out >= 2 end):sim "1 1 1 1 1"
    assert.same({ "0 0 0 0 0", false }, { tostring(sim), sim.stopped })
    assert.is_nil(sim.outcome)
    assert.equal("won", stopping_if(function(board) return not board:any() end):sim("1 1").outcome)
  end)

  it("says so if the board never rests", function()
    local rule = compiled.rule(here, BELT .. "settle_first = true, wrap = true")
    fails("period 3 at step 0; settle_first needs", rule.sim, rule, "1 0 0")
  end)
end)

describe("a move whose words are given apart", function()
  local rule = moongrid.rule {
    moves = function(board) return board:eq(1) end,
    move = function(board, _, move) board:set(move[1], move[2], 0) end,
  }

  it("is told how to write them as one", function()
    local sim = rule:sim "0 1"
    fails("is a list, as { 1, 2 }", sim.play, sim, 1)
    fails("only the first argument is the move; write { 1, 2 }", sim.play, sim, 1, 2)
    fails('write { 1, 2, "up" }', sim.begin, sim, 1, 2, "up")
    fails("as in moves = { { 1, 2 } }", rule.run, rule, "0 1", { moves = { 1, 2 } })
  end)

  it("is still played if the first argument is a whole move", function()
    local sim = rule:sim "0 1"
    sim:play(("1-2"):gsub("-", " "))
    assert.equal("0 0", tostring(sim))
  end)
end)

describe("keys", function()
  local proxy = debug.getregistry()["moongrid.require"] "script.runtime.proxy"

  local function keys_of(fields)
    fields.move = not fields.extends and print or nil
    return proxy.inner(moongrid.rule(fields), "rule").keys
  end

  it(
    "hold parsed moves",
    function()
      assert.same(
        { space = "bomb", R = { 2, "up" }, ["é"] = 3, tab = { 1, 2 } },
        keys_of { keys = { space = "bomb", R = "2 up", ["é"] = 3, tab = { 1, 2 } } }
      )
    end
  )

  it("are added to by a variant, which drops one by false or with its move", function()
    local base = moongrid.rule {
      move = print,
      moves = { "a", "b", "c" },
      keys = { a = "a", b = "b", c = "c" },
    }
    local variant = { extends = base, moves = { "a", "b", "d" }, keys = { b = false, d = "d" } }
    assert.same({ a = "a", d = "d" }, keys_of(variant))
  end)

  it("are checked when the rule loads", function()
    for message, keys in pairs {
      ["keys: moongrid play keeps 'r' for restart"] = { r = "bomb" },
      ["is neither one visible character nor one of space, enter"] = { spacebar = "bomb" },
      ["keys: expected keys with their moves"] = { "bomb" },
      ["keys: 'b': a move is a word"] = { b = true },
      ["keys: 'b': a key makes one move"] = { b = "bomb,up" },
      ["keys: 'b' makes the move 'bom', which is not among the moves bomb,up"] = { b = "bom" },
    } do
      fails(message, keys_of, { moves = { "bomb", "up" }, keys = keys })
    end
  end)
end)

describe("a turn in pieces", function()
  local here = shell.scratch(before_each, after_each)

  it("makes the move, and then a step at a time", function()
    local sim, seen = compiled.rule(here, BELT):sim "0 0", {}
    assert.is_false(sim:advance())
    sim:begin "put"
    repeat
      table.insert(seen, tostring(sim))
    until not sim:advance()
    assert.same({ "1 0", "0 1", "0 0", "0 0" }, seen)
    assert.is_false(sim:advance())
  end)

  local ENDINGS = {
    "",
    "steps_per_turn = 3",
    "steps_per_turn = 0",
    "phases = 3",
    "phases = 2, steps_per_turn = 45",
  }
  local STEPS = {
    "base(board, sim)",
    "if sim.phase == 1 then base(board, sim) end",
    "if board:any() and math.random(3) > 1 then base(board, sim) end",
    'base(board, sim); if sim.counters.out == 9 then sim:stop "won" end',
    "if board:any() then base(board, sim); sim.vars.n = 4 end; sim.vars.n = math.max((sim.vars.n or 0) - 1, 0)",
  }

  it("equals sim:play, and so does a clone from any point of it", function()
    local above = "local function base(board, sim) "
      .. "sim:count('out', board:get(1, board:cols())); board:shift 'right' end"
    local function state(sim) return compiled.state(sim, {}, { "out" }) .. tostring(sim.vars.n) end
    for _, ending in ipairs(ENDINGS) do
      for _, step in ipairs(STEPS) do
        local hooks = BELT .. "step = function(board, sim) " .. step .. " end, " .. ending
        local rule = compiled.rule(here, hooks, above)
        local whole, pieces = rule:sim(("0 "):rep(20)), rule:sim(("0 "):rep(20))
        for turn = 1, 16 do
          if whole.stopped then break end
          local move, clones = turn % 4 == 0 and "wait" or "put", {}
          whole:play(move)
          pieces:begin(move)
          repeat
            if turn % 5 == 1 then table.insert(clones, pieces:clone()) end
          until not pieces:advance()
          assert.equal(state(whole), state(pieces), hooks)
          for i, clone in ipairs(clones) do
            local _ = i % 2 == 0 and finish(clone) or i == #clones or clone:settle()
            assert.equal(state(whole), state(clone), hooks)
          end
        end
      end
    end
  end)

  it("has no steps without a step hook, or after an illegal move", function()
    local sim = moongrid.load("2048"):sim "2 2"
    sim:begin "left"
    assert.equal(0, finish(sim))
    sim = compiled.rule(here, BELT):sim "0 0"
    fails("move 1, 'never', is illegal: not that", sim.begin, sim, "never")
    assert.equal(0, finish(sim))
  end)

  it("takes no move until it is over, and counts sim:step among its steps", function()
    local sim = compiled.rule(here, BELT .. "steps_per_turn = 3"):sim "0 0 0 0 0"
    sim:begin "put"
    assert.same({}, sim:moves())
    fails("the turn is not over; call sim:advance()", sim.play, sim, "put")
    fails("the turn is not over", sim.begin, sim, "put")
    sim:step(2)
    assert.equal(1, finish(sim))
    assert.same({ "put", "wait" }, sim:moves())
  end)

  it("raises the error of sim:play if it would never settle, and is then over", function()
    local sim = compiled.rule(here, BELT .. "wrap = true"):sim "0 0 0"
    local _, problem = pcall(sim.play, sim:clone(), "put")
    sim:begin "put"
    assert.matches("cycle of period 3 at step 0$", problem)
    fails(problem, finish, sim)
    assert.is_false(sim:advance())
  end)

  it("keeps what is written to large vars between its steps", function()
    local hooks = [[move = function(_, sim) sim.vars.deep = { left = 60, table.unpack(ONES) } end,
      step = function(board, sim)
        local deep = sim.vars.deep
        if deep.left > 30 then board:add(1) end
        deep.left = math.max(deep.left - 1, 0)
      end]]
    local above = "local ONES = {}; for i = 1, 5000 do ONES[i] = 1 end"
    local sim = compiled.rule(here, hooks, above):sim "0"
    sim:begin "go"
    sim:step(25)
    sim.vars.deep[1] = 7
    assert.same({ 36, 7 }, { finish(sim), sim.vars.deep[1] })
  end)

  it("takes no change from outside for a cycle", function()
    local sim = compiled.rule(here, BELT):sim "0 0 0"
    sim:begin "put"
    for _ = 1, 100 do
      sim.board:set(1, 1, 1)
      assert.is_true(sim:advance())
    end
    assert.equal(3, finish(sim))
  end)
end)
