local compilable_rule = require "spec.support.compilable_rule"
local model = require "spec.support.model"
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local errors = debug.getregistry()["moongrid.require"] "script.runtime.errors"
local sokoban = moongrid.load "sokoban"

local function played(sim, moves)
  sim = sim:clone()
  for _, move in ipairs(moves) do
    sim:play(move)
  end
  return sim
end

describe("sim:solve", function()
  local here = shell.scratch(before_each, after_each)

  local function load_rule(hooks, above)
    here:rule(hooks, above)
    return moongrid.load(here.path .. "/r.lua")
  end

  -- The walker (1) is on a row. `rest` ends the `move` hook, and sees its column.
  local function walk(rest, more, above)
    local hooks = [[moves = { "left", "right" }, %s
      move = function(board, sim, direction)
        if not board:eq(1):shifted(direction):any() then return false end
        board:shift(direction)
        local _, col = board:eq(1):first()
        %s
      end]]
    return load_rule(hooks:format(more or "", rest), above)
  end

  it("gives the fewest moves, and leaves the sim as it was", function()
    local sim = sokoban:sim "#@ $ .#"
    local key = sim:key()
    assert.same(
      { status = "solved", moves = { "right", "right", "right" }, length = 3, states = 4 },
      sim:solve()
    )
    assert.same({ key, 0, 0 }, { sim:key(), sim.turns, sim.counters.pushes })
    sim:play "right"
    assert.equal(2, sim:solve().length)
  end)

  it(
    "proves that there are none",
    function() assert.same({ status = "unsolvable", states = 3 }, sokoban:sim("#$@ .#"):solve()) end
  )

  it("knows a game that is over already", function()
    assert.same(
      { status = "solved", moves = {}, length = 0, states = 1 },
      sokoban:sim("@*"):solve()
    )
    local lost = played(walk('sim:stop "lost"'):sim "1 0", { "right" })
    assert.equal("unsolvable", lost:solve().status)
  end)

  it("goes no further than another outcome", function()
    local rule = walk 'if col == 2 then sim:stop "lost" elseif col == 3 then sim:stop "won" end'
    assert.equal("unsolvable", rule:sim("1 0 0"):solve().status)
    assert.equal(2, rule:sim("0 0 0 0 1"):solve().length)
  end)

  it("says at which limit it gave up, and only if that hid something", function()
    local sim = sokoban:sim "#@ $ .#"
    assert.same(
      { status = "gave up", limit = "depth", depth = 2, states = 3 },
      sim:solve { depth = 2 }
    )
    assert.same(
      { status = "gave up", limit = "states", depth = 1, states = 2 },
      sim:solve { states = 2 }
    )
    assert.equal("solved", sim:solve({ depth = 3, states = 4 }).status)
    assert.equal("unsolvable", sokoban:sim("#$@ .#"):solve({ depth = 3, states = 3 }).status)
  end)

  describe("counts as state", function()
    local LONG = "1" .. (" 0"):rep(19)

    it("no counter that is only added to", function()
      local rule = walk('sim:count "steps_taken"', 'counters = { "steps_taken" },')
      assert.same({ status = "unsolvable", states = 20 }, rule:sim(LONG):solve())
    end)

    -- Each is first read deep in the search, and a win takes a detour through states already seen.
    for name, reading in pairs {
      ["a counter"] = "sim.counters.walked",
      ["the turns"] = "sim.turns",
      ["the clock"] = "sim.steps + 1",
      ["what a clone shows"] = "sim:clone().counters.walked",
    } do
      it(name .. " that the rule reads, even once its hooks are compiled", function()
        local rule = walk(
          ('sim:count "walked"; if col == 20 and %s == 25 then sim:stop "won" end'):format(reading),
          'counters = { "walked" }, step = function() end,'
        )
        for _ = 1, 3 do
          local sim = rule:sim(LONG)
          local solution = sim:solve()
          assert.equal(25, solution.length)
          assert.equal("won", played(sim, solution.moves).outcome)
        end
      end)
    end

    it("a limit on moves", function()
      local rule = walk(
        'if col == 5 then sim:stop "won" elseif sim.turns == sim.params.limit then sim:stop "lost" end',
        "params = { limit = 4 },"
      )
      assert.equal(4, rule:sim("1 0 0 0 0"):solve().length)
      assert.equal("unsolvable", rule:sim("1 0 0 0 0", { params = { limit = 3 } }):solve().status)
    end)

    for name, holder in pairs { ["vars, made on first use"] = "sim.vars", locals = "bag" } do
      it(name, function()
        local rule = walk(
          ([[if col == 1 then HOLDER.key = { "gold" } end
            if col == 4 and HOLDER.key then sim:stop "won" end]]):gsub("HOLDER", holder),
          nil,
          "local bag = {}"
        )
        local sim = rule:sim "0 0 1 0"
        assert.equal(5, sim:solve().length)
        assert.is_nil(played(sim, { "right" }).outcome)
      end)
    end

    it("the generator, and says so", function()
      local rule = walk 'if math.random(10) == 1 then sim:stop "won" end'
      local lengths = {}
      for seed = 1, 10 do
        local sim = rule:sim("1 0", { seed = seed })
        local solution = sim:solve()
        assert.is_true(solution.chance)
        assert.equal("won", played(sim, solution.moves).outcome)
        lengths[solution.length] = true
      end
      assert.truthy(next(lengths, next(lengths)))
    end)

    it("the size of a board that changes it, from small to large", function()
      local rule = load_rule [[moves = { "grow", "turn" }, move = function(board, sim, move)
        if move == "grow" then board:pad(3) else board:rotate() end
        if board:rows() == 20 and board:get(10, 10) == -7 then sim:stop "won" end
      end]]
      assert.equal(4, rule:sim("-7 1"):solve().length)
    end)
  end)

  it("leaves out a turn that never settles", function()
    local rule = walk(
      'if col == 4 then sim:stop "won" end',
      "step = function(board) if board:get(1, 1) ~= 0 then board:set(1, 1, -board:get(1, 1)) end end,"
    )
    local solution = rule:sim("0 1 0 0"):solve()
    assert.same({ 2, 1 }, { solution.length, solution.endless_turns })
  end)

  it("keeps to steps_per_turn, and first finishes a turn that is under way", function()
    local rule = load_rule [[moves = { "wait" }, move = function() end, steps_per_turn = 2,
      step = function(board, sim)
        board:assign(board + 1)
        if board:get(1, 1) == 7 then sim:stop "won" end
      end]]
    local sim = rule:sim "0"
    assert.equal(4, sim:solve().length)
    sim:begin "wait"
    sim:advance()
    assert.equal(3, sim:solve().length)
    assert.equal("1", tostring(sim))
  end)

  it("takes moves in every form", function()
    local forms = {
      ["function(board) return board:eq(0) end"] = { 1, 2 },
      ["function(board) return { set = board:eq(0) } end"] = { 1, 2, "set" },
      ["function() return { { 1, 1, -3 }, { 1, 2, -3 } } end"] = { 1, 2, -3 },
      ["function() return { { 1, 1, 0.5 }, { 1, 2, 0.5 } } end"] = { 1, 2, 0.5 },
      ["{ { 1, 2, 3, 4, 5 }, { 1, 1, 3, 4, 5 } }"] = { 1, 2, 3, 4, 5 },
      ["{ { 1, 2 }, { 1, 1 }, try = function(board, _, m) return board:get(1, m[2]) == 0 end }"] = {
        1,
        2,
      },
    }
    for moves, last in pairs(forms) do
      local rule = load_rule("moves = " .. moves .. [[, move = function(board, sim, move)
        if move[2] == 2 and board:get(1, 1) == 0 then return false end
        board:set(move[1], move[2], 1)
        if board:all() then sim:stop "won" end
      end]])
      local solution = rule:sim("0 0"):solve()
      assert.same({ 2, last }, { solution.length, solution.moves[2] })
    end
  end)

  it("works in an answer hook, case after case", function()
    here:rule 'extends = "sokoban", answer = function(_, sim) return sim:solve().length or -1 end'
    local pack = ("#@ $.#\n\n#$@.#\n\n#@*#\n\n"):rep(20)
    assert.equal(("2\n-1\n0\n"):rep(20), (here:output("moongrid run r.lua 2>/dev/null", pack)))
  end)

  describe("with a goal", function()
    local function best_by_clones(sim, depth)
      local top = sim.counters.score
      for _, move in ipairs(depth > 0 and sim:moves() or {}) do
        top = math.max(top, best_by_clones(played(sim, { move }), depth - 1))
      end
      return top
    end

    it("gains what trying every list on clones does, in the fewest moves", function()
      for seed = 1, 8 do
        local options = { params = { spawn = true }, seed = seed }
        local sim = played(moongrid.load("2048"):sim("2 2 0\n0 4 0\n2 0 2", options), { "left" })
        local solution, first = sim:solve { goal = "score", depth = 4 }, sim.counters.score
        assert.equal("solved", solution.status)
        assert.equal(best_by_clones(sim, 4), first + solution.gain)
        assert.equal(first + solution.gain, played(sim, solution.moves).counters.score)
        assert.is_true(best_by_clones(sim, solution.length - 1) < first + solution.gain)
      end
    end)

    it("gives no moves if none gains, and the best so far if it gives up", function()
      assert.same({}, sokoban:sim("#$@ .#"):solve({ goal = "pushes" }).moves)
      local solution = sokoban:sim("#.@$     #"):solve { goal = "pushes", states = 5 }
      assert.equal("gave up", solution.status)
      assert.equal(solution.gain, played(sokoban:sim "#.@$     #", solution.moves).counters.pushes)
      assert.is_true(solution.gain > 0)
    end)
  end)

  -- Tries every list of moves on clones. Raises if any of them meets a fault in the rule.
  local function survey(sim, depth, found)
    found.total = math.max(found.total, sim.counters.total)
    if sim.outcome == "won" then found.length = math.min(found.length or math.huge, sim.turns) end
    for _, move in ipairs(depth > 0 and sim:clone():moves() or {}) do
      local ok, after = pcall(played, sim, { move })
      if ok then survey(after, depth - 1, found) end
      assert(ok or after:find "is illegal", after)
    end
    return found
  end

  it("finds in random rules what trying every list on clones does, compiled or not", function()
    local wins, gains = 0, 0
    for seed = 1, math.max(tonumber(os.getenv "MOONGRID_RANDOM_RULES") or 0, 200) do
      math.randomseed(seed)
      here:write("r.lua", compilable_rule())
      local rule = moongrid.load(here.path .. "/r.lua")
      local board = moongrid.grid(model.make(2, 3, function() return math.random(0, 3) end))
      local function start(compile)
        return rule:sim(board, { params = { game = true }, seed = seed, compile = compile })
      end
      local ok, found = pcall(
        errors.quietly,
        function() return survey(start(false), 4, { total = math.mininteger }) end
      )
      for _, compile in ipairs(ok and { false, true, true } or {}) do
        local sim = start(compile)
        local best = sim:solve { goal = "total", depth = 4 }
        assert.equal(found.total, sim.counters.total + best.gain, seed)
        assert.equal(found.total, errors.quietly(played, sim, best.moves).counters.total, seed)
        assert.equal(found.length, sim:solve({ depth = 4 }).length, seed)
        wins, gains = wins + (found.length and 1 or 0), gains + (best.gain > 0 and 1 or 0)
      end
    end
    assert.is_true(wins > 0 and gains > 0)
  end)

  it("names the moves that lead to a fault in the rule", function()
    local sim = walk('if col == 3 then error "oops" end'):sim "1 0 0"
    assert.error_matches(function() sim:solve() end, "oops %(in move 2%).*played: right,right")
    assert.equal("1 0 0", tostring(sim))
  end)

  it("refuses what it cannot search", function()
    local function refuses(sim, options, cause)
      assert.error_matches(function() sim:solve(options) end, cause)
    end
    local sim = sokoban:sim "@$."
    refuses(sim, 3, "expected options")
    refuses(sim, { dept = 1 }, "unknown option 'dept'")
    refuses(sim, { depth = -1 }, "depth must be a whole number from 0")
    refuses(sim, { states = "9" }, "states must be a whole number from 1")
    refuses(sim, { goal = "score" }, "unknown counter 'score'")
    refuses(moongrid.load("puyo"):sim "R", nil, "no 'move' hook")
    refuses(load_rule("move = function() end"):sim "0", nil, "no 'moves'")
    local holder = walk "sim.vars.plan = coroutine.create(function() end)"
    refuses(holder:sim "1 0", nil, "solve: sim.vars.plan holds a coroutine")
  end)
end)
